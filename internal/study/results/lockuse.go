package results

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// LockUse is how busy the locks of one class were, in seconds held for each second of the run.
type LockUse struct {
	Class             string
	Exclusive, Shared float64
}

// LockUse sums up one class of lock over the row's samples.
func (r Row) LockUse(class string) LockUse {
	return r.lockUse(class, func(string) bool { return true })
}

func (r Row) lockUse(class string, by func(op string) bool) LockUse {
	use, seconds := LockUse{Class: class}, 0.0
	for _, measured := range r.Samples {
		seconds += measured.Duration
		for _, lock := range measured.Locks {
			if lock.Class == class && by(lock.Op) {
				use.Exclusive += lock.Hold - lock.SharedHold
				use.Shared += lock.SharedHold
			}
		}
	}
	if seconds > 0 {
		use.Exclusive, use.Shared = use.Exclusive/seconds, use.Shared/seconds
	}
	return use
}

// isOne tells a class with one lock from a class with a lock for each object.
func (u LockUse) isOne() bool {
	return !slices.Contains([]string{"application", "node", "queue", "plan"}, u.Class)
}

// Name reads like "the scheduler lock" or "the queue locks".
func (u LockUse) Name() string {
	if u.isOne() {
		return "the " + u.Class + " lock"
	}
	return "the " + u.Class + " locks"
}

// String reads like "the scheduler lock was held 85% of the time".
func (u LockUse) String() string {
	if u.isOne() {
		return u.Name() + " was " + u.held()
	}
	return u.Name() + " were " + u.held()
}

func (u LockUse) held() string {
	switch {
	case !u.isOne():
		return fmt.Sprintf("held for %s a second in all", sample.Seconds(u.Exclusive+u.Shared))
	case u.Shared == 0:
		return fmt.Sprintf("held %s of the time", percent(u.Exclusive))
	}
	return fmt.Sprintf("held exclusively %s of the time, and by readers for %s a second in all", percent(u.Exclusive), sample.Seconds(u.Shared))
}

// lockShareToName is how much of a queue's lag the waits for a class of lock must explain for it to be named.
const lockShareToName = 0.1

// MostBlamedLock finds the class of lock that explains most of a queue's lag, and returns the waits behind
// its most blamed holder, summed over the operations that waited. It is false if no class explains a tenth.
func MostBlamedLock(blame sample.Blame) (sample.Part, bool) {
	shares := map[string]float64{}
	var waits sample.Blame
	for _, part := range blame.Parts {
		if part.Activity == sample.Waiting {
			shares[part.Class] += blame.Share(part)
			part.Op = ""
			waits.Parts = append(waits.Parts, part)
		}
	}
	var most sample.Part
	for _, part := range sample.SumBlame(waits).Parts {
		if shares[part.Class] > shares[most.Class] {
			most = part
		}
	}
	return most, shares[most.Class] >= lockShareToName
}
