package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/core/dispatch/machine"
)

// timedLoop is a goroutine that acts at due times of its own: a client, the monitor or the follower.
type timedLoop struct {
	*goroutine
	run     *run
	yielded time.Duration
}

// idle waits for a due time, and returns the time then. It reports false when the run is over.
func (t *timedLoop) idle(due time.Duration) (now time.Duration, inWindow bool) {
	t.markIdle()
	clock := t.run.config.Clock
	now = clock.Now()
	if now < due {
		t.sleeper.Sleep(gapTo(due, now))
		now = clock.Now()
		t.yielded = now
	} else if now-t.yielded >= turnFor(now-due) {
		t.group.machine.Yield()
		now = clock.Now()
		t.yielded = now
	}
	t.progress()
	return now, now < t.run.until && !t.group.stopped.Load()
}

func gapTo(due, now time.Duration) time.Duration {
	if due == Never {
		return machine.Forever
	}
	return due - now
}

// maxRounds bounds the rounds whose times are kept for the report.
const maxRounds = 1000

func (r *run) serveMonitor(t timedLoop) error {
	var events []event
	for {
		now, inWindow := t.idle(r.monitor.due)
		if !inWindow {
			return nil
		}
		if orders := r.monitor.round(t.actor, now); len(orders) > 0 {
			now = r.config.Clock.Now()
			events = appendOrders(events[:0], now, orders)
			r.post(r.dispatcher.eventLoop, r.config.Clock.Now(), events)
			if len(r.rounds) < maxRounds && now < r.until {
				r.rounds = append(r.rounds, (now - r.start).Seconds())
			}
		}
	}
}

func (r *run) serveFollower(t timedLoop) error {
	r.follower.since, r.follower.integral = r.start, 0
	for {
		now, inWindow := t.idle(r.follower.due)
		if !inWindow {
			return nil
		}
		r.follower.step(t.actor, now)
	}
}
