package loadgen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking/kit"
)

// gang is an application's progress towards running all its tasks at once. The scheduler knows nothing of it: as in
// YARN, the application keeps what it is granted until it has everything, runs, and gives it all back.
//
// Gangs that each have a part could wait for one another for ever. So a part is kept only until a timeout. The gang
// then rests for a random time whose range doubles, which parts it from its rivals, and after its last attempt gives up.
type gang struct {
	state    gangState
	until    time.Duration // when the state ends, unless it is empty
	granted  int64
	failures int
	run      time.Duration // zero until it is drawn
}

type gangState uint8

const (
	empty gangState = iota
	partial
	complete
	resting
)

// pollGang acts on what a poll found. When the gang has run or given up, it returns the number of its tasks.
func (c *appClient) pollGang(a *kit.Actor, now time.Duration, id core.AppID, d *drawnApp, polled pollResult) (ended int64, err error) {
	g, settings := &d.gang, d.workload.Gang
	if g.state == resting {
		c.forgetTasks() // the notices are of containers that were given back
		if now >= g.until {
			g.state = empty
		}
		return 0, nil
	}
	if g.run == 0 {
		g.run = max(1, d.drawRun())
	}
	g.granted += polled.granted - polled.lost
	switch {
	case g.state == complete && now >= g.until:
		*g = gang{state: resting}
		return d.tasks, c.giveBack(a, id, d)
	case g.granted == d.tasks:
		if g.state != complete || polled.lost > 0 {
			g.state, g.until = complete, saturate(float64(now)+float64(g.run))
		}
	case g.granted == 0 && g.state != partial:
		g.state = empty
	case g.state != partial:
		g.state, g.until = partial, now+settings.Timeout
	case now >= g.until:
		return c.timeOut(a, now, id, d)
	}
	return 0, nil
}

func (c *appClient) timeOut(a *kit.Actor, now time.Duration, id core.AppID, d *drawnApp) (ended int64, err error) {
	g, settings := &d.gang, d.workload.Gang
	// A stream apart, since how often a gang times out depends on the strategy, and its later draws must not.
	chance := rand.New(rand.NewPCG(uint64(id), uint64(g.run)+uint64(g.failures))).Float64()
	rest := math.Ldexp(chance*float64(settings.Timeout), g.failures+1)
	*g = gang{state: resting, until: saturate(float64(now) + rest), failures: g.failures + 1, run: g.run}
	if g.failures < settings.Attempts {
		d.unasked = d.tasks
		return 0, c.giveBack(a, id, d)
	}
	if c.journal != nil {
		reason := fmt.Sprintf("its gang of %d was not granted in %d attempts", d.tasks, g.failures)
		c.journal.write(line{Event: "refuse", App: c.journal.apps[id], Queue: d.queue, Reason: reason})
	}
	g.failures, g.run = 0, 0
	return d.tasks, c.giveBack(a, id, d)
}

// giveBack withdraws first, so that nothing is granted after the release.
func (c *appClient) giveBack(a *kit.Actor, id core.AppID, d *drawnApp) error {
	c.forgetTasks()
	if err := c.scheduler.Withdraw(a, id); err != nil {
		return err
	}
	return c.scheduler.Release(a, id, d.tasks)
}

// forgetTasks drops what collect was going to ask for again, except the master.
func (c *appClient) forgetTasks() {
	c.requests = slices.DeleteFunc(c.requests, func(r core.Request) bool { return !r.Master })
}
