package dispatch

import (
	"errors"
	"runtime"
	"time"
)

// timed is a goroutine that acts at due times of its own: a client, the monitor or the follower.
type timed struct {
	*member
	run     *run
	alarm   *time.Timer
	yielded time.Duration
}

// idle waits for a due time, and returns the time then. It reports false when the run is over.
func (t *timed) idle(due time.Duration) (now time.Duration, open bool) {
	t.rest()
	clock := t.run.config.Clock
	if now = clock.Now(); now < due {
		t.alarm.Reset(due - now)
		select {
		case <-t.alarm.C:
		case <-t.crew.stopping:
		}
		now = clock.Now()
		t.yielded = now
	} else if now-t.yielded >= yieldEvery {
		runtime.Gosched()
		now = clock.Now()
		t.yielded = now
	}
	t.beat()
	return now, now < t.run.until && !t.crew.stopped.Load()
}

// client measures a caller's latency from due time to return, so a slow call also counts against those behind it.
type client struct {
	timed
	*caller
	gauge
}

func (c *client) serve(*member) error {
	clock := c.run.config.Clock
	send := func(e NodeEvent) { c.run.post(c.run.dispatcher.station, clock.Now(), []event{{NodeEvent: e}}) }
	for {
		now, open := c.idle(c.due)
		if !open {
			return nil
		}
		c.begin(c.due, now)
		err := c.Call(c.actor, now, send)
		now = clock.Now()
		c.record(now - c.due)
		c.due = c.Next()
		if errors.Is(err, ErrDone) {
			c.run.doneAt.Store(int64(now))
		}
		if err != nil {
			return err
		}
	}
}

func (c *client) abandonAll(end time.Duration) {
	for ; c.due < end && c.left < c.run.limits.left; c.due = c.Next() {
		c.leave(c.due, c.due, end)
	}
}

// maxRounds bounds the rounds whose times are kept for the report.
const maxRounds = 1000

func (r *run) serveMonitor(m *member) error {
	t := r.newTimed(m)
	var events []event
	for {
		now, open := t.idle(r.monitor.due)
		if !open {
			return nil
		}
		if orders := r.monitor.round(m.actor, now); len(orders) > 0 {
			now = r.config.Clock.Now()
			events = appendOrders(events[:0], now, orders)
			r.post(r.dispatcher.station, r.config.Clock.Now(), events)
			if len(r.rounds) < maxRounds && now < r.until {
				r.rounds = append(r.rounds, (now - r.start).Seconds())
			}
		}
	}
}

func (r *run) serveFollower(m *member) error {
	t := r.newTimed(m)
	r.follower.since, r.follower.integral = r.start, 0
	for {
		now, open := t.idle(r.follower.due)
		if !open {
			return nil
		}
		r.follower.step(m.actor, now)
	}
}
