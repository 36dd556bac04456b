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
	case QueueOf(unit) == "":
	case lower && t.Beats(row, baseline):
		better = slices.Insert(better, 0, unit)
	case !lower && t.Beats(baseline, row):
		worse = slices.Insert(worse, 0, unit)
	}
	return better, worse
}
