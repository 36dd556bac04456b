package metered_test

import (
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking/metered"
)

func TestCountsAreScaled(t *testing.T) {
	for name, locks := range map[string]int{"one lock": 1, "many locks": 5000, "a lock each": 600_000} {
		t.Run(name, func(t *testing.T) {
			clock, stop := metered.UseFakeClock(t), startProfile(t)
			all := make([]metered.RWMutex, locks)
			for i := range 200_000 {
				alpha(all[3*i%locks].RLocker(), nothing)
				alpha(all[(3*i+1)%locks].RLocker(), nothing)
				beta(all[(3*i+2)%locks].RLocker(), nothing)
				clock.Advance(10 * time.Microsecond)
			}
			got := stop()
			assert.InEpsilon(t, 400_000, got.acquisitions["alpha"], 0.08)
			assert.InEpsilon(t, 200_000, got.acquisitions["beta"], 0.08)
			assert.InEpsilon(t, locks, got.instances(), 0.1)
			kept, _ := metered.Kept()
			assert.Zero(t, kept)
		})
	}
}

func TestShortHoldsAreScaled(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.Mutex
	for range 200_000 {
		alpha(&m, func() { clock.Advance(300 * time.Nanosecond) })
		clock.Advance(5 * time.Microsecond)
	}
	assert.InEpsilon(t, 60*ms, stop().hold["alpha"], 0.08)
}

func TestRareLongHoldsOfABusyLockAreAllCounted(t *testing.T) {
	var m metered.RWMutex
	for name, lock := range map[string]sync.Locker{"write": &m, "read": m.RLocker()} {
		t.Run(name, func(t *testing.T) {
			clock, stop := metered.UseFakeClock(t), startProfile(t)
			heat(lock)
			for range 10 {
				alpha(lock, func() { clock.Advance(50 * ms) })
				for range 10_000 {
					delta(lock, nothing)
				}
			}
			got := stop()
			assert.Equal(t, int64(10), got.acquisitions["alpha"])
			assert.InDelta(t, 500*ms, got.hold["alpha"], float64(10*ms))
		})
	}
}

func TestAnUntracedHoldIsPlacedAtItsRequest(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.Mutex
	for range 100_000 {
		gamma(&m, nothing)
	}
	gamma(&m, func() { clock.Advance(50 * ms) })
	got := stop()
	assert.InDelta(t, 50*ms, got.hold["gamma"], float64(ms))
	assert.Len(t, got.hold, 1)
}

func TestABusyReaderDoesNotEndTheHoldOfItsSiblingClosure(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.RWMutex
	func() {
		m.RLock()
		defer m.RUnlock()
		for range 20_000 {
			func() {
				m.RLock()
				defer m.RUnlock()
			}()
			clock.Advance(time.Microsecond)
		}
	}()
	assert.Equal(t, 20*ms, stop().hold["func1"])
}

func TestADeadlockAfterBusyUseIsCounted(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.Mutex
	heat(&m)
	holder := holding(alpha, &m)
	waiters := []*actor{waiting(beta, &m), waiting(beta, &m)}
	clock.Advance(5 * time.Second)
	got := stop()
	holder.leave()
	for _, waiter := range waiters {
		close(waiter.told)
	}
	for _, waiter := range waiters {
		<-waiter.left
	}
	require.Len(t, got.Waits, 1)
	assert.Equal(t, own+"beta", got.Waits[0].Waiter)
	assert.Contains(t, []string{own + "alpha", metered.Unknown}, got.Waits[0].Holder, "alpha is named only if it was traced")
	assert.InDelta(t, 10, got.Waits[0].Seconds, 0.01)
	assert.Equal(t, int64(2), got.Waits[0].Stuck)
}

func TestMiddlingHoldsOfABusyLockAreBlamed(t *testing.T) {
	p := newProgram(t)
	got := p.profile(func() {
		p.repeat(200*time.Microsecond, func() { alpha(&p.mu, func() { p.sleep(300 * time.Microsecond) }) })
		p.repeat(100*time.Microsecond, func() {
			for range 100 {
				beta(&p.mu, nothing)
			}
		})
		p.sleep(3 * time.Second)
	})
	near(t, 1800*ms, got.hold["alpha"])
	assert.Equal(t, "alpha", got.worstHolder())
	near(t, got.waited(), got.Holders[0].Seconds)
}

func wander(m *metered.Mutex, depth int) {
	switch {
	case depth == 0:
		alpha(m, nothing)
	case rand.N(2) == 0:
		wander(m, depth-1)
	default:
		wander(m, depth-1)
	}
}

func TestRecursionCannotGrowTheLedgerForEver(t *testing.T) {
	clock := metered.UseFakeClock(t)
	metered.LimitSites(t, 100)
	_, before := metered.Kept()
	stop := startProfile(t)
	var m metered.Mutex
	for range 2000 {
		wander(&m, 25)
		clock.Advance(ms)
	}
	assert.Equal(t, int64(2000), stop().acquisitions["alpha"])
	_, after := metered.Kept()
	assert.Less(t, after, before+300)
}
