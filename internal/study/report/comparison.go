package report

import (
	"fmt"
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
	s.Tables = []grid{g.withoutEmptyColumns()}
	if len(tables) > 1 {
		s.Tables = append(s.Tables, everyPoint(tables, others, colors))
	}
	return s
}

func everyPoint(tables []results.Table, others []sample.Unit, colors palette) grid {
	all := grid{Title: "Every point of the sweep", Folded: true}
	for _, table := range tables {
		for _, row := range rankingGrid(table, others, colors).Rows {
			all.add(slices.Insert(row, 2, axisCells(table.Point)...)...)
		}
	}
	return all.withoutEmptyColumns()
}

func rankingGrid(table results.Table, others []sample.Unit, colors palette) (g grid) {
	headline := table.Headline
	for _, s := range ranked(table, colors) {
		value, d := s.Cells[headline], againstBaseline(table, s.Row, headline)
		row := []cell{
			strategyCell(s.style),
			verdictCell(s.Row),
			medianCell(headline.Label(), s.Row, headline),
			numberCell(words.Percent(results.Confidence)+" interval", value.Interval(), digits("interval low", value.Lo), digits("interval high", value.Hi)).
				onlyIf(value.HasInterval()).tonedIf(value.HasInterval(), terminal.Quiet),
			versusCell(table.Rows[0].Strategy, d),
			numberCell("p", strings.TrimLeft(results.FormatP(d.P), "p="), digits("p", d.P), field{"significant", strconv.FormatBool(d.Significant)}).
				onlyIf(d.Answer != ""),
		}
		for _, unit := range others {
			row = append(row, medianCell(unit.Label(), s.Row, unit))
		}
		g.add(append(row, countCell("runs", len(s.Samples)))...)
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
func shifts(table results.Table, colors palette) grid {
	g := grid{Title: "Each queue against " + table.Rows[0].Strategy, Caption: "The change in each p99. " + answersMeaning}
	for _, s := range ranked(table, colors) {
		if againstBaseline(table, s.Row, table.Headline).Answer == "" {
			continue
		}
		row := []cell{strategyCell(s.style)}
		for _, q := range sample.Queues() {
			unit := q.P99()
			row = append(row, differenceCell(results.WaitIn(q), "ratio of "+string(unit), "answer for "+string(unit), againstBaseline(table, s.Row, unit)))
		}
		g.add(row...)
	}
	return g.withoutEmptyColumns()
}

// againstBaseline has no answer for a row that cannot be set against the baseline.
func againstBaseline(table results.Table, row results.Row, unit sample.Unit) results.Difference {
	baseline := table.Rows[0]
	if row.Strategy == baseline.Strategy || row.Strategy == sample.NoScheduler || !row.Has(unit) || !baseline.Has(unit) {
		return results.Difference{}
	}
	d := table.Compare(row, baseline, unit)
	if row.IsOverloaded() && baseline.IsOverloaded() { // neither did the work, so no figure of theirs is a gain
		d.Answer = results.CannotTell
	}
	return d
}

func versusCell(baseline string, d results.Difference) cell {
	return differenceCell("vs "+baseline, "ratio to "+baseline, "answer", d)
}

func differenceCell(head, ratioHead, answerHead string, d results.Difference) cell {
	c := numberCell(head, d.String(), digits(ratioHead, d.Ratio), field{answerHead, string(d.Answer)})
	c.Tone = map[results.Answer]terminal.Tone{results.Better: terminal.Good, results.Worse: terminal.Bad}[d.Answer]
	return c.onlyIf(d.Answer != "")
}
