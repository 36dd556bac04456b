package loadgen

import (
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/dispatch"
)

// roundRobin gives each of size members a turn every period, evenly spread so that they never arrive as a herd.
type roundRobin struct {
	due  time.Duration // of the next turn
	turn int

	round, period time.Duration
	size          int
	gap           float64
}

func newRoundRobin(period time.Duration, size int) roundRobin {
	if size == 0 {
		return roundRobin{due: dispatch.Never}
	}
	return roundRobin{period: period, size: size, gap: float64(period) / float64(size)}
}

// take returns whose turn it is, and moves on.
func (r *roundRobin) take() int {
	taken := r.turn
	r.turn++
	if r.turn == r.size {
		r.turn, r.round = 0, r.round+r.period
	}
	r.due = r.round + time.Duration(float64(r.turn)*r.gap)
	return taken
}

// fixedRate is due at a rate a second. Each time is worked out from the count, so rounding never adds up.
type fixedRate struct {
	due   time.Duration
	count int64
	gap   float64
	phase float64 // is a fraction of the gap
}

func newFixedRate(rate float64) fixedRate {
	if rate == 0 {
		return fixedRate{due: dispatch.Never}
	}
	return fixedRate{gap: float64(time.Second) / rate}
}

func (e *fixedRate) take() (due time.Duration) {
	due = e.due
	e.skip(1)
	return due
}

func (e *fixedRate) skip(turns int) {
	e.count += int64(turns)
	e.due = saturate((float64(e.count) + e.phase) * e.gap)
}

// saturate converts nanoseconds. Too many for a Duration would otherwise become a time in the past.
func saturate(ns float64) time.Duration {
	if ns >= float64(dispatch.Never) {
		return dispatch.Never
	}
	return time.Duration(ns)
}

// fifo holds what falls due a fixed time after it was added, which keeps it in order without a heap.
type fifo[T any] struct {
	items []dated[T] // from head on
	head  int
}

type dated[T any] struct {
	due  time.Duration
	item T
}

func (f *fifo[T]) push(due time.Duration, item T) { f.items = append(f.items, dated[T]{due, item}) }

func (f *fifo[T]) due() time.Duration {
	if f.head == len(f.items) {
		return dispatch.Never
	}
	return f.items[f.head].due
}

func (f *fifo[T]) first() T { return f.items[f.head].item }

func (f *fifo[T]) pop() T {
	item := f.first()
	f.head++
	if f.head > len(f.items)/2 {
		f.items, f.head = slices.Delete(f.items, 0, f.head), 0
	}
	return item
}
