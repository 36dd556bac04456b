//go:build !race

package metered

func hideSync() {}
func showSync() {}

func update(change func(*ledger)) { books.update(change) }
