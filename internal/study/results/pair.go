package results

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

const (
	// leastGain is how much better a winner must be shown to be. Without it, one in twenty comparisons
	// of a strategy with itself would name a winner.
	leastGain = 0.05
	// closeWithin is how near each other two strategies must be shown to be for a tie.
	closeWithin = 0.1
)

// Answer is what a test shows of one figure against another. A difference that is not significant is not an equality.
type Answer string

// The answers.
const (
	Better     Answer = "better"
	Worse      Answer = "worse"
	Close      Answer = "close"
	CannotTell Answer = "cannot tell"
)

// Difference is one row's figure against another's.
type Difference struct {
	Answer Answer
	// Ratio is that of the medians.
	Ratio float64
	// P is the U test's, uncorrected: of the figures, or of the verdicts if ByOverload.
	P float64
	// Significant holds after the correction for the number of comparisons.
	Significant bool
	// ByOverload says that one of the two keeps up significantly more often.
	ByOverload bool
}

// String reads like "-60.4%", "keeps up", "close" or "cannot tell".
func (d Difference) String() string {
	switch {
	case d.Answer == Close || d.Answer == CannotTell:
		return string(d.Answer)
	case !d.ByOverload:
		return FormatRatio(d.Ratio)
	case d.Answer == Better:
		return "keeps up"
	}
	return "falls behind"
}

// Compare sets a against b in a unit that both have, by the rules that name a winner.
func (t Table) Compare(a, b Row, unit sample.Unit) Difference {
	if t.order(a, b, unit) <= 0 {
		return t.pair(a, b, unit).Difference
	}
	d := t.pair(b, a, unit).Difference
	d.Ratio = a.Cells[unit].Median / b.Cells[unit].Median
	if d.Answer == Better {
		d.Answer = Worse
	}
	return d
}

// pair is two rows, of which the first ranks higher in a unit. So its answer is never Worse.
type pair struct {
	best, other Row
	unit        sample.Unit
	Difference
	// doubt, if any, leaves the pair undecided whatever the tests say.
	doubt *doubt
}

func (t Table) pair(best, other Row, unit sample.Unit) pair {
	p := pair{best: best, other: other, unit: unit, Difference: Difference{
		Answer:      CannotTell,
		Ratio:       best.Cells[unit].Median / other.Cells[unit].Median,
		P:           RankTest(best.values(unit), other.values(unit)),
		Significant: t.isSignificant(best, other, unit),
	}}
	verdictsDiffer := unit == t.Headline && best.IsOverloaded() != other.IsOverloaded()
	if verdictsDiffer && evidence(best.overloads(), other.overloads()) <= Alpha/float64(t.comparisons) {
		p.P = RankTest(best.overloads(), other.overloads())
		p.Significant, p.ByOverload = true, true
	}
	p.doubt = t.doubt(p)
	switch {
	case p.doubt != nil:
	case p.ByOverload, p.Significant && clearlyBetter(best, other, unit):
		p.Answer = Better
	case !verdictsDiffer && shownClose(best, other, unit):
		p.Answer = Close
	}
	return p
}

func (t Table) isSignificant(a, b Row, unit sample.Unit) bool {
	chance := evidence(a.values(unit), b.values(unit))
	baseline := t.Rows[0].Strategy
	switch {
	case unit != t.Headline && unit != sample.P99Lag: // the finding's two questions are fixed beforehand
		return chance <= Alpha/float64(max(len(t.sideEffects()), t.comparisons))
	case a.Strategy != baseline && b.Strategy != baseline: // chosen by its results, from all the pairs
		return chance <= 2*Alpha/float64(t.comparisons*len(t.Rows))
	case unit != t.Headline:
		return chance <= Alpha/float64(t.comparisons)
	}
	return a.differsFromBaseline || b.differsFromBaseline
}

func clearlyBetter(a, b Row, unit sample.Unit) bool {
	return shownBetter(a, b, unit, 1+leastGain)
}

// shownBetter reports whether a is better than b by more than a factor. One below 1 shows that a is not much worse.
func shownBetter(a, b Row, unit sample.Unit, factor float64) bool {
	if unit.Better() == sample.Higher {
		a, b = b, a
	}
	return ShownBelow(a.values(unit), b.values(unit), 1/factor)
}

func shownClose(a, b Row, unit sample.Unit) bool {
	return gainsLittle(a, b, unit) && gainsLittle(b, a, unit)
}

// gainsLittle reports whether a is shown to be at most closeWithin better than b.
func gainsLittle(a, b Row, unit sample.Unit) bool {
	if both := slices.Concat(a.values(unit), b.values(unit)); slices.Max(both) == 0 { // there is no ratio
		return min(len(a.values(unit)), len(b.values(unit))) >= SamplesNeeded(1)
	}
	return shownBetter(b, a, unit, 1/(1+closeWithin)) || gainByRound(a, b, unit).Hi <= 1+closeWithin
}

// gainByRound is the factor by which a is better than b in samples of the same seed, so that what the seed does to
// both drops out. Its interval is infinite with fewer than IntervalSamples rounds.
func gainByRound(a, b Row, unit sample.Unit) benchmath.Summary {
	var gains []float64
	if unit.Better() == sample.Higher {
		a, b = b, a
	}
	bySeed := map[uint64]float64{}
	for _, measured := range a.Samples {
		if value, ok := measured.Metrics[unit]; ok {
			bySeed[measured.Seed] = value
		}
	}
	for _, measured := range b.Samples {
		lower, paired := bySeed[measured.Seed]
		if higher, ok := measured.Metrics[unit]; paired && ok {
			gains = append(gains, max(higher, math.SmallestNonzeroFloat64)/max(lower, math.SmallestNonzeroFloat64))
			delete(bySeed, measured.Seed)
		}
	}
	if len(gains) < IntervalSamples {
		return benchmath.Summary{Lo: math.Inf(-1), Hi: math.Inf(1)}
	}
	return benchmath.AssumeNothing.Summary(sorted(gains), Confidence)
}

// sideEffects are the metrics in which a gain could be paid for: the other queues, and load that was shed.
func (t Table) sideEffects() []sample.Unit {
	var units []sample.Unit
	for _, queue := range sample.Queues() {
		units = append(units, queue.P99())
	}
	return slices.DeleteFunc(append(units, sample.Coalesced, sample.SkippedRounds), func(u sample.Unit) bool { return u == t.Headline })
}

// negligibleLag is in seconds. Goroutines take turns this long, so a smaller gap is not worth a word, however sure it is.
const negligibleLag = 50e-6

// elsewhere returns the other metrics in which the best row is better, and those in which it is worse.
func (t Table) elsewhere(p pair) (better, worse []sample.Unit) {
	for _, unit := range t.sideEffects() {
		if !p.best.Has(unit) || !p.other.Has(unit) || p.gap(unit) < negligibleLag {
			continue
		}
		// A claim needs a corrected test and a quiet machine. A warning against a winner needs neither.
		warns := p.Answer == Better && clearlyBetter(p.other, p.best, unit) && p.gap(unit) > t.floor(unit)
		switch answer := t.Compare(p.best, p.other, unit).Answer; {
		case answer == Better:
			better = append(better, unit)
		case answer == Worse || warns:
			worse = append(worse, unit)
		}
	}
	return better, worse
}

// gap is the distance between the pair's medians.
func (p pair) gap(unit sample.Unit) float64 {
	return math.Abs(p.best.Cells[unit].Median - p.other.Cells[unit].Median)
}
