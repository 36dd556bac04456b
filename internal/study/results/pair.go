package results

import (
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

const (
	// leastGain is how much better a winner must be shown to be. Without it, one in twenty comparisons
	// of a strategy with itself would name a winner.
	leastGain = 0.05
	// closeWithin is how near each other two strategies must be shown to be for a tie.
	closeWithin = 0.1
)

// standing is what the samples show of a strategy beside the best one.
type standing int

const (
	undecided standing = iota
	beaten
	closeBehind
)

// pair is the best row of a table and one of the others.
type pair struct {
	best, other Row
	standing    standing
	// p is that of the headline, or of the verdicts if byOverload.
	p           float64
	significant bool
	// byOverload says that the best keeps up significantly more often.
	byOverload bool
	// doubt, if any, leaves the pair undecided whatever the tests say.
	doubt *doubt
}

func (t Table) pair(best, other Row) pair {
	unit := t.Headline
	p := pair{best: best, other: other, p: RankTest(best.values(unit), other.values(unit))}
	p.significant = t.isSignificant(best, other, p.p)
	if other.IsOverloaded() && !best.IsOverloaded() {
		if verdicts := RankTest(best.overloads(), other.overloads()); verdicts <= Alpha/float64(t.comparisons) {
			p.p, p.significant, p.byOverload = verdicts, true, true
		}
	}
	p.doubt = t.doubt(p, unit)
	switch {
	case p.doubt != nil:
	case p.byOverload, p.significant && clearlyBetter(best, other, unit):
		p.standing = beaten
	case best.IsOverloaded() == other.IsOverloaded() && (shownClose(best.values(unit), other.values(unit)) || closeInEachRound(best, other, unit)):
		p.standing = closeBehind
	}
	return p
}

// isSignificant agrees with the table where that has the pair. Any other pair was chosen by
// its results, so it is corrected for all the pairs that could have been.
func (t Table) isSignificant(a, b Row, p float64) bool {
	if baseline := t.Rows[0].Strategy; a.Strategy == baseline {
		return b.Change != nil && b.Change.Significant
	} else if b.Strategy == baseline {
		return a.Change != nil && a.Change.Significant
	}
	return p <= 2*Alpha/float64(t.comparisons*len(t.Rows))
}

func clearlyBetter(a, b Row, unit sample.Unit) bool {
	if unit.Better() == sample.Higher {
		a, b = b, a
	}
	return shownBelow(a.values(unit), b.values(unit), 1/(1+leastGain))
}

func shownClose(a, b []float64) bool {
	both := slices.Concat(a, b)
	if slices.Min(both) == 0 && slices.Max(both) == 0 { // no ratio, but nothing to choose between them
		return min(len(a), len(b)) >= SamplesNeeded(1)
	}
	return shownBelow(a, b, 1+closeWithin) && shownBelow(b, a, 1+closeWithin)
}

// closeInEachRound sets samples of the same seed against each other, so that what the seed does to both drops out.
// The range of IntervalSamples such ratios holds their median with a chance above Confidence.
func closeInEachRound(a, b Row, unit sample.Unit) bool {
	bySeed := map[uint64]float64{}
	for _, measured := range a.Samples {
		if value, ok := measured.Metrics[unit]; ok {
			bySeed[measured.Seed] = value
		}
	}
	rounds := 0
	for _, measured := range b.Samples {
		x, paired := bySeed[measured.Seed]
		if y, ok := measured.Metrics[unit]; paired && ok {
			if max(x, y) > (1+closeWithin)*min(x, y) {
				return false
			}
			delete(bySeed, measured.Seed)
			rounds++
		}
	}
	return rounds >= IntervalSamples
}

// sideEffects are the metrics in which a gain could be paid for: the other queues, and load that was shed.
func (t Table) sideEffects() []sample.Unit {
	var units []sample.Unit
	for _, queue := range sample.Queues() {
		units = append(units, queue.P99())
	}
	return slices.DeleteFunc(append(units, sample.Coalesced, sample.SkippedRounds), func(u sample.Unit) bool { return u == t.Headline })
}

// elsewhere returns the other metrics in which the best row is significantly better, and those in which it is worse.
func (t Table) elsewhere(p pair) (better, worse []sample.Unit) {
	units := t.sideEffects()
	for _, unit := range units {
		if !p.best.Has(unit) || !p.other.Has(unit) {
			continue
		}
		// A claim needs a corrected test and a quiet machine. A warning against a winner needs neither.
		holds := func(a, b Row) bool {
			return RankTest(a.values(unit), b.values(unit)) <= Alpha/float64(len(units)) &&
				t.doubt(pair{best: a, other: b, significant: true}, unit) == nil
		}
		switch {
		case clearlyBetter(p.best, p.other, unit) && holds(p.best, p.other):
			better = append(better, unit)
		case clearlyBetter(p.other, p.best, unit) && (holds(p.other, p.best) || p.standing == beaten && p.gap(unit) > t.floor(unit)):
			worse = append(worse, unit)
		}
	}
	return better, worse
}

// gap is the distance between the pair's medians.
func (p pair) gap(unit sample.Unit) float64 {
	a, b := p.best.Cells[unit].Median, p.other.Cells[unit].Median
	return max(a, b) - min(a, b)
}
