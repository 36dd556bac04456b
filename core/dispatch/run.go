package dispatch

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/locking"
)

// run is the real-time part of a driver's work.
type run struct {
	// Fixed before its goroutines start.
	*Driver
	crew         *crew
	start, until time.Duration
	dispatcher   *dispatcher
	workers      []*worker // the scheduler's, then the preemption goroutine if there is one
	lane         *station  // applies preemption orders
	laneIndex    int       // in workers, unless it is the dispatcher
	clients      []*client

	_         cpu.CacheLinePad
	delivered atomic.Int64 // by the workers, in a closed loop
	doneAt    atomic.Int64 // when the load said that it was done, or 0
	overflow  atomic.Pointer[string]

	rounds []float64     // the monitor's while it runs
	end    time.Duration // set when all have stopped
}

func newRun(d *Driver, until time.Duration) *run {
	r := &run{Driver: d, crew: newCrew(d.config), start: d.now, until: until}
	r.dispatcher = &dispatcher{
		station: r.newStation(locking.RoleDispatcher, notRunning), load: d.load,
		outboxes: make([][]event, d.config.Workers+1), alarm: time.NewTimer(Never), timeline: newTimeline(),
	}
	for range d.config.Workers {
		r.addWorker(locking.RoleScheduler)
	}
	switch d.config.PreemptOn {
	case locking.OnDispatcher:
		r.lane = r.dispatcher.station
	case locking.OnScheduler:
		r.lane = r.workers[0].station // always the same one, so that orders stay in order
	case locking.OnGoroutine:
		r.lane, r.laneIndex = r.addWorker(locking.RolePreemption).station, d.config.Workers
	}
	r.lane.orderLag = newHistogram()
	for _, c := range d.callers {
		r.clients = append(r.clients, &client{r.newTimed(r.crew.recruit(c.Role())), c, gauge{histogram: newHistogram()}})
	}
	return r
}

func (r *run) addWorker(role locking.Role) *worker {
	w := &worker{station: r.newStation(role, upstream), grantTime: newHistogram()}
	r.workers = append(r.workers, w)
	return w
}

func (r *run) newTimed(m *member) timed { return timed{member: m, run: r, alarm: time.NewTimer(Never)} }

func (r *run) conduct(ctx context.Context) error {
	c := r.crew
	monitor, follower := c.recruit(locking.RoleMonitor), c.recruit(locking.RoleFollower)
	r.config.Clock.set(r.start)
	c.start(monitor, r.serveMonitor)
	c.start(follower, r.serveFollower)
	for _, w := range r.workers {
		c.start(w.member, w.serve)
	}
	for _, client := range r.clients {
		c.start(client.member, client.serve)
	}
	c.start(r.dispatcher.member, r.dispatcher.serve)
	err := c.supervise(ctx)
	r.end = min(r.config.Clock.Now(), r.until)
	return err
}

func (r *run) post(to *station, now time.Duration, events []event) {
	r.limit(to.role, to.mailbox.post(now, events))
}

func (r *run) limit(role locking.Role, backlog int) {
	if backlog > r.limits.backlog {
		reason := fmt.Sprintf("the backlog of %s passed %d events, so the run was cut short", queueNames[role], r.limits.backlog)
		r.overflow.CompareAndSwap(nil, &reason)
		r.crew.stop()
	}
}
