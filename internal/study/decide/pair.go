package decide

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
	// CloseWithin is how near each other two strategies must be shown to be for a tie.
	CloseWithin = 0.1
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
	// Doubt is why the answer is CannotTell, and is zero for any other.
	Doubt Doubt
}

// Compare sets a against b in a unit that both have, by the rules that name a winner.
func (t Table) Compare(a, b Row, unit sample.Unit) Difference {
	if t.order(a, b, unit) <= 0 {
		return t.judge(pair{best: a, other: b, unit: unit})
	}
	d := t.judge(pair{best: b, other: a, unit: unit})
	d.Ratio = a.Cells[unit].Median / b.Cells[unit].Median
	if d.Answer == Better {
		d.Answer = Worse
	}
	return d
}

// Versus sets a row against the baseline. It has no answer for a row that cannot be.
func (t Table) Versus(row Row, unit sample.Unit) Difference {
	baseline := t.Rows[0]
	if row.Strategy == baseline.Strategy || row.Strategy == sample.NoScheduler || !row.Has(unit) || !baseline.Has(unit) {
		return Difference{}
	}
	return t.Compare(row, baseline, unit)
}

// pair is two rows, of which the first ranks higher in a unit. So its answer is never Worse.
type pair struct {
	best, other Row
	unit        sample.Unit
	Difference
}

func (t Table) judge(p pair) Difference {
	best, other, unit := p.best, p.other, p.unit
	level := t.level(p)
	p.Difference = Difference{
		Answer:      CannotTell,
		Ratio:       best.Cells[unit].Median / other.Cells[unit].Median,
		P:           RankTest(best.values(unit), other.values(unit)),
		Significant: Chance(best.values(unit), other.values(unit)) <= level,
	}
	verdictsDiffer := unit == t.Headline && best.IsOverloaded() != other.IsOverloaded()
	if verdictsDiffer && Chance(best.overloads(), other.overloads()) <= level {
		p.P = RankTest(best.overloads(), other.overloads())
		p.Significant, p.ByOverload = true, true
	}
	switch p.Doubt = t.machineDoubt(p); {
	case p.Doubt.Kind != 0:
	case p.ByOverload, p.Significant && clearlyBetter(best, other, unit):
		p.Answer = Better
	case !verdictsDiffer && shownClose(best, other, unit):
		p.Answer = Close
	default:
		p.Doubt = p.testDoubt()
	}
	if p.Answer == CannotTell {
		p.Doubt.About = []string{best.Strategy, other.Strategy}
	}
	return p.Difference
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

// gainsLittle reports whether a is shown to be at most CloseWithin better than b.
func gainsLittle(a, b Row, unit sample.Unit) bool {
	if both := slices.Concat(a.values(unit), b.values(unit)); slices.Max(both) == 0 { // there is no ratio
		return min(len(a.values(unit)), len(b.values(unit))) >= LeastSamples
	}
	return shownBetter(b, a, unit, 1/(1+CloseWithin)) || interval(gainsByRound(a, b, unit)).Hi <= 1+CloseWithin
}

// gainsByRound are the factors by which a is better than b in samples of the same seed, so that what the seed does to both drops out.
func gainsByRound(a, b Row, unit sample.Unit) (gains []float64) {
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
	return gains
}

// interval is infinite with fewer than IntervalSamples values.
func interval(values []float64) benchmath.Summary {
	if len(values) < IntervalSamples {
		return benchmath.Summary{Lo: math.Inf(-1), Hi: math.Inf(1)}
	}
	return benchmath.AssumeNothing.Summary(sorted(values), Confidence)
}

// gap is the distance between two rows' medians.
func gap(a, b Row, unit sample.Unit) float64 {
	return math.Abs(a.Cells[unit].Median - b.Cells[unit].Median)
}
