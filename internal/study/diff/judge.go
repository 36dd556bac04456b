package diff

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

// evidence is what the samples of a metric show.
type evidence struct {
	ratio, p float64
	// confirmed says that a difference stands among all the metrics, and noWorse that the gate's limit is shown to hold.
	confirmed, noWorse bool
}

// judge is given the level at which a test counts among all the metrics.
func (g Gate) judge(m metric, level float64) Change {
	change := Change{Benchmark: m.benchmark, Unit: m.unit, Old: middle(m.before).Center, New: middle(m.after).Center, Exact: m.exact}
	e := evidence{ratio: ratio(change.Old, change.New), confirmed: true, noWorse: true}
	switch {
	case m.exact:
	case m.paired:
		e, change.Paired = g.testPairs(m, level), true
	default:
		e.p = results.RankTest(m.before, m.after)
		e.confirmed = e.p <= level || e.p <= results.Alpha && results.WelchTest(m.before, m.after) <= level
		e.noWorse = g.shownNoWorse(m)
	}
	change.Ratio, change.P = e.ratio, e.p
	differs := e.p <= results.Alpha && g.moved(e.ratio)
	switch worse := g.exceeds(m.better, e.ratio); {
	case differs && e.confirmed && worse:
		change.Outcome = Regressed
	case differs && e.confirmed:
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
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds), results.Confidence)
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
		return g.MaxRegression >= 1 || results.ShownBelow(m.before, m.after, 1/(1-g.MaxRegression))
	}
	return results.ShownBelow(m.after, m.before, 1+g.MaxRegression)
}

// testPairs sets each seed against itself, so that what the seed does to both sides drops out.
func (g Gate) testPairs(m metric, level float64) evidence {
	if slices.Equal(m.before, m.after) {
		return evidence{ratio: 1, p: 1, noWorse: true}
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
	e.p = results.WelchTest(shifts, make([]float64, seeds)) // against zeros, it is the paired t-test
	e.confirmed = e.p <= level
	// A forecast has no noise. So a change beyond the limit with every seed stands, however unevenly they moved.
	if max(worse, better) == seeds && seeds >= results.IntervalSamples {
		e.p, e.confirmed = min(e.p, math.Pow(0.5, float64(seeds-1))), true
	}
	interval := middle(ratios)
	e.noWorse = worse == 0 || !g.exceeds(m.better, interval.Lo) && !g.exceeds(m.better, interval.Hi)
	return e
}
