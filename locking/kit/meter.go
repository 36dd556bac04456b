package kit

import (
	"time"

	"github.com/rmbench/rmbench/locking"
)

// Usage is the use of one class of lock by one operation.
type Usage struct {
	Class                   locking.Class
	Op                      locking.Op
	Acquisitions, Contended int64
	// Steps is how often the cost of Op was paid as a step of another operation that held the lock.
	Steps int64
	// Wait is exact. Hold is estimated from a sample of the acquisitions.
	Wait, Hold time.Duration
	// SharedHold is the part of Hold in which the lock was open to other readers.
	SharedHold time.Duration
}

// Reading the clock twice costs twenty times an uncontended lock, which would
// penalise fine-grained strategies. So the first holds of each kind are timed,
// which covers rare, long operations, and then one in a prime number of them.
const (
	alwaysTimed = 128
	timedEvery  = 251
	untimed     = time.Duration(-1)
)

type use struct {
	acquisitions, nextTimed, contended int64
	wait                               time.Duration

	timedHolds     int64
	first, sampled time.Duration // the sums of the first alwaysTimed of those, and of the rest
	shared         time.Duration // the part of both that was in shared mode

	steps                int64
	stepHold, stepShared time.Duration
}

func (u *use) addStep(hold time.Duration, shared bool) {
	u.steps++
	u.stepHold += hold
	if shared {
		u.stepShared += hold
	}
}

func (u *use) startTiming(a *Actor) time.Duration {
	if u.acquisitions >= alwaysTimed && !a.timesEveryHold {
		u.nextTimed = u.acquisitions + timedEvery
	}
	return a.now()
}

func (u *use) timed(hold time.Duration, shared bool) {
	if shared {
		u.shared += hold
	}
	u.timedHolds++
	if u.timedHolds <= alwaysTimed {
		u.first += hold
	} else {
		u.sampled += hold
	}
}

// hold takes each untimed hold to be the mean of the sample or, until there is one, of the first holds.
func (u *use) hold() time.Duration {
	rest := float64(u.acquisitions - alwaysTimed)
	switch samples := u.timedHolds - alwaysTimed; {
	case samples > 0:
		return u.first + time.Duration(float64(u.sampled)*rest/float64(samples))
	case samples == 0:
		return u.first + time.Duration(float64(u.first)*rest/alwaysTimed)
	default:
		return u.first
	}
}

// Meter sums what these actors did. Their goroutines must have stopped.
func Meter(actors []*Actor) []Usage {
	var all []Usage
	for class := range locking.ClassCount {
		for op := range locking.OpCount {
			sum := Usage{Class: class, Op: op}
			for _, a := range actors {
				use := &a.uses[op][class]
				sum.Acquisitions += use.acquisitions
				sum.Contended += use.contended
				sum.Wait += use.wait
				sum.Steps += use.steps
				sum.Hold += use.hold() + use.stepHold
				sum.SharedHold += use.stepShared + time.Duration(float64(use.hold())*float64(use.shared)/float64(max(use.first+use.sampled, 1)))
			}
			if sum.Acquisitions+sum.Steps > 0 {
				all = append(all, sum)
			}
		}
	}
	return all
}
