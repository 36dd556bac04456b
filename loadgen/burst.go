package loadgen

import (
	"strconv"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/locking/kit"
)

// burst is what its callers share. They submit every ask at once, and poll until all are granted.
type burst struct {
	// Fixed before the window opens.
	asks     int64
	interval time.Duration
	keeps    bool // the scenario's poll, in the closed loop too
	callers  int32

	missing atomic.Int64
	stalled atomic.Bool
	waiting atomic.Int32 // callers that have yet to submit; the dispatcher offers no node until there is none
}

// burstCaller runs the applications whose numbers leave its remainder.
type burstCaller struct {
	appClient
	remainder     int
	apps          []core.AppID
	missing       int64 // as it last saw
	stallDetector stallDetector
	due           time.Duration
}

// closedLoopPoll is the default. It is short, because the measured time ends with the last poll.
const closedLoopPoll = 100 * time.Microsecond

func (w *World) addBurst() {
	settings := w.sc.Burst
	callers := max(1, min(settings.Callers, settings.Apps))
	w.burst = &burst{asks: int64(settings.AsksPerNode * len(w.sc.Nodes)), interval: w.sc.Poll, keeps: settings.KeepsPoll, callers: int32(callers)}
	w.burst.missing.Store(w.burst.asks)
	for i := range callers {
		w.clients = append(w.clients, &burstCaller{appClient: w.newAppClient(), remainder: i, missing: w.burst.asks, stallDetector: newStallDetector(w.sc), due: -1})
	}
}

// closeLoop readies the burst to be run as fast as it is taken.
func (b *burst) closeLoop() {
	if !b.keeps {
		b.interval = closedLoopPoll
	}
	b.waiting.Store(b.callers)
}

func (b *burst) holdsBack() bool { return b.waiting.Load() > 0 }

func (b *burstCaller) Next() time.Duration {
	if b.due < 0 {
		b.due = b.sc.Warmup
	} else {
		b.due += b.burst.interval
	}
	return b.due
}

func (b *burstCaller) Call(a *kit.Actor, now time.Duration, _ func(dispatch.NodeEvent)) error {
	b.due = max(b.due, now) // the loop is closed: a late poll is not made up for
	if b.apps == nil {
		defer b.burst.waiting.Add(-1)
		return b.submitAll(a, now)
	}
	for _, id := range b.apps {
		polled, err := b.collect(a, now, id)
		if err != nil {
			return err
		}
		b.requests = b.requests[:0]
		if polled.granted > 0 {
			b.burst.missing.Add(-polled.granted)
		}
	}
	if missing := b.burst.missing.Load(); missing != b.missing || b.burst.holdsBack() {
		b.missing = missing
		b.stallDetector.expect(now)
	}
	switch {
	case b.missing <= 0:
		return dispatch.ErrDone
	case b.stallDetector.givesUp(now):
		b.burst.stalled.Store(true)
		return dispatch.ErrDone
	}
	return nil
}

func (b *burstCaller) submitAll(a *kit.Actor, now time.Duration) error {
	settings := b.sc.Burst
	b.apps = make([]core.AppID, 0, ceilDiv(settings.Apps, int(b.burst.callers)))
	b.stallDetector.expect(now)
	for i := b.remainder; i < settings.Apps; i += int(b.burst.callers) {
		sub := core.Submission{Queue: settings.Queues[i%len(settings.Queues)], User: "default"}
		id := b.submit(a, now, sub, "burst-"+strconv.Itoa(i))
		if id == noApp {
			continue
		}
		b.apps = append(b.apps, id)
		if err := b.askFor(a, now, id, (b.burst.asks+int64(i))/int64(settings.Apps)); err != nil {
			return err
		}
	}
	return nil
}

func (b *burstCaller) askFor(a *kit.Actor, now time.Duration, id core.AppID, containers int64) error {
	const perCall = 1000
	request := core.Request{Count: 1, Size: b.sc.Burst.Size, Launch: core.Launch{Asked: now}}
	if b.sc.Burst.Merged {
		request.Count = containers
	}
	for left := containers; left > 0; left -= request.Count {
		b.requests = append(b.requests, request)
		if len(b.requests) == perCall {
			if err := b.ask(a, id); err != nil {
				return err
			}
		}
	}
	return b.ask(a, id)
}
