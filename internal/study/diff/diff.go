// Package diff finds the regressions between two files of benchmark results.
//
// A file may hold hundreds of metrics, so a change must stand among them all, by the correction
// that package decide makes everywhere. Forecasts differ only by their seeds, and are compared seed by seed.
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
)

// Gate says which changes count.
type Gate struct {
	// MaxRegression is the fraction by which a median may get worse.
	MaxRegression float64
	// Units are the metrics to test. Empty is every one that has a better direction.
	Units []sample.Unit
}

// Outcome is what became of a metric.
type Outcome string

// The outcomes. Only a regression fails the gate.
const (
	Regressed  Outcome = "REGRESSED"
	Improved   Outcome = "improved"
	Suspect    Outcome = "suspect" // worse, and significant on its own, but not among so many metrics
	Close      Outcome = "close"   // shown to be no worse than the gate allows
	CannotTell Outcome = "cannot tell"
)

// Change is a metric that moved.
type Change struct {
	Benchmark string
	Unit      sample.Unit
	Old, New  float64
	// Ratio is that of those medians or, if Paired, the median of the seeds' ratios.
	Ratio float64
	// P is uncorrected.
	P float64
	// Exact says that a file declares the unit free of noise, so that there was no test.
	Exact, Paired bool
	Outcome       Outcome
}

// Report is the difference between two files.
type Report struct {
	// Tested counts the metrics that had enough samples on both sides.
	Tested int
	// Close and CannotTell count the metrics with those outcomes.
	Close, CannotTell int
	// Changes are the metrics whose medians got worse by more than the gate allows, and those that improved.
	Changes []Change
	// Missing names the benchmarks, and the metrics, that only the old file has; Added those that only the new one has.
	Missing, Added []string
	// TooFew names the benchmarks with fewer than MinSamples on either side, unless all their metrics are exact.
	TooFew []string
	// Sparse names the metrics that too few of their benchmark's samples have. They were not tested.
	Sparse []string
	// Undirected are the units that were not tested because nothing says which way they are better.
	Undirected []sample.Unit
}

// MinSamples is the fewest samples a side with which a change can be significant.
func MinSamples() int { return decide.LeastSamples }

// Regressions counts the changes that fail the gate.
func (r Report) Regressions() int {
	count := 0
	for _, change := range r.Changes {
		if change.Outcome == Regressed {
			count++
		}
	}
	return count
}

// Compare applies the gate to two files.
func (g Gate) Compare(before, after *File) Report {
	var report Report
	matched := matcher{Gate: g, before: before, after: after, report: &report}
	matched.matchAll()
	g.judgeAll(matched.metrics, &report)
	return report
}

func (g Gate) judgeAll(metrics []metric, report *Report) {
	report.Tested = len(metrics)
	shown, chances := make([]evidence, len(metrics)), make([]float64, len(metrics))
	for i, m := range metrics {
		shown[i] = g.test(m)
		chances[i] = shown[i].chance
	}
	level := decide.Level(chances)
	for i, m := range metrics {
		change := g.judge(m, shown[i], level)
		switch change.Outcome {
		case Close:
			report.Close++
		case CannotTell:
			report.CannotTell++
		}
		if change.Outcome == Improved || g.exceeds(m.better, change.Ratio) {
			report.Changes = append(report.Changes, change)
		}
	}
}

// tests always includes overload, which takes the meaning from every other metric.
func (g Gate) tests(unit sample.Unit) bool {
	return len(g.Units) == 0 || unit == sample.Overload || slices.Contains(g.Units, unit)
}

// Unit returns the unit with this name, if the old file has it and it is known which way it is better.
func Unit(before, after *File, name string) (sample.Unit, error) {
	_, tidied := benchunit.Tidy(1, strings.TrimSpace(name))
	known := map[string]bool{}
	for _, unit := range unitsOf(before.lines) {
		if direction(before, after, unit) != sample.Neither {
			known[string(unit)] = true
		}
	}
	if !known[tidied] {
		return "", fmt.Errorf("cannot test %q; the metrics with a better direction are %s. A line such as 'Unit NAME better=lower' gives one",
			name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
	}
	return sample.Unit(tidied), nil
}

func direction(before, after *File, unit sample.Unit) sample.Direction {
	return cmp.Or(sample.Direction(after.units.GetBetter(string(unit))), sample.Direction(before.units.GetBetter(string(unit))), unit.Better())
}

func (f *File) isExact(unit sample.Unit) bool {
	return f.units.GetAssumption(string(unit)) == benchmath.AssumeExact
}
