package dispatch

import (
	"runtime"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/locking"
)

// station is a goroutine with a queue: the dispatcher, a worker, or the preemption lane.
// All but the mailbox is its own while it runs.
type station struct {
	*member
	run     *run
	mailbox *mailbox
	batch   []event // taken from the mailbox
	next    int     // in batch

	now, yielded time.Duration
	op           locking.Op

	gauge
	orderLag   histogram // of the orders that it applies; nil if it is not their lane
	ledger     *ledger   // nil when blame is off
	before     account   // of an event's time before it arrived here
	maxBacklog int64

	_ cpu.CacheLinePad
}

// yieldEvery bounds how long a busy goroutine keeps its core. Go would take
// it away only after 10 ms or more, and that would be most of the measured lag.
const yieldEvery = 50 * time.Microsecond

func (r *run) newStation(role locking.Role, before account) *station {
	s := &station{member: r.crew.recruit(role), run: r, mailbox: newMailbox(), now: r.start, before: before}
	s.histogram = newHistogram()
	if r.config.Blame {
		s.ledger = newLedger(r.start)
		s.actor.OnWait = func(class locking.Class, began time.Duration, stretches []locking.Stretch) {
			s.ledger.spendWaiting(s.op, class, began, stretches)
		}
	}
	return s
}

func (s *station) isOpen() bool { return s.now < s.run.until && !s.crew.stopped.Load() }

// peek returns the next event from the mailbox, or nil.
func (s *station) peek() *event {
	if s.next == len(s.batch) {
		if !s.mailbox.filled.Load() {
			return nil
		}
		s.batch, s.next = s.mailbox.take(s.batch), 0
	}
	return &s.batch[s.next]
}

// open begins the handling of an event, and returns the backlog that its arrival made.
func (s *station) open(e *event) (backlog int64) {
	s.beat()
	s.op = e.Op
	s.begin(e.Due, s.now)
	s.record(s.now - e.Due)
	if s.ledger != nil {
		backlog = s.arrive(e, s.now)
		s.ledger.begun++
	}
	return backlog
}

func (s *station) arrive(e *event, now time.Duration) int64 {
	backlog := s.ledger.arrive(e, now, s.before)
	s.maxBacklog = max(s.maxBacklog, backlog)
	return backlog
}

func (s *station) apply(e *event) {
	s.orderLag.record(s.now - e.Due)
	s.run.scheduler.Apply(s.actor, s.now, e.order)
}

// spent reads the clock, and puts the time since the last reading down to one cause.
func (s *station) spent(on account) {
	s.now = s.run.config.Clock.Now()
	if s.ledger != nil {
		s.ledger.spend(on, s.now)
	}
}

func (s *station) mustYield() bool { return s.now-s.yielded >= yieldEvery }

func (s *station) yield() {
	if s.ledger != nil {
		s.run.limit(s.role, s.ledger.unsettled())
	}
	runtime.Gosched()
	s.resume()
}

func (s *station) resume() {
	s.spent(notRunning)
	s.yielded = s.now
}

// abandon counts an event that was never begun, and returns the backlog that its arrival made.
func (s *station) abandon(e *event, end time.Duration) (backlog int64) {
	if e.Due > end {
		return 0
	}
	s.leave(e.Due, e.arrived, end)
	if e.isOrder() {
		s.run.lane.orderLag.record(end - e.Due)
	}
	if s.ledger != nil {
		backlog = s.arrive(e, end)
	}
	return backlog
}

// closeBooks counts what is left, by calling abandonAll, and settles the ledger.
func (s *station) closeBooks(end time.Duration, abandonAll func()) {
	if s.ledger == nil {
		abandonAll()
		return
	}
	s.ledger.spend(notRunning, end)
	abandonAll()
	s.ledger.settle(end)
}
