package strategies

import (
	"sync"
	"time"

	"github.com/puzpuzpuz/xsync/v3"

	"github.com/rmbench/rmbench/locking"
)

// lockfree has no scheduler-wide lock and no queue lock: queues are charged by
// compare-and-swap, and readers share reports that are up to 10 ms old.
//
// It still takes a mutex for each membership (the set of nodes, or one queue's applications), plan,
// application and node, in that order, because those change several fields together. xsync's
// maps are lock-free for lookups only: a write locks a bucket, and Range each in turn, unseen by the meter.
var lockfree = locking.Strategy{
	Name:      "lockfree",
	Summary:   "no scheduler or queue lock: xsync maps, compare-and-swap, snapshots for readers",
	PreemptOn: locking.OnGoroutine,
	NewLock: func(class locking.Class) locking.Locker {
		switch class {
		case locking.Scheduler, locking.Queue, locking.Marks:
			return nil
		default:
			return new(sync.Mutex)
		}
	},
	Counters:    locking.Atomic,
	NewMap:      newConcurrentMap,
	SnapshotAge: 10 * time.Millisecond,
}

func newConcurrentMap() locking.Map {
	return xsync.NewMapOf[uint64, locking.Entry](xsync.WithGrowOnly())
}
