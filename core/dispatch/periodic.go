package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/core"
)

// ticker skips the ticks that it has missed, since one late round does the work of them all.
type ticker struct {
	due, every    time.Duration
	done, skipped int64
	unfinished    bool // the latest round outlasted the window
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
}

// skippedBy also counts the ticks that were due at the end. One of them could still be run late, unless a round was in its way.
func (t *ticker) skippedBy(end time.Duration) int64 {
	switch {
	case t.due >= end:
		return t.skipped
	case t.unfinished:
		return t.skipped + int64((end-t.due+t.every-1)/t.every)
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
		now := r.Clock.Now()
		r.monitor.unfinished = now >= r.until
		if len(orders) == 0 {
			continue
		}
		events = appendOrders(events[:0], now, orders)
		r.dispatcher.post(r.Clock.Now(), events)
		if len(r.rounds) < maxRounds && now < r.until {
			r.rounds = append(r.rounds, (now - r.start).Seconds())
		}
	}
}
