package kit

import (
	"slices"
	"sync"
	"testing"

	"github.com/puzpuzpuz/xsync/v3"
	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking"
)

func newXsyncMap() locking.Map { return xsync.NewMapOf[uint64, locking.Entry]() }

func TestTable(t *testing.T) {
	for name, k := range map[string]*Kit{
		"plain":      New(locking.Strategy{}, Instruments{}),
		"concurrent": New(locking.Strategy{NewMap: newXsyncMap}, Instruments{}),
		"checked":    checking(locking.Strategy{NewMap: newXsyncMap}),
	} {
		t.Run(name, func(t *testing.T) {
			table := NewTable[int64, string](k)
			a, b, c := new("a"), new("b"), new("c")
			table.Store(0, a)
			table.Store(-1, a)
			table.Store(-1, b)
			table.Store(1<<32, c)
			assert.Same(t, b, table.Load(-1))
			assert.ElementsMatch(t, []*string{a, b, c}, slices.Collect(table.Values()))
			assert.NotPanics(t, func() {
				for range table.Values() {
					break
				}
			}, "an iterator that goes on after a break panics")

			table.Delete(0)
			table.Delete(7)
			assert.Nil(t, table.Load(0))
			assert.ElementsMatch(t, []*string{b, c}, slices.Collect(table.Values()))
		})
	}
}

// writeOnce ignores all but the first write of a key.
type writeOnce struct {
	*xsync.MapOf[uint64, locking.Entry]
}

func (m writeOnce) Store(key uint64, value locking.Entry) { m.LoadOrStore(key, value) }
func (m writeOnce) Delete(uint64)                         {}

func TestCheckerNamesALostWrite(t *testing.T) {
	table := NewTable[int32, int](checking(locking.Strategy{NewMap: func() locking.Map { return writeOnce{xsync.NewMapOf[uint64, locking.Entry]()} }}))
	table.Store(7, new(1))
	assert.Contains(t, faultOf(t, func() { table.Store(7, new(1)) }), "lost write: the strategy's map dropped the Store of key 7")
	assert.Contains(t, faultOf(t, func() { table.Delete(7) }), "lost write: the strategy's map dropped the Delete of key 7")
}

func TestCounters(t *testing.T) {
	for _, counters := range []Counters{Guarded, Atomic} {
		var w Word
		counters.Store(&w, 5)
		assert.EqualValues(t, 3, counters.Add(&w, -2))
		assert.True(t, counters.Replace(&w, 3, 8))
		assert.EqualValues(t, 8, w.Load())
	}
}

func TestAtomicCountersLoseNoUpdate(t *testing.T) {
	var w Word
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			for range 10_000 {
				Atomic.Add(&w, 1)
			}
		})
	}
	running.Wait()
	assert.False(t, Atomic.Replace(&w, 0, 1), "the word has changed")
	assert.EqualValues(t, 40_000, w.Load())
}
