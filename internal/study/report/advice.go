package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// mostChanges keeps the ranking to one screen.
const mostChanges = 12

const limitMeaning = "The next limit is the operation to blame at the next size, and the lock that it holds."

var effectColors = map[results.Effect]uint32{results.Gains: 0x009E73, results.Loses: 0xD55E00}

// adviceSummary is the path if there is one, and else the best changes.
func adviceSummary(advice *results.Advice) grid {
	if len(advice.Path) > 0 {
		g := changeGrid("The path", "step", advice.Baseline, advice.Path)
		for i, step := range advice.Path {
			g.Rows[i+1][0].Text = fmt.Sprintf("%d. %s", i+1, step)
			if step.WithNext {
				g.Rows[i+1][2].Text = "with next"
			}
		}
		g.Caption = words.Sentences("Each step keeps the flags of those before it, and its gain is over the first row.", limitMeaning)
		return g
	}
	gains := advice.With(results.Gains)
	shown := gains[:min(len(gains), mostChanges)]
	g := changeGrid("The changes that gain", "change", advice.Baseline, shown)
	if len(shown) > 0 {
		g.Rows[1][0].Tone = good
	}
	g.Caption = words.Sentences(limitMeaning, words.When(len(gains) > len(shown), fmt.Sprintf("Smaller gains, which --verbose shows: %d.", len(gains)-len(shown))))
	return g
}

// changeGrid has the baseline in its first row.
func changeGrid(title, head string, baseline results.Change, changes []results.Change) grid {
	g := grid{Title: title, Columns: []column{
		{Head: head, Kind: short}, numberColumn("nodes", "sustained-nodes"), numberColumn("gain", "ratio"),
		{Head: "next limit", Kind: short}, {Head: "flags", Kind: prose},
	}}
	for _, c := range append([]results.Change{baseline}, changes...) {
		name, gain := c.String(), noValue
		switch c.Effect {
		case "":
			name += ", as it is"
		case results.Unranked, results.NoGain:
			gain.Text = string(c.Effect)
		default:
			gain = numberCell(words.When(baseline.Nodes == 0, "over ")+results.Percent(c.Gain), c.Gain)
		}
		g.Rows = append(g.Rows, []cell{
			{Text: name}, numberCell(c.Size(), float64(c.Nodes)), gain, {Text: c.LimitedBy()}, textCell(strings.Join(c.OwnFlag(), " ")),
		})
	}
	g.dropEmptyColumns()
	return g
}

// printAdvice adds to the summary what is not worth doing, and what was measured.
func printAdvice(screen *terminal.Screen, advice *results.Advice) {
	screen.Say(terminal.Plain, notWorthDoing(advice)...)
	for _, g := range confirmations(advice).unlessEmpty() {
		g.print(screen)
	}
	screen.Gap()
}

func notWorthDoing(advice *results.Advice) []string {
	if len(advice.Path) > 0 { // a change that gains nothing alone may be among its steps
		return nil
	}
	const mostNamed = 3
	var worse []string
	for _, c := range slices.Backward(advice.With(results.Loses)) {
		worse = append(worse, fmt.Sprintf("%s (%s)", c, results.Percent(c.Gain)))
	}
	return []string{advice.NoGains(), words.When(len(worse) > 0, "Worse: "+words.Some(worse, mostNamed)+".")}
}

func confirmations(advice *results.Advice) grid {
	g := grid{
		Title:   "Measured on this machine",
		Columns: []column{{Head: "change", Kind: short}, {Head: "cores", Kind: numeric}, {Head: "forecast", Kind: numeric}, {Head: "measured", Kind: prose}, {Head: "error", Kind: numeric}},
		Caption: "The error sets the forecast against the middle of the measured range.",
	}
	for _, c := range advice.Confirmed {
		miss := noValue
		if ratio := c.Ratio(); ratio > 0 {
			miss = numberCell(results.Percent(ratio), ratio-1)
		}
		g.Rows = append(g.Rows, []cell{
			{Text: c.Forecast.String()}, countCell(c.Cores), numberCell(c.Forecast.Size(), float64(c.Forecast.Nodes)), {Text: c.Measured.Bracket()}, miss,
		})
	}
	return g
}

func adviceSections(advice *results.Advice) []section {
	path := section{ID: "path", Title: "The path", Intro: fmt.Sprintf("Each step is the best change that is left, on the way to %s.", words.Counted(advice.Target, "node"))}
	if len(advice.Path) > 0 {
		path.Figures = []figure{changeBars("Size after each step", advice.Baseline, advice.Path, "the target", advice.Target)}
	}
	ranking := section{ID: "ranking", Title: "The ranking", Intro: words.Sentences(fmt.Sprintf(
		"Each change was tried alone. Its size is the largest at which the scheduler keeps up, with every p99 within %s.", sample.Seconds(advice.MaxLag)),
		advice.NoGains())}
	if moved := slices.Concat(advice.With(results.Gains), advice.With(results.Loses)); len(moved) > 0 {
		ranking.Figures = []figure{changeBars("Size with each change", advice.Baseline, moved, "with no change", advice.Baseline.Nodes)}
	}
	if len(advice.Changes) > 0 {
		all := changeGrid("Every change", "change", advice.Baseline, advice.Changes)
		all.Folded, all.Caption = true, limitMeaning+" A change that gains less than the resolution is given the baseline's size."
		ranking.Details = []grid{all}
	}
	return []section{path, ranking}
}

// changeBars draws sizes against an upright line.
func changeBars(title string, baseline results.Change, changes []results.Change, lineName string, line int) figure {
	f := figure{Title: title, Caption: "Longer is better."}
	c := chart{x: axis{label: "nodes", format: number}}
	for row, change := range append([]results.Change{baseline}, changes...) {
		look := muted
		if hex, ok := effectColors[change.Effect]; ok {
			look = rgb(hex)
		}
		c.rows = append(c.rows, change.String()+": "+change.Size())
		c.marks = append(c.marks, bar(row, 0, float64(change.Nodes), look, 1))
	}
	rule := mark{points: segment(float64(line), -0.5, float64(line), float64(len(c.rows))-0.5), line: style{color: ink, Stroke: "dashed"}.line()}
	c.marks = append(c.marks, rule)
	f.legend.add(lineName, rule)
	f.chart = byRow(c, 16)
	return f
}
