package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// summary is the one table that the terminal shows, and the first of the page. It fits a phone.
func summary(study *results.Study, finding results.Finding) grid {
	if study.Advice != nil {
		return adviceSummary(study.Advice)
	}
	tables, colors := study.Tables(), newPalette(study.Strategies)
	winner := ""
	if finding.Outcome == results.Winner {
		winner = finding.Best[0]
	}
	switch len(tables) {
	case 0:
		return capacitySummary(study.Searches, winner, colors)
	case 1:
		return comparisonSummary(tables[0], study.Parameters.ClosedLoop, winner, colors)
	}
	return sweepSummary(tables)
}

const lagMeaning = "Lag is how late work starts, at p99. The worst queue is the place where work waits longest."

func comparisonSummary(table results.Table, closedLoop bool, winner string, colors palette) grid {
	units := []sample.Unit{sample.P99Lag, sample.P99Worst}
	if closedLoop {
		units = []sample.Unit{sample.LockWait, sample.GrantRate}
	}
	units = append(slices.DeleteFunc(units, func(u sample.Unit) bool { return u == table.Headline }), table.Headline)

	g := grid{Title: "Summary", Caption: words.Sentences(words.When(!closedLoop, lagMeaning), "Each figure is the median of the runs.")}
	g.Caption = words.Sentences(g.Caption, fewEvents(table.Rows, units))
	if table.Floor != nil && table.Floor.Has(sample.P99Worst) {
		g.Caption += fmt.Sprintf(" Lag under %s is this machine's own noise.", table.Floor.Cells[sample.P99Worst])
	}
	for _, row := range table.Rows {
		cells := []cell{strategyCell(colors.of(row.Strategy)).tonedIf(row.Strategy == winner, terminal.Good)}
		for _, unit := range units {
			cells = append(cells, medianCell(results.Name(unit), row, unit))
		}
		g.add(append(cells, versusCell(table.Rows[0].Strategy, againstBaseline(table, row, table.Headline)), verdictCell(row))...)
	}
	return g.withoutEmptyColumns()
}

// fewEvents names the figures of a table that are no true p99.
func fewEvents(rows []results.Row, units []sample.Unit) string {
	var few []string
	for _, unit := range units {
		for _, row := range rows {
			if slowest := row.FewEvents(unit); slowest != "" {
				few = append(few, fmt.Sprintf("%s's %s is %s", row.Strategy, results.Name(unit), slowest))
			}
		}
	}
	const mostNamed = 4
	return words.When(len(few) > 0, "With too few events for a p99, "+words.Some(few, mostNamed)+".")
}

// sweepSummary has a row for each point, and a column for each strategy.
func sweepSummary(tables []results.Table) grid {
	headline := tables[0].Headline
	g := grid{Title: headline.Label() + " at each point",
		Caption: words.Sentences(words.When(headline == sample.P99Worst, lagMeaning), fmt.Sprintf("Each figure is a strategy's median %s.", headline.Label()))}
	for _, table := range tables {
		cells := axisCells(table.Point)
		for _, row := range table.Rows {
			c := medianCell(row.Strategy, row, headline).onlyIf(!row.IsOverloaded())
			c.fields[0].head = row.Strategy + " " + string(headline)
			c.fields = append(c.fields, field{row.Strategy + " verdict", row.Verdict()})
			if row.IsOverloaded() {
				c.Text, c.Tone = string(sample.Overloaded), terminal.Bad
			}
			cells = append(cells, c)
		}
		name, tone := winnerAt(table)
		winner := textCell("winner", prose, name) // so that a phone shows each row as a paragraph
		winner.Tone = tone
		g.add(append(cells, winner)...)
	}
	return g
}

func winnerAt(table results.Table) (string, terminal.Tone) {
	switch outcome, best := table.Outcome(); {
	case table.AllOverloaded():
		return "none", terminal.Plain
	case outcome == results.Winner:
		return best[0] + words.When(len(best) > 1, fmt.Sprintf(" and %d more", len(best)-1)), terminal.Good
	case outcome == results.Tie:
		return string(outcome), terminal.Plain
	}
	return string(results.CannotTell), terminal.Warn
}

func axisCells(point results.Point) (cells []cell) {
	for _, axis := range point.Axes() {
		value := float64(axis.At(point))
		cells = append(cells, numberCell(axis.Name, number(value), digits(axis.Key, value)))
	}
	return cells
}

func capacitySummary(searches []results.Search, winner string, colors palette) grid {
	baseline := searches[0]
	vary := string(baseline.Vary)
	g := grid{Title: "Capacity in " + vary}
	for _, search := range searches {
		bracketed := search.Limit == results.SchedulerLimit
		if bracketed {
			g.Caption = "Sizes up to the start of a range kept up, and none from its end on."
		}
		var d results.Difference
		if search.Strategy != baseline.Strategy && search.HasResult() && baseline.HasResult() {
			d = results.Difference{Answer: search.Against(baseline), Ratio: float64(search.Sustained) / float64(baseline.Sustained)}
		}
		g.add(
			strategyCell(colors.of(search.Strategy)).tonedIf(search.Strategy == winner, terminal.Good),
			numberCell("capacity", search.Bracket(),
				field{"sustained-" + vary, words.When(search.Sustained > 0 && search.Limit != results.FailureLimit, strconv.Itoa(search.Sustained))},
				field{"failed-" + vary, words.When(bracketed, strconv.Itoa(search.Failed))}),
			versusCell(baseline.Strategy, d),
			textCell("ended by", short, search.EndedBy()).tonedIf(!bracketed, terminal.Warn))
	}
	return g.withoutEmptyColumns()
}
