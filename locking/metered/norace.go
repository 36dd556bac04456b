//go:build !race

package metered

func hideSync() {}
func showSync() {}

func record(change func(*ledger)) { books.update(change) }
