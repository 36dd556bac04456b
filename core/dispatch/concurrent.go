package dispatch

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// run is the concurrent part of a driver's work.
type run struct {
	group

	// Fixed before its goroutines start.
	start      time.Duration
	stations   []*station // of the dispatcher, the workers and the clients
	dispatcher *dispatcher
	workers    []*worker // the scheduler's, then the preemption goroutine and the committer if there are any
	clients    []*client
	committer  *committer // or nil
	lane       *eventLoop // applies preemption orders
	laneIndex  int        // in workers, unless it is the dispatcher
	orderLag   *lags      // the lane's while it runs

	_         cpu.CacheLinePad
	delivered atomic.Int64             // by the workers, in a closed loop
	doneAt    atomic.Int64             // when the load said that it was done, or 0
	overflow  atomic.Pointer[kit.Role] // whose backlog passed the limit

	rounds             []float64     // the monitor's while it runs
	reservationSeconds float64       // the follower's while it runs
	planLag            *histogram    // likewise
	end                time.Duration // set when all have stopped
}

func newRun(d *Driver, until time.Duration) *run {
	r := &run{group: d.newGroup(until), start: d.now, orderLag: new(newLags(d.now)), planLag: newHistogram()}
	d.monitor.done = 0
	r.dispatcher = &dispatcher{load: d.load, outboxes: make([][]event, d.Workers+1), usage: newUsageLog(d.Leaves, r.start)}
	r.addEventLoop(&r.dispatcher.eventLoop, kit.RoleDispatcher, r.dispatcher)
	for i := range d.Workers {
		r.dispatcher.outboxes[i] = r.newBuffer()
		r.addWorker(kit.RoleScheduler)
	}
	switch d.PreemptOn {
	case locking.OnDispatcher:
		r.lane = &r.dispatcher.eventLoop
	case locking.OnScheduler:
		r.lane = &r.workers[0].eventLoop // always the same one, so that orders stay in order
	case locking.OnGoroutine:
		r.lane, r.laneIndex = &r.addWorker(kit.RolePreemption).eventLoop, d.Workers
	}
	if d.Async != nil {
		r.addAsync()
	}
	for _, c := range d.callers {
		r.addClient(c)
	}
	r.spawn(kit.RoleSetup, r.closeWindow)
	r.spawn(kit.RoleMonitor, r.serveMonitor)
	r.spawn(kit.RoleFollower, r.serveFollower)
	return r
}

// closeWindow ends the run on time. The dispatcher does too, but it may be waiting for a lock or paying a cost.
func (r *run) closeWindow(m *goroutine) {
	m.await(r.until)
	r.stop()
}

func (r *run) limit(role kit.Role, backlog int) {
	if backlog > r.limits.backlog {
		r.overflow.CompareAndSwap(nil, new(role))
		r.stop()
	}
}
