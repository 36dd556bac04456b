package locking

import (
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestReadersShareOnlyAReadWriteLock(t *testing.T) {
	var exclusive sync.Mutex
	var shared sync.RWMutex
	kit := NewKit(Strategy{NewLock: func(class Class) Locker {
		return map[Class]Locker{Application: &exclusive, Node: &shared}[class]
	}}, Instruments{})
	a := kit.NewActor(RoleReader)
	kit.lockOf(Application, 0).Read(a)
	kit.lockOf(Node, 0).Read(a)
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
	kit := NewKit(mutexes, Instruments{})
	a, app, node := kit.NewActor(RoleScheduler), kit.lockOf(Application, 0), kit.lockOf(Node, 0)
	assert.PanicsWithValue(t, message, func() { app.Unlock(a) })
	app.Write(a)
	node.Write(a)
	assert.PanicsWithValue(t, message, func() { app.Unlock(a) })
}

func TestInstrumentedLockExcludesAndAccountsForEveryWait(t *testing.T) {
	const goroutines, rounds = 4, 2000
	var c clock
	kit := NewKit(rwMutexes, Instruments{Now: c.Now, Check: true, YieldSeed: 1})
	l, guarded := kit.lockOf(Node, 0), 0
	actors, told := make([]*Actor, goroutines), make([]time.Duration, goroutines)
	var running sync.WaitGroup
	for i := range actors {
		a := begin(kit, Role(i), OpHeartbeat)
		a.OnWait = func(_ Class, from time.Duration, stretches []Stretch) {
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
