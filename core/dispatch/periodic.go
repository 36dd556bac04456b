package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking/kit"
)

// ticker skips the ticks that it has missed, since one late round does the work of them all.
type ticker struct {
	due, every    time.Duration
	done, skipped int64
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
	t.due, t.skipped = t.due+(missed+1)*t.every, t.skipped+int64(missed)
}

// skippedBy also counts the ticks that a round still under way at the end has cost.
func (t *ticker) skippedBy(end time.Duration) int64 {
	if t.due >= end {
		return t.skipped
	}
	return t.skipped + int64((end-t.due)/t.every)
}

// monitor runs the preemption policy.
type monitor struct {
	ticker
	scheduler Scheduler
	orders    []core.Order
}

// round returns orders that are valid until the next round.
func (m *monitor) round(a *kit.Actor, now time.Duration) []core.Order {
	m.pass(now)
	m.orders = m.scheduler.Preempt(a, now, m.orders[:0])
	return m.orders
}

// follower turns plans into queues, and integrates the number of active reservations over time.
type follower struct {
	ticker
	scheduler Scheduler
	active    int
	since     time.Duration
	integral  float64 // reservation-seconds
}

func (f *follower) step(a *kit.Actor, now time.Duration) {
	f.pass(now)
	f.countTo(now)
	f.active = f.scheduler.FollowPlans(a, now)
}

func (f *follower) countTo(now time.Duration) {
	f.integral += float64(f.active) * (now - f.since).Seconds()
	f.since = now
}
