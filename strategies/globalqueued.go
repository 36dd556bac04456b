package strategies

import "github.com/rmbench/rmbench/locking"

// globalQueued keeps global's one mutex. Preemption events join the scheduler's
// own queue, so the central dispatcher never locks: the cure that YARN-3508 chose.
var globalQueued = locking.Strategy{
	Name:      "global-queued",
	Summary:   "one mutex; preemption events go through the scheduler's queue",
	PreemptOn: locking.OnScheduler,
	NewLock:   oneMutex,
}
