package results

import (
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// This file gives the finding's judgements and words for any row, so that no table can contradict it.

// Outcome is what the finding would be if this were the only point.
func (t Table) Outcome() Outcome { return t.finding("").Outcome }

// Beats reports whether a is shown to be better than b, by the rules that name a winner.
func (t Table) Beats(a, b Row) bool {
	return a.Has(t.Headline) && b.Has(t.Headline) && (b.IsOverloaded() || !a.IsOverloaded()) && t.pair(a, b).standing == beaten
}

// Shift returns the queues' p99s and the kinds of shed load in which a row is better than the baseline, and those in which it is worse.
func (t Table) Shift(row Row) (better, worse []sample.Unit) {
	baseline, unit := t.Rows[0], t.Headline
	if !row.Has(unit) || !baseline.Has(unit) {
		return nil, nil
	}
	better, worse = t.elsewhere(t.pair(row, baseline))
	switch lower := t.median(row) < t.median(baseline); {
	case queueOf(unit) == "":
	case lower && t.Beats(row, baseline):
		better = slices.Insert(better, 0, unit)
	case !lower && t.Beats(baseline, row):
		worse = slices.Insert(worse, 0, unit)
	}
	return better, worse
}

// Cause is one reason for a queue's lag.
type Cause struct {
	Activity sample.Activity
	Share    float64
	// Words read like "waiting for the scheduler lock, held by the preemption scan".
	Words string
	// Named marks the wait that a finding about this queue names.
	Named bool
}

// Causes is RootBlame, largest first, with the waits behind one holder summed over the operations that waited.
func (r Row) Causes(queue sample.Queue) []Cause {
	blame := r.RootBlame(queue)
	named, isNamed := MostBlamedLock(blame)
	for i, part := range blame.Parts {
		if part.Activity == sample.Waiting {
			blame.Parts[i].Op = ""
		}
	}
	var causes []Cause
	for _, part := range sample.SumBlame(blame).Parts {
		words := part.String()
		if part.Activity == sample.Waiting {
			words = waitWords(part.Cause)
		}
		causes = append(causes, Cause{part.Activity, blame.Share(part), words, isNamed && part.Cause == named.Cause})
	}
	return causes
}

// WaitIn is what the wait in a queue is called, such as "scheduler lag" or "call latency".
func WaitIn(queue sample.Queue) string { return lagWords(queue) }
