package locking

import (
	"slices"
	"sync/atomic"
	"time"
)

// View is where a report is published, if the strategy lets readers share one.
type View[Row any] struct {
	age    time.Duration
	latest atomic.Pointer[published[Row]]
	unread atomic.Bool  // nobody has shared the latest
	built  atomic.Int64 // when a reader last built its own
}

type published[Row any] struct {
	at   time.Duration
	rows []Row
}

// NewView returns a view with nothing published.
func NewView[Row any](k *Kit) *View[Row] { return &View[Row]{age: k.strategy.SnapshotAge} }

// Fresh returns the published rows, which must not be changed, if they are young enough.
func (v *View[Row]) Fresh(now time.Duration) ([]Row, bool) {
	if p := v.latest.Load(); p != nil && now-p.at < v.age {
		if v.unread.Load() {
			v.unread.Store(false)
		}
		return p.rows, true
	}
	return nil, false
}

// Publish offers a copy of rows to later readers, unless they come too seldom to share one: the copy would be garbage.
func (v *View[Row]) Publish(now time.Duration, rows []Row) {
	if v.age == 0 {
		return
	}
	if soon := now-time.Duration(v.built.Swap(int64(now))) < v.age; soon || !v.unread.Load() {
		v.unread.Store(true)
		v.latest.Store(&published[Row]{now, slices.Clone(rows)})
	}
}
