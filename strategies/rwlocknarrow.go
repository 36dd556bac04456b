package strategies

import (
	"sync"

	"github.com/rmbench/rmbench/locking"
)

// rwlockNarrow is rwlock without the scheduler's lock, so a submission, a finish or a plan
// step stops only those who need the same plan, application or queue, as YARN-4198 intended.
// Such changes to one queue take turns at its membership mutex, which comes first and which no heartbeat
// takes. The maps that the scheduler's lock guarded become concurrent ones.
var rwlockNarrow = locking.Strategy{
	Name:      "rwlock-narrow",
	Summary:   "rwlock, but submissions, finishes and plan steps do not lock the whole scheduler",
	PreemptOn: locking.OnGoroutine,
	OnRequest: true,
	NewLock: func(class locking.Class) locking.Locker {
		switch class {
		case locking.Scheduler:
			return nil
		case locking.Membership:
			return new(sync.Mutex)
		default:
			return new(sync.RWMutex)
		}
	},
	NewMap: newConcurrentMap,
}
