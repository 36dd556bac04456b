package strategies

import "github.com/rmbench/rmbench/locking"

// preemptGoroutine keeps global's one mutex. Preemption events get a goroutine
// of their own, so heartbeats no longer queue behind them but compete with them for the lock.
var preemptGoroutine = locking.Strategy{
	Name:      "preempt-goroutine",
	Summary:   "one mutex; preemption events have a goroutine of their own",
	PreemptOn: locking.OnGoroutine,
	NewLock:   oneMutex,
}
