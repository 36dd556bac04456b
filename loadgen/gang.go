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
func (c *appClient) pollGang(a *kit.Actor, now time.Duration, app *application, polled pollResult) (ended int64, err error) {
	app.master = cmp.Or(polled.master, app.master)
	if app.gang.state == backingOff {
		c.forgetTasks() // the notices are of containers that were given back
		ended = c.attempt(now, app)
	} else if ended, err = c.advance(a, now, app, polled); err != nil {
		return 0, err
	}
	if app.gang.state == complete && now >= c.sc.Opens() {
		c.gangs.anyRan.Store(true)
	}
	return ended, c.ask(a, app.id)
}

// attempt asks for the whole gang, if its back-off is over and it can ever be whole.
func (c *appClient) attempt(now time.Duration, app *application) (ended int64) {
	g := app.gang
	if now < g.until {
		return 0
	}
	if g.run == 0 {
		g.run = max(1, app.drawRun())
		from := len(c.requests)
		// They have no running time: they run until the application gives them back.
		c.requestTasks(app, app.tasks, core.Launch{})
		g.requests = slices.Clone(c.requests[from:])
		c.requests = c.requests[:from]
	}
	if limit := c.limitOnGang(now, app); limit != "" {
		c.giveUp(now, app, limit)
		*g = gang{until: now + app.workload.Gang.Timeout}
		return app.tasks
	}
	for _, r := range g.requests {
		r.Launch.Asked = now
		c.requests = append(c.requests, r)
	}
	g.state, g.granted = empty, 0
	return 0
}

func (c *appClient) advance(a *kit.Actor, now time.Duration, app *application, polled pollResult) (ended int64, err error) {
	g := app.gang
	g.granted += polled.granted - polled.lost
	switch {
	case g.state == complete && now >= g.until:
		*g = gang{}
		if err := c.scheduler.Withdraw(a, app.id); err != nil {
			return 0, err
		}
		return app.tasks, c.giveBack(a, app)
	case g.granted == app.tasks:
		if g.state != complete || polled.lost > 0 {
			g.state = complete
			g.until = saturate(float64(now) + float64(g.run))
		}
	case polled.master != nil && c.limitOnGang(now, app) != "": // its master has taken room that it needs
		g.state, g.until = partial, now
	case g.granted == 0 && g.state != partial:
		g.state = empty
	case g.state != partial:
		g.state, g.until = partial, now+app.workload.Gang.Timeout
	case now >= g.until:
		return c.timeOut(a, now, app)
	}
	return 0, nil
}

func (c *appClient) timeOut(a *kit.Actor, now time.Duration, app *application) (ended int64, err error) {
	outcome, err := c.yield(a, now, app.id)
	if err != nil || outcome == core.Kept {
		return 0, err
	}
	g, settings := app.gang, app.workload.Gang
	// A stream apart, since how often a gang times out depends on the strategy, and its later draws must not.
	chance := rand.New(rand.NewPCG(uint64(app.id), uint64(g.run)+uint64(g.failures))).Float64()
	g.failures++
	backOff := math.Ldexp(chance*float64(settings.Timeout), min(g.failures, settings.Attempts))
	g.state, g.until = backingOff, saturate(float64(now)+backOff)
	g.killedFor = g.killedFor || outcome == core.GaveWayAfterKills
	if g.failures >= settings.Attempts && !g.killedFor {
		c.giveUp(now, app, fmt.Sprintf("its gang of %d was not granted in %d attempts", app.tasks, g.failures))
		*g = gang{until: g.until}
		ended = app.tasks
	}
	return ended, c.giveBack(a, app)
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
func (c *appClient) giveUp(until time.Duration, app *application, reason string) {
	c.journal.refuse(app.name, app.queue, reason)
	if until >= c.sc.Opens() {
		c.gangs.givenUp.Add(1)
		c.gangs.latestReason.Store(new(fmt.Sprintf("in workload %s, %s", app.workload.Name, reason)))
	}
}

// giveBack follows a withdrawal, so that nothing is granted after the release.
func (c *appClient) giveBack(a *kit.Actor, app *application) error {
	c.forgetTasks()
	return c.scheduler.Release(a, app.id, app.tasks)
}

// forgetTasks drops what collect was going to ask for again, except the master.
func (c *appClient) forgetTasks() {
	c.requests = slices.DeleteFunc(c.requests, func(r core.Request) bool { return !r.Master })
}
