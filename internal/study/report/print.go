package report

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// Print shows a study on the terminal: its finding, and every table of its page.
func Print(screen *terminal.Screen, study *results.Study) {
	p := newPage(study)
	screen.Heading(p.Header.Facts)
	screen.Say(terminal.Plain, study.Finding().Sentences...)
	p.printTables(screen)
}

// PrintRun shows the one sample of a study.
func PrintRun(screen *terminal.Screen, study *results.Study) {
	p, run := newPage(study), study.Samples[0]
	screen.Heading(p.Header.Facts)
	screen.Say(terminal.Plain, fmt.Sprintf("%s: %s", run.Strategy, run.Verdict), run.Reason)
	metricGrid(run, sample.Units()).print(screen)
	p.printTables(screen)
}

func metricGrid(run sample.Sample, units []sample.Unit) grid {
	g := grid{Columns: []column{{Head: "figure", Kind: short}, {Head: "value", Kind: numeric}}}
	for _, unit := range units {
		if value, ok := run.Metrics[unit]; ok && unit != sample.Overload {
			g.Rows = append(g.Rows, []cell{{Text: unit.Label()}, {Text: unit.Format(value)}})
		}
	}
	return g
}

func (p page) printTables(screen *terminal.Screen) {
	for _, s := range p.Sections {
		for _, g := range slices.Concat(s.Tables, s.Details) {
			g.print(screen)
		}
	}
}

// print leaves out what a row repeats of the one above it, as the page does.
func (g grid) print(screen *terminal.Screen) {
	var columns []terminal.Column
	for _, c := range g.Columns {
		columns = append(columns, terminal.Column{Head: c.Head, Numeric: c.Kind == numeric})
	}
	rows := make([][]terminal.Cell, len(g.Rows))
	for n, row := range g.Rows {
		for i, c := range row {
			repeats := c.Tone == repeated || i == 0 && g.Continues(n)
			rows[n] = append(rows[n], terminal.Cell{Text: words.When(!repeats, c.Text), Tone: c.Tone})
		}
	}
	screen.Heading(g.Title)
	screen.Table(columns, rows)
	screen.Say(terminal.Quiet, g.Caption)
}
