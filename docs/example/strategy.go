package main

import (
	"sync"

	"github.com/rmbench/rmbench/locking"
)

// mutex-per-object asks whether the finer locks of rwlock need to be read-write ones.
func init() {
	locking.Register(locking.Strategy{
		Name:      "mutex-per-object",
		Summary:   "a read-write lock for the scheduler, and a mutex for each object",
		PreemptOn: locking.OnGoroutine,
		NewLock: func(class locking.Class) locking.Locker {
			switch class {
			case locking.Scheduler:
				return new(sync.RWMutex)
			case locking.Membership:
				return nil // requested only by a writer of the scheduler's lock
			default:
				return new(sync.Mutex)
			}
		},
	})
}
