package forecast

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/rmbench/rmbench/locking"
)

// Virtualize returns a lock that behaves in virtual time as the strategy's would in real time.
// Objects that share a lock get the same one.
func (m *Machine) Virtualize(lock locking.Locker) locking.Locker {
	switch {
	case !reflect.ValueOf(lock).Comparable():
		return m.newLock(lock)
	case m.lasting[lock] != nil:
	case m.current == nil:
		m.lasting[lock] = m.newLock(lock)
	default: // applications and reservations come and go
		return m.recent.First(lock, m.newLock(lock))
	}
	return m.lasting[lock]
}

func (m *Machine) newLock(lock locking.Locker) locking.Locker {
	w := word{machine: m}
	note := func(model string) { m.models[model] = struct{}{} }
	if !isModelled(lock) {
		m.ownLocks[reflect.TypeOf(lock).String()] = struct{}{}
	}
	switch lock := lock.(type) {
	case *sync.Mutex:
		note("sync.Mutex: a running goroutine overtakes waiters, until one has waited 1 ms")
		return &mutex{word: w}
	case *sync.RWMutex:
		note("sync.RWMutex: a waiting writer keeps new readers out")
		return &rwMutex{writers: mutex{word: w}}
	case locking.ParkingLocker:
		note(reflect.TypeOf(lock).String() + ": its own code, which waits in virtual time")
		lock.ParkWith(func() locking.Parker { return &sleeper{machine: m} })
		return lock
	case locking.TokenLocker:
		note(reflect.TypeOf(lock).String() + ": first come, first served, through its TryLock methods; readers share no word")
		return &firstComeTokens{firstCome{word: w, lock: lock}, lock}
	case locking.RWLocker:
		note(reflect.TypeOf(lock).String() + ": first come, first served, through its TryLock methods")
		return &firstComeShared{firstCome{word: w, lock: lock}, lock}
	}
	note(reflect.TypeOf(lock).String() + ": first come, first served, through its TryLock method")
	return &firstCome{word: w, lock: lock}
}

// isModelled holds for Go's locks and the built-in strategies', for which the models were written.
func isModelled(lock locking.Locker) bool {
	kind := reflect.TypeOf(lock)
	if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	module := path.Dir(reflect.TypeFor[locking.Strategy]().PkgPath())
	return kind.PkgPath() == "sync" || kind.PkgPath() == module+"/strategies"
}

// OwnLocks are the types of the other locks. How they make a goroutine wait is never run, since only their TryLock is called.
func (m *Machine) OwnLocks() []string { return slices.Sorted(maps.Keys(m.ownLocks)) }

// LockModels says how each kind of lock was treated.
func (m *Machine) LockModels() []string { return slices.Sorted(maps.Keys(m.models)) }

// word is the memory that a lock keeps its state in. It moves to one core at a time.
type word struct {
	machine *Machine
	last    *task
	arrives time.Duration // at the core of last
}

// touch may let other tasks run, so a lock calls it before it looks at its state.
func (w *word) touch() {
	m := w.machine
	if m.current == nil || m.current == w.last || m.config.Cores == 1 {
		return
	}
	w.last = m.current
	w.arrives = max(w.arrives, m.now) + m.config.LockTransfer
	m.advance(w.arrives - m.now)
}
