package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/core"
)

// ticker skips the ticks that it has missed, since one late round does the work of them all.
type ticker struct {
	due, every, latest time.Duration
	done, skipped      int64
}

func newTicker(from, every time.Duration) ticker {
	if every == 0 {
		return ticker{due: Never}
	}
	return ticker{due: from, every: every}
}

func (t *ticker) pass(now time.Duration) {
	missed := (now - t.due) / t.every
	t.done++
	t.skipped += int64(missed)
	t.due += (missed + 1) * t.every
	t.latest = now
}

// skippedBy also counts the ticks that a round still under way at the end has cost.
func (t *ticker) skippedBy(end time.Duration) int64 {
	if t.due >= end {
		return t.skipped
	}
	return t.skipped + int64((end-t.due)/t.every)
}

// maxRounds bounds the rounds whose times are kept for the report.
const maxRounds = 1000

// serveMonitor runs the preemption policy.
func (r *run) serveMonitor(m *goroutine) {
	var orders []core.Order
	var events []event
	for m.await(r.monitor.due) {
		r.monitor.pass(m.now)
		orders = r.scheduler.Preempt(m.actor, m.now, orders[:0])
		if len(orders) == 0 {
			continue
		}
		now := r.Clock.Now()
		events = appendOrders(events[:0], now, orders)
		r.dispatcher.post(r.Clock.Now(), events)
		if len(r.rounds) < maxRounds && now < r.until {
			r.rounds = append(r.rounds, (now - r.start).Seconds())
		}
	}
}

// serveFollower turns plans into queues.
func (r *run) serveFollower(m *goroutine) {
	for m.await(r.follower.due) {
		r.countReservations(m.now)
		r.follower.pass(m.now)
		r.reservations = r.scheduler.FollowPlans(m.actor, m.now)
	}
}

// countReservations integrates the active reservations from the latest plan step to now.
func (r *run) countReservations(now time.Duration) {
	r.reservationSeconds += float64(r.reservations) * (now - max(r.follower.latest, r.start)).Seconds()
}
