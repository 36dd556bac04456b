package dispatch

import (
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/locking"
)

// dispatcher is the central dispatcher. It takes events from the schedule and from its mailbox, merged by time.
type dispatcher struct {
	eventLoop
	load Load

	// Events for the other event loops are posted in batches: when it has caught up, yields, or may block.
	outboxes [][]event // by index in run.workers
	unposted []int     // the indexes of those that are not empty

	scheduled event

	usage                 usageLog
	forwarded             int64
	heartbeats, coalesced int64
	unforwarded           int64 // events taken from the schedule since one was forwarded

	_ cpu.CacheLinePad
}

func (d *dispatcher) serve() {
	defer d.run.stop()
	d.wakeUp()
	for d.inWindow() {
		due := d.nextDue()
		switch posted := d.peek(); {
		case posted != nil && posted.arrived <= min(due, d.now):
			d.next++
			d.handle(posted)
		case due > d.now:
			d.flush()
			d.idle(due)
		case d.pull(due):
			d.handle(&d.scheduled)
		default:
			d.progress()
			d.spent(notRunning)
		}
		if d.mustYield(d.lag) {
			d.flush()
			d.yield()
		}
	}
	d.flush()
}

// nextDue is when the schedule has an event. In a closed loop that is at once, if there is room.
func (d *dispatcher) nextDue() time.Duration {
	due, window := d.load.Due(), int64(d.run.InFlight)
	switch {
	case window == 0 || due == Never:
		return due
	case d.unforwarded > window: // the nodes are down, or their heartbeats are all queued
		return Never
	case d.forwarded-d.run.delivered.Load() < window:
		return d.now
	}
	return Never
}

func (d *dispatcher) pull(due time.Duration) (sent bool) {
	d.unforwarded++
	d.scheduled.NodeEvent, sent = d.load.Next()
	d.scheduled.Due, d.scheduled.arrived = due, due
	return sent
}

func (d *dispatcher) handle(e *event) {
	d.beginEvent(e)
	if d.now >= d.usage.due {
		d.usage.take(d.now)
	}
	cause := account(e.Op)
	switch {
	case e.Op == locking.OpAccept:
		d.flush()
		d.run.scheduler.Accept(d.actor)
	case !e.isOrder():
		cause = d.receive(e)
	case d.run.lane == &d.eventLoop:
		d.flush()
		d.apply(e)
	default:
		cause = routing
		d.forward(d.run.laneIndex, e)
	}
	d.spent(cause)
}

// receive returns what its time is put down to.
func (d *dispatcher) receive(e *event) account {
	cause := account(e.Op)
	status, fresh := d.load.Receive(e.NodeEvent)
	if e.Op == locking.OpHeartbeat {
		d.heartbeats++
		if d.run.scheduler.Dispatch(d.actor, status) {
			cause = account(locking.OpDispatch)
		}
	}
	if fresh {
		d.forward(int(uint32(e.Node)%uint32(d.run.Workers)), e)
	} else {
		d.coalesced++
	}
	return cause
}

func (d *dispatcher) forward(to int, e *event) {
	if len(d.outboxes[to]) == 0 {
		d.unposted = append(d.unposted, to)
	}
	d.outboxes[to] = append(d.outboxes[to], *e)
	d.forwarded++
	d.unforwarded = 0
}

func (d *dispatcher) flush() {
	for _, to := range d.unposted {
		d.run.workers[to].post(d.now, d.outboxes[to])
		d.outboxes[to] = d.outboxes[to][:0]
	}
	d.unposted = d.unposted[:0]
}

// closedLoopCheck is how long the dispatcher of a closed loop sleeps, unless a worker makes room sooner.
const closedLoopCheck = 200 * time.Microsecond

// idle sleeps until due, or until something is posted. To spin would be more punctual, but would take a core from the scheduler.
func (d *dispatcher) idle(due time.Duration) {
	d.markIdle()
	if d.run.InFlight > 0 {
		due = d.now + closedLoopCheck
	}
	if d.peek() == nil {
		d.sleeper.Sleep(min(due, d.run.until) - d.now)
	}
	d.unforwarded = 0
	d.wakeUp()
}

// countLeft goes in order of arrival.
func (d *dispatcher) countLeft(end time.Duration) {
	for range d.run.limits.left {
		e, due := d.peek(), d.load.Due()
		if due >= end || d.run.InFlight > 0 {
			due = Never
		}
		switch {
		case e != nil && e.arrived <= due:
			d.next++
		case due == Never:
			return
		case d.pull(due):
			e = &d.scheduled
		default:
			continue
		}
		d.leaveEvent(e, end)
	}
}
