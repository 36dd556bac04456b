package report

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
)

func sweeps(study *results.Study, tables []results.Table, focus results.Table, colors palette) section {
	s := section{ID: "scaling", Title: "Scaling", Details: coreLimits(tables, colors)}
	for _, swept := range focus.Point.Axes() {
		for _, unit := range sweptUnits(append([]results.Table{focus}, tables...), study.Parameters.ClosedLoop) {
			if f := sweepFigure(swept, tables, focus.Point, unit, colors); len(f.legend) > 0 {
				s.Figures = append(s.Figures, f)
			}
		}
	}
	return s
}

// sweptUnits are the headline, and one that shows what it may hide: the late queue, or else the worst of all.
func sweptUnits(tables []results.Table, closedLoop bool) []sample.Unit {
	headline := tables[0].Headline
	overloads := func(t results.Table) bool { return slices.ContainsFunc(t.Rows, results.Row.IsOverloaded) }
	switch late := results.LateQueue(tables...).P99(); {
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

func sweepFigure(a results.Axis, tables []results.Table, held results.Point, unit sample.Unit, colors palette) figure {
	held = a.Others(held)
	c := chart{x: axis{label: a.Name + " (log scale)", format: number, floor: countFloor}, y: metricAxis(unit)}
	var drawn []style
	var points []mark
	var verdicts verdictKeys
	curves, intervals := map[style]plotter.XYs{}, false
	for _, table := range a.Along(tables, held) {
		x := float64(a.At(table.Point))
		c.x.ticks = append(c.x.ticks, max(x, countFloor))
		for _, s := range ranked(table, colors) {
			if !s.Has(unit) {
				continue
			}
			if curves[s.style] == nil {
				drawn = append(drawn, s.style)
			}
			value := s.Cells[unit]
			curves[s.style] = append(curves[s.style], plotter.XY{X: x, Y: value.Median})
			points = append(points, point(x, value.Median, verdicts.glyph(s.style.color, s.IsOverloaded(), s.IsLate())))
			if hasInterval(s.Row, unit) {
				c.marks = append(c.marks, mark{points: segment(x, value.Lo, x, value.Hi), line: draw.LineStyle{Color: s.style.color, Width: 0.75}})
				intervals = intervals || value.Hi > value.Lo
			}
		}
	}
	f := figure{Title: unit.Label() + " by " + a.Name, Caption: words.Sentences(
		"Each point is the median of a strategy's runs.",
		words.When(intervals, fmt.Sprintf("An upright bar is its %s interval.", words.Percent(results.Confidence))),
		betterWay(nil, unit, "Lower", "Higher"),
		words.When(slices.ContainsFunc(verdicts.legend, func(k legendKey) bool { return k.label == overloadedKey }),
			"A cross fell behind, however good it looks here."),
		words.When(held != results.Point{}, fmt.Sprintf("At %s.", held.InWords())))}
	for _, s := range drawn {
		c.marks = append(c.marks, mark{points: curves[s], line: s.line(), owner: s.Name})
		f.legend.add(s.Name, mark{line: s.line()})
	}
	c.marks = append(c.marks, points...)
	f.legend = append(f.legend, verdicts.legend...)
	f.plotLines(c)
	return f
}

// coreLimits returns no table unless forecast cores were swept.
func coreLimits(tables []results.Table, colors palette) []grid {
	g := grid{Title: "Where more cores stop helping", Columns: []column{
		strategyColumn, {"with more cores it", short, []string{"cores", "more cores"}}, {Head: "its limit is then", Kind: prose},
	}}
	for _, scaling := range results.Scalings(tables) {
		cores := cell{Text: scaling.Words, fields: []string{strconv.Itoa(scaling.Cores), string(scaling.Beyond)}}
		g.Rows = append(g.Rows, []cell{strategyCell(colors.of(scaling.Strategy)), cores, textCell(scaling.Limit)})
	}
	held := tables[len(tables)-1].Point
	held.ForecastCores = 0
	g.Caption = words.Sentences(
		fmt.Sprintf("A gain ends an overload, or is shown in %s. No gain means that it is shown to be under a tenth.", tables[0].Headline.Label()),
		words.When(held != results.Point{}, fmt.Sprintf("At %s.", held.InWords())))
	g.dropEmptyColumns()
	return g.unlessEmpty()
}
