package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
)

func comparison(study *results.Study, tables []results.Table, focus results.Table, colors palette) section {
	s := section{ID: "comparison", Title: "Comparison", Intro: meanings[focus.Headline]}
	main := comparisonGrid(focus, colors)
	main.Title = "Strategies ranked by " + focus.Headline.Label()
	if focus.Point != (results.Point{}) {
		main.Title += " at " + focus.Point.String()
	}
	main.Caption = comparisonCaption(focus, study.IsForecast())
	main.dropEmptyColumns()
	s.Tables = []grid{main}
	if len(tables) > 1 {
		all := everyPoint(tables, colors)
		all.Folded = focus.Point == tables[len(tables)-1].Point // or else the finding's figures are only here
		s.Tables = append(s.Tables, all)
	}
	return s
}

func everyPoint(tables []results.Table, colors palette) grid {
	all := grid{Title: "Every point of the sweep"}
	for _, table := range tables {
		g := comparisonGrid(table, colors)
		all.Columns = slices.Insert(g.Columns, 2, column{Head: "at", Kind: short})
		for _, row := range g.Rows {
			all.Rows = append(all.Rows, slices.Insert(row, 2, cell{Text: table.Point.String()}))
		}
	}
	all.dropEmptyColumns()
	return all
}

// otherColumns leaves the queues' p99s to the table of queues.
func otherColumns(table results.Table) []sample.Unit {
	return slices.DeleteFunc(slices.Clone(table.Columns[1:]), func(unit sample.Unit) bool {
		return results.QueueOf(unit) != ""
	})
}

func comparisonGrid(table results.Table, colors palette) grid {
	baseline, headline := table.Rows[0], table.Headline
	g := grid{Columns: []column{
		strategyColumn, verdictColumn, metricColumn(headline.Label(), headline),
		{words.Percent(results.Confidence) + " interval", numeric, []string{"interval low", "interval high"}},
		{"against " + baseline.Strategy, numeric, []string{"ratio to " + baseline.Strategy, "p", "significant"}},
	}}
	for _, unit := range otherColumns(table) {
		g.Columns = append(g.Columns, metricColumn(unit.Label(), unit))
	}
	g.Columns = append(g.Columns, column{Head: "runs", Kind: numeric})
	for _, s := range ranked(table, colors) {
		row := []cell{strategyCell(s.style), verdictCell(s.Row), medianCell(s.Row, headline), intervalCell(s.Row, headline), changeCell(s.Row, table)}
		for _, unit := range otherColumns(table) {
			row = append(row, medianCell(s.Row, unit))
		}
		g.Rows = append(g.Rows, append(row, cell{Text: strconv.Itoa(len(s.Samples))}))
	}
	return g
}

func comparisonCaption(table results.Table, forecast bool) string {
	some := func(is func(results.Row) bool) bool { return slices.ContainsFunc(table.Rows, is) }
	caption := words.Sentences(
		words.When(len(table.Ranked()) > 1 && table.Outcome() == results.Inconclusive, "The comparison is inconclusive, so this order names no winner."),
		words.When(table.Outcome() == results.Tie, "The first strategies tie, so their order means nothing."),
		"Each figure is the median of a strategy's runs.",
		words.When(some(results.Row.IsOverloaded), "An overloaded strategy fell behind, so it ranks below those that kept up, whatever its figure."),
		words.When(some(func(r results.Row) bool { return r.Late > 0 }),
			fmt.Sprintf("A late run kept up, but with a p99 above %s in some queue.", sample.Seconds(table.LateAfter()))),
		words.When(some(func(r results.Row) bool { return r.Change != nil && !r.Change.Significant }),
			"~ is no significant difference, after correction for the number of comparisons."),
		words.When(table.Floor != nil, "The noise floor is the harness with no scheduler behind it"+words.When(!forecast, "; a figure near it measures the machine")+"."))
	for _, unit := range otherColumns(table) {
		caption = words.Sentences(caption, words.When(some(func(r results.Row) bool { return r.Has(unit) }), meanings[unit]))
	}
	return caption
}

func hasInterval(row results.Row, unit sample.Unit) bool {
	return row.Has(unit) && !math.IsInf(row.Cells[unit].Hi-row.Cells[unit].Lo, 0)
}

func intervalCell(row results.Row, unit sample.Unit) cell {
	if !hasInterval(row, unit) {
		return noValue
	}
	value := row.Cells[unit]
	c := numberCell(value.Interval(), value.Lo, value.Hi)
	c.Tone = quiet
	return c
}

func changeCell(row results.Row, table results.Table) cell {
	change := row.Change
	if change == nil {
		if row.Strategy == table.Rows[0].Strategy && len(table.Ranked()) > 1 && row.Has(table.Headline) {
			return cell{Text: "baseline", Tone: quiet, fields: []string{"1"}}
		}
		return noValue
	}
	c := numberCell(change.String(), change.Ratio, change.P)
	c.fields = append(c.fields, strconv.FormatBool(change.Significant))
	if math.IsNaN(change.Ratio) || math.IsInf(change.Ratio, 0) {
		c.fields[0] = ""
	}
	// A figure gets no colour that the verdicts or the finding contradict.
	switch better, baseline := table.Headline.Better(), table.Rows[0]; {
	case !change.Significant:
	case better.Beats(change.Ratio, 1) && table.Beats(row, baseline) && !row.IsOverloaded():
		c.Tone = good
	case better.Beats(1, change.Ratio) && table.Beats(baseline, row):
		c.Tone = bad
	}
	return c
}
