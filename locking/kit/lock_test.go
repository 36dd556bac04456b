package kit

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking"
)

func TestReadersShareOnlyAReadWriteLock(t *testing.T) {
	var exclusive sync.Mutex
	var shared sync.RWMutex
	k := New(locking.Strategy{NewLock: func(class locking.Class) locking.Locker {
		return map[locking.Class]locking.Locker{locking.Application: &exclusive, locking.Node: &shared}[class]
	}}, Instruments{})
	a := k.NewActor(RoleReader)
	k.lockOf(locking.Application, 0).Read(a)
	k.lockOf(locking.Node, 0).Read(a)
	assert.False(t, exclusive.TryLock())
	assert.False(t, shared.TryLock())
	if assert.True(t, shared.TryRLock()) {
		shared.RUnlock()
	}

	a.Abandon()
	assert.True(t, exclusive.TryLock())
	assert.True(t, shared.TryLock())
}

func TestUnlockOutOfOrderPanics(t *testing.T) {
	const message = "locking: the application lock is released out of order, or is not held"
	k := New(mutexes, Instruments{})
	a, app, node := k.NewActor(RoleScheduler), k.lockOf(locking.Application, 0), k.lockOf(locking.Node, 0)
	assert.PanicsWithValue(t, message, func() { app.Unlock(a) })
	app.Write(a)
	node.Write(a)
	assert.PanicsWithValue(t, message, func() { app.Unlock(a) })
}

func TestInstrumentedLockExcludesAndAccountsForEveryWait(t *testing.T) {
	const goroutines, rounds = 4, 2000
	var c clock
	k := New(rwMutexes, Instruments{Now: c.Now, Check: true, YieldSeed: 1})
	l, guarded := k.lockOf(locking.Node, 0), 0
	actors, told := make([]*Actor, goroutines), make([]time.Duration, goroutines)
	var running sync.WaitGroup
	for i := range actors {
		a := begin(k, Role(i), locking.OpHeartbeat)
		a.OnWait = func(_ locking.Class, from time.Duration, stretches []Stretch) {
			for _, s := range stretches {
				assert.GreaterOrEqual(t, s.Until, from)
				told[i], from = told[i]+s.Until-from, s.Until
			}
		}
		actors[i] = a
		running.Go(func() {
			for range rounds {
				l.Write(a)
				before := guarded
				c.advance(time.Microsecond)
				runtime.Gosched()
				guarded = before + 1
				l.Unlock(a)
			}
		})
	}
	running.Wait()
	assert.Equal(t, goroutines*rounds, guarded)
	for i := range actors {
		assert.Equal(t, told[i], Meter(actors[i : i+1])[0].Wait)
	}
}
