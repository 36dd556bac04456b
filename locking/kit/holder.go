package kit

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/locking"
)

// Holder is an operation, and the role that ran it.
type Holder struct {
	Op   locking.Op
	Role Role
}

// Stretch is the part of a wait, ending at Until, that one holder caused.
type Stretch struct {
	Holder Holder
	// Known is false when the holder left before it could be seen.
	Known bool
	Until time.Duration
}

// waitList tells a lock's waiters whom they waited for.
//
// Recording the holder at every acquisition would tax the uncontended path, and
// cannot name several readers. So holders own up only while someone is waiting:
// whoever releases the lock takes the blame back to the last change of hands.
// A writer behind a long reader is thus blamed on the reader, and so are the
// later readers that queue behind that writer.
type waitList struct {
	blamed atomic.Uint32 // noWaiters, unseen or a Holder's code; written under mu

	mu      sync.Mutex // guards waiters and their stretches
	waiters []*Actor
}

const (
	noWaiters = iota
	unseen
	seenBit = 1 << 16
)

func (a *Actor) code() uint32 { return seenBit | uint32(a.op)<<8 | uint32(a.role) }

func (w *waitList) hasWaiters() bool { return w.blamed.Load() != noWaiters }

func (w *waitList) blamesOtherThan(a *Actor) bool {
	blamed := w.blamed.Load()
	return blamed != noWaiters && blamed != a.code()
}

func (w *waitList) join(a *Actor) {
	w.mu.Lock()
	defer w.mu.Unlock()
	a.stretches = a.stretches[:0]
	w.waiters = append(w.waiters, a)
	w.blamed.CompareAndSwap(noWaiters, unseen)
}

// leave charges the rest of a's wait, the hand-over included, to the last holder.
func (w *waitList) leave(a *Actor) {
	w.mu.Lock()
	defer w.mu.Unlock()
	a.stretches = append(a.stretches, stretch(w.blamed.Load(), a.now()))
	i := slices.Index(w.waiters, a)
	w.waiters = slices.Delete(w.waiters, i, i+1)
	if len(w.waiters) == 0 {
		w.blamed.Store(noWaiters)
	}
}

func (w *waitList) acquiredBy(a *Actor) { w.changeHands(a, w.blamed.Load()) }

func (w *waitList) releasedBy(a *Actor) { w.changeHands(a, a.code()) }

// changeHands charges the time so far to culprit, and from now on blames a.
func (w *waitList) changeHands(a *Actor, culprit uint32) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.waiters) == 0 {
		return
	}
	past := stretch(culprit, a.now())
	for _, waiter := range w.waiters {
		waiter.stretches = append(waiter.stretches, past)
	}
	w.blamed.Store(a.code())
}

func stretch(code uint32, until time.Duration) Stretch {
	if code&seenBit == 0 {
		return Stretch{Until: until}
	}
	return Stretch{Holder{locking.Op(code >> 8), Role(code)}, true, until}
}

// beginWait and endWait time a wait. Go's profiles stop the clock when a waiter
// is made runnable, and so miss most of it when there are few goroutines.
func (a *Actor) beginWait(on *waitList) (began time.Duration) {
	if a.now == nil {
		return 0
	}
	began = a.now()
	on.join(a)
	return began
}

func (a *Actor) endWait(on *waitList, class locking.Class, began time.Duration) {
	if a.now == nil {
		return
	}
	on.leave(a)
	a.addWait(class, began)
	if a.OnWait != nil {
		a.OnWait(class, began, a.stretches)
	}
}
