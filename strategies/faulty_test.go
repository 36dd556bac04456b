package strategies_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/puzpuzpuz/xsync/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/bench/benchtest"
	"github.com/rmbench/rmbench/internal/runner"
	"github.com/rmbench/rmbench/locking"
)

// faulty strategies each differ from a sound one in one way. Verify's error must match the pattern.
var faulty = []struct {
	name     string
	strategy locking.Strategy
	pattern  string
}{
	{"no-application-lock", without(locking.Application), "missing exclusion: no lock covers the application"},
	{"no-node-lock", without(locking.Node), "missing exclusion: no lock covers the node"},
	{"no-scheduler-lock", without(locking.Scheduler), "missing exclusion: no lock covers the scheduler"},
	// Each of these leaves out one of lockfree's membership locks. Those of queues count in the order of the tree.
	{"nodes-overlap", withoutMembership(func(id uint64) bool { return id == 0 }), "missing exclusion: no lock covers the membership: (join|remove|resize) "},
	{"submissions-overlap", withoutMembership(func(id uint64) bool { return id > 2 }), "missing exclusion: no lock covers the membership: "},
	{"plan-step-overlaps", withoutMembership(func(id uint64) bool { return id == 2 }), "missing exclusion: no lock covers the membership: (plan-step|submit|finish) "},
	{"plain-queue-counters", without(locking.Queue), "missing exclusion: no lock covers the queue, whose counters are not atomic"},
	{"writers-share", replacing(locking.Node, func() locking.Locker { return new(sharedByWriters) }),
		"missing exclusion: the node lock admits others beside a writer"},
	// Membership comes before every other object's lock, and the marks after.
	{"reversed-order", sharing(locking.Membership, locking.Marks),
		`(?s)lock order inversion: mark requests the marks lock \(which is also the membership lock\).*core\..*\nbut .*holds the membership lock.*core\.`},
	{"repeated-read-lock", sharing(locking.Scheduler, locking.Marks),
		`(?s)repeated read lock.*: scan requests the marks lock.*core\..*but it already took the scheduler lock for reading.*core\.`},
	{"drops-a-store", withMap(func(m locking.Map) locking.Map { return &dropsAStore{Map: m} }), "lost write: .* dropped the Store"},
	{"drops-deletes", withMap(func(m locking.Map) locking.Map { return dropsDeletes{m} }), "lost write: .* dropped the Delete"},
	{"range-skips", withMap(func(m locking.Map) locking.Map { return rangeSkips{m} }), "(?s)the audit failed: .*the map of applications"},
	{"stripes-out-of-order", stripesOutOfOrder, `(?s)lock order inversion: .*\(which is also the \w+ lock\)`},
	{"releases-twice", replacing(locking.Scheduler, func() locking.Locker { return new(releasesTwice) }), "token released twice: the scheduler lock"},
	{"rbmutex-releases-twice", replacing(locking.Scheduler, func() locking.Locker { return rbReleasesTwice{xsync.NewRBMutex()} }), "token released twice"},
	{"drops-an-operation", combinedBy(func() locking.Combiner { return &faultyCombiner{runs: 0} }), "(?s)deadlock: .*waits for a dropped operation"},
	{"repeats-an-operation", combinedBy(func() locking.Combiner { return &faultyCombiner{runs: 2} }), "repeated operation"},
}

func init() {
	for _, f := range faulty {
		f.strategy.Name = f.name
		locking.Register(f.strategy)
	}
	hangs := replacing(locking.Scheduler, func() locking.Locker { return new(neverFreed) })
	hangs.Name = "never-unlocks"
	locking.Register(hangs)
}

func TestVerifyNamesEachFault(t *testing.T) {
	if testing.Short() {
		t.Skip("each fault is found in virtual time, where the race detector has nothing to see")
	}
	// Verify stops at the first fault. A count and not a time, so that a busy machine checks as much.
	const events = 1_000_000
	for _, f := range faulty {
		t.Run(f.name, func(t *testing.T) {
			_, err := bench.Verify(t.Context(), bench.Options{Strategy: f.name}, events)
			require.Error(t, err)
			assert.Regexp(t, f.pattern, err.Error())
			assert.Regexp(t, `^\S+ under `+f.name+`, seed \d+: with --workers \d+ and --preempt-on \w+: `, err.Error())

			seeded, ok := errors.AsType[*runner.InterleavingError](err)
			require.True(t, ok, "the failure has no seed: %v", err)
			for range 2 {
				_, again := bench.VerifyInterleaving(t.Context(), bench.Options{Strategy: f.name}, seeded.Seed)
				require.EqualError(t, again, err.Error())
			}
		})
	}
}

func TestAFailedAuditGivesNoFigures(t *testing.T) {
	options := bench.Options{Strategy: "range-skips", Scenario: "burst", Nodes: 64}
	sample, err := bench.Run(t.Context(), options)
	require.ErrorContains(t, err, "the audit failed")
	assert.Empty(t, sample.Metrics)
	assert.Zero(t, testing.Benchmark(func(b *testing.B) { benchtest.Measure(b, options) }).N)
}

func TestVerifyReportsADeadlockWithItsSeed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // so that the watchdog's patience takes no time
		rescue = make(chan struct{})
		defer close(rescue)
		_, err := bench.Verify(t.Context(), bench.Options{Strategy: "never-unlocks", Seed: new(uint64(42))}, 1)
		require.Error(t, err)
		assert.Regexp(t, `(?s)seed 42: .*deadlock: .*waits for the scheduler lock`, err.Error())
	})
}

// replacing gives every object a read-write lock, except those of one class.
func replacing(class locking.Class, newLock func() locking.Locker) locking.Strategy {
	return locking.Strategy{PreemptOn: locking.OnGoroutine, NewLock: func(c locking.Class) locking.Locker {
		if c == class {
			return newLock()
		}
		return new(sync.RWMutex)
	}}
}

func without(class locking.Class) locking.Strategy {
	return replacing(class, func() locking.Locker { return nil })
}

func lockfreeWith(newLock func(object locking.Object, usual locking.Locker) locking.Locker) locking.Strategy {
	s, err := locking.Lookup("lockfree")
	if err != nil {
		panic(err)
	}
	usual := s.NewLock
	s.NewLocks = func() func(locking.Object) locking.Locker {
		return func(object locking.Object) locking.Locker { return newLock(object, usual(object.Class)) }
	}
	return s
}

func withoutMembership(isMissing func(id uint64) bool) locking.Strategy {
	return lockfreeWith(func(object locking.Object, usual locking.Locker) locking.Locker {
		if object.Class == locking.Membership && isMissing(object.ID) {
			return nil
		}
		return usual
	})
}

// A strategy written when there was one membership lock may give every such object the same one.
func TestOneLockMayServeEveryMembership(t *testing.T) {
	var one sync.Mutex
	s := lockfreeWith(func(object locking.Object, usual locking.Locker) locking.Locker {
		if object.Class == locking.Membership {
			return &one
		}
		return usual
	})
	s.Name = "one-membership"
	registerOnce.Do(func() { locking.Register(s) })
	_, err := bench.Verify(t.Context(), bench.Options{Strategy: s.Name, Duration: briefly}, 1)
	require.NoError(t, err)
}

var registerOnce sync.Once

// sharing gives two classes one lock. That lock outlives a run, so runs must not overlap.
func sharing(one, other locking.Class) locking.Strategy {
	var shared sync.RWMutex
	return locking.Strategy{PreemptOn: locking.OnGoroutine, NewLock: func(c locking.Class) locking.Locker {
		if c == one || c == other {
			return &shared
		}
		return new(sync.RWMutex)
	}}
}

func withMap(spoil func(locking.Map) locking.Map) locking.Strategy {
	s := without(locking.Marks)
	s.NewMap = func() locking.Map { return spoil(xsync.NewMapOf[uint64, locking.Entry]()) }
	return s
}

type sharedByWriters struct{ mu sync.RWMutex }

func (l *sharedByWriters) Lock()         { l.mu.RLock() }
func (l *sharedByWriters) TryLock() bool { return l.mu.TryRLock() }
func (l *sharedByWriters) Unlock()       { l.mu.RUnlock() }

// rescue is closed to let the goroutine that hangs on a neverFreed end.
var rescue chan struct{}

type neverFreed struct{ taken atomic.Bool }

func (l *neverFreed) Lock()         { <-rescue }
func (l *neverFreed) TryLock() bool { return !l.taken.Swap(true) }
func (l *neverFreed) Unlock()       {}

type dropsAStore struct {
	locking.Map
	stores atomic.Int64
}

func (m *dropsAStore) Store(key uint64, value locking.Entry) {
	if m.stores.Add(1) != 100 {
		m.Map.Store(key, value)
	}
}

type dropsDeletes struct{ locking.Map }

func (dropsDeletes) Delete(uint64) {}

type rangeSkips struct{ locking.Map }

func (m rangeSkips) Range(visit func(uint64, locking.Entry) bool) {
	m.Map.Range(func(key uint64, value locking.Entry) bool { return key%2 == 0 || visit(key, value) })
}

// stripesOutOfOrder gives the marks one of the applications' stripes, so that one is taken both before and after a node.
var stripesOutOfOrder = locking.Strategy{PreemptOn: locking.OnGoroutine, NewLocks: func() func(locking.Object) locking.Locker {
	var stripes [64]sync.RWMutex
	return func(object locking.Object) locking.Locker {
		switch object.Class {
		case locking.Application:
			return &stripes[object.ID%64]
		case locking.Marks:
			return &stripes[5]
		default:
			return new(sync.RWMutex)
		}
	}
}}

// releasesTwice counts its readers, and takes each release for two. It never has to wait in a test.
type releasesTwice struct {
	sync.Mutex
	readers int
}

func (l *releasesTwice) TryLock() bool                        { return l.readers <= 0 && l.Mutex.TryLock() }
func (l *releasesTwice) TryRLockToken() (locking.Token, bool) { return l.RLockToken(), true }
func (l *releasesTwice) RLockToken() locking.Token            { l.readers++; return nil }
func (l *releasesTwice) RUnlockToken(locking.Token)           { l.readers -= 2 }

type rbReleasesTwice struct{ *xsync.RBMutex }

func (l rbReleasesTwice) RLockToken() locking.Token { return l.RLock() }

func (l rbReleasesTwice) TryRLockToken() (locking.Token, bool) {
	ok, token := l.TryRLock()
	return token, ok
}

// RUnlockToken spares a reader with no token, whose second release would end the process.
func (l rbReleasesTwice) RUnlockToken(token locking.Token) {
	own := token.(*xsync.RToken)
	l.RUnlock(own)
	if own != nil {
		l.RUnlock(own)
	}
}

func combinedBy(newCombiner func() locking.Combiner) locking.Strategy {
	s := without(locking.Membership)
	s.NewCombiner = newCombiner
	return s
}

// faultyCombiner runs one of its operations the wrong number of times.
type faultyCombiner struct {
	runs      int
	submitted atomic.Int64
}

func (c *faultyCombiner) Submit(op *locking.Operation) {
	runs := 1
	if c.submitted.Add(1) == 2000 {
		runs = c.runs
	}
	for range runs {
		op.Run()
	}
}
