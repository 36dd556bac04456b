package profiles

import (
	"fmt"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/metered"
)

// A run knows two things of its holds that a cost needs, and that a program's profile lacks.
const (
	operationsLabel = "operations" // an operation may take a lock twice, or share one hold with others
	overlapLabel    = "overlap"    // the part that is not work, or is counted in an outer lock too
)

// WriteLocks writes the lock meter of a run to dir/locks.pprof, in the format of package metered.
// Its stacks are not code: each is an operation, under the class of lock that it requested.
func WriteLocks(dir string, s sample.Sample) error {
	p := metered.NewProfile()
	p.Comments = []string{fmt.Sprintf("Locks by operation: scenario %s, strategy %s", s.Scenario, s.Strategy)}
	holders := append(locking.OpNames(), metered.Unknown)
	for _, stat := range s.Locks {
		add := func(values ...int64) *profile.Sample {
			added := addStack(p, []string{stat.Class + " lock", stat.Op}, values...)
			added.Label = map[string][]string{metered.ModeLabel: {"write"}, metered.LockLabel: {stat.Class}}
			if stat.Shared {
				added.Label[metered.ModeLabel] = []string{"read"}
			}
			return added
		}
		holds := add(stat.Acquisitions+stat.Steps, nanoseconds(stat.Hold), 0, 0)
		holds.NumLabel = map[string][]int64{operationsLabel: {stat.Operations}, overlapLabel: {nanoseconds(overlap(stat, s.Locks))}}
		holds.NumUnit = map[string][]string{operationsLabel: {"count"}, overlapLabel: {"nanoseconds"}}
		for holder, waits := range stat.WaitedFor { // those that are all zero are left out when it is saved
			add(0, 0, waits.Count, int64(waits.Time)).Label[metered.HolderLabel] = []string{holders[holder]}
		}
	}
	return saveMetered(dir, "locks", p, s)
}

// overlap is the waits for inner locks. A whole path of queues is held at once, so their holds give way to any other lock's.
func overlap(stat sample.LockStat, all []sample.LockStat) float64 {
	isOther := func(l sample.LockStat) bool { return l.Op == stat.Op && l.Class != stat.Class }
	if stat.Class == locking.Queue.String() && slices.ContainsFunc(all, isOther) {
		return stat.Hold
	}
	return stat.NestedWait
}
