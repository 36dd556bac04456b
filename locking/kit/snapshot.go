package kit

import (
	"sync/atomic"
	"time"
)

// View is where a report is published, if the strategy lets readers share one.
// It reuses its copies: on a large cluster they would be most of the garbage.
type View[Row any] struct {
	age    time.Duration
	latest atomic.Pointer[Snapshot[Row]]
	spare  atomic.Pointer[Snapshot[Row]] // one that nobody holds
	unread atomic.Bool                   // nobody has shared the latest
	built  atomic.Int64                  // when a reader last built its own
}

// Snapshot is a published copy of a report.
type Snapshot[Row any] struct {
	// Rows and at are written only while there are no holders.
	Rows []Row
	at   time.Duration

	view    *View[Row]
	holders atomic.Int32 // readers, and the view while this is its latest
}

// NewView returns a view with nothing published.
func NewView[Row any](k *Kit) *View[Row] { return &View[Row]{age: k.strategy.SnapshotAge} }

// IsShared reports whether the strategy lets readers share reports at all.
func (v *View[Row]) IsShared() bool { return v.age > 0 }

// Fresh returns the latest snapshot if it is young enough, or else nil. Its rows stay as they are until Release.
func (v *View[Row]) Fresh(now time.Duration) *Snapshot[Row] {
	s := v.latest.Load()
	if s == nil || !s.hold() {
		return nil
	}
	if now-s.at >= v.age {
		s.Release()
		return nil
	}
	if v.unread.Load() {
		v.unread.Store(false)
	}
	return s
}

// Publish offers a copy of rows to later readers, unless they come too seldom to share one.
func (v *View[Row]) Publish(now time.Duration, rows []Row) {
	if v.age == 0 {
		return
	}
	if soon := now-time.Duration(v.built.Swap(int64(now))) < v.age; !soon && v.unread.Load() {
		return
	}
	s := v.spare.Swap(nil)
	if s == nil {
		s = &Snapshot[Row]{view: v}
	}
	s.Rows = append(s.Rows[:0], rows...)
	s.at = now
	s.holders.Store(1)
	v.unread.Store(true)
	v.latest.Swap(s).Release()
}

// hold fails if the last holder has let go, since the rows may be being rewritten.
func (s *Snapshot[Row]) hold() bool {
	for n := s.holders.Load(); n > 0; n = s.holders.Load() {
		if s.holders.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}

// Release ends a reader's use of the rows. It does nothing to a nil snapshot.
func (s *Snapshot[Row]) Release() {
	if s != nil && s.holders.Add(-1) == 0 {
		s.view.spare.Store(s)
	}
}
