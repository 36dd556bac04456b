package loadgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// whyStuck names a job that will never end, and the limit that holds it. The load must be at rest.
func (t *jobs) whyStuck() (what string, why *obstacle) {
	left := slices.DeleteFunc(slices.Clone(t.started), func(j *job) bool { return j.ended })
	// A job that waits for its master is often only waiting behind one that has its own.
	j := left[max(0, slices.IndexFunc(left, func(j *job) bool { return j.working }))]
	why = t.limitOn(j, left)
	why.cause = fmt.Sprintf("nothing was running that could make room; %s: %s", j.Name, why.cause)
	return fmt.Sprintf("%d of the trace's jobs got no container for %v", t.unfinished, t.stallDetector.patience), why
}

// limitOn counts only masters as in use, since no task of the trace is running.
func (t *jobs) limitOn(j *job, left []*job) *obstacle {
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
		return &obstacle{
			cause: fmt.Sprintf("the masters of user %s hold %s, above the user limit of %s in %s", j.User, sizeText(own), sizeText(leaf.User), j.Queue),
			edit:  "raise its user-limit-factor",
		}
	}
	if !j.working && !inLeaf.IsZero() && !inLeaf.Add(size).Fits(leaf.Masters) {
		return &obstacle{
			cause: fmt.Sprintf("its master would pass the master limit of %s in %s", sizeText(leaf.Masters), j.Queue),
			edit:  "raise its master-percent (maximum-am-resource-percent)",
		}
	}
	// From root down, so that a maximum is blamed on the queue that sets it.
	for _, path := range fromRoot(j.Queue) {
		if most := limits[path].Maximum; most != limits["root"].Maximum && !under(path).Add(size).Fits(most) {
			return &obstacle{
				cause: fmt.Sprintf("masters hold %s of the maximum of %s in %s, which leaves no room for %s of %s", sizeText(under(path)), sizeText(most), path, what, sizeText(size)),
				edit:  "raise its max (maximum-capacity), or lower the master limits under it",
			}
		}
	}
	return &obstacle{
		cause: fmt.Sprintf("no node has room for %s of %s, and masters hold %s of the cluster", what, sizeText(size), sizeText(under("root"))),
		edit:  "add nodes with --nodes, or larger ones with --topology, or lower the master limits",
	}
}

// sizeText leaves out vcores that do not count.
func sizeText(a resource.Amount) string {
	if a.VCores == 0 {
		return fmt.Sprintf("%d MiB", a.Memory)
	}
	return a.String()
}
