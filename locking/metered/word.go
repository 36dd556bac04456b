package metered

import (
	"sync/atomic"
	"unsafe"
)

// word is an integer that goroutines share without ordering, and out of the race detector's sight.
// A store is a plain one, since an atomic store costs as much as a lock. Whoever loads a word must bear a late value.
type word struct {
	_     [0]atomic.Int64 // for its alignment
	value int64
}

//go:norace
func (w *word) load() int64 { return w.value }

//go:norace
func (w *word) store(value int64) { w.value = value }

// add is atomic.
func (w *word) add(delta int64) {
	hideSync()
	atomic.AddInt64(&w.value, delta)
	showSync()
}

// link is a pointer that is shared as a word is. It has no type, so that a program which
// compares or prints its locks by reflection does not walk into the ledger.
type link[T any] struct{ to unsafe.Pointer }

//go:norace
func (l *link[T]) load() *T { return (*T)(l.to) }

//go:norace
func (l *link[T]) store(to *T) { l.to = unsafe.Pointer(to) }
