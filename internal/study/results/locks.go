package results

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// LockUse is how much one class of lock was used in each second of a row's runs: by one operation, or by all.
type LockUse struct {
	Class, Op               string
	Acquisitions, Contended float64
	// Wait and Hold are in seconds. Shared is the part of Hold in which other readers could hold the lock too.
	Wait, Hold, Shared float64
	// Caused is the share of the worst queue's lag that was spent waiting behind this holder. Only NotableLocks sets it.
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
	var uses lockUses
	for _, measured := range r.Samples {
		for _, stat := range measured.Locks {
			use := uses.of(stat.Class, stat.Op)
			use.Acquisitions += float64(stat.Acquisitions) / seconds
			use.Contended += float64(stat.Contended) / seconds
			use.Wait += stat.Wait / seconds
			use.Hold += stat.Hold / seconds
			use.Shared += stat.SharedHold / seconds
		}
	}
	slices.SortStableFunc(uses, func(a, b LockUse) int { return cmp.Compare(b.Wait, a.Wait) })
	return uses
}

type lockUses []LockUse

// of adds the entry if there is none.
func (uses *lockUses) of(class, op string) *LockUse {
	i := slices.IndexFunc(*uses, func(u LockUse) bool { return u.Class == class && u.Op == op })
	if i < 0 {
		i = len(*uses)
		*uses = append(*uses, LockUse{Class: class, Op: op})
	}
	return &(*uses)[i]
}

// NotableLocks are the most blamed holders, then those of the longest waits and the longest hold.
func (r Row) NotableLocks() (notable []LockUse) {
	const longestWaits = 5
	all := lockUses(r.Locks())
	if len(all) == 0 {
		return nil
	}
	longest := slices.MaxFunc(all, func(a, b LockUse) int { return cmp.Compare(a.Hold, b.Hold) })
	for _, cause := range r.Causes(r.Queue()) {
		if cause.Activity == sample.Waiting && cause.HolderOp != "" { // it may be a step of an operation, which takes no lock of its own
			all.of(cause.Class, cause.HolderOp).Caused += cause.Share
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

// lockName reads like "the scheduler lock" or "the queue locks".
func lockName(class string) string {
	return "the " + class + " lock" + words.When(!sample.IsOneLock(class), "s")
}

// String reads like "the scheduler lock was held 85% of the time".
func (u LockUse) String() string {
	if sample.IsOneLock(u.Class) {
		return lockName(u.Class) + " was " + u.held()
	}
	return lockName(u.Class) + " were " + u.held()
}

func (u LockUse) held() string {
	switch {
	case !sample.IsOneLock(u.Class):
		return fmt.Sprintf("held for %s a second in all", sample.Seconds(u.Hold))
	case u.Shared == 0:
		return fmt.Sprintf("held %s of the time", words.Percent(u.Hold))
	}
	return fmt.Sprintf("held exclusively %s of the time, and by readers for %s a second in all", words.Percent(u.Hold-u.Shared), sample.Seconds(u.Shared))
}
