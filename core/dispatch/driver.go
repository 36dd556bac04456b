// Package dispatch is the goroutines around the core, and the measurement of how late they are.
//
// The central dispatcher pulls node events from a schedule, so there is no
// generator that could be late, and hands them to the scheduler workers. The
// preemption monitor sends its orders through the dispatcher to a lane.
// Clients and the plan follower call the core directly, as do the searchers and
// the committer of asynchronous scheduling. [Driver.Play] does all
// the same work on one goroutine in virtual time.
package dispatch

import (
	"context"
	"time"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Clock is the time since the start of the load, warm-up included.
type Clock struct {
	zero    time.Time
	virtual virtualTime // or nil
	offset  time.Duration
}

// virtualTime is that of Play, or of a forecast's machine.
type virtualTime interface{ Now() time.Duration }

// Now reads the monotonic clock only, which takes half as long as time.Now.
func (c *Clock) Now() time.Duration {
	if c.virtual != nil {
		return c.virtual.Now() + c.offset
	}
	return time.Since(c.zero)
}

// set makes the clock go on from now, in the machine's time.
func (c *Clock) set(m machine.Machine, now time.Duration) {
	*c = Clock{zero: time.Now().Add(-now)}
	if virtual, ok := m.(virtualTime); ok {
		c.virtual, c.offset = virtual, now-virtual.Now()
	}
}

// Config is the shape of a run.
type Config struct {
	// Kit's meter, if it has one, must read Clock.
	Kit     *kit.Kit
	Clock   *Clock
	Machine machine.Machine

	Workers   int
	PreemptOn locking.Lane
	// Async is nil when heartbeats place containers.
	Async *Async
	// The monitor runs a round every PreemptEvery, unless that is zero, starting at PreemptFrom.
	PreemptFrom, PreemptEvery time.Duration
	// The first plan step is at zero. PlanPhase, which is less than a step, shortens the rest after it.
	PlanPhase time.Duration
	// CollectorPhase, from 0 to 1, is how far the collector has come towards its first pause.
	Collector      cost.Collector
	CollectorPhase float64
	// InFlight, when not zero, closes the loop: events are due as soon as the workers have fewer than this.
	InFlight int
	// Blame turns on the accounting of lag by cause.
	Blame bool
	// Patience is how long one operation may take before the run counts as hung. Time in which costs are paid does not count.
	Patience time.Duration
	// Leaves, if it is set, is read now and then for the chart of the queues' use.
	Leaves PeekLeaves
}

// Driver takes one load through one scheduler: first by any number of calls of Play, then by at most one of Run.
type Driver struct {
	Config
	load      Load
	scheduler Scheduler
	limits    limits

	// Each of these belongs to one goroutine at a time.
	callers  []*caller
	monitor  ticker
	follower follower
	searcher *searcher // of Play

	now time.Duration // in virtual time
	run *run
}

// limits keep a hopeless run from exhausting the machine.
type limits struct {
	backlog int   // ends a run as overloaded
	left    int64 // is how much of a schedule is counted after the end
}

// caller is a client and the time of its next call.
type caller struct {
	Client
	due time.Duration
}

// New prepares a run. It starts nothing.
func New(config Config, load Load, scheduler Scheduler) *Driver {
	d := &Driver{
		Config: config, load: load, scheduler: scheduler, limits: limits{backlog: 2_000_000, left: 10_000_000},
		monitor: newTicker(config.PreemptFrom, config.PreemptEvery), follower: newFollower(scheduler.PlanStep(), config.PlanPhase),
		searcher: newSearcher(config.Async, 0),
	}
	for _, client := range load.Clients() {
		d.callers = append(d.callers, &caller{client, client.Next()})
	}
	return d
}

// Now is the virtual time of what Play is doing.
func (d *Driver) Now() time.Duration { return d.now }

// Prepare makes all that Run needs, so that a caller can collect the garbage before the window opens. It is optional.
func (d *Driver) Prepare(until time.Duration) {
	if d.run == nil {
		d.run = newRun(d, until)
	}
}

// Run goes on from where Play stopped, on the machine, until the clock reads until or the load is done.
// Unless it reports a hang, all its goroutines have ended when it returns.
func (d *Driver) Run(ctx context.Context, until time.Duration) error {
	d.Prepare(until)
	d.Clock.set(d.Machine, d.now)
	err := d.run.execute(ctx)
	d.run.end = min(d.Clock.Now(), until)
	return err
}
