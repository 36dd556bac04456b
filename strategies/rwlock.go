package strategies

import (
	"sync"

	"github.com/rmbench/rmbench/locking"
)

// rwlock gives a read-write lock to the scheduler and to each plan, application,
// node and queue, and to the marks, taken in that order.
// Most operations share the scheduler's; only a change of membership
// writes it, which is why that class needs no lock of its own.
var rwlock = locking.Strategy{
	Name:      "rwlock",
	Summary:   "read-write locks for the scheduler and each queue, application and node",
	PreemptOn: locking.OnGoroutine,
	NewLock: func(class locking.Class) locking.Locker {
		if class == locking.Membership {
			return nil
		}
		return new(sync.RWMutex)
	},
}
