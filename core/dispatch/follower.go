package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// follower times the plan steps. Like Hadoop's, it rests for a whole step after each, so it never has a backlog.
// What a slow step costs is that reservations take effect late, and that is its lag.
type follower struct {
	due, step time.Duration
	rest      time.Duration // after the next step
	began     time.Duration // the latest step that has ended
	active    int           // reservations, after that step
}

func newFollower(step, phase time.Duration) follower {
	if step == 0 {
		return follower{due: Never}
	}
	return follower{step: step, rest: step - phase}
}

func (f *follower) stepped(began, ended time.Duration, active int) {
	f.due, f.rest = ended+f.rest, f.step
	f.began, f.active = began, active
}

// lagAt is how late a reservation is that just missed the latest step, beyond the one step that a plan allows.
func (f *follower) lagAt(now time.Duration) time.Duration { return now - f.began - f.step }

// serveFollower turns plans into queues.
func (r *run) serveFollower(m *goroutine) {
	for m.await(r.follower.due) {
		active := r.scheduler.FollowPlans(m.actor, m.now)
		ended := r.Clock.Now()
		if ended >= r.until {
			return // countLateStep sees to it
		}
		r.planLag.record(r.follower.lagAt(ended))
		r.countReservations(m.now)
		r.follower.stepped(m.now, ended, active)
	}
}

// countLateStep enters a step that was due or under way at the end, with the lag that it has so far.
func (r *run) countLateStep() {
	if r.follower.due < r.end {
		r.planLag.record(r.follower.lagAt(r.end))
	}
}

// countReservations integrates the active reservations from the latest plan step to now.
func (r *run) countReservations(now time.Duration) {
	r.reservationSeconds += float64(r.follower.active) * (now - max(r.follower.began, r.start)).Seconds()
}

// plansBehind is zero unless reservations take effect over a further step late.
func (r *run) plansBehind() sample.Why {
	lag, step := r.planLag.percentile(99), r.follower.step
	if lag <= max(step, onTime).Seconds() {
		return sample.Why{}
	}
	return sample.Why{Kind: sample.LatePlanSteps, Lag: lag, Limit: step.Seconds()}
}
