// Package locking is what a strategy is. To add one, pass a [Strategy] to [Register] in an init function.
//
// The scheduler is written once, in its finest-grained form: each operation (an [Op]) requests a lock for
// every [Object] that it touches, in the order of [Class]. A strategy decides what each request becomes: a
// mutex, a read-write lock or nothing. It never schedules.
//
// Package kit applies a strategy to a run, and has the lock meter and the lock checker. Package metered has
// locks for measuring a program of your own.
package locking

import (
	"fmt"
	"strings"
	"time"
)

// Strategy is one way of making the scheduler safe. It never schedules.
type Strategy struct {
	// Name is lower-case letters, digits and hyphens.
	Name string
	// Summary is one line for `rmbench list`.
	Summary string
	// PreemptOn is where preemption events are applied, unless a run says otherwise.
	PreemptOn Lane
	// NewLock makes the lock of one object of a class. A nil result turns that
	// object's requests into nothing, so something else must keep it safe.
	NewLock func(Class) Locker
	// NewLocks, if it is set, takes the place of NewLock. It is called once for each run, so it may keep state, and the function that
	// it returns is told the object. Calls of that function never overlap. Objects may be given the same lock.
	NewLocks func() func(Object) Locker
	// NewCombiner, if it is set, makes one run's [Combiner], which decides on which goroutine each operation runs.
	NewCombiner func() Combiner
	// SchedulerAccess says how some operations take the scheduler's lock. The rest take it as [Op.Access] says.
	// A strategy that weakens any needs a NewMap and, for an exclusive one, locks for Membership.
	SchedulerAccess map[Op]Access
	// Counters says how the queues' counters and rankings are written.
	Counters Counters
	// NewMap makes a map that is safe without a lock, for applications
	// and marks. When it is nil they are plain maps, under the Scheduler and Marks locks.
	NewMap func() Map
	// SnapshotAge is how long readers may share a published report. At zero each builds its own.
	SnapshotAge time.Duration
	// OnRequest leaves it out of the compare and capacity commands unless it is named.
	OnRequest bool
}

// Counters is how the queues' counters and rankings are written.
type Counters uint8

// The ways of writing them.
const (
	Guarded Counters = iota // plainly: a lock must cover the queue
	Atomic                  // by atomic instructions: the queue needs no lock
)

// Entry is a value of a [Map]. The core's types are hidden from strategies.
type Entry any

// Map is safe for concurrent use. An *xsync.MapOf[uint64, Entry] is one.
type Map interface {
	Load(key uint64) (Entry, bool)
	Store(key uint64, value Entry)
	Delete(key uint64)
	Range(yield func(key uint64, value Entry) bool)
}

// Combiner decides on which goroutine each of the scheduler's operations runs. The operations
// still request their locks, and a preemption round, which mostly needs none, is not submitted.
type Combiner interface {
	// Submit must see to it that the operation is Run once, now or later, by this goroutine or another.
	// It need not wait for that: its caller does. To work in a forecast it must block in nothing but Run.
	Submit(*Operation)
}

// Operation is one call of the scheduler, which its caller is waiting for.
type Operation struct{ Runner }

// Runner is what a [Combiner] may do with an [Operation].
type Runner interface {
	// Run carries the operation out on the calling goroutine.
	Run()
	// Go starts a goroutine. A Combiner uses it in place of the go statement, which a forecast cannot follow.
	Go(func())
}

// Lane is the goroutine that applies preemption events.
type Lane uint8

// The lanes.
const (
	OnDispatcher Lane = iota // the central dispatcher
	OnScheduler              // a scheduler worker, through its queue
	OnGoroutine              // a goroutine of their own
)

var laneNames = []string{"dispatcher", "scheduler", "goroutine"}

func (l Lane) String() string { return laneNames[l] }

// ParseLane returns the lane with this name.
func ParseLane(name string) (Lane, error) { return parse[Lane]("lane", name, laneNames) }

func parse[T ~uint8](kind, name string, known []string) (T, error) {
	for i, candidate := range known {
		if strings.EqualFold(candidate, strings.TrimSpace(name)) {
			return T(i), nil
		}
	}
	return 0, fmt.Errorf("unknown %s %q; the known ones are %s", kind, name, strings.Join(known, ", "))
}
