package kit

import (
	"iter"

	"github.com/rmbench/rmbench/locking"
)

// Table is the core's typed view of whichever map the strategy supplies.
type Table[K ~int32 | ~int64, V any] struct {
	plain      map[K]*V
	concurrent locking.Map // used instead when it is not nil
}

// NewTable returns an empty table. One goroutine at a time may write any one key.
func NewTable[K ~int32 | ~int64, V any](k *Kit) Table[K, V] {
	switch {
	case k.strategy.NewMap == nil:
		return Table[K, V]{plain: map[K]*V{}}
	case k.checker != nil:
		return Table[K, V]{concurrent: checkedMap{k.strategy.NewMap()}}
	default:
		return Table[K, V]{concurrent: k.strategy.NewMap()}
	}
}

// Load returns the value at key, or nil.
func (t Table[K, V]) Load(key K) *V {
	if t.concurrent == nil {
		return t.plain[key]
	}
	entry, _ := t.concurrent.Load(uint64(key))
	value, _ := entry.(*V)
	return value
}

// Store sets the value at key.
func (t Table[K, V]) Store(key K, value *V) {
	if t.concurrent == nil {
		t.plain[key] = value
		return
	}
	t.concurrent.Store(uint64(key), value)
}

// Delete removes key.
func (t Table[K, V]) Delete(key K) {
	if t.concurrent == nil {
		delete(t.plain, key)
		return
	}
	t.concurrent.Delete(uint64(key))
}

// Values visits the values in no fixed order. It is not a snapshot of a concurrent map.
func (t Table[K, V]) Values() iter.Seq[*V] {
	return func(yield func(*V) bool) {
		if t.concurrent != nil {
			t.concurrent.Range(func(_ uint64, entry locking.Entry) bool { return yield(entry.(*V)) })
			return
		}
		for _, value := range t.plain {
			if !yield(value) {
				return
			}
		}
	}
}

// checkedMap reads each write back. Otherwise a lost one shows much later as
// something else, or never, if its entry has gone again before the audit.
type checkedMap struct{ locking.Map }

func (m checkedMap) Store(key uint64, value locking.Entry) {
	m.Map.Store(key, value)
	if stored, found := m.Load(key); !found || stored != value {
		fault("lost write: the strategy's map dropped the Store of key %d, in\n%s", key, callPath(1))
	}
}

func (m checkedMap) Delete(key uint64) {
	m.Map.Delete(key)
	if _, found := m.Load(key); found {
		fault("lost write: the strategy's map dropped the Delete of key %d, in\n%s", key, callPath(1))
	}
}
