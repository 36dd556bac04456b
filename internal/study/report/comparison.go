package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

func comparison(study *results.Study, tables []results.Table, focus results.Table, colors palette) section {
	s := section{ID: "comparison", Title: "Comparison", Intro: meanings[focus.Headline]}
	others := []sample.Unit{sample.GrantRate}
	if study.Parameters.ClosedLoop {
		others = append(others, sample.LockWait, sample.AllocsPerGrant, sample.Conflicts)
	}
	others = slices.DeleteFunc(others, func(unit sample.Unit) bool { return unit == focus.Headline })

	g := rankingGrid(focus, others, colors)
	g.Title = "Strategies ranked by " + focus.Headline.Label() + words.When(len(tables) > 1, " at "+focus.Point.InWords())
	g.Caption = rankingCaption(focus, others)
	g.dropEmptyColumns()
	s.Tables = []grid{g}
	if len(tables) > 1 {
		s.Tables = append(s.Tables, everyPoint(tables, others, colors))
	}
	return s
}

func everyPoint(tables []results.Table, others []sample.Unit, colors palette) grid {
	all := grid{Title: "Every point of the sweep", Folded: true}
	for _, table := range tables {
		g := rankingGrid(table, others, colors)
		all.Columns = slices.Insert(g.Columns, 2, axisColumns(table.Point)...)
		for _, row := range g.Rows {
			all.Rows = append(all.Rows, slices.Insert(row, 2, axisCells(table.Point)...))
		}
	}
	all.dropEmptyColumns()
	return all
}

func rankingGrid(table results.Table, others []sample.Unit, colors palette) grid {
	headline := table.Headline
	g := grid{Columns: []column{
		strategyColumn, verdictColumn, metricColumn(headline.Label(), headline),
		{words.Percent(results.Confidence) + " interval", numeric, []string{"interval low", "interval high"}},
		differenceColumn(table.Rows[0].Strategy), {"p", numeric, []string{"p", "significant"}},
	}}
	for _, unit := range others {
		g.Columns = append(g.Columns, metricColumn(unit.Label(), unit))
	}
	g.Columns = append(g.Columns, column{Head: "runs", Kind: numeric})
	for _, s := range ranked(table, colors) {
		row := []cell{
			strategyCell(s.style), verdictCell(s.Row), medianCell(s.Row, headline), intervalCell(s.Row, headline),
			differenceCell(table, s.Row, headline), testCell(table, s.Row),
		}
		for _, unit := range others {
			row = append(row, medianCell(s.Row, unit))
		}
		g.Rows = append(g.Rows, append(row, countCell(len(s.Samples))))
	}
	return g
}

const answersMeaning = "A difference is given only where the runs show one. “close” is shown to be within 10%, and “cannot tell” is neither."

func rankingCaption(table results.Table, others []sample.Unit) string {
	some := func(is func(results.Row) bool) bool { return slices.ContainsFunc(table.Rows, is) }
	outcome, _ := table.Outcome()
	compared := len(table.Ranked()) > 1
	caption := words.Sentences(
		words.When(compared && outcome == results.Inconclusive, "The comparison is inconclusive, so this order names no winner."),
		words.When(outcome == results.Tie, "The first strategies tie, so their order means nothing."),
		"Each figure is the median of a strategy's runs.",
		words.When(some(results.Row.IsOverloaded), "An overloaded strategy fell behind, so it ranks below those that kept up, whatever its figure."),
		words.When(some(func(r results.Row) bool { return r.Late > 0 }),
			fmt.Sprintf("A late run kept up, but with a p99 above %s in some queue.", sample.Seconds(table.LateAfter()))),
		words.When(compared, answersMeaning+" p is not corrected for the number of comparisons."),
		words.When(table.Floor != nil, "The noise floor is the harness with no scheduler behind it; a figure near it measures the machine."))
	for _, unit := range others {
		caption = words.Sentences(caption, words.When(some(func(r results.Row) bool { return r.Has(unit) }), meanings[unit]))
	}
	return caption
}

// shifts sets each queue against the baseline's, since a cure for one can move the wait to another.
func shifts(table results.Table, colors palette) []grid {
	g := grid{Title: "Each queue against " + table.Rows[0].Strategy, Columns: []column{strategyColumn}, Caption: "The change in each p99. " + answersMeaning}
	for _, q := range sample.Queues() {
		g.Columns = append(g.Columns, column{results.WaitIn(q), numeric, []string{"ratio of " + string(q.P99()), "answer for " + string(q.P99())}})
	}
	for _, s := range ranked(table, colors) {
		if !isCompared(table, s.Row, table.Headline) {
			continue
		}
		row := []cell{strategyCell(s.style)}
		for _, q := range sample.Queues() {
			row = append(row, differenceCell(table, s.Row, q.P99()))
		}
		g.Rows = append(g.Rows, row)
	}
	g.dropEmptyColumns()
	return g.unlessEmpty()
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

// isCompared reports whether a row can be set against the baseline.
func isCompared(table results.Table, row results.Row, unit sample.Unit) bool {
	baseline := table.Rows[0]
	return row.Strategy != baseline.Strategy && row.Strategy != sample.NoScheduler && row.Has(unit) && baseline.Has(unit)
}

func differenceColumn(baseline string) column {
	return column{"vs " + baseline, numeric, []string{"ratio to " + baseline, "answer"}}
}

func differenceCell(table results.Table, row results.Row, unit sample.Unit) cell {
	if !isCompared(table, row, unit) {
		return noValue
	}
	return answerCell(table.Compare(row, table.Rows[0], unit))
}

func answerCell(d results.Difference) cell {
	c := numberCell(d.String(), d.Ratio)
	c.fields = append(c.fields, string(d.Answer))
	c.Tone = map[results.Answer]terminal.Tone{results.Better: good, results.Worse: bad}[d.Answer]
	return c
}

func testCell(table results.Table, row results.Row) cell {
	if !isCompared(table, row, table.Headline) {
		return noValue
	}
	d := table.Compare(row, table.Rows[0], table.Headline)
	c := numberCell(strings.TrimLeft(results.FormatP(d.P), "p="), d.P)
	c.fields = append(c.fields, strconv.FormatBool(d.Significant))
	return c
}
