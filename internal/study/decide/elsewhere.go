package decide

import (
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// negligibleLag is in seconds. Goroutines take turns this long, so a smaller gap is not worth a word, however sure it is.
const negligibleLag = 50e-6

// sideEffects are the metrics in which a gain could be paid for: the other waits, and load that was shed.
func (t Table) sideEffects() []sample.Unit {
	var units []sample.Unit
	for _, station := range sample.Stations() {
		units = append(units, station.P99())
	}
	return slices.DeleteFunc(append(units, sample.Coalesced, sample.SkippedRounds), func(u sample.Unit) bool { return u == t.Headline })
}

// Elsewhere returns the other metrics in which the first in rank is better than its rival, and those in which it is worse.
// There must be a rival.
func (t Table) Elsewhere() (better, worse []sample.Unit) {
	first, rival := t.Row(t.Ranking.First), t.Row(t.Ranking.Rival)
	for _, unit := range t.sideEffects() {
		if !first.Has(unit) || !rival.Has(unit) || gap(first, rival, unit) < negligibleLag {
			continue
		}
		// A claim needs a corrected test and a quiet machine. A warning against a winner needs neither.
		warns := t.Ranking.Outcome == Winner && clearlyBetter(rival, first, unit) && gap(first, rival, unit) > t.floor(unit)
		switch answer := t.Compare(first, rival, unit).Answer; {
		case answer == Better:
			better = append(better, unit)
		case answer == Worse || warns:
			worse = append(worse, unit)
		}
	}
	return better, worse
}

// LateDispatcher answers the second question. It returns the first row, from the baseline on, whose dispatcher
// is shown to be later than some others', and those others. There are none if the headline says it already.
func (t Table) LateDispatcher() (late Row, punctual []Row) {
	unit := sample.P99Lag
	if t.Headline == unit || t.Rows[0].IsClosedLoop() {
		return Row{}, nil
	}
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return !row.Has(unit) })
	for _, late := range rows {
		for _, row := range rows {
			// Work that piles up elsewhere can flatter the dispatcher.
			if row.Strategy != late.Strategy && !row.IsOverloaded() && t.Compare(row, late, unit).Answer == Better {
				punctual = append(punctual, row)
			}
		}
		if len(punctual) > 0 {
			return late, punctual
		}
	}
	return Row{}, nil
}
