package loadgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// waiting names a job that will never end, and what it waits for. The load must be at rest.
func (t *jobs) waiting() string {
	left := slices.DeleteFunc(slices.Clone(t.started), func(j *job) bool { return j.ended })
	// A job that waits for its master is often only waiting behind one that has its own.
	j := left[max(0, slices.IndexFunc(left, func(j *job) bool { return j.working }))]
	return fmt.Sprintf("nothing was running that could make room; %s: %s", j.Name, t.limitOn(j, left))
}

// limitOn counts only masters as in use, since no task of the trace is running.
func (t *jobs) limitOn(j *job, left []*job) string {
	masters := func(matches func(*job) bool) (sum resource.Amount) {
		for _, other := range left {
			if other.working && matches(other) {
				sum = sum.Add(t.sc.Counted(other.Master))
			}
		}
		return sum
	}
	under := func(path string) resource.Amount {
		return masters(func(other *job) bool { return strings.HasPrefix(other.Queue+".", path+".") })
	}
	what, size := "its master", j.Master
	if j.working && len(j.phase) > 0 {
		// The largest, because the smaller ones may have run.
		what, size = "a task", slices.MaxFunc(j.phase, func(a, b scenario.Task) int { return cmp.Compare(a.Size.Memory, b.Size.Memory) }).Size
	}
	size = t.sc.Counted(size)
	limits := t.sc.Scheduler.Limits(t.sc.Capacity(), size)
	leaf, inLeaf := limits[j.Queue], under(j.Queue)
	if own := masters(func(other *job) bool { return other.Queue == j.Queue && other.User == j.User }); !own.Fits(leaf.User) {
		return fmt.Sprintf("the masters of user %s hold %s, above the user limit of %s in %s (user-limit-factor)", j.User, scenario.SizeText(own), scenario.SizeText(leaf.User), j.Queue)
	}
	if !j.working && !inLeaf.IsZero() && !inLeaf.Add(size).Fits(leaf.Masters) {
		return fmt.Sprintf("its master would pass the master limit of %s in %s (master-percent, or maximum-am-resource-percent)", scenario.SizeText(leaf.Masters), j.Queue)
	}
	// From root down, so that a maximum is blamed on the queue that sets it.
	for _, path := range fromRoot(j.Queue) {
		if most := limits[path].Maximum; most != limits["root"].Maximum && !under(path).Add(size).Fits(most) {
			return fmt.Sprintf("masters hold %s of the maximum of %s in %s, which leaves no room for %s of %s", scenario.SizeText(under(path)), scenario.SizeText(most), path, what, scenario.SizeText(size))
		}
	}
	return fmt.Sprintf("it waits for %s of %s, and masters hold %s of the cluster", what, scenario.SizeText(size), scenario.SizeText(under("root")))
}
