package metered_test

import (
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking/metered"
)

// These are programs of the kinds that people report, in fake time.

// program has the locks, and its methods are the call sites.
type program struct {
	*world
	mu, other metered.Mutex
	table     metered.RWMutex
	settings  metered.RWMutex
	timed     timedMutex
}

func newProgram(t *testing.T) *program { return &program{world: newWorld(t)} }

func (s sums) worstHolder() string { return lastWord(s.Holders[0].Function) }

func (s sums) waited() (seconds float64) {
	for _, holder := range s.Holders {
		seconds += holder.Seconds
	}
	return seconds
}

func (p *program) begin(valid bool) {
	p.table.RLock()
	if !valid {
		p.table.RUnlock()
	}
}

func (p *program) end() { p.table.RUnlock() }

func TestBeginEnd(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		p.begin(false)
		for range 500 {
			p.begin(true)
			p.sleep(ms)
			p.end()
			p.sleep(ms)
		}
	})
	assert.Equal(t, counts{"begin": 501}, got.acquisitions)
	assert.Equal(t, durations{"begin": 500 * ms}, got.hold)
	assert.InDelta(t, 0.5, got.Locks.Locks[0].HeldShare, 0.001)
}

func (p *program) openCursor() { p.table.RLock() }
func (p *program) insert()     { p.table.Lock(); defer p.table.Unlock() }
func (p *program) compact()    { p.table.RLock(); defer p.table.RUnlock(); p.sleep(300 * ms) }

func (p *program) closeCursor() {
	beta(p.settings.RLocker(), nothing)
	p.settings.RLock()
	defer p.settings.RUnlock()
	p.table.RUnlock()
}

func TestCursorClose(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		for range 3 {
			for range 50 {
				p.openCursor()
				p.closeCursor()
			}
			p.spawn(p.compact)
			p.sleep(10 * ms)
			p.insert()
		}
	})
	assert.Equal(t, durations{"insert for compact": 870 * ms}, got.delay)
	assert.Zero(t, got.hold["openCursor"])
}

func (p *program) lookup() { p.table.RLock(); defer p.table.RUnlock() }

func (p *program) report() {
	p.table.RLock()
	defer p.table.RUnlock()
	p.spawn(func() { p.sleep(150 * ms); p.insert() })
	p.sleep(200 * ms)
}

func TestLongReadBusy(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		p.repeat(ms, func() {
			for range 200 {
				p.lookup()
			}
		})
		for range 8 {
			p.sleep(100 * ms)
			p.report()
		}
	})
	assert.Equal(t, int64(8), got.acquisitions["report"])
	near(t, 1600*ms, got.hold["report"])
	near(t, 400*ms, got.delay["insert for report"])
}

func TestManyWaiters(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		p.repeat(20*ms, func() { alpha(&p.mu, func() { p.sleep(80 * ms) }) })
		for _, handler := range []callSite{beta, beta, beta, beta, gamma, gamma, gamma, gamma} {
			p.repeat(ms, func() { handler(&p.mu, nothing) })
		}
		for range 2 {
			p.repeat(ms, func() { delta(&p.other, func() { p.sleep(10 * ms) }) })
		}
		p.sleep(2 * time.Second)
	})
	assert.Equal(t, "alpha", got.worstHolder())
	near(t, 0.87, got.Holders[0].Seconds/got.waited())
	assert.Contains(t, got.Locks.Locks[0].Name, "alpha at fixture_test.go:")
}

type timedMutex struct{ metered.Mutex }

func (m *timedMutex) TimedLock() { m.Lock() }

func (p *program) applySnapshot() { p.timed.TimedLock(); defer p.timed.Unlock(); p.sleep(50 * ms) }
func (p *program) tick()          { p.timed.TimedLock(); defer p.timed.Unlock() }

func TestLockHelper(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		p.repeat(50*ms, p.applySnapshot)
		for range 4 {
			p.repeat(2*ms, p.tick)
		}
		p.sleep(975 * ms)
	})
	require.Len(t, got.delay, 1)
	near(t, 10*4*49*ms, got.delay["tick for applySnapshot"])
	assert.Equal(t, 500*ms, got.hold["applySnapshot"])
	assert.Equal(t, "TimedLock", lastWord(got.Holders[0].Helper))
}

func (p *program) status(misses *atomic.Int64) {
	for !p.mu.TryLock() {
		misses.Add(1)
		p.sleep(5 * ms)
	}
	p.mu.Unlock()
}

func TestTryLockRetry(t *testing.T) {
	p := newProgram(t)
	var misses atomic.Int64
	got := p.profile(func() {
		for range 4 {
			p.repeat(5*ms, func() { p.status(&misses) })
		}
		for range 5 {
			alpha(&p.mu, func() { p.sleep(200 * ms) })
			p.sleep(20 * ms)
		}
	})
	require.Len(t, got.Waits, 1)
	assert.Equal(t, misses.Load(), got.Waits[0].FailedTries)
	assert.Equal(t, "alpha", got.worstHolder())
}

func TestNoOneStuck(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		p.repeat(10*ms, func() { alpha(&p.mu, func() { p.sleep(5 * ms) }) })
		for range 30 {
			p.repeat(ms, func() { beta(&p.mu, nothing) })
		}
		p.sleep(300 * ms)
	})
	assert.Equal(t, "alpha", got.worstHolder())
	for _, wait := range got.Waits {
		assert.Zero(t, wait.Stuck)
		assert.NotEqual(t, metered.Unknown, wait.Holder)
	}
}

// What the meter costs on this load is BenchmarkContended's to say.
func TestBusyMutex(t *testing.T) {
	p := newProgram(t)
	var waited atomic.Int64
	got := p.profile(func() {
		for range 8 {
			p.spawn(func() {
				for range 100_000 {
					began := p.Now()
					beta(&p.mu, func() {
						waited.Add(int64(p.Now() - began))
						p.Advance(time.Microsecond)
						if rand.N(100) == 0 {
							runtime.Gosched()
						}
					})
				}
			})
		}
	})
	near(t, 800_000, got.acquisitions["beta"])
	near(t, 800*ms, got.hold["beta"])
	near(t, time.Duration(waited.Load()), got.delay["beta for beta"])
}

func (p *program) update() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.other.Lock()
	p.other.Unlock() //nolint:staticcheck // held for no time
	p.sleep(4 * ms)
}

func TestTwoLocks(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		for range 100 {
			p.update()
		}
	})
	require.Len(t, got.Locks.Locks, 2)
	for i, held := range []float64{0.4, 0} {
		assert.Equal(t, int64(100), got.Locks.Locks[i].Acquisitions)
		assert.InDelta(t, held, got.Locks.Locks[i].HoldSeconds, 1e-9)
	}
}

func (p *program) allocate(large bool) {
	if large {
		p.mu.Lock()
		p.sleep(20 * ms)
		p.mu.Unlock()
		return
	}
	p.mu.Lock()
	p.sleep(ms)
	p.mu.Unlock()
}

func TestTwoBranches(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		for i := range 100 {
			p.allocate(i%10 == 0)
		}
	})
	count, total := got.Holds(own + "(*program).allocate")
	assert.Equal(t, int64(100), count)
	assert.Equal(t, 290*ms, total)
}

// via takes the lock through a stack that spells out the bits of path.
//
//go:noinline
func (p *program) via(depth, path int) int {
	switch {
	case depth == 0:
		alpha(&p.mu, func() { p.sleep(200 * time.Microsecond) })
		return 0
	case path&1 == 0:
		return p.via(depth-1, path>>1)
	}
	return 1 + p.via(depth-1, path>>1)
}

func TestManyPaths(t *testing.T) {
	const paths = 1000
	p := newProgram(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := p.profile(func() {
		for range 64 {
			p.repeat(0, func() { p.via(12, rand.N(paths)) })
		}
		p.sleep(time.Second)
	})
	runtime.ReadMemStats(&after)
	assert.LessOrEqual(t, len(got.Sample), 2*paths, "a sample for the holds of each path, and one for its waits")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100<<20))
	near(t, 63, got.delay["alpha for alpha"].Seconds())
}
