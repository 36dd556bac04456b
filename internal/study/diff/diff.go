// Package diff finds the regressions between two files of benchmark results.
//
// A file may hold hundreds of metrics, so each test's level is divided by their number (Bonferroni). The rank
// test cannot reach such a level with six samples, however large the change. Welch's test on the logarithms
// can, so a change that the rank test sees is confirmed by whichever of the two gets there.
package diff

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"
	"golang.org/x/perf/benchunit"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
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
	// P is the rank test's, uncorrected.
	P float64
	// Exact says that a file declares the unit free of noise, so that there was no test.
	Exact   bool
	Outcome Outcome
}

// Report is the difference between two files.
type Report struct {
	// Tested counts the metrics that had enough samples on both sides.
	Tested int
	// Close and CannotTell count the metrics with those outcomes.
	Close, CannotTell int
	// Changes are the metrics whose medians got worse by more than the gate allows, and those that improved.
	Changes []Change
	// Missing names the benchmarks, and the metrics, that only the old file has; Added the new benchmarks.
	Missing, Added []string
	// TooFew names the benchmarks with fewer than MinSamples on either side, unless all their metrics are exact.
	TooFew []string
}

// MinSamples is the fewest samples a side with which a change can be significant.
func MinSamples() int { return results.SamplesNeeded(1) }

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

// metric is one unit of one benchmark, in both files.
type metric struct {
	benchmark     string
	better        sample.Direction
	exact         bool
	before, after results.Cell
}

// Compare applies the gate to two files.
func (g Gate) Compare(before, after *File) Report {
	var report Report
	metrics := g.pair(before, after, &report)
	report.Tested = len(metrics)
	for _, m := range metrics {
		change := g.judge(m, results.Alpha/float64(len(metrics)))
		switch change.Outcome {
		case Close:
			report.Close++
		case CannotTell:
			report.CannotTell++
		}
		if change.Outcome == Improved || g.moved(change) && m.better.Beats(change.Old, change.New) {
			report.Changes = append(report.Changes, change)
		}
	}
	return report
}

// tests always includes overload, which takes the meaning from every other metric.
func (g Gate) tests(unit sample.Unit) bool {
	return len(g.Units) == 0 || unit == sample.Overload || slices.Contains(g.Units, unit)
}

// pair matches the files' metrics, and notes in the report what has no match.
func (g Gate) pair(before, after *File, report *Report) []metric {
	var metrics []metric
	name, enough := naming(before, after), MinSamples()
	olds, news := before.group(name), after.group(name)
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		was, is := olds[name], news[name]
		delete(news, name)
		if is == nil {
			report.Missing = append(report.Missing, name)
			continue
		}
		tooFew := false
		oldCells, newCells := results.Summarize(was), results.Summarize(is)
		for _, unit := range slices.Sorted(maps.Keys(oldCells)) {
			better := cmp.Or(after.better(unit), before.better(unit), unit.Better())
			exact := before.isExact(unit) || after.isExact(unit)
			needed := enough
			if exact {
				needed = 1
			}
			switch oldValues, newValues := oldCells[unit].Values, newCells[unit].Values; {
			case better == sample.Neither || !g.tests(unit):
			case min(len(was), len(is)) < needed:
				tooFew = true
			case len(newValues) == 0 && len(oldValues) == len(was):
				report.Missing = append(report.Missing, name+" "+string(unit))
			case min(len(oldValues), len(newValues)) >= needed:
				metrics = append(metrics, metric{name, better, exact, oldCells[unit], newCells[unit]})
			default: // only some samples have it
				report.CannotTell++
			}
		}
		if tooFew {
			report.TooFew = append(report.TooFew, name)
		}
	}
	report.Added = slices.Sorted(maps.Keys(news))
	return metrics
}

// Unit returns the unit with this name, if the file has it and it is known which way it is better.
func (f *File) Unit(name string) (sample.Unit, error) {
	_, tidied := benchunit.Tidy(1, strings.TrimSpace(name))
	known := map[string]bool{}
	for _, measured := range f.lines {
		for unit := range measured.values {
			if cmp.Or(f.better(unit), unit.Better()) != sample.Neither {
				known[string(unit)] = true
			}
		}
	}
	if !known[tidied] {
		return "", fmt.Errorf("cannot test %q; the metrics with a better direction are %s",
			name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
	}
	return sample.Unit(tidied), nil
}

func (f *File) better(unit sample.Unit) sample.Direction {
	return sample.Direction(f.units.GetBetter(string(unit)))
}

func (f *File) isExact(unit sample.Unit) bool {
	return f.units.GetAssumption(string(unit)) == benchmath.AssumeExact
}

func (g Gate) judge(m metric, level float64) Change {
	change := Change{Benchmark: m.benchmark, Unit: m.before.Unit, Old: m.before.Median, New: m.after.Median, Exact: m.exact}
	if !m.exact {
		change.P = results.RankTest(m.before.Values, m.after.Values)
	}
	differs := change.P <= results.Alpha && g.moved(change)
	confirmed := differs && (change.P <= level || results.WelchTest(m.before.Values, m.after.Values) <= level)
	switch worse := m.better.Beats(change.Old, change.New); {
	case confirmed && worse:
		change.Outcome = Regressed
	case confirmed:
		change.Outcome = Improved
	case differs && worse:
		change.Outcome = Suspect
	case m.exact || g.shownNoWorse(m):
		change.Outcome = Close
	default:
		change.Outcome = CannotTell
	}
	return change
}

// moved reports whether a median changed, either way, by more than the gate allows.
func (g Gate) moved(c Change) bool { return math.Abs(c.New-c.Old) > g.MaxRegression*math.Abs(c.Old) }

// shownNoWorse reports whether the whole interval of the change is within what the gate allows.
func (g Gate) shownNoWorse(m metric) bool {
	before, after := m.before.Values, m.after.Values
	switch {
	case slices.Min(before) == slices.Max(after) && slices.Max(before) == slices.Min(after): // all equal, perhaps to zero
		return true
	case m.better == sample.Higher:
		return g.MaxRegression >= 1 || results.ShownBelow(before, after, 1/(1-g.MaxRegression))
	}
	return results.ShownBelow(after, before, 1+g.MaxRegression)
}
