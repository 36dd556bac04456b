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
	switch len(tables) {
	case 0:
		return capacitySummary(study.Searches, finding, colors)
	case 1:
		return comparisonSummary(tables[0], study.Parameters.ClosedLoop, colors)
	}
	return sweepSummary(tables)
}

const lagMeaning = "Lag is how late work starts, at p99. The worst queue is the place where work waits longest."

func comparisonSummary(table results.Table, closedLoop bool, colors palette) grid {
	units := []sample.Unit{sample.P99Lag, sample.P99Worst}
	if closedLoop {
		units = []sample.Unit{sample.LockWait, sample.GrantRate}
	}
	units = append(slices.DeleteFunc(units, func(u sample.Unit) bool { return u == table.Headline }), table.Headline)

	g := grid{Title: "Summary", Columns: []column{strategyColumn}}
	for _, unit := range units {
		g.Columns = append(g.Columns, metricColumn(results.Name(unit), unit))
	}
	g.Columns = append(g.Columns, differenceColumn(table.Rows[0].Strategy), verdictColumn)
	outcome, best := table.Outcome()
	for _, row := range table.Rows {
		cells := []cell{markWinner(strategyCell(colors.of(row.Strategy)), outcome, best)}
		for _, unit := range units {
			cells = append(cells, medianCell(row, unit))
		}
		g.Rows = append(g.Rows, append(cells, differenceCell(table, row, table.Headline), verdictCell(row)))
	}
	g.dropEmptyColumns()
	g.Caption = "Each figure is the median of the runs."
	if table.Floor != nil && table.Floor.Has(sample.P99Worst) {
		g.Caption += fmt.Sprintf(" Lag under %s is this machine's own noise.", table.Floor.Cells[sample.P99Worst])
	}
	g.Caption = words.Sentences(words.When(!closedLoop, lagMeaning), g.Caption)
	return g
}

func markWinner(name cell, outcome results.Outcome, best []string) cell {
	if outcome == results.Winner && name.Text == best[0] {
		name.Tone = good
	}
	return name
}

// sweepSummary has a row for each point, and a column for each strategy.
func sweepSummary(tables []results.Table) grid {
	headline := tables[0].Headline
	g := grid{Title: headline.Label() + " at each point", Columns: axisColumns(tables[0].Point)}
	for _, row := range tables[0].Rows {
		g.Columns = append(g.Columns, numberColumn(row.Strategy, row.Strategy+" "+string(headline)))
	}
	g.Columns = append(g.Columns, column{Head: "winner", Kind: prose}) // so that a phone shows each row as a paragraph
	for _, table := range tables {
		cells := axisCells(table.Point)
		for _, row := range table.Rows {
			c := medianCell(row, headline)
			if row.IsOverloaded() {
				c = cell{Text: string(sample.Overloaded), Tone: bad, fields: noValue.fields}
			}
			cells = append(cells, c)
		}
		g.Rows = append(g.Rows, append(cells, outcomeCell(table)))
	}
	g.Caption = words.Sentences(words.When(headline == sample.P99Worst, lagMeaning), fmt.Sprintf("Each figure is a strategy's median %s.", headline.Label()))
	return g
}

func outcomeCell(table results.Table) cell {
	switch outcome, best := table.Outcome(); {
	case table.AllOverloaded():
		return cell{Text: "none"}
	case outcome == results.Winner && len(best) == 1:
		return cell{Text: best[0], Tone: good}
	case outcome == results.Winner:
		return cell{Text: fmt.Sprintf("%s and %d more", best[0], len(best)-1), Tone: good}
	case outcome == results.Tie:
		return cell{Text: string(outcome)}
	}
	return cell{Text: string(results.CannotTell), Tone: warn}
}

func axisColumns(point results.Point) (columns []column) {
	for _, axis := range point.Axes() {
		columns = append(columns, numberColumn(axis.Name, axis.Key))
	}
	return columns
}

func axisCells(point results.Point) (cells []cell) {
	for _, axis := range point.Axes() {
		cells = append(cells, countCell(axis.At(point)))
	}
	return cells
}

func capacitySummary(searches []results.Search, finding results.Finding, colors palette) grid {
	baseline := searches[0]
	g := grid{Title: "Capacity in " + string(baseline.Vary), Columns: []column{
		strategyColumn,
		{"capacity", numeric, []string{"sustained-" + string(baseline.Vary), "failed-" + string(baseline.Vary)}},
		differenceColumn(baseline.Strategy),
		{Head: "ended by", Kind: short},
	}}
	for _, search := range searches {
		bracket := cell{Text: search.Bracket(), fields: []string{"", ""}}
		ending := cell{Text: search.EndedBy(), Tone: warn}
		if search.Sustained > 0 && search.Limit != results.FailureLimit {
			bracket.fields[0] = strconv.Itoa(search.Sustained)
		}
		if search.Limit == results.SchedulerLimit {
			bracket.fields[1], ending.Tone = strconv.Itoa(search.Failed), terminal.Plain
			g.Caption = "A range runs from the largest size that kept up to the next that did not."
		}
		against := noValue
		if search.Strategy != baseline.Strategy && search.HasResult() && baseline.HasResult() {
			against = answerCell(results.Difference{Answer: search.Against(baseline), Ratio: float64(search.Sustained) / float64(baseline.Sustained)})
		}
		g.Rows = append(g.Rows, []cell{markWinner(strategyCell(colors.of(search.Strategy)), finding.Outcome, finding.Best), bracket, against, ending})
	}
	g.dropEmptyColumns()
	return g
}
