package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

func comparison(study *folder.Study, tables []decide.Table, focus decide.Table, colors palette) section {
	s := section{ID: "comparison", Title: "Comparison", Intro: meanings[focus.Headline]}
	others := []sample.Unit{sample.GrantRate}
	if study.Parameters.ClosedLoop {
		others = append(others, sample.LockWait, sample.AllocsPerGrant, sample.Conflicts)
	}
	others = slices.DeleteFunc(others, func(unit sample.Unit) bool { return unit == focus.Headline })

	g := rankingGrid(focus, others, colors)
	g.Title = "Strategies ranked by " + focus.Headline.Label() + words.When(len(tables) > 1, " at "+pointWords(focus.Point))
	g.Caption = rankingCaption(focus, others)
	s.Tables = []grid{g.withoutEmptyColumns()}
	if len(tables) > 1 {
		s.Tables = append(s.Tables, everyPoint(tables, others, colors))
	}
	return s
}

func everyPoint(tables []decide.Table, others []sample.Unit, colors palette) grid {
	all := grid{Title: "Every point of the sweep", Folded: true}
	for _, table := range tables {
		for _, row := range rankingGrid(table, others, colors).Rows {
			all.add(slices.Insert(row, 2, axisCells(table.Point)...)...)
		}
	}
	return all.withoutEmptyColumns()
}

func rankingGrid(table decide.Table, others []sample.Unit, colors palette) (g grid) {
	headline := table.Headline
	for _, s := range ranked(table, colors) {
		value, d := s.Cells[headline], table.Versus(s.Row, headline)
		row := []cell{
			strategyCell(s.style),
			verdictCell(s.Row),
			medianCell(headline.Label(), s.Row, headline),
			numberCell(words.Percent(decide.Confidence)+" interval", headline.Format(value.Lo)+" to "+headline.Format(value.Hi), digits("interval low", value.Lo), digits("interval high", value.Hi)).
				onlyIf(value.HasInterval()).tonedIf(value.HasInterval(), terminal.Quiet),
			versusCell(table.Rows[0].Strategy, d),
			numberCell("p", either(d.P < 0.001, "<0.001", fmt.Sprintf("%.3f", d.P)), digits("p", d.P), field{"significant", strconv.FormatBool(d.Significant)}).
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

func rankingCaption(table decide.Table, others []sample.Unit) string {
	some := func(is func(decide.Row) bool) bool { return slices.ContainsFunc(table.Rows, is) }
	outcome := table.Outcome
	compared := len(table.Ranked()) > 1
	caption := words.Sentences(
		words.When(compared && outcome == decide.Inconclusive, "The comparison is inconclusive, so this order names no winner."),
		words.When(outcome == decide.Tie, "The first strategies tie, so their order means nothing."),
		"Each figure is the median of a strategy's runs.",
		words.When(some(decide.Row.IsOverloaded), "An overloaded strategy fell behind, so it ranks below those that kept up, whatever its figure."),
		words.When(some(func(r decide.Row) bool { return r.Late > 0 }),
			fmt.Sprintf("A late run kept up, but with a p99 above %s in some queue.", sample.Seconds(table.LateAfter()))),
		words.When(compared, answersMeaning+" p is not corrected for the number of comparisons."),
		words.When(table.Floor != nil, "The noise floor is the harness with no scheduler behind it; a figure near it measures the machine."))
	for _, unit := range others {
		caption = words.Sentences(caption, words.When(some(func(r decide.Row) bool { return r.Has(unit) }), meanings[unit]))
	}
	return caption
}

// shifts sets each station against the baseline's, since a cure for one can move the wait to another.
func shifts(table decide.Table, colors palette) grid {
	g := grid{Title: "Each queue against " + table.Rows[0].Strategy, Caption: "The change in each p99. " + answersMeaning}
	for _, s := range ranked(table, colors) {
		if table.Versus(s.Row, table.Headline).Answer == "" {
			continue
		}
		row := []cell{strategyCell(s.style)}
		for _, station := range sample.Stations() {
			unit := station.P99()
			row = append(row, differenceCell(waitIn(station), "ratio of "+string(unit), "answer for "+string(unit), table.Versus(s.Row, unit)))
		}
		g.add(row...)
	}
	return g.withoutEmptyColumns()
}

func versusCell(baseline string, d decide.Difference) cell {
	return differenceCell("vs "+baseline, "ratio to "+baseline, "answer", d)
}

func differenceCell(head, ratioHead, answerHead string, d decide.Difference) cell {
	c := numberCell(head, differenceWords(d), digits(ratioHead, d.Ratio), field{answerHead, string(d.Answer)})
	c.Tone = map[decide.Answer]terminal.Tone{decide.Better: terminal.Good, decide.Worse: terminal.Bad}[d.Answer]
	return c.onlyIf(d.Answer != "")
}
