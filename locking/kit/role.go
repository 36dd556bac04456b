package kit

// Role is the job of a goroutine.
type Role uint8

// The roles.
const (
	RoleDispatcher Role = iota
	RoleScheduler
	RolePreemption
	RoleMonitor
	RoleFollower
	RoleApplication
	RoleReader
	RoleReservation
	RoleSetup
	RoleSearcher
	RoleCommitter
	roleCount
)

var roleNames = [roleCount]string{
	"dispatcher", "scheduler", "preemption", "monitor", "follower", "application", "reader", "reservation", "setup",
	"searcher", "committer",
}

func (r Role) String() string { return roleNames[r] }
