package dispatch

import (
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// eventLoop is a goroutine with a queue: the dispatcher, a worker, or the preemption lane.
// All but the mailbox is its own while it runs.
type eventLoop struct {
	*goroutine
	run     *run
	mailbox *mailbox
	batch   []event // taken from the mailbox
	next    int     // in batch

	now, yielded time.Duration
	lag          time.Duration // of the latest event
	op           locking.Op

	lateness
	orderLag   *lags   // of the orders that it applies; nil if it is not their lane
	backlog    int64   // that the latest event made on arrival
	blame      *blame  // nil when blame is off
	before     account // of an event's time before it arrived here
	maxBacklog int64

	_ cpu.CacheLinePad
}

// yieldEvery bounds how long a busy goroutine keeps its core. Go would take
// it away only after 10 ms or more, and that would be most of the measured lag.
const yieldEvery = 50 * time.Microsecond

// turnFor is how long a goroutine that is this late may keep its core. One that has fallen
// behind needs more than an equal share, and short turns would have it start each with cold caches.
func turnFor(lag time.Duration) time.Duration {
	const lagPerTurn, longestTurn = 32, time.Millisecond
	if lag <= onTime {
		return yieldEvery
	}
	return min(lag/lagPerTurn, longestTurn)
}

// newBuffer has room for a worker's share of a closed loop's events, so that the harness does not allocate in its short window.
func (r *run) newBuffer() []event { return make([]event, 0, r.config.InFlight/r.config.Workers) }

func (r *run) newEventLoop(role kit.Role, before account) *eventLoop {
	s := &eventLoop{goroutine: r.group.add(role), run: r, now: r.start, before: before}
	s.mailbox, s.lags = &mailbox{reader: s.sleeper, events: r.newBuffer()}, newLags(r.start)
	s.batch = r.newBuffer()
	if r.config.Blame {
		s.blame = newBlame(r.start)
		s.actor.OnWait = func(class locking.Class, began time.Duration, stretches []kit.Stretch) {
			s.blame.spendWaiting(s.op, class, began, stretches)
		}
		s.actor.OnStep = func() { s.blame.spend(account(s.actor.Op()), r.config.Clock.Now()) }
	}
	return s
}

func (s *eventLoop) isOpen() bool { return s.now < s.run.until && !s.group.stopped.Load() }

// peek returns the next event from the mailbox, or nil.
func (s *eventLoop) peek() *event {
	if s.next == len(s.batch) {
		if !s.mailbox.filled.Load() {
			return nil
		}
		s.batch, s.next = s.mailbox.take(s.batch), 0
	}
	return &s.batch[s.next]
}

// beginEvent counts an event as begun, with its lag.
func (s *eventLoop) beginEvent(e *event) {
	s.progress()
	s.op = e.Op
	s.lag = s.now - e.Due
	s.begin(e.awaited(), s.now)
	s.arrive(e, s.now)
	if s.blame != nil {
		s.blame.begun++
	}
}

func (s *eventLoop) arrive(e *event, now time.Duration) {
	if s.blame != nil {
		s.backlog = s.blame.arrive(e, now, s.before)
		s.maxBacklog = max(s.maxBacklog, s.backlog)
	}
	s.note(e.Due, now, s.backlog)
}

func (s *eventLoop) apply(e *event) {
	s.orderLag.note(e.Due, s.now, s.backlog)
	s.run.scheduler.Apply(s.actor, s.now, e.order)
}

// spent reads the clock, and puts the time since the last reading down to one cause.
func (s *eventLoop) spent(on account) {
	s.now = s.run.config.Clock.Now()
	if s.blame != nil {
		s.blame.spend(on, s.now)
	}
}

func (s *eventLoop) mustYield() bool { return s.now-s.yielded >= turnFor(s.lag) }

func (s *eventLoop) yield() {
	if s.blame != nil {
		s.run.limit(s.role, s.blame.unsettled())
	}
	s.group.machine.Yield()
	s.resume()
}

func (s *eventLoop) resume() {
	s.spent(notRunning)
	s.yielded = s.now
}

// countWaiting counts an event that was never begun, with the lag that it has so far.
func (s *eventLoop) countWaiting(e *event, end time.Duration) {
	if e.Due > end {
		return
	}
	s.leave(e.awaited(), e.arrived, end)
	s.arrive(e, end)
	if e.isOrder() {
		s.run.lane.orderLag.note(e.Due, end, s.backlog)
	}
}

// finish counts what is left, by calling countAllWaiting, and settles the blame.
func (s *eventLoop) finish(end time.Duration, countAllWaiting func()) {
	if s.blame == nil {
		countAllWaiting()
		return
	}
	s.blame.spend(notRunning, end)
	countAllWaiting()
	s.blame.settle(end)
}
