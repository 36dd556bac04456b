package dispatch

import (
	"runtime"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/locking"
)

// dispatcher is the central dispatcher. Its queue is the schedule and its mailbox, merged by time.
type dispatcher struct {
	*eventLoop
	load Load

	// Events for the other event loops are posted in batches: when it has caught up, yields, or may block.
	outboxes [][]event // by index in run.workers
	unposted []int     // the indexes of those that are not empty

	scheduled event

	usage                 usageLog
	forwarded             int64
	heartbeats, coalesced int64

	_ cpu.CacheLinePad
}

func (d *dispatcher) serve() error {
	defer d.group.stop()
	d.resume()
	for d.isOpen() {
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
		if d.mustYield() {
			d.flush()
			d.yield()
		}
	}
	d.flush()
	return nil
}

// nextDue is when the schedule has an event. In a closed loop that is at once, if there is room.
func (d *dispatcher) nextDue() time.Duration {
	due, window := d.load.Due(), int64(d.run.config.InFlight)
	switch {
	case window == 0 || due == Never:
		return due
	case d.forwarded-d.run.delivered.Load() < window:
		return d.now
	}
	return Never
}

func (d *dispatcher) pull(due time.Duration) (sent bool) {
	d.scheduled.NodeEvent, sent = d.load.Next()
	d.scheduled.Due, d.scheduled.arrived = due, due
	return sent
}

func (d *dispatcher) handle(e *event) {
	d.open(e)
	if d.now >= d.usage.due {
		d.usage.take(d.now)
	}
	work := account(e.Op)
	switch {
	case !e.isOrder():
		d.receive(e)
	case d.run.lane == d.eventLoop:
		d.flush()
		d.apply(e)
	default:
		work = routing
		d.forward(d.run.laneIndex, e)
	}
	d.spent(work)
}

func (d *dispatcher) receive(e *event) {
	if e.Op == locking.OpHeartbeat {
		d.heartbeats++
	}
	if d.load.Receive(e.NodeEvent) {
		d.forward(int(uint32(e.Node)%uint32(d.run.config.Workers)), e)
	} else {
		d.coalesced++
	}
}

func (d *dispatcher) forward(to int, e *event) {
	if len(d.outboxes[to]) == 0 {
		d.unposted = append(d.unposted, to)
	}
	d.outboxes[to] = append(d.outboxes[to], *e)
	d.forwarded++
}

func (d *dispatcher) flush() {
	for _, to := range d.unposted {
		d.run.post(d.run.workers[to].eventLoop, d.now, d.outboxes[to])
		d.outboxes[to] = d.outboxes[to][:0]
	}
	d.unposted = d.unposted[:0]
}

// A dispatcher that spins also keeps the Go scheduler awake, and with it the other goroutines' timers.
const (
	spinWithin = 25 * time.Millisecond
	wakeEarly  = 2 * time.Millisecond
)

// closedLoopCheck is how often a dispatcher that does not spin looks for room in a closed loop.
const closedLoopCheck = 200 * time.Microsecond

// idle waits until due or until something is posted. Profiles leave out functions of this name.
func (d *dispatcher) idle(due time.Duration) {
	d.markIdle()
	config, due := &d.run.config, min(due, d.run.until)
	for now := d.now; now < due && d.peek() == nil && !d.group.stopped.Load(); now = config.Clock.Now() {
		switch {
		case config.InFlight > 0:
			if config.Spin {
				runtime.Gosched()
			} else {
				d.sleeper.Sleep(closedLoopCheck)
			}
			due = min(d.nextDue(), due)
		case !config.Spin:
			d.sleeper.Sleep(due - now)
		case due-now > spinWithin:
			d.sleeper.Sleep(due - now - wakeEarly)
		default:
			runtime.Gosched()
		}
	}
	d.resume()
}

// countAllWaiting counts all that was due before the end, in order of arrival.
func (d *dispatcher) countAllWaiting(end time.Duration) {
	for range d.run.limits.left {
		e, due := d.peek(), d.load.Due()
		if due >= end || d.run.config.InFlight > 0 {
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
		d.countWaiting(e, end)
	}
}
