package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/locking/kit"
)

// eventLoop is a station that others post to: the dispatcher's or a worker's. All but the mailbox is its own while it runs.
type eventLoop struct {
	station
	mailbox *mailbox
	batch   []event       // taken from the mailbox
	next    int           // in batch
	lag     time.Duration // of the latest event
}

// newBuffer has room for a worker's share of a closed loop's events, so that the harness does not allocate in its short window.
func (r *run) newBuffer() []event { return make([]event, 0, r.InFlight/r.Workers) }

func (r *run) addEventLoop(l *eventLoop, role kit.Role, s server) {
	r.addStation(&l.station, role, s)
	l.mailbox = &mailbox{reader: l.sleeper, events: r.newBuffer()}
	l.batch = r.newBuffer()
}

// post is for other goroutines.
func (l *eventLoop) post(now time.Duration, events []event) {
	l.run.limit(l.role, l.mailbox.post(now, events))
}

// peek returns the next event from the mailbox, or nil.
func (l *eventLoop) peek() *event {
	if l.next == len(l.batch) {
		if !l.mailbox.filled.Load() {
			return nil
		}
		l.batch, l.next = l.mailbox.take(l.batch), 0
	}
	return &l.batch[l.next]
}

// beginEvent counts an event as begun, with its lag.
func (l *eventLoop) beginEvent(e *event) {
	l.progress()
	l.lag = l.now - e.Due
	l.arrive(e.Due, e.arrived, l.now)
	l.begin(e.awaited())
}

// leaveEvent counts an event that was never begun, with the lag that it has so far.
func (l *eventLoop) leaveEvent(e *event, end time.Duration) {
	if e.Due > end {
		return
	}
	l.arrive(e.Due, e.arrived, end)
	l.leave(e.awaited(), e.arrived)
	if e.isOrder() {
		l.run.orderLag.note(e.Due, end, l.backlog)
	}
}

func (l *eventLoop) apply(e *event) {
	l.run.orderLag.note(e.Due, l.now, l.backlog)
	l.run.scheduler.Apply(l.actor, l.now, e.order)
}

// spent reads the clock, and puts the time since the last reading down to one cause.
func (l *eventLoop) spent(on account) {
	l.now = l.run.Clock.Now()
	l.spend(on, l.now)
}

func (l *eventLoop) yield() {
	l.limitBlame()
	l.run.Machine.Yield()
	l.wakeUp()
}

// wakeUp follows time off the core.
func (l *eventLoop) wakeUp() {
	l.resume()
	l.spend(notRunning, l.now)
}
