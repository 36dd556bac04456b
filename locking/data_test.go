package locking

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/puzpuzpuz/xsync/v3"
	"github.com/stretchr/testify/assert"
)

func newXsyncMap() Map { return xsync.NewMapOf[uint64, Entry]() }

func TestTable(t *testing.T) {
	for name, kit := range map[string]*Kit{
		"plain":      NewKit(Strategy{}, Instruments{}),
		"concurrent": NewKit(Strategy{NewMap: newXsyncMap}, Instruments{}),
		"checked":    checking(Strategy{NewMap: newXsyncMap}),
	} {
		t.Run(name, func(t *testing.T) {
			table := NewTable[int64, string](kit)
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
type writeOnce struct{ *xsync.MapOf[uint64, Entry] }

func (m writeOnce) Store(key uint64, value Entry) { m.LoadOrStore(key, value) }
func (m writeOnce) Delete(uint64)                 {}

func TestCheckerNamesALostWrite(t *testing.T) {
	table := NewTable[int32, int](checking(Strategy{NewMap: func() Map { return writeOnce{xsync.NewMapOf[uint64, Entry]()} }}))
	table.Store(7, new(1))
	assert.Contains(t, faultOf(t, func() { table.Store(7, new(1)) }), "lost write: the strategy's map dropped the Store of key 7")
	assert.Contains(t, faultOf(t, func() { table.Delete(7) }), "lost write: the strategy's map dropped the Delete of key 7")
}

func TestViewSharesACopyUntilItIsOld(t *testing.T) {
	view := NewView[int](NewKit(Strategy{SnapshotAge: time.Second}, Instruments{}))
	_, fresh := view.Fresh(0)
	assert.False(t, fresh, "nothing is published")

	own := []int{1, 2}
	view.Publish(time.Second, own)
	own[0] = 9
	rows, fresh := view.Fresh(2*time.Second - 1)
	assert.True(t, fresh)
	assert.Equal(t, []int{1, 2}, rows)
	_, fresh = view.Fresh(2 * time.Second)
	assert.False(t, fresh)
}

func TestViewStopsCopyingForReadersWhoComeTooSeldom(t *testing.T) {
	view := NewView[int](NewKit(Strategy{SnapshotAge: time.Second}, Instruments{}))
	shared := func(at time.Duration) bool {
		view.Publish(at, []int{1})
		_, fresh := view.Fresh(at)
		return fresh
	}
	view.Publish(0, []int{1})
	assert.False(t, shared(5*time.Second), "the first copy was never read")
	assert.True(t, shared(5*time.Second+1), "two readers came together")
	assert.True(t, shared(9*time.Second), "the last copy was read")
}

func TestViewWithoutAnAgeSharesNothing(t *testing.T) {
	view := NewView[int](NewKit(Strategy{}, Instruments{}))
	view.Publish(time.Second, []int{1})
	_, fresh := view.Fresh(0)
	assert.False(t, fresh)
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
