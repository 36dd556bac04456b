package loadgen

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// gang is an application's progress towards running all its tasks at once. As in YARN, the
// application keeps what it is granted until it has everything, runs, and gives it all back.
//
// Gangs that each have a part could wait for one another for ever. So a part is kept only until a timeout, unless
// preemption is making room for the rest. The gang then backs off for a random time whose range doubles, which
// separates it from its rivals, and after its last attempt gives up.
type gang struct {
	state    gangState
	until    time.Duration // when the state ends, unless it is empty
	granted  int64
	failures int
	// run and requests are drawn for its first attempt, and are the same in the others.
	run      time.Duration
	requests []core.Request
	// killedFor keeps it from giving up, so that nothing is killed in vain.
	killedFor bool
}

type gangState uint8

const (
	backingOff gangState = iota
	empty
	partial
	complete
)

// gangCounts is what became of the window's gangs. All the callers add to it.
type gangCounts struct {
	anyRan       atomic.Bool
	givenUp      atomic.Int64
	latestReason atomic.Pointer[string]
}

func hasGangs(w scenario.Workload) bool { return w.Gang != nil }

// pollGang acts on what a poll found. When the gang has run or given up, it returns the number of its tasks.
func (c *appClient) pollGang(a *kit.Actor, now time.Duration, id core.AppID, d *drawnApp, polled pollResult) (ended int64, err error) {
	d.master = cmp.Or(polled.master, d.master)
	if d.gang.state == backingOff {
		c.forgetTasks() // the notices are of containers that were given back
		ended = c.attempt(now, id, d)
	} else if ended, err = c.advance(a, now, id, d, polled); err != nil {
		return 0, err
	}
	if d.gang.state == complete && now >= c.sc.Opens() {
		c.gangs.anyRan.Store(true)
	}
	return ended, c.ask(a, id)
}

// attempt asks for the whole gang, if its back-off is over and it can ever be whole.
func (c *appClient) attempt(now time.Duration, id core.AppID, d *drawnApp) (ended int64) {
	g := &d.gang
	if now < g.until {
		return 0
	}
	if g.run == 0 {
		g.run = max(1, d.drawRun())
		from := len(c.requests)
		// They have no running time: they run until the application gives them back.
		c.requestWithLocality(core.Request{Count: d.tasks, Size: d.size, Priority: d.workload.Priority}, d.workload, d.random)
		g.requests = slices.Clone(c.requests[from:])
		c.requests = c.requests[:from]
	}
	if limit := c.limitOnGang(now, d, g.requests); limit != "" {
		c.giveUp(now, d, c.nameOf(id), limit)
		*g = gang{until: now + d.workload.Gang.Timeout}
		return d.tasks
	}
	for _, r := range g.requests {
		r.Launch.Asked = now
		c.requests = append(c.requests, r)
	}
	g.state, g.granted = empty, 0
	return 0
}

func (c *appClient) advance(a *kit.Actor, now time.Duration, id core.AppID, d *drawnApp, polled pollResult) (ended int64, err error) {
	g := &d.gang
	g.granted += polled.granted - polled.lost
	switch {
	case g.state == complete && now >= g.until:
		*g = gang{}
		if err := c.scheduler.Withdraw(a, id); err != nil {
			return 0, err
		}
		return d.tasks, c.giveBack(a, id, d)
	case g.granted == d.tasks:
		if g.state != complete || polled.lost > 0 {
			g.state = complete
			g.until = saturate(float64(now) + float64(g.run))
		}
	case polled.master != nil && c.limitOnGang(now, d, g.requests) != "": // its master has taken room that it needs
		g.state, g.until = partial, now
	case g.granted == 0 && g.state != partial:
		g.state = empty
	case g.state != partial:
		g.state, g.until = partial, now+d.workload.Gang.Timeout
	case now >= g.until:
		return c.timeOut(a, now, id, d)
	}
	return 0, nil
}

func (c *appClient) timeOut(a *kit.Actor, now time.Duration, id core.AppID, d *drawnApp) (ended int64, err error) {
	outcome, err := c.yield(a, now, id)
	if err != nil || outcome == core.Kept {
		return 0, err
	}
	g, settings := &d.gang, d.workload.Gang
	// A stream apart, since how often a gang times out depends on the strategy, and its later draws must not.
	chance := rand.New(rand.NewPCG(uint64(id), uint64(g.run)+uint64(g.failures))).Float64()
	g.failures++
	backOff := math.Ldexp(chance*float64(settings.Timeout), min(g.failures, settings.Attempts))
	g.state, g.until = backingOff, saturate(float64(now)+backOff)
	g.killedFor = g.killedFor || outcome == core.GaveWayAfterKills
	if g.failures >= settings.Attempts && !g.killedFor {
		c.giveUp(now, d, c.nameOf(id), fmt.Sprintf("its gang of %d was not granted in %d attempts", d.tasks, g.failures))
		*g = gang{until: g.until}
		ended = d.tasks
	}
	return ended, c.giveBack(a, id, d)
}

// yield withdraws a gang's asks, unless the scheduler tells it to wait. The warm-up has no preemption to wait for.
func (c *appClient) yield(a *kit.Actor, now time.Duration, id core.AppID) (core.Yielded, error) {
	if now < c.sc.Warmup {
		return core.GaveWay, c.scheduler.Withdraw(a, id)
	}
	// What it has just lost is asked for first, or it would look whole.
	if err := c.ask(a, id); err != nil {
		return core.Kept, err
	}
	return c.scheduler.Yield(a, id)
}

// giveUp records a gang that will not run. It counts if the window lacks it: if it would have lasted until then.
func (c *appClient) giveUp(until time.Duration, d *drawnApp, name func() string, reason string) {
	if c.journal != nil {
		c.journal.write(line{Event: "refuse", App: name(), Queue: d.queue, Reason: reason})
	}
	if until >= c.sc.Opens() {
		c.gangs.givenUp.Add(1)
		c.gangs.latestReason.Store(new(fmt.Sprintf("in workload %s, %s", d.workload.Name, reason)))
	}
}

func (c *appClient) nameOf(id core.AppID) func() string {
	return func() string { return c.journal.apps[id] }
}

// giveBack follows a withdrawal, so that nothing is granted after the release.
func (c *appClient) giveBack(a *kit.Actor, id core.AppID, d *drawnApp) error {
	c.forgetTasks()
	return c.scheduler.Release(a, id, d.tasks)
}

// forgetTasks drops what collect was going to ask for again, except the master.
func (c *appClient) forgetTasks() {
	c.requests = slices.DeleteFunc(c.requests, func(r core.Request) bool { return !r.Master })
}
