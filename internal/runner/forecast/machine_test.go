package forecast

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"go.uber.org/goleak"

	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

// all runs each function as a task, and returns when the last has ended.
func all(t *testing.T, m *Machine, tasks ...func()) {
	left, ended := len(tasks), m.NewSleeper()
	m.Run(t.Context(), nil, func() {
		for _, task := range tasks {
			m.Go(func() {
				task()
				left--
				if left == 0 {
					ended.Wake()
				}
			})
		}
		ended.Sleep(machine.Forever)
	})
	assert.Zero(t, left, "tasks never ended")
}

// The kinds of lock that must all obey queueing theory.
var exclusiveLocks = map[string]func() locking.Locker{
	"mutex":   func() locking.Locker { return new(sync.Mutex) },
	"rwmutex": func() locking.Locker { return new(sync.RWMutex) },
	"unknown": func() locking.Locker { return new(struct{ sync.Mutex }) },
}

// meanWait is that of customers who arrive after each gap, and hold one lock for a service time.
func meanWait(t *testing.T, newLock func() locking.Locker, customers int, gap, service func() time.Duration) time.Duration {
	m := New(Config{Cores: 1000})
	lock, served := m.Virtualize(newLock()), m.NewSleeper()
	var waited time.Duration
	left := customers
	all(t, m, func() {
		for range customers {
			m.park(gap())
			m.Go(func() {
				arrived := m.now
				lock.Lock()
				waited += m.now - arrived
				m.advance(service())
				lock.Unlock()
				left--
				if left == 0 {
					served.Wake()
				}
			})
		}
		served.Sleep(machine.Forever)
	})
	return waited / time.Duration(customers)
}

func TestOneLockAgreesWithQueueingTheory(t *testing.T) {
	const service = 700 * us
	fixed := func(d time.Duration) func() time.Duration { return func() time.Duration { return d } }
	for name, newLock := range exclusiveLocks {
		random := rand.New(rand.NewPCG(1, 2))
		exponential := func(mean time.Duration) func() time.Duration {
			return func() time.Duration { return time.Duration(random.ExpFloat64() * float64(mean)) }
		}
		const busy = float64(service) / float64(ms)
		mm1 := busy / (1 - busy) * float64(service)
		assert.Zero(t, meanWait(t, newLock, 1000, fixed(ms), fixed(service)), "%s: even arrivals never wait", name)
		assert.InEpsilon(t, 999*200*us/2, meanWait(t, newLock, 1000, fixed(500*us), fixed(service)), 0.001, "%s: in overload the wait grows evenly", name)
		md1Got, mm1Got := meanWait(t, newLock, 100_000, exponential(ms), fixed(service)), meanWait(t, newLock, 100_000, exponential(ms), exponential(service))
		assert.InEpsilon(t, mm1/2, md1Got, 0.05, "%s: M/D/1", name)
		assert.InEpsilon(t, mm1, mm1Got, 0.05, "%s: M/M/1", name)
		t.Logf("%s: M/D/1 is off by %+.1f%%, M/M/1 by %+.1f%%", name, 100*(float64(md1Got)/(mm1/2)-1), 100*(float64(mm1Got)/mm1-1))
	}
}

func TestSpeedUpMeetsTheBoundOfTheSerialPart(t *testing.T) {
	const serial, parallel, jobs = 100 * us, 900 * us, 500
	for _, cores := range []int{1, 2, 4, 8, 16, 64} {
		m := New(Config{Cores: cores})
		lock, pay := m.Virtualize(new(sync.Mutex)), m.NewPayer()
		all(t, m, slices.Repeat([]func(){func() {
			for range jobs {
				pay(parallel, 0)
				lock.Lock()
				pay(serial, 0)
				lock.Unlock()
			}
		}}, cores)...)
		speedUp := float64(time.Duration(cores*jobs)*(serial+parallel)) / float64(m.now)
		bound := min(float64(cores), float64(serial+parallel)/float64(serial))
		assert.LessOrEqual(t, speedUp, bound, "%d cores", cores)
		assert.InEpsilon(t, bound, speedUp, 0.02, "%d cores", cores)
	}
}

func TestCPUNeedsACoreAndBlockDoesNot(t *testing.T) {
	for _, c := range []struct{ cpu, block, takes time.Duration }{{10 * ms, 0, 40 * ms}, {0, 10 * ms, 10 * ms}} {
		m := New(Config{Cores: 2})
		all(t, m, slices.Repeat([]func(){func() { m.NewPayer()(c.cpu, c.block) }}, 8)...)
		assert.Equal(t, c.takes, m.now)
	}
}

func TestCostsVaryAboutTheirMean(t *testing.T) {
	m := New(Config{Variation: 0.25})
	var sum, least, most time.Duration = 0, ms, 0
	for range 10_000 {
		cost := m.vary(ms)
		sum, least, most = sum+cost, min(least, cost), max(most, cost)
	}
	assert.InEpsilon(t, ms, sum/10_000, 0.01)
	assert.InEpsilon(t, 750*us, least, 0.01)
	assert.InEpsilon(t, 1250*us, most, 0.01)
}

// waitBehindALoop is how long one task waits for a lock that another takes again the moment that it has let go.
func waitBehindALoop(t *testing.T, newLock func() locking.Locker) (waited time.Duration) {
	m := New(Config{Cores: 4, WakeUp: 50 * us})
	lock := m.Virtualize(newLock())
	all(t, m, func() {
		for range 100 {
			lock.Lock()
			m.advance(100 * us)
			lock.Unlock()
		}
	}, func() {
		m.park(110 * us)
		began := m.now
		lock.Lock()
		waited = m.now - began
		lock.Unlock()
	})
	return waited
}

func TestAMutexIsOvertakenForAMillisecondAndAnUnknownLockIsNot(t *testing.T) {
	assert.InDelta(t, 1100*us, waitBehindALoop(t, exclusiveLocks["mutex"]), float64(100*us))
	assert.Less(t, waitBehindALoop(t, exclusiveLocks["unknown"]), 200*us)
}

func TestAWaitingWriterKeepsNewReadersOut(t *testing.T) {
	for _, original := range []locking.Locker{new(sync.RWMutex), new(struct{ sync.RWMutex })} {
		m := New(Config{Cores: 8})
		lock := m.Virtualize(original).(locking.RWLocker)
		entered := map[string]time.Duration{}
		user := func(name string, at time.Duration, enter, leave func()) func() {
			return func() {
				m.park(at)
				enter()
				entered[name] = m.now
				m.advance(10 * ms)
				leave()
			}
		}
		all(t, m, user("first reader", 0, lock.RLock, lock.RUnlock), user("second reader", ms, lock.RLock, lock.RUnlock),
			user("writer", 2*ms, lock.Lock, lock.Unlock), user("late reader", 3*ms, lock.RLock, lock.RUnlock))
		assert.Equal(t, map[string]time.Duration{"first reader": 0, "second reader": ms, "writer": 11 * ms, "late reader": 21 * ms}, entered)
	}
}

func TestAWordMovesToOneCoreAtATime(t *testing.T) {
	m := New(Config{Cores: 8, LockTransfer: us})
	lock := m.Virtualize(new(sync.RWMutex)).(locking.RWLocker)
	all(t, m, slices.Repeat([]func(){lock.RLock}, 8)...)
	assert.Equal(t, 8*us, m.now)
}

func TestAWakeUpIsFreeOnTheWakersOwnCore(t *testing.T) {
	for busyFor, want := range map[time.Duration]time.Duration{ms: 50 * us, 10 * us: 10 * us} {
		m := New(Config{Cores: 2, WakeUp: 50 * us})
		s := m.NewSleeper()
		var woken, ran time.Duration
		all(t, m, func() { s.Sleep(machine.Forever); ran = m.now }, func() {
			m.park(ms)
			woken = m.now
			s.Wake()
			m.advance(busyFor)
		})
		assert.Equal(t, want, ran-woken)
	}
}

func TestTasksThatOutlastMainAreUnwound(t *testing.T) {
	defer goleak.VerifyNone(t)
	m, unwound := New(Config{Cores: 2}), false
	lock := m.Virtualize(new(sync.Mutex))
	m.Run(t.Context(), nil, func() {
		lock.Lock()
		m.Go(func() {
			defer func() { unwound = true }()
			lock.Lock()
		})
		m.park(ms)
	})
	assert.True(t, unwound)
}

func TestTheLocksOfPastApplicationsAreLetGo(t *testing.T) {
	m := New(Config{Cores: 1})
	var ofNode, stripe sync.Mutex
	lasting := m.Virtualize(&ofNode)
	var early weak.Pointer[sync.Mutex]
	m.Run(t.Context(), func() {}, func() {
		first := new([4]sync.Mutex) // too large to share an allocation
		early = weak.Make(&first[0])
		m.Virtualize(&first[0])
		shared := m.Virtualize(&stripe)
		for range 30_000 {
			m.Virtualize(new(sync.Mutex))
			assert.Same(t, shared, m.Virtualize(&stripe))
		}
		assert.Same(t, lasting, m.Virtualize(&ofNode))
	})
	runtime.GC()
	assert.Nil(t, early.Value())
	runtime.KeepAlive(m)
}

func TestTheOverheadTakesTimeOnACore(t *testing.T) {
	m := New(Config{Cores: 1, Overhead: Overhead{Payment: time.Microsecond, Sleep: 20 * time.Microsecond, CoreLoss: 0.3}})
	m.Run(t.Context(), func() {}, func() {
		m.NewPayer()(time.Millisecond, 0)
		m.NewSleeper().Sleep(time.Second)
	})
	assert.Equal(t, time.Second+1321*time.Microsecond, m.Now())
}
