package hadoop

import (
	"fmt"
	"math"
	"slices"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
)

// differsFromHadoop begins the warning for a queue whose amounts the core cannot take.
const differsFromHadoop = "Hadoop promises these queues more than their parent has, so their guarantees are smaller here"

// takesNoApplications begins the warning for a leaf that is open here and closed in Hadoop.
const takesNoApplications = "Hadoop refuses every application in these queues, because a user's part of maximum-applications comes to zero; they accept them here"

// applicationsPerUser is how many applications Hadoop lets one user have in a leaf.
// The limit is not modelled, so its keys are left for the warning that says so.
func (t *tree) applicationsPerUser(q *queue, userPercent, factor float32) int64 {
	limit := func(key string, fallback float32) float32 {
		if n, ok := parseNumber(t.properties[key].value, math.MinInt32, math.MaxInt32); ok {
			return float32(n)
		}
		return fallback
	}
	whole, global := limit(schedulerKeys+"maximum-applications", 10000), limit(schedulerKeys+"global-queue-max-application", -1)
	if global > 0 {
		whole = min(whole, global)
	}
	most := limit(q.key("maximum-applications"), -1)
	switch {
	case most >= 0:
	case global > 0 && !q.capacity.isAbsolute():
		most = whole
	default:
		most = float32(int64(whole * q.share))
	}
	if factor >= 0 {
		most = min(most, most*(userPercent/100)*factor)
	}
	return max(0, int64(most))
}

// noteDifferences names the queues that the core sizes otherwise than Hadoop, and those that Hadoop sizes as nobody would mean.
func (t *tree) noteDifferences(config core.Config) {
	if t.err != nil { // the core takes only a valid tree
		return
	}
	limits := config.Limits(t.total, resource.Amount{})
	for _, q := range t.queues {
		guarantee, bound := t.counted(q.guarantee), t.counted(q.bound)
		switch {
		case limits[q.path].Guarantee != guarantee:
			t.notes.add(q.path, differsFromHadoop)
		case q.stopped:
		case bound.Memory == 0 || bound.VCores == 0 && !t.ignoresVCores:
			t.notes.add(q.path, "as in Hadoop, these queues can run nothing, because their maximum has no memory or no vcores")
		case !guarantee.Fits(bound):
			t.notes.add(q.path, "the maximum is below the guarantee, which Hadoop accepts")
		case guarantee.Memory > 0 && guarantee.VCores == 0 && !t.ignoresVCores:
			t.notes.add(q.path, "as in Hadoop, these queues are guaranteed memory but no vcores")
		}
	}
}

// noteSmallAbsolutes catches absolute capacities that were written for a much smaller cluster.
func (t *tree) noteSmallAbsolutes(parent *queue, children []*queue) {
	hasShare := func(q *queue) bool { return q.capacity.memory.kind != absolute && q.guarantee.Memory > 0 }
	if parent.depth > 0 || slices.ContainsFunc(children, hasShare) {
		return
	}
	if taken := (resource.Amount{Memory: absoluteSum(children).Memory}).Share(t.total); taken > 0 && taken < 0.5 {
		t.notes.add(fmt.Sprintf("%s of %d MiB", t.figure("%.3g%%", 100*taken), t.total.Memory),
			"the absolute capacities guarantee only part of the cluster, whose size --nodes or --topology sets")
	}
}
