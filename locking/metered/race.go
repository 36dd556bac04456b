//go:build race

package metered

import "runtime"

// The race detector takes every atomic operation and every mutex for an ordering of goroutines.
// The meter's own would order two readers, or the users of two different locks, and so hide their races.

func hideSync() { runtime.RaceDisable() }
func showSync() { runtime.RaceEnable() }

// update changes the ledger on a goroutine of its own, which the detector sees start but not end.
// The ledger is thus still checked, and its mutex orders none of the program's goroutines.
func update(change func(*ledger)) {
	done := make(chan struct{})
	go func() {
		books.update(change)
		hideSync()
		close(done)
		showSync()
	}()
	hideSync()
	<-done
	showSync()
}
