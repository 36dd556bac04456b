package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// onTime is the lag within which a queue counts as having caught up. Shared machines stall for a few milliseconds.
const onTime = 10 * time.Millisecond

// queue is a goroutine whose lag is measured: an event loop or a client. It is that goroutine's own while it runs.
type queue struct {
	goroutine
	run    *run
	server server
	lags
	blame *blame // nil when blame is off

	handled, left       int64
	backlog, maxBacklog int64         // that the latest event made on arrival, and the largest of those
	began               time.Duration // the latest event
	caughtUp            time.Duration // when it was last on time, or had nothing waiting
	oldestLeft          time.Duration // the longest lag of what was left at the end
	longestQueued       time.Duration // the same, less any time upstream
	returned            time.Duration // a client's latest call, which may outlast the window
}

// server is the dispatcher, a worker or a client.
type server interface {
	serve()
	// countLeft enters all that was due before the end and never begun, as having waited until the given time.
	countLeft(until time.Duration)
}

func (r *run) addQueue(q *queue, role kit.Role, s server) {
	r.add(&q.goroutine, role, s.serve)
	q.run, q.server, q.lags = r, s, newLags(r.start)
	r.queues = append(r.queues, q)
	if !r.Blame {
		return
	}
	q.blame = newBlame(r.start, roles[role].before)
	q.actor.OnStep = func() { q.blame.spend(account(q.actor.Op()), r.Clock.Now()) }
	q.actor.OnWait = func(class locking.Class, began time.Duration, stretches []kit.Stretch) {
		q.blame.spendWaiting(q.actor.Op(), class, began, stretches)
	}
}

// spend says what the goroutine has been doing since the last call.
func (q *queue) spend(on account, until time.Duration) {
	if q.blame != nil {
		q.blame.spend(on, until)
	}
}

// arrive enters the lag of the next event.
func (q *queue) arrive(due, arrived, until time.Duration) {
	if q.blame != nil {
		q.backlog = q.blame.arrive(due, arrived, until)
		q.maxBacklog = max(q.maxBacklog, q.backlog)
	}
	q.note(due, until, q.backlog)
}

// begin counts that event as begun at the latest reading of the clock.
func (q *queue) begin(due time.Duration) {
	q.handled++
	if q.blame != nil {
		q.blame.begun++
	}
	if q.now-due <= onTime {
		q.caughtUp = q.now
	} else if q.began < due {
		q.caughtUp = max(q.caughtUp, due)
	}
	q.began = q.now
}

// leave counts it as still waiting at the end.
func (q *queue) leave(due, arrived time.Duration) {
	q.left++
	if q.left == 1 && q.began < due {
		q.caughtUp = max(q.caughtUp, due)
	}
	q.oldestLeft = max(q.oldestLeft, q.run.end-due)
	q.longestQueued = max(q.longestQueued, q.run.end-arrived)
}

// limitBlame ends a run whose blame has grown too large, as it does with the backlog.
func (q *queue) limitBlame() {
	if q.blame != nil {
		q.run.limit(q.role, q.blame.unsettled())
	}
}

// finish counts what is left, and settles the blame.
func (q *queue) finish() {
	last := max(q.run.end, q.returned)
	q.spend(notRunning, last)
	q.server.countLeft(last)
	if q.blame != nil {
		q.blame.settle(last)
	}
}

// isBehind tells a growing backlog from a passing one: the queue ends late, and never caught up in the last quarter.
func (q *queue) isBehind() bool {
	return q.oldestLeft > onTime && q.caughtUp < q.run.end-(q.run.end-q.run.start)/4
}
