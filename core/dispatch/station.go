package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// onTime is the lag within which a station counts as having caught up. Shared machines stall for a few milliseconds.
const onTime = 10 * time.Millisecond

// station is a goroutine whose lag is measured: an event loop or a client. It is that goroutine's own while it runs.
type station struct {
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

func (r *run) addStation(st *station, role kit.Role, s server) {
	r.add(&st.goroutine, role, s.serve)
	st.run, st.server, st.lags = r, s, newLags(r.start)
	r.stations = append(r.stations, st)
	if !r.Blame {
		return
	}
	st.blame = newBlame(r.start, roles[role].before)
	st.actor.OnStep = func() { st.blame.spend(account(st.actor.Op()), r.Clock.Now()) }
	st.standStill = func(sleep func()) {
		st.actor.OnStep()
		sleep()
		st.blame.spend(notRunning, r.Clock.Now())
	}
	st.actor.OnWait = func(class locking.Class, began time.Duration, stretches []kit.Stretch) {
		st.blame.spendWaiting(st.actor.Op(), class, began, stretches)
	}
}

// spend says what the goroutine has been doing since the last call.
func (st *station) spend(on account, until time.Duration) {
	if st.blame != nil {
		st.blame.spend(on, until)
	}
}

// arrive enters the lag of the next event.
func (st *station) arrive(due, arrived, until time.Duration) {
	if st.blame != nil {
		st.backlog = st.blame.arrive(due, arrived, until)
		st.maxBacklog = max(st.maxBacklog, st.backlog)
	}
	st.note(due, until, st.backlog)
}

// begin counts that event as begun at the latest reading of the clock.
func (st *station) begin(due time.Duration) {
	st.handled++
	if st.blame != nil {
		st.blame.begun++
	}
	if st.now-due <= onTime {
		st.caughtUp = st.now
	} else if st.began < due {
		st.caughtUp = max(st.caughtUp, due)
	}
	st.began = st.now
}

// leave counts it as still waiting at the end.
func (st *station) leave(due, arrived time.Duration) {
	st.left++
	if st.left == 1 && st.began < due {
		st.caughtUp = max(st.caughtUp, due)
	}
	st.oldestLeft = max(st.oldestLeft, st.run.end-due)
	st.longestQueued = max(st.longestQueued, st.run.end-arrived)
}

// limitBlame ends a run whose blame has grown too large, as it does with the backlog.
func (st *station) limitBlame() {
	if st.blame != nil {
		st.run.limit(st.role, st.blame.unsettled())
	}
}

// finish counts what is left, and settles the blame.
func (st *station) finish() {
	last := max(st.run.end, st.returned)
	st.spend(notRunning, last)
	st.server.countLeft(last)
	if st.blame != nil {
		st.blame.settle(last)
	}
}

// isBehind tells a growing backlog from a passing one: the station ends late, and never caught up in the last quarter.
func (st *station) isBehind() bool {
	return st.oldestLeft > onTime && st.caughtUp < st.run.end-(st.run.end-st.run.start)/4
}
