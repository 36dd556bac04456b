package locking

import "sync"

// Class is the kind of thing that a lock guards. The core requests locks in
// the order of these constants, and queues from root to leaf.
type Class uint8

// The lock classes.
const (
	Scheduler   Class = iota // read by every operation; written when nodes, applications or queues come and go
	Membership               // the set of nodes, or one queue's applications and children; requested with Scheduler
	Plan                     // one reservable queue's bookings
	Application              // one application's asks, containers and notices
	Node                     // one node's capacity, containers and holds
	Queue                    // one queue's counters and the order of its children
	Marks                    // the map of containers marked for preemption
	ClassCount               // of the above
)

var classNames = [ClassCount]string{"scheduler", "membership", "plan", "application", "node", "queue", "marks"}

// NoLock is where a cost is paid that lies outside an operation's locks. No lock has this class.
const NoLock = ClassCount

func (c Class) String() string {
	if c == NoLock {
		return "none"
	}
	return classNames[c]
}

// Locker is an exclusive lock, such as a *sync.Mutex. Requests to read take it too.
type Locker interface {
	sync.Locker
	TryLock() bool
}

// RWLocker is a Locker that readers can share, such as a *sync.RWMutex.
type RWLocker interface {
	Locker
	RLock()
	TryRLock() bool
	RUnlock()
}

// Token is whatever a [TokenLocker] needs to be told in order to end one read.
type Token any

// TokenLocker is a Locker whose readers each get a token, so that they need share no counter.
type TokenLocker interface {
	Locker
	RLockToken() Token
	TryRLockToken() (Token, bool)
	RUnlockToken(Token)
}

// Object is the thing that a lock is for.
type Object struct {
	Class Class
	// ID tells the objects of a class apart for as long as they last. Nodes, queues and plans count from 0.
	// For Membership it is 0 for the set of nodes, and above that for a queue.
	ID uint64
	// Depth is a queue's distance from root, and otherwise 0.
	Depth int
}

// Parker puts one goroutine to sleep until another wakes it.
type Parker interface {
	// Park returns after one Unpark, which may come first.
	Park()
	Unpark()
}

// ParkingLocker is a lock that waits in nothing but a [Parker]. A forecast gives it parkers in virtual time, and so runs its own code.
type ParkingLocker interface {
	Locker
	ParkWith(newParker func() Parker)
}
