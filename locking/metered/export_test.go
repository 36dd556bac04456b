package metered

import (
	"sync/atomic"
	"testing"
	"time"
)

// FakeClock stands still until it is advanced.
type FakeClock struct{ elapsed atomic.Int64 }

// UseFakeClock replaces the clock for the length of a test.
func UseFakeClock(t *testing.T) *FakeClock {
	clock := &FakeClock{}
	realNow, realTicker := now, newTicker
	books.update(func(l *ledger) { l.start = 0 })
	clock.elapsed.Store(int64(time.Second))
	now = func() time.Duration { return time.Duration(clock.elapsed.Load()) }
	newTicker = func() (<-chan time.Time, func()) { return nil, func() {} }
	t.Cleanup(func() {
		books.update(func(l *ledger) {
			l.firstTick += tick(now().Milliseconds())
			l.start, now, newTicker = 0, realNow, realTicker
		})
	})
	return clock
}

// Advance lets time pass, and ticks the coarse clock as its goroutine would.
func (c *FakeClock) Advance(d time.Duration) {
	to := time.Duration(c.elapsed.Add(int64(d)))
	books.update(func(l *ledger) {
		if latest := l.firstTick + tick((to - l.start).Milliseconds()); loadTick() != notProfiling && latest != loadTick() {
			setTick(latest-1, latest)
		}
	})
}

// Kept says what the ledger has in memory.
func Kept() (locks, sites int) {
	books.update(func(l *ledger) { locks, sites = len(l.locks), len(l.sites) })
	return locks, sites
}

// IsRunning reports whether there is a profile.
func IsRunning() bool { return loadTick() != notProfiling }

// LimitSites lets the ledger take only so many more whole stacks.
func LimitSites(t *testing.T, more int) {
	limit := maxSites
	books.update(func(l *ledger) { maxSites = len(l.sites) + more })
	t.Cleanup(func() { books.update(func(*ledger) { maxSites = limit }) })
}
