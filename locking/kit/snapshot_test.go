package kit

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking"
)

func viewOfAge(age time.Duration) *View[int] {
	return NewView[int](New(locking.Strategy{SnapshotAge: age}, Instruments{}))
}

func TestViewSharesACopyUntilItIsOld(t *testing.T) {
	view := viewOfAge(time.Second)
	assert.Nil(t, view.Fresh(0), "nothing is published")

	own := []int{1, 2}
	view.Publish(time.Second, own)
	own[0] = 9
	shared := view.Fresh(2*time.Second - 1)
	require.NotNil(t, shared)
	assert.Equal(t, []int{1, 2}, shared.Rows)
	assert.Nil(t, view.Fresh(2*time.Second))
}

func TestViewStopsCopyingForReadersWhoComeTooSeldom(t *testing.T) {
	view := viewOfAge(time.Second)
	shared := func(at time.Duration) bool {
		view.Publish(at, []int{1})
		return view.Fresh(at) != nil
	}
	view.Publish(0, []int{1})
	assert.False(t, shared(5*time.Second), "the first copy was never read")
	assert.True(t, shared(5*time.Second+1), "two readers came together")
	assert.True(t, shared(9*time.Second), "the last copy was read")
}

func TestViewWithoutAnAgeSharesNothing(t *testing.T) {
	view := viewOfAge(0)
	view.Publish(time.Second, []int{1})
	assert.Nil(t, view.Fresh(0))
}

func TestViewMakesNoGarbage(t *testing.T) {
	view, rows := viewOfAge(time.Second), make([]int, 100)
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		view.Publish(0, rows)
		view.Fresh(0).Release()
		view.Fresh(time.Hour).Release()
	}))
}

func TestAHeldSnapshotIsNeverReused(t *testing.T) {
	view := viewOfAge(time.Second)
	var readers sync.WaitGroup
	for reader := range 4 {
		readers.Go(func() {
			for i := range 5000 {
				held := view.Fresh(0)
				if held == nil {
					view.Publish(0, []int{-1})
					continue
				}
				before := held.Rows[0]
				view.Publish(0, []int{i*4 + reader})
				view.Publish(0, []int{i*4 + reader})
				if !assert.Equal(t, before, held.Rows[0]) {
					return
				}
				held.Release()
			}
		})
	}
	readers.Wait()
}

// A reader can be overtaken between loading the latest snapshot and holding it.
func TestARetiredSnapshotCannotBeHeld(t *testing.T) {
	view := viewOfAge(time.Second)
	view.Publish(0, []int{1})
	loaded := view.latest.Load()
	view.Publish(0, []int{2})
	assert.False(t, loaded.hold())
}
