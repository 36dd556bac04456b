// Package strategies registers the built-in strategies. They are a ladder:
// each changes one thing in an earlier one, so that a difference has one cause.
package strategies

import "github.com/rmbench/rmbench/locking"

// One init, and not one in each file, so that they are listed in the ladder's order.
func init() {
	for _, s := range []locking.Strategy{
		global, globalQueued, preemptGoroutine, rwlock, lockfree, snapshots,
		hadoop, rwlockNarrow, striped, readerBiased, fair, combining,
	} {
		locking.RegisterBuiltIn(s)
	}
}
