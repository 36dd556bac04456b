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
	for _, measured := range r.Samples {
		for _, stat := range measured.Locks {
			i := slices.IndexFunc(uses, func(u LockUse) bool { return u.Class == stat.Class && u.Op == stat.Op })
			if i < 0 {
				i = len(uses)
				uses = append(uses, LockUse{Class: stat.Class, Op: stat.Op})
			}
			uses[i].Acquisitions += float64(stat.Acquisitions) / seconds
			uses[i].Contended += float64(stat.Contended) / seconds
			uses[i].Wait += stat.Wait / seconds
			uses[i].Hold += stat.Hold / seconds
			uses[i].Shared += stat.SharedHold / seconds
		}
	}
	slices.SortStableFunc(uses, func(a, b LockUse) int { return cmp.Compare(b.Wait, a.Wait) })
	return uses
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

// isOneLock tells a class with one lock from a class with a lock for each object.
func isOneLock(class string) bool {
	return !slices.Contains([]string{"application", "node", "queue", "plan", "membership"}, class)
}

// lockName reads like "the scheduler lock" or "the queue locks".
func lockName(class string) string {
	return "the " + class + " lock" + words.When(!isOneLock(class), "s")
}

// String reads like "the scheduler lock was held 85% of the time".
func (u LockUse) String() string {
	if isOneLock(u.Class) {
		return lockName(u.Class) + " was " + u.held()
	}
	return lockName(u.Class) + " were " + u.held()
}

func (u LockUse) held() string {
	switch {
	case !isOneLock(u.Class):
		return fmt.Sprintf("held for %s a second in all", sample.Seconds(u.Hold))
	case u.Shared == 0:
		return fmt.Sprintf("held %s of the time", words.Percent(u.Hold))
	}
	return fmt.Sprintf("held exclusively %s of the time, and by readers for %s a second in all", words.Percent(u.Hold-u.Shared), sample.Seconds(u.Shared))
}
