package report

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// Print shows a study on the terminal: the answer, one table and the causes. Verbose adds every table of the page.
// It returns the commands to try next, which end the output.
func Print(screen *terminal.Screen, study *folder.Study, verbose bool) (next [][]string) {
	r := newResult(study)
	finding := r.finding()
	printAnswer(screen, r, finding, r.summary())
	if verbose {
		printDetails(screen, r, finding, "summary")
	}
	return finding.Next
}

// PrintRun is Print for a study that is one run. Its causes end with the table of locks.
func PrintRun(screen *terminal.Screen, study *folder.Study, verbose bool) (next [][]string) {
	r := newResult(study)
	finding := r.runFinding()
	printAnswer(screen, r, finding, metricGrid(study.Samples[0], verbose))
	if verbose {
		printDetails(screen, r, finding, "summary", "comparison")
	} else {
		g := lockGrid([]subject{{Row: r.Last().Rows[0]}})
		g.dropColumn(0)
		g.print(screen)
	}
	return finding.Next
}

func printAnswer(screen *terminal.Screen, r result, finding Finding, table grid) {
	screen.Say(terminal.Plain, r.heading(folder.Point{}))
	screen.Gap()
	screen.Say(terminal.Strong, finding.Answer[0])
	screen.Say(terminal.Plain, finding.Answer[1:]...)
	table.Title = ""
	table.print(screen)
	screen.Gap()
	if r.Advice != nil {
		screen.Say(terminal.Plain, notWorthDoing(r.Advice)...)
		confirmations(r.Advice).print(screen)
	}
	for i, late := range finding.late {
		screen.Say(terminal.Strong, late.title())
		shown := 2
		if i == 0 {
			shown = 3
		}
		for n, cause := range late.causes() {
			if n < shown && cause.Share >= 0.05 || n == 0 {
				screen.Item(words.Percent(cause.Share), causeWords(cause, late.IsForecast()))
			}
		}
	}
	screen.Gap()
	for _, warning := range finding.Warnings {
		screen.Say(terminal.Warn, "Warning: "+warning)
	}
}

// printDetails prints the rest of the finding, and the tables of all but some sections of the page.
func printDetails(screen *terminal.Screen, r result, finding Finding, except ...string) {
	screen.Gap()
	screen.Say(terminal.Plain, finding.Details...)
	for _, s := range newPage(r).Sections {
		tables := slices.Concat(s.Tables, s.Details)
		if len(tables) == 0 || slices.Contains(except, s.ID) {
			continue
		}
		screen.Gap()
		screen.Say(terminal.Plain, s.Intro, s.Note)
		for _, g := range tables {
			g.print(screen)
		}
	}
	settings := grid{Title: "Machine and parameters"}
	for _, setting := range r.Settings() {
		if setting.Key != "costs" { // they have a table
			settings.add(textCell("setting", short, setting.Key), textCell("value", short, setting.Value))
		}
	}
	settings.print(screen)
}

// metricGrid has every metric of a run, or only each station's p99, the rate, and the counts of lost work that are not zero.
func metricGrid(run sample.Sample, all bool) (g grid) {
	always := []sample.Unit{sample.GrantRate, sample.LockWait, sample.P99PlanLag}
	row := decide.NewRow(run.Strategy, []sample.Sample{run})
	for _, station := range sample.Stations() {
		if !run.ClosedLoop {
			always = append(always, station.P99())
		}
	}
	for _, unit := range sample.Units() {
		value, ok := run.Metrics[unit]
		if ok && unit != sample.Overload && (all || slices.Contains(always, unit) || value > 0 && slices.Contains(losses, unit)) {
			label := unit.Label()
			if few := slowestOf(row, unit); few != "" {
				label = words.Name(unit) + ", " + few
			}
			g.add(textCell("figure", short, label), numberCell("value", unit.Format(value)))
		}
	}
	if all {
		g.Caption = fmt.Sprintf("Scheduler workers: %d. Preemption orders are applied on: %s. Window: %s%s.",
			run.Workers, run.PreemptOn, sample.Seconds(run.Duration), words.When(run.Bursts > 1, fmt.Sprintf(", the mean of %d bursts", run.Bursts)))
	}
	return g
}

// print leaves out what a row repeats of the one above it, as the page does.
func (g grid) print(screen *terminal.Screen) {
	if len(g.Rows) == 0 {
		return
	}
	rows := make([][]terminal.Cell, len(g.Rows))
	for n, row := range g.Rows {
		for i, c := range row {
			repeats := c.Tone == repeated || i == 0 && g.Continues(n)
			rows[n] = append(rows[n], terminal.Cell{Head: c.Head, Text: words.When(!repeats, c.Text), Tone: c.Tone, Numeric: c.Kind == numeric})
		}
	}
	screen.Heading(g.Title)
	screen.Table(rows)
	screen.Caption(g.Caption)
}
