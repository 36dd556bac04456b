package diff

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
)

// evidence is what the samples of a metric show.
type evidence struct {
	ratio, p float64
	// chance is what is corrected for the number of metrics.
	chance float64
	// certain says that a difference is no matter of chance, and noWorse that the gate's limit is shown to hold.
	certain, noWorse bool
}

func (g Gate) test(m metric) evidence {
	e := evidence{ratio: ratio(middle(m.before).Center, middle(m.after).Center), chance: 1}
	switch {
	case m.exact:
		e.certain, e.noWorse = true, true
	case m.paired:
		e = g.testPairs(m)
	default:
		e.p, e.chance, e.noWorse = decide.RankTest(m.before, m.after), decide.Chance(m.before, m.after), g.shownNoWorse(m)
	}
	return e
}

// judge is given the level at which a test counts among all the metrics.
func (g Gate) judge(m metric, e evidence, level float64) Change {
	change := Change{Benchmark: m.benchmark, Unit: m.unit, Old: middle(m.before).Center, New: middle(m.after).Center, Exact: m.exact}
	change.Ratio, change.P, change.Paired = e.ratio, e.p, m.paired && !m.exact
	stands := e.certain || e.chance <= level
	differs := e.p <= decide.Alpha && g.moved(e.ratio)
	switch worse := g.exceeds(m.better, e.ratio); {
	case differs && stands && worse:
		change.Outcome = Regressed
	case differs && stands:
		change.Outcome = Improved
	case differs && worse:
		change.Outcome = Suspect
	case e.noWorse:
		change.Outcome = Close
	default:
		change.Outcome = CannotTell
	}
	return change
}

func middle(values []float64) benchmath.Summary {
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds), decide.Confidence)
}

// ratio is above 1 for any rise and below it for any fall, also from zero or from below it.
func ratio(was, is float64) float64 {
	if was == is {
		return 1
	}
	return 1 + (is-was)/math.Abs(was)
}

// moved reports whether a ratio is, either way, further from 1 than the gate allows.
func (g Gate) moved(ratio float64) bool { return math.Abs(ratio-1) > g.MaxRegression+1e-12 }

// exceeds reports whether it is so on the worse side.
func (g Gate) exceeds(better sample.Direction, ratio float64) bool {
	return g.moved(ratio) && better.Beats(1, ratio)
}

// shownNoWorse reports whether the whole interval of the change is within what the gate allows.
func (g Gate) shownNoWorse(m metric) bool {
	switch {
	case slices.Min(m.before) == slices.Max(m.after) && slices.Max(m.before) == slices.Min(m.after): // all equal, perhaps to zero
		return true
	case m.better == sample.Higher:
		return g.MaxRegression >= 1 || decide.ShownBelow(m.before, m.after, 1/(1-g.MaxRegression))
	}
	return decide.ShownBelow(m.after, m.before, 1+g.MaxRegression)
}

// testPairs sets each seed against itself, so that what the seed does to both sides drops out.
func (g Gate) testPairs(m metric) evidence {
	if slices.Equal(m.before, m.after) {
		return evidence{ratio: 1, p: 1, chance: 1, noWorse: true}
	}
	seeds := len(m.before)
	ratios, shifts := make([]float64, seeds), make([]float64, seeds)
	worse, better := 0, 0
	hasLogs := min(slices.Min(m.before), slices.Min(m.after)) > 0
	for i, was := range m.before {
		ratios[i], shifts[i] = ratio(was, m.after[i]), m.after[i]-was
		if hasLogs {
			shifts[i] = math.Log(ratios[i])
		}
		if g.exceeds(m.better, ratios[i]) {
			worse++
		} else if g.moved(ratios[i]) {
			better++
		}
	}
	slices.Sort(ratios)
	// The median of an even number is not the library's, which would make no number of two that are infinite.
	e := evidence{ratio: (ratios[(seeds-1)/2] + ratios[seeds/2]) / 2}
	e.p = decide.WelchTest(shifts, make([]float64, seeds)) // against zeros, it is the paired t-test
	e.chance = e.p
	// A forecast has no noise. So a change beyond the limit with every seed stands, however unevenly they moved.
	if max(worse, better) == seeds && seeds >= decide.IntervalSamples {
		e.p, e.certain = min(e.p, math.Pow(0.5, float64(seeds-1))), true
	}
	interval := middle(ratios)
	e.noWorse = worse == 0 || !g.exceeds(m.better, interval.Lo) && !g.exceeds(m.better, interval.Hi)
	return e
}
