package report

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

func sweeps(r result, focus decide.Table, colors palette) section {
	tables := r.Tables
	s := section{ID: "scaling", Title: "Scaling", Details: []grid{coreLimits(r.Decision, colors)}}
	for _, swept := range focus.Point.Axes() {
		for _, unit := range sweptUnits(append([]decide.Table{focus}, tables...), r.Parameters.ClosedLoop) {
			s.Figures = append(s.Figures, sweepFigure(swept, tables, focus.Point, unit, colors))
		}
	}
	return s
}

// sweptUnits are the headline, and one that shows what it may hide: the late station, or else the worst of all.
func sweptUnits(tables []decide.Table, closedLoop bool) []sample.Unit {
	headline := tables[0].Headline
	overloads := func(t decide.Table) bool { return slices.ContainsFunc(t.Rows, decide.Row.IsOverloaded) }
	switch late := decide.LateStation(tables...).P99(); {
	case closedLoop:
		return slices.Compact([]sample.Unit{headline, sample.LockWait})
	case late == headline:
		return []sample.Unit{late, sample.P99Worst}
	case headline != sample.P99Worst && slices.ContainsFunc(tables, overloads):
		return []sample.Unit{late, headline} // the headline may flatter those that fell behind
	default:
		return []sample.Unit{headline, late}
	}
}

func sweepFigure(a folder.Axis, tables []decide.Table, held folder.Point, unit sample.Unit, colors palette) figure {
	f := figure{Title: unit.Label() + " by " + axisName(a)}
	f.x, f.y = axis{label: axisName(a) + " (log scale)", format: number, logFrom: leastCount}, metricAxis(unit)
	var points []mark
	curves, intervals := map[string]plotter.XYs{}, false
	for _, table := range decide.Along(a, tables, held) {
		x := float64(a.At(table.Point))
		f.x.ticks = append(f.x.ticks, max(x, leastCount))
		for _, s := range ranked(table, colors) {
			if !s.Has(unit) {
				continue
			}
			value := s.Cells[unit]
			f.strategies.add(s.style.Name, mark{line: s.style.line(), owner: s.style.Name})
			curves[s.style.Name] = append(curves[s.style.Name], plotter.XY{X: x, Y: value.Median})
			points = append(points, point(x, value.Median, f.verdict(s.style.color, s.IsOverloaded(), s.IsLate())))
			if value.HasInterval() {
				f.add(mark{points: segment(x, value.Lo, x, value.Hi), line: draw.LineStyle{Color: s.style.color, Width: 0.75}})
				intervals = intervals || value.Hi > value.Lo
			}
		}
	}
	for _, key := range f.strategies {
		key.look.points = curves[key.label]
		f.add(key.look)
	}
	f.add(points...)
	f.Caption = words.Sentences(
		"Each point is the median of a strategy's runs.",
		words.When(intervals, fmt.Sprintf("An upright bar is its %s interval.", words.Percent(decide.Confidence))),
		betterWay(nil, unit, "Lower", "Higher"),
		words.When(f.meanings.has("overloaded"), "A cross fell behind, however good it looks here."),
		heldAt(a.Others(held)))
	return f
}

func heldAt(held folder.Point) string {
	return words.When(held != folder.Point{}, fmt.Sprintf("At %s.", pointWords(held)))
}

// coreLimits is empty unless forecast cores were swept.
func coreLimits(d decide.Decision, colors palette) grid {
	held := folder.CoresAxis.Others(d.Point())
	g := grid{Title: "Where more cores stop helping", Caption: words.Sentences(
		fmt.Sprintf("A gain ends an overload, or is shown in %s. No gain means that it is shown to be under a tenth.", d.Metric.Label()),
		heldAt(held))}
	for _, scaling := range d.Scalings {
		cores := textCell("with more cores it", short, scalingWords(scaling).of(1))
		cores.fields = []field{{"cores", strconv.Itoa(scaling.Cores)}, {"more cores", string(scaling.Beyond)}}
		if scaling.Overloaded {
			cores.fields = []field{{"cores", ""}, {"more cores", string(sample.Overloaded)}}
		}
		g.add(strategyCell(colors.of(scaling.Strategy)), cores, textCell("its limit is then", prose, limitWords(scaling.Limit)))
	}
	return g.withoutEmptyColumns()
}
