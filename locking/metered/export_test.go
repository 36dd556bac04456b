package metered

import (
	"sync/atomic"
	"testing"
	"time"
)

// FakeClock stands still until it is advanced.
type FakeClock struct{ elapsed atomic.Int64 }

// UseFakeClock replaces the clock for the length of a test. It goes on from the time of the clock before it.
func UseFakeClock(t *testing.T) *FakeClock {
	clock := &FakeClock{}
	realNow, realTick := now, startTick
	clock.elapsed.Store(int64(now().Truncate(time.Second) + time.Second))
	now, startTick = clock.Now, func() func() { return func() {} }
	t.Cleanup(func() {
		processStart = nanotime() - clock.elapsed.Load()
		now, startTick = realNow, realTick
	})
	return clock
}

// Now is what the meter reads.
func (c *FakeClock) Now() time.Duration { return time.Duration(c.elapsed.Load()) }

// Advance lets time pass, and ticks the coarse clock as its timer would.
func (c *FakeClock) Advance(d time.Duration) {
	to := time.Duration(c.elapsed.Add(int64(d)))
	coarse.time.store(int64(max(coarseTime(), to.Truncate(time.Millisecond))))
}

// Kept says what the ledger has in memory.
func Kept() (locks, sites int) {
	books.update(func(l *ledger) { locks, sites = len(l.listed), len(l.sites) })
	return locks, sites
}

// IsRunning reports whether there is a profile.
func IsRunning() bool { return isProfiling() }

// LimitSites lets the ledger take only so many more whole stacks.
func LimitSites(t *testing.T, more int) {
	limit := maxSites
	books.update(func(l *ledger) { maxSites = len(l.sites) + more })
	t.Cleanup(func() { books.update(func(*ledger) { maxSites = limit }) })
}
