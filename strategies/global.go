package strategies

import (
	"sync"

	"github.com/rmbench/rmbench/locking"
)

// global locks the whole scheduler with one mutex, so there is no order to
// keep. The central dispatcher applies preemption events itself, and therefore
// waits for that mutex, which is the fault that YARN-3508 reported.
var global = locking.Strategy{
	Name:      "global",
	Summary:   "one mutex; the central dispatcher applies preemption events",
	PreemptOn: locking.OnDispatcher,
	NewLock:   oneMutex,
}

func oneMutex(class locking.Class) locking.Locker {
	if class == locking.Scheduler {
		return new(sync.Mutex)
	}
	return nil
}
