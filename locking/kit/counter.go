package kit

import (
	"sync/atomic"

	"github.com/rmbench/rmbench/locking"
)

// Word is a queue's counter, or an entry of its ranking.
type Word struct {
	_     [0]atomic.Int64 // aligns value on 32-bit machines
	value int64
}

// Load is a plain move on common processors, so it is the same under every strategy.
func (w *Word) Load() int64 { return atomic.LoadInt64(&w.value) }

// Counters is how a [Word] is written.
type Counters locking.Counters

// The ways of writing a word.
const (
	Guarded = Counters(locking.Guarded)
	Atomic  = Counters(locking.Atomic)
)

// Store sets w.
func (c Counters) Store(w *Word, value int64) {
	if c == Atomic {
		atomic.StoreInt64(&w.value, value)
		return
	}
	w.value = value
}

// Add changes w and returns its new value.
func (c Counters) Add(w *Word, delta int64) int64 {
	if c == Atomic {
		return atomic.AddInt64(&w.value, delta)
	}
	w.value += delta
	return w.value
}

// Replace sets w, unless another goroutine has changed it since it was loaded as old.
func (c Counters) Replace(w *Word, old, value int64) bool {
	if c == Atomic {
		return atomic.CompareAndSwapInt64(&w.value, old, value)
	}
	w.value = value
	return true
}
