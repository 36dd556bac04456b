package kit

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking"
)

// Nothing here runs concurrently, so nothing hangs: each fault is found from the order alone.

func checking(s locking.Strategy) *Kit { return New(s, Instruments{Check: true}) }

func nest(a *Actor, requests ...func(*Actor)) {
	defer a.Abandon()
	for _, request := range requests {
		request(a)
	}
}

func reportPath(a *Actor, first, second *Lock) {
	a.Begin(locking.OpQueueReport)
	first.Read(a)
	second.Read(a)
	second.Unlock(a)
	first.Unlock(a)
}

func completionPath(a *Actor, first, second *Lock) {
	a.Begin(locking.OpRelease)
	first.Write(a)
	second.Write(a)
	second.Unlock(a)
	first.Unlock(a)
}

func TestYARN325InversionNamesBothPaths(t *testing.T) {
	k := checking(mutexes)
	reportPath(k.NewActor(RoleReader), k.lockOf(locking.Queue, 0), k.lockOf(locking.Queue, 1))
	text := faultOf(t, func() {
		completionPath(k.NewActor(RoleScheduler), k.lockOf(locking.Queue, 1), k.lockOf(locking.Queue, 0))
	})

	second, first, found := strings.Cut(text, "\nbut ")
	require.True(t, found, text)
	assert.Regexp(t, `^lock order inversion: release requests the level 0 queue lock for writing, in\n +\S+\.completionPath\n`, second)
	assert.Regexp(t, `while it holds the level 1 queue lock for writing, taken in\n +\S+\.completionPath\n`, second)
	assert.Regexp(t, `^queue-report requests the level 1 queue lock for reading, in\n +\S+\.reportPath\n +\S+checker_test.go:\d+`, first)
}

func TestYARN11191InversionCountsReadLocks(t *testing.T) {
	k := checking(rwMutexes)
	marks, queue := k.lockOf(locking.Marks, 0), k.lockOf(locking.Queue, 0)
	completionPath(k.NewActor(RoleScheduler), queue, marks)
	text := faultOf(t, func() { reportPath(k.NewActor(RoleReader), marks, queue) })
	assert.Regexp(t, `(?s)^lock order inversion: .*holds the marks lock for reading.*reportPath.*\nbut .*completionPath`, text)
}

func enterSearch(a *Actor, l *Lock) { l.Read(a) }
func findVictims(a *Actor, l *Lock) { l.Read(a) }

func TestYUNIKORN2068RepeatedReadLockNamesBothPaths(t *testing.T) {
	// After many healthy rounds the first call is no longer traced, and the report must say so.
	for healthy, first := range map[int]string{0: `in\n +\S+\.enterSearch\n`, alwaysTraced: `in\n +a call that was not traced.*\n +\S+\.enterSearch\n`} {
		k := checking(rwMutexes)
		a, l := begin(k, RoleMonitor, locking.OpScan), k.lockOf(locking.Application, 0)
		for range healthy {
			enterSearch(a, l)
			l.Unlock(a)
		}
		enterSearch(a, l)
		text := faultOf(t, func() { findVictims(a, l) })
		assert.Regexp(t, `^repeated read lock.*: scan requests the application lock for reading, in\n +\S+\.findVictims\n`, text)
		assert.Regexp(t, `\nbut it already took the application lock for reading, `+first, text)
	}
}

func TestRepeatedExclusiveLockFaultsInsteadOfHanging(t *testing.T) {
	for _, s := range []locking.Strategy{mutexes, rwMutexes} {
		k := checking(s)
		l := k.lockOf(locking.Node, 0)
		assert.Regexp(t, `^repeated lock: `, faultOf(t, func() { nest(k.NewActor(RoleScheduler), l.Read, l.Write) }))
	}
}

func TestOneLockGivenToTwoObjectsIsKnownAsOne(t *testing.T) {
	var only sync.Mutex
	k := checking(locking.Strategy{NewLock: func(locking.Class) locking.Locker { return &only }})
	app, node := k.lockOf(locking.Application, 0), k.lockOf(locking.Node, 0)
	text := faultOf(t, func() { nest(k.NewActor(RoleScheduler), app.Write, node.Write) })
	assert.Contains(t, text, "repeated lock: heartbeat requests the node lock (which is also the application lock)")
}

func TestCycleOfThreeNamesEveryPath(t *testing.T) {
	k := checking(mutexes)
	app, node, marks := k.lockOf(locking.Application, 0), k.lockOf(locking.Node, 0), k.lockOf(locking.Marks, 0)
	nest(begin(k, RoleScheduler, locking.OpAsk), app.Write, node.Write)
	nest(begin(k, RoleScheduler, locking.OpMark), node.Write, marks.Write)
	text := faultOf(t, func() { nest(begin(k, RoleScheduler, locking.OpScan), marks.Write, app.Write) })
	assert.Regexp(t, `(?s)^lock order inversion: scan requests.*\nbut ask requests.*\nand mark requests`, text)
}

func TestTwoLocksOfOneRankHaveNoOrder(t *testing.T) {
	k := checking(mutexes)
	text := faultOf(t, func() {
		nest(k.NewActor(RoleScheduler), k.lockOf(locking.Node, 0).Write, k.lockOf(locking.Node, 0).Write)
	})
	assert.Contains(t, text, "two locks of one rank have no order")
}

func TestOneOrderIsNoFault(t *testing.T) {
	k := checking(rwMutexes)
	app, root, leaf := k.lockOf(locking.Application, 0), k.lockOf(locking.Queue, 0), k.lockOf(locking.Queue, 1)
	assert.NotPanics(t, func() {
		nest(k.NewActor(RoleScheduler), app.Write, root.Write, leaf.Write)
		nest(k.NewActor(RoleReader), app.Read, leaf.Read)
		nest(k.NewActor(RoleReader), leaf.Read)
	})
}

func TestUncheckedKitAllowsAnyOrder(t *testing.T) {
	k := New(mutexes, Instruments{})
	a, app, node := k.NewActor(RoleScheduler), k.lockOf(locking.Application, 0), k.lockOf(locking.Node, 0)
	assert.NotPanics(t, func() {
		nest(a, app.Write, node.Write)
		nest(a, node.Write, app.Write)
	})
}

func TestExclusion(t *testing.T) {
	lockless := locking.Strategy{NewLock: noLocks.NewLock, Counters: locking.Atomic, NewMap: newXsyncMap}
	leaky := locking.Strategy{NewLock: func(locking.Class) locking.Locker {
		s := new(gatedLock)
		s.free.Store(true)
		return s
	}}
	for _, c := range []struct {
		name          string
		strategy      locking.Strategy
		class         locking.Class
		first, second func(*Lock, *Actor)
		fault         string
	}{
		{"two writers", noLocks, locking.Node, (*Lock).Write, (*Lock).Write, "no lock covers the node"},
		{"a writer after a reader", noLocks, locking.Application, (*Lock).Read, (*Lock).Write, "no lock covers the application"},
		{"a reader after a writer", noLocks, locking.Marks, (*Lock).Write, (*Lock).Read, "no lock covers the marks"},
		{"plain counters", noLocks, locking.Queue, (*Lock).Write, (*Lock).Write, "no lock covers the queue, whose counters are not atomic"},
		{"a lock that does not lock", leaky, locking.Node, (*Lock).Write, (*Lock).Write, "the node lock admits others beside a writer"},
		{"atomics do not cover a node", lockless, locking.Node, (*Lock).Write, (*Lock).Write, "no lock covers the node"},
		{"two readers", noLocks, locking.Node, (*Lock).Read, (*Lock).Read, ""},
		{"atomic counters", lockless, locking.Queue, (*Lock).Write, (*Lock).Write, ""},
		{"a concurrent map", lockless, locking.Marks, (*Lock).Write, (*Lock).Write, ""},
		{"both of those", lockless, locking.Scheduler, (*Lock).Write, (*Lock).Read, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := checking(c.strategy)
			l, one, other := k.lockOf(c.class, 0), k.NewActor(RoleScheduler), k.NewActor(RoleApplication)
			c.first(l, one)
			if c.fault == "" {
				assert.NotPanics(t, func() { c.second(l, other) })
			} else {
				assert.Contains(t, faultOf(t, func() { c.second(l, other) }), "missing exclusion: "+c.fault)
			}
			one.Abandon()
			other.Abandon()
			assert.NotPanics(t, func() { nest(one, l.Write) }, "a writer alone")
		})
	}
}
