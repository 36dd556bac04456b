package kit

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking"
)

func TestMeterChargesWaitsAndHoldsByClassAndOperation(t *testing.T) {
	c := newContest()
	scan := c.take(c.lock.Read, RoleMonitor, locking.OpScan)
	c.advance(2 * time.Second)
	kill := begin(c.kit, RoleDispatcher, locking.OpKill)
	admit := c.queue(c.lock.Write, kill)
	c.advance(5 * time.Second)
	c.lock.Unlock(scan)
	admit()
	c.advance(time.Second)
	c.lock.Unlock(kill)

	other := c.take(c.lock.Write, RolePreemption, locking.OpKill)
	c.advance(time.Second)
	c.take(func(*Actor) {
		node := c.kit.lockOf(locking.Node, 0)
		node.Write(other)
		c.advance(3 * time.Second)
		node.Unlock(other)
	}, RoleReader, locking.OpQueueReport)
	c.lock.Unlock(other)

	assert.Equal(t, []Usage{
		{Class: locking.Scheduler, Op: locking.OpScan, Acquisitions: 1, Hold: 7 * time.Second, SharedHold: 7 * time.Second, Shared: true},
		{Class: locking.Scheduler, Op: locking.OpKill, Acquisitions: 2, Contended: 1, Wait: 5 * time.Second, Hold: 5 * time.Second,
			WaitedFor: waitsByHolder{locking.OpScan: {Count: 1, Time: 5 * time.Second}}},
		{Class: locking.Node, Op: locking.OpKill, Acquisitions: 1, Hold: 3 * time.Second},
	}, Meter([]*Actor{scan, kill, other}))
}

// holdEach takes one lock n times, and returns what was metered and how often the clock was read.
func holdEach(t *testing.T, n int, hold func(i int) time.Duration) (Usage, int64) {
	var c clock
	k := New(mutexes, Instruments{Now: c.Now})
	l, a := k.lockOf(locking.Node, 0), begin(k, RoleScheduler, locking.OpHeartbeat)
	for i := range n {
		l.Write(a)
		c.advance(hold(i))
		l.Unlock(a)
	}
	all := Meter([]*Actor{a})
	require.Len(t, all, 1)
	return all[0], c.reads.Load()
}

func TestEqualHoldsAddUpWhereverTheSampleEnds(t *testing.T) {
	for _, n := range []int{1, alwaysTimed, alwaysTimed + 1, alwaysTimed + timedEvery - 1, alwaysTimed + timedEvery, 600, 10_000} {
		usage, _ := holdEach(t, n, func(int) time.Duration { return time.Millisecond })
		assert.EqualValues(t, n, usage.Acquisitions)
		assert.Equal(t, time.Duration(n)*time.Millisecond, usage.Hold, "%d holds", n)
	}
}

func TestSampleIsSparseAndNotFooledByAPeriodOrASlowStart(t *testing.T) {
	const n = 100_000
	var total time.Duration
	usage, reads := holdEach(t, n, func(i int) time.Duration {
		hold := time.Microsecond
		if i%10 == 0 || i < 100 {
			hold = time.Millisecond
		}
		total += hold
		return hold
	})
	assert.InEpsilon(t, float64(total), float64(usage.Hold), 0.03)
	assert.Less(t, reads, int64(n/50))
}

func TestRequestsThatBecomeNothingAreNotMetered(t *testing.T) {
	for _, check := range []bool{false, true} {
		var c clock
		k := New(noLocks, Instruments{Now: c.Now, Check: check})
		l, a := k.lockOf(locking.Node, 0), k.NewActor(RoleScheduler)
		l.Write(a)
		l.Unlock(a)
		assert.Empty(t, Meter([]*Actor{a}))
		assert.Zero(t, c.reads.Load())
	}
}

func TestUncontendedLockAllocatesNothing(t *testing.T) {
	for _, check := range []bool{false, true} {
		var c clock
		k := New(rwMutexes, Instruments{Now: c.Now, Check: check})
		l, a := k.lockOf(locking.Node, 0), k.NewActor(RoleScheduler)
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			l.Read(a)
			l.Unlock(a)
		}))
	}
}

func BenchmarkUncontended(b *testing.B) {
	began := time.Now()
	now := func() time.Duration { return time.Since(began) }
	b.Run("bare", func(b *testing.B) {
		var mu sync.Mutex
		for i, held := 0, 0; i < b.N; i++ {
			mu.Lock()
			held++
			mu.Unlock()
		}
	})
	for _, c := range []struct {
		name string
		kit  *Kit
	}{
		{"nothing", New(noLocks, Instruments{Now: now})},
		{"unmetered", New(mutexes, Instruments{})},
		{"metered", New(mutexes, Instruments{Now: now})},
		{"checked", New(mutexes, Instruments{Now: now, Check: true})},
	} {
		b.Run(c.name, func(b *testing.B) {
			l, a := c.kit.lockOf(locking.Node, 0), c.kit.NewActor(RoleScheduler)
			for range b.N {
				l.Write(a)
				l.Unlock(a)
			}
		})
	}
}
