package decide

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
)

// LockUse is how much one class of lock was used in each second of a row's runs: by one operation, or by all.
type LockUse struct {
	Class, Op               string
	Acquisitions, Contended float64
	// Wait and Hold are in seconds. Shared is the part of Hold in which other readers could hold the lock too.
	Wait, Hold, Shared float64
	// Caused is the share of the worst station's lag that was spent waiting behind this holder. Only NotableLocks sets it.
	Caused float64
}

// Locks has an entry for each class of lock and each operation that took it, the longest waited for first.
func (r Row) Locks() []LockUse {
	var seconds float64
	for _, measured := range r.Samples {
		seconds += measured.Duration
	}
	if seconds <= 0 {
		return nil
	}
	var uses []LockUse
	for _, sum := range sample.SumLocks(r.Samples) {
		uses = append(uses, LockUse{
			Class: sum.Class, Op: sum.Op,
			Acquisitions: float64(sum.Acquisitions) / seconds, Contended: float64(sum.Contended) / seconds,
			Wait: sum.Wait / seconds, Hold: sum.Hold / seconds, Shared: sum.SharedHold / seconds,
		})
	}
	slices.SortStableFunc(uses, func(a, b LockUse) int { return cmp.Compare(b.Wait, a.Wait) })
	return uses
}

// NotableLocks are the most blamed holders, then those of the longest waits and the longest hold.
func (r Row) NotableLocks() (notable []LockUse) {
	const longestWaits = 5
	all := r.Locks()
	if len(all) == 0 {
		return nil
	}
	longest := slices.MaxFunc(all, func(a, b LockUse) int { return cmp.Compare(a.Hold, b.Hold) })
	for _, cause := range r.Causes(r.Station()) {
		if cause.Activity != sample.Waiting || cause.HolderOp == "" {
			continue
		}
		if i := slices.IndexFunc(all, func(u LockUse) bool { return u.Class == cause.Class && u.Op == cause.HolderOp }); i >= 0 {
			all[i].Caused += cause.Share
		} else { // a step of an operation, which takes no lock of its own
			all = append(all, LockUse{Class: cause.Class, Op: cause.HolderOp, Caused: cause.Share})
		}
	}
	for i, use := range all {
		if i < longestWaits && use.Wait > 0 || use.Hold == longest.Hold || use.Caused >= 0.05 {
			notable = append(notable, use)
		}
	}
	slices.SortStableFunc(notable, func(a, b LockUse) int { return cmp.Compare(b.Caused, a.Caused) })
	return notable
}

// LockUse sums the times of one class of lock over the operations. Its Class is empty if none took it.
func (r Row) LockUse(class string) (sum LockUse) {
	for _, use := range r.Locks() {
		if use.Class == class {
			sum = LockUse{Class: class, Wait: sum.Wait + use.Wait, Hold: sum.Hold + use.Hold, Shared: sum.Shared + use.Shared}
		}
	}
	return sum
}

// SlowPlanStep is how the row's plan steps used the lock that they waited for most, if they were too slow.
func (r Row) SlowPlanStep() (use LockUse, slow bool) {
	isSlow := func(s sample.Sample) bool { return s.Verdict == sample.Overloaded && s.HasSlowPlanStep() }
	uses := r.Locks()
	i := slices.IndexFunc(uses, func(u LockUse) bool { return u.Op == locking.OpPlanStep.String() })
	if i < 0 || !slices.ContainsFunc(r.Samples, isSlow) {
		return LockUse{}, false
	}
	return uses[i], true
}
