package dispatch

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// run is the concurrent part of a driver's work.
type run struct {
	// Fixed before its goroutines start.
	*Driver
	group        *group
	start, until time.Duration
	dispatcher   *dispatcher
	workers      []*worker  // the scheduler's, then the preemption goroutine and the committer if there are any
	committer    *committer // or nil
	lane         *eventLoop // applies preemption orders
	laneIndex    int        // in workers, unless it is the dispatcher
	clients      []*client

	_         cpu.CacheLinePad
	delivered atomic.Int64             // by the workers, in a closed loop
	doneAt    atomic.Int64             // when the load said that it was done, or 0
	overflow  atomic.Pointer[kit.Role] // whose backlog passed the limit

	rounds []float64     // the monitor's while it runs
	end    time.Duration // set when all have stopped
}

func newRun(d *Driver, until time.Duration) *run {
	on := d.config.Machine
	if on == nil {
		on = new(machine.Real)
	}
	r := &run{Driver: d, group: newGroup(d.config, on), start: d.now, until: until}
	d.monitor.done, d.follower.done = 0, 0
	r.dispatcher = &dispatcher{
		eventLoop: r.newEventLoop(kit.RoleDispatcher, notRunning), load: d.load,
		outboxes: make([][]event, d.config.Workers+1), usage: newUsageLog(d.config.Leaves, r.start),
	}
	r.dispatcher.body = r.dispatcher.serve
	for i := range d.config.Workers {
		r.dispatcher.outboxes[i] = r.newBuffer()
		r.addWorker(kit.RoleScheduler)
	}
	switch d.config.PreemptOn {
	case locking.OnDispatcher:
		r.lane = r.dispatcher.eventLoop
	case locking.OnScheduler:
		r.lane = r.workers[0].eventLoop // always the same one, so that orders stay in order
	case locking.OnGoroutine:
		r.lane, r.laneIndex = r.addWorker(kit.RolePreemption).eventLoop, d.config.Workers
	}
	if d.config.Async != nil {
		r.addAsync()
	}
	r.lane.orderLag = new(newLags(r.start))
	for _, c := range d.callers {
		r.clients = append(r.clients, r.newClient(c))
	}
	// The dispatcher ends the window too, but it may be waiting for a lock or paying a cost.
	timer := r.newTimedLoop(kit.RoleSetup)
	timer.body = func() error {
		timer.idle(until)
		return ErrDone
	}
	monitor, follower := r.newTimedLoop(kit.RoleMonitor), r.newTimedLoop(kit.RoleFollower)
	monitor.body = func() error { return r.serveMonitor(monitor) }
	follower.body = func() error { return r.serveFollower(follower) }
	return r
}

func (r *run) addWorker(role kit.Role) *worker {
	w := &worker{eventLoop: r.newEventLoop(role, upstream), grantTime: newHistogram()}
	w.body, r.workers = w.serve, append(r.workers, w)
	return w
}

func (r *run) newTimedLoop(role kit.Role) timedLoop {
	return timedLoop{goroutine: r.group.add(role), run: r}
}

func (r *run) execute(ctx context.Context) error {
	r.config.Clock.set(r.group.machine, r.start)
	err := r.group.run(ctx)
	r.end = min(r.config.Clock.Now(), r.until)
	return err
}

func (r *run) post(to *eventLoop, now time.Duration, events []event) {
	r.limit(to.role, to.mailbox.post(now, events))
}

func (r *run) limit(role kit.Role, backlog int) {
	if backlog > r.limits.backlog {
		r.overflow.CompareAndSwap(nil, new(role))
		r.group.stop()
	}
}
