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
	// NestedWait is the part of Hold that went in waiting for other locks.
	NestedWait time.Duration
	// Operations is how often Op was counted, whatever locks it took.
	Operations int64
	// Shared says that some of the holds were open to other readers.
	Shared bool
	// WaitedFor splits Wait by the holder's operation. Its last entry is for holders that were not seen.
	WaitedFor waitsByHolder
}

type waitsByHolder [locking.OpCount + 1]Waits

// Waits is those for one holder.
type Waits struct {
	Count int64 // each wait counts once, against the holder of its longest stretch
	Time  time.Duration
}

func (w *waitsByHolder) add(began time.Duration, stretches []Stretch) {
	var longest time.Duration
	culprit := locking.OpCount
	for _, s := range stretches {
		holder := locking.OpCount
		if s.Known {
			holder = s.Holder.Op
		}
		took := s.Until - began
		if took >= longest {
			longest, culprit = took, holder
		}
		w[holder].Time += took
		began = s.Until
	}
	w[culprit].Count++
}

// addWait meters the wait whose stretches the actor has.
func (a *Actor) addWait(class locking.Class, began time.Duration) {
	took := a.stretches[len(a.stretches)-1].Until - began
	u := &a.uses[a.op][class]
	u.wait += took
	if u.waitedFor == nil {
		u.waitedFor = new(waitsByHolder)
	}
	u.waitedFor.add(began, a.stretches)
	for _, h := range a.held {
		a.uses[a.op][h.lock.class].nestedWait += took
	}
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

	everShared bool
	nestedWait time.Duration
	waitedFor  *waitsByHolder // nil until the first wait
}

func (u *use) addStep(hold time.Duration, shared bool) {
	u.steps++
	u.stepHold += hold
	if shared {
		u.stepShared += hold
		u.everShared = true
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
		u.everShared = true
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

// Count notes one operation or step, in the unit that its cost is for: a kill for each victim, say.
func (a *Actor) Count(op locking.Op) { a.operations[op]++ }

// Counted is how many of them the actor has made.
func (a *Actor) Counted(op locking.Op) int64 { return a.operations[op] }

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
				sum.Operations += a.operations[op]
				sum.NestedWait += use.nestedWait
				sum.Shared = sum.Shared || use.everShared
				if use.waitedFor != nil {
					for holder, waited := range use.waitedFor {
						sum.WaitedFor[holder].Count += waited.Count
						sum.WaitedFor[holder].Time += waited.Time
					}
				}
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
