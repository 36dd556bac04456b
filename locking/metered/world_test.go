package metered_test

import (
	"cmp"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking/metered"
)

// world runs goroutines in fake time, which passes when all of them sleep or wait for a lock.
// Package synctest cannot do that, since it lets no time pass while a goroutine waits for a mutex.
type world struct {
	*metered.FakeClock
	t *testing.T
	// passing, if it is set, hears of each stretch of time before it passes.
	passing func(time.Duration)

	mu       sync.Mutex // guards the rest
	sleepers []sleeper  // the next to wake is last
	alive    int
	over     bool // the goroutines that repeat are to stop
}

type sleeper struct {
	until time.Duration
	wake  chan struct{}
}

func newWorld(t *testing.T) *world {
	procs := runtime.GOMAXPROCS(1)
	t.Cleanup(func() { runtime.GOMAXPROCS(procs) })
	return &world{FakeClock: metered.UseFakeClock(t), t: t}
}

func (w *world) locked(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
}

func (w *world) sleep(d time.Duration) {
	s := sleeper{w.Now() + d, make(chan struct{})}
	w.locked(func() {
		i, _ := slices.BinarySearchFunc(w.sleepers, s, func(a, b sleeper) int { return cmp.Compare(b.until, a.until) })
		w.sleepers = slices.Insert(w.sleepers, i, s)
	})
	<-s.wake
}

func (w *world) spawn(f func()) {
	w.locked(func() { w.alive++ })
	go func() {
		f()
		w.locked(func() { w.alive-- })
	}()
}

// repeat rests and calls f, on a goroutine of its own, until the main function is over.
func (w *world) repeat(rest time.Duration, f func()) {
	w.spawn(func() {
		for over := false; !over; w.locked(func() { over = w.over }) {
			w.sleep(rest)
			f()
		}
	})
}

// profile runs main, and then lets the other goroutines finish.
func (w *world) profile(main func()) sums {
	stop := startProfile(w.t)
	w.spawn(func() {
		main()
		w.locked(func() { w.over = true })
	})
	runnable := []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	for alive := 1; alive > 0; {
		runtime.Gosched()
		if metrics.Read(runnable); runnable[0].Value.Uint64() > 0 {
			continue
		}
		w.locked(func() {
			alive = w.alive
			if last := len(w.sleepers) - 1; last >= 0 {
				next := w.sleepers[last]
				w.sleepers = w.sleepers[:last]
				w.pass(max(next.until-w.Now(), 0))
				close(next.wake)
			}
		})
	}
	return stop()
}

func (w *world) pass(d time.Duration) {
	if w.passing != nil {
		w.passing(d)
	}
	w.Advance(d)
}

// near asserts that a figure is within a tenth of the truth.
func near[T int64 | float64 | time.Duration](t *testing.T, truth, got T, what ...any) {
	t.Helper()
	assert.InEpsilon(t, float64(truth), float64(got), 0.1, what...)
}
