package decide

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// Cause is one reason for a station's lag.
type Cause struct {
	sample.Cause
	Share float64
}

// BlameOf sums the lag of one station in the row's samples by cause.
func (r Row) BlameOf(station sample.Station) sample.Blame {
	blames := make([]sample.Blame, len(r.Samples))
	for i, measured := range r.Samples {
		blames[i] = measured.Of(station).Blame
	}
	return sample.SumBlame(blames...)
}

// Causes explains a station's lag, largest share first. The time that events spent in the dispatcher is shared out
// among the dispatcher's causes, and the waits behind one holder are summed over the operations that waited.
func (r Row) Causes(station sample.Station) []Cause {
	blame, dispatcher := r.BlameOf(station), r.BlameOf(sample.Dispatcher)
	if blame.Total <= 0 {
		return nil
	}
	var parts []sample.Part
	for _, part := range blame.Parts {
		if part.Activity != sample.Upstream || dispatcher.Total <= 0 {
			parts = append(parts, part)
			continue
		}
		for _, earlier := range dispatcher.Parts {
			parts = append(parts, sample.Part{Cause: earlier.Cause, Lag: part.Lag * dispatcher.Share(earlier)})
		}
	}
	for i, part := range parts {
		if part.Activity == sample.Waiting {
			parts[i].Op = ""
		}
	}
	var causes []Cause
	for _, part := range sample.SumBlame(sample.Blame{Parts: parts}).Parts {
		causes = append(causes, Cause{part.Cause, blame.Share(part)})
	}
	return causes
}

// ShareOf is the part of a station's lag that its goroutines spent in one activity.
func (r Row) ShareOf(station sample.Station, activity sample.Activity) (share float64) {
	for _, cause := range r.Causes(station) {
		if cause.Activity == activity {
			share += cause.Share
		}
	}
	return share
}

// MostBlamedLock returns the largest of the waits for the class of lock that explains most of a station's lag,
// and the share of all the waits for that class. The share is zero if no class explains a tenth.
func MostBlamedLock(causes []Cause) (largest Cause, share float64) {
	shares := map[string]float64{}
	for _, cause := range causes {
		if cause.Activity == sample.Waiting {
			shares[cause.Class] += cause.Share
		}
	}
	for _, cause := range causes {
		if shares[cause.Class] >= 0.1 && shares[cause.Class] > share {
			largest, share = cause, shares[cause.Class]
		}
	}
	return largest, share
}

// MainCause is the largest of some causes or, if they come to more, all the waits for one class of lock.
func MainCause(causes []Cause) Cause {
	if wait, share := MostBlamedLock(causes); share >= causes[0].Share {
		return Cause{sample.Cause{Activity: sample.Waiting, Class: wait.Class}, share}
	}
	return causes[0]
}

// Culprit is what an overloaded or late run is most blamed on. An operation is blamed both for its own time
// and for the waits behind it.
func Culprit(failed sample.Sample, maxLag float64) folder.Culprit {
	if _, p99 := failed.Worst(); failed.Behind == "" && p99 <= maxLag { // no work is late
		if failed.HasSlowPlanStep() {
			return folder.Culprit{Kind: folder.SlowPlanStep}
		}
		return folder.Culprit{Kind: folder.SkippedRounds}
	}
	row := NewRow(failed.Strategy, []sample.Sample{failed})
	causes := row.Causes(row.Station())
	if len(causes) == 0 {
		return folder.Culprit{Kind: folder.Unblamed, In: row.Station()}
	}
	// An operation's shares are summed over its work and its locks, and hand-overs over all locks.
	key := func(c Cause) folder.Culprit {
		culprit := c.culprit()
		if culprit.Operation != "" {
			return folder.Culprit{Operation: culprit.Operation}
		}
		return folder.Culprit{Kind: culprit.Kind}
	}
	shares := map[folder.Culprit]float64{}
	for _, cause := range causes {
		shares[key(cause)] += cause.Share
	}
	// Of one culprit's causes this is the first, and so the largest.
	return slices.MaxFunc(causes, func(a, b Cause) int { return cmp.Compare(shares[key(a)], shares[key(b)]) }).culprit()
}

func (c Cause) culprit() folder.Culprit {
	switch c.Activity {
	case sample.NotRunning:
		return folder.Culprit{Kind: folder.NoCore}
	case sample.Waiting:
		return folder.Culprit{Kind: folder.Holder, Operation: c.HolderOp, Lock: c.Class}
	default:
		return folder.Culprit{Kind: folder.Work, Operation: c.Op}
	}
}
