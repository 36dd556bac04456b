package locking

// Count is a size that an operation's cost may grow with. docs/reference/costs.md says what it counts in each operation.
type Count uint8

// The counts.
const (
	Queues Count = iota
	Applications
	Users
	Requests
	Containers
	Reservations
	Breakpoints // the times at which a plan's load changes
	Starts      // the reservations that start
	Ends        // the reservations, or containers, that end
	CountKinds
)

var countNames = [CountKinds]string{
	"queues", "applications", "users", "requests", "containers", "reservations", "breakpoints", "starts", "ends",
}

func (c Count) String() string { return countNames[c] }
