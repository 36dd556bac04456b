package dispatch

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking"
)

// event is a node event or, with the same Op and a Due, a preemption order or a placement.
type event struct {
	NodeEvent
	order     core.Order
	placement *core.Placement
	arrived   time.Duration // at the station where it waits
}

func (e *event) isOrder() bool {
	return e.Op == locking.OpMark || e.Op == locking.OpUnmark || e.Op == locking.OpKill
}

// awaited is the time from which a goroutine is behind with the event. Until a placement arrives, its wait is the searchers'.
func (e *event) awaited() time.Duration {
	if e.placement != nil {
		return e.arrived
	}
	return e.Due
}

func appendOrders(events []event, now time.Duration, orders []core.Order) []event {
	for _, order := range orders {
		events = append(events, event{NodeEvent: NodeEvent{Due: now, Op: order.Op()}, order: order})
	}
	return events
}

// mailbox holds events in order, for one reader. Unlike a channel it never holds up a sender, which would hide a backlog.
type mailbox struct {
	mu     sync.Mutex // guards events
	events []event

	filled atomic.Bool     // written under mu
	reader machine.Sleeper // woken when it becomes filled

	_ cpu.CacheLinePad
}

// post copies events in, and returns how many now wait to be taken.
func (m *mailbox) post(now time.Duration, events []event) int {
	for i := range events {
		events[i].arrived = now
	}
	m.mu.Lock()
	m.events = append(withRoom(m.events, len(events)), events...)
	waiting, wasFilled := len(m.events), m.filled.Swap(true)
	m.mu.Unlock()
	if !wasFilled {
		m.reader.Wake()
	}
	return waiting
}

// withRoom doubles a full slice. Append would add a quarter, and a growing backlog would then make enough garbage to grow it further.
func withRoom[T any](items []T, more int) []T {
	if len(items)+more <= cap(items) {
		return items
	}
	return slices.Grow(items, max(more, len(items)))
}

// take returns all that waits, in exchange for a slice that the reader is done with.
func (m *mailbox) take(spent []event) []event {
	m.mu.Lock()
	events := m.events
	m.events = spent[:0]
	m.filled.Store(false)
	m.mu.Unlock()
	return events
}
