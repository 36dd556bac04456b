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

// summary is the one table that the terminal shows, and the first of the page. It fits a phone.
func (r result) summary() grid {
	colors := newPalette(r.Strategies)
	switch {
	case r.Advice != nil:
		return adviceSummary(r.Advice, r.Leader())
	case len(r.Sizes) > 0:
		return capacitySummary(r.Sizes, r.Leader(), colors)
	case len(r.Tables) == 1:
		return comparisonSummary(r.Last(), r.Parameters.ClosedLoop, r.Leader(), colors)
	}
	return sweepSummary(r.Tables)
}

const lagMeaning = "Lag is how late work starts, at p99. The worst queue is the place where work waits longest."

func comparisonSummary(table decide.Table, closedLoop bool, winner string, colors palette) grid {
	units := []sample.Unit{sample.P99Lag, sample.P99Worst}
	if closedLoop {
		units = []sample.Unit{sample.LockWait, sample.GrantRate}
	}
	units = append(slices.DeleteFunc(units, func(u sample.Unit) bool { return u == table.Headline }), table.Headline)

	g := grid{Title: "Summary", Caption: words.Sentences(words.When(!closedLoop, lagMeaning), "Each figure is the median of the runs.")}
	g.Caption = words.Sentences(g.Caption, fewEvents(table.Rows, units))
	if table.Floor != nil && table.Floor.Has(sample.P99Worst) {
		g.Caption += fmt.Sprintf(" Lag under %s is this machine's own noise.", median(table.Floor.Cells[sample.P99Worst]))
	}
	for _, row := range table.Rows {
		cells := []cell{strategyCell(colors.of(row.Strategy)).tonedIf(row.Strategy == winner, terminal.Good)}
		for _, unit := range units {
			cells = append(cells, medianCell(words.Name(unit), row, unit))
		}
		g.add(append(cells, versusCell(table.Rows[0].Strategy, table.Versus(row, table.Headline)), verdictCell(row))...)
	}
	return g.withoutEmptyColumns()
}

// fewEvents names the figures of a table that are no true p99.
func fewEvents(rows []decide.Row, units []sample.Unit) string {
	var few []string
	for _, unit := range units {
		for _, row := range rows {
			if slowest := slowestOf(row, unit); slowest != "" {
				few = append(few, fmt.Sprintf("%s's %s is %s", row.Strategy, words.Name(unit), slowest))
			}
		}
	}
	const mostNamed = 4
	return words.When(len(few) > 0, "With too few events for a p99, "+words.Some(few, mostNamed)+".")
}

// sweepSummary has a row for each point, and a column for each strategy.
func sweepSummary(tables []decide.Table) grid {
	headline := tables[0].Headline
	g := grid{Title: headline.Label() + " at each point",
		Caption: words.Sentences(words.When(headline == sample.P99Worst, lagMeaning), fmt.Sprintf("Each figure is a strategy's median %s.", headline.Label()))}
	for _, table := range tables {
		cells := axisCells(table.Point)
		for _, row := range table.Rows {
			c := medianCell(row.Strategy, row, headline).onlyIf(!row.IsOverloaded())
			c.fields[0].head = row.Strategy + " " + string(headline)
			c.fields = append(c.fields, field{row.Strategy + " verdict", verdicts(row)})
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

func winnerAt(table decide.Table) (string, terminal.Tone) {
	switch outcome, best := table.Outcome, table.Best; {
	case table.AllOverloaded():
		return "none", terminal.Plain
	case outcome == decide.Winner:
		return best[0] + words.When(len(best) > 1, fmt.Sprintf(" and %d more", len(best)-1)), terminal.Good
	case outcome == decide.Tie:
		return string(outcome), terminal.Plain
	}
	return string(decide.CannotTell), terminal.Warn
}

func axisCells(point folder.Point) (cells []cell) {
	for _, axis := range point.Axes() {
		value := float64(axis.At(point))
		cells = append(cells, numberCell(axisName(axis), number(value), digits(string(axis), value)))
	}
	return cells
}

func capacitySummary(searches []decide.Size, winner string, colors palette) grid {
	baseline := searches[0]
	vary := string(baseline.Vary)
	g := grid{Title: "Capacity in " + vary}
	for _, search := range searches {
		bracketed := search.Limit == folder.SchedulerLimit
		if bracketed {
			g.Caption = "Sizes up to the start of a range kept up, and none from its end on. Within it, some may fail."
		}
		g.add(
			strategyCell(colors.of(search.Strategy)).tonedIf(search.Strategy == winner, terminal.Good),
			numberCell("capacity", Bracket(search.Search),
				field{"sustained-" + vary, words.When(search.Sustained > 0 && search.Limit != folder.FailureLimit, strconv.Itoa(search.Sustained))},
				field{"failed-" + vary, words.When(bracketed, strconv.Itoa(search.Failed))}),
			versusCell(baseline.Strategy, search.Versus),
			textCell("ended by", short, search.EndedBy()).tonedIf(!bracketed, terminal.Warn))
	}
	return g.withoutEmptyColumns()
}
