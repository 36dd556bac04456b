package strategies

import (
	"time"

	"github.com/rmbench/rmbench/locking"
)

// snapshots goes back to preempt-goroutine and takes only the readers off its mutex.
//
// Profiles of the finer strategies show a grant paying for several locks or
// compare-and-swaps where one mutex would do, and what saves lockfree under
// heavy reading is its shared reports. This has the second without the first.
var snapshots = locking.Strategy{
	Name:        "snapshots",
	Summary:     "one mutex and a preemption goroutine; snapshots for readers",
	PreemptOn:   locking.OnGoroutine,
	NewLock:     oneMutex,
	SnapshotAge: 10 * time.Millisecond,
}
