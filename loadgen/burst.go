package loadgen

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/locking/kit"
)

// burst submits every ask at once, and polls until all are granted.
type burst struct {
	appClient
	apps          []core.AppID
	missing       int64
	stallDetector stallDetector
	due           time.Duration
	interval      time.Duration

	waiting atomic.Bool // the dispatcher offers no node while this is set
}

// closedLoopPoll is the default. It is short, because the measured time ends with the last poll.
const closedLoopPoll = 100 * time.Microsecond

func newBurst(w *World) *burst {
	asks := int64(w.sc.Burst.AsksPerNode * len(w.sc.Nodes))
	return &burst{appClient: w.newAppClient(), missing: asks, stallDetector: newStallDetector(w.sc), interval: w.sc.Poll, due: -1}
}

// closeLoop readies the burst to be run as fast as it is taken.
func (b *burst) closeLoop() {
	if !b.sc.Burst.KeepsPoll {
		b.interval = closedLoopPoll
	}
	b.waiting.Store(true)
}

func (b *burst) holdsBack() bool { return b.waiting.Load() }

func (b *burst) Next() time.Duration {
	if b.due < 0 {
		b.due = b.sc.Warmup
	} else {
		b.due += b.interval
	}
	return b.due
}

func (b *burst) Call(a *kit.Actor, now time.Duration, _ func(dispatch.NodeEvent)) error {
	b.due = max(b.due, now) // the loop is closed: a late poll is not made up for
	if b.apps == nil {
		defer b.waiting.Store(false)
		return b.submitAll(a, now)
	}
	for _, id := range b.apps {
		polled, err := b.collect(a, now, id)
		if err != nil {
			return err
		}
		if b.requests = b.requests[:0]; polled.granted > 0 {
			b.missing -= polled.granted
			b.stallDetector.expect(now)
		}
	}
	if b.missing <= 0 || b.stallDetector.givesUp(now) {
		return dispatch.ErrDone
	}
	return nil
}

func (b *burst) submitAll(a *kit.Actor, now time.Duration) error {
	settings := b.sc.Burst
	b.apps = make([]core.AppID, 0, settings.Apps)
	b.stallDetector.expect(now)
	for i := range settings.Apps {
		sub := core.Submission{Queue: settings.Queues[i%len(settings.Queues)], User: "default"}
		id := b.submit(a, now, sub, func() string { return fmt.Sprintf("burst-%d", i) })
		if id == noApp {
			continue
		}
		b.apps = append(b.apps, id)
		if err := b.askFor(a, now, id, (b.missing+int64(i))/int64(settings.Apps)); err != nil {
			return err
		}
	}
	return nil
}

func (b *burst) askFor(a *kit.Actor, now time.Duration, id core.AppID, containers int64) error {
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
