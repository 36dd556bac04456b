package report

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// mostChanges keeps the ranking to one screen.
const mostChanges = 12

const withNext = "with next"

// columnMeanings explains a table of changes. An older folder has no lag.
func columnMeanings(baseline folder.Change) string {
	return words.Sentences(words.When(lagNow(baseline) != "", "Lag now is the worst queue's p99 at the size that was given."),
		"The next limit is what gives out at the next size, and any lock that it holds.")
}

var effectColors = map[folder.Effect]color.RGBA{folder.Gains: rgb(0x009E73), folder.Loses: rgb(0xD55E00)}

// adviceSummary is the path if there is one, and else the best changes.
func adviceSummary(advice *folder.Advice, winner string) grid {
	if len(advice.Path) > 0 {
		g := changeGrid("The path", "step", advice.Baseline, advice.Path)
		for i, step := range advice.Path {
			g.Rows[i+1][0] = textCell("step", short, fmt.Sprintf("%d. %s", i+1, step))
		}
		g.Caption = words.Sentences("Each step keeps the flags of those before it, and its gain is over the first row.",
			words.When(slices.ContainsFunc(advice.Path, func(c folder.Change) bool { return c.WithNext }),
				"A step marked “"+withNext+"” gains only together with the one after it."),
			columnMeanings(advice.Baseline))
		return g
	}
	gains := advice.With(folder.Gains)
	shown := gains[:min(len(gains), mostChanges)]
	g := changeGrid("The changes that gain", "change", advice.Baseline, shown)
	if winner != "" {
		g.Rows[1][0].Tone = terminal.Good
	}
	g.Caption = words.Sentences(columnMeanings(advice.Baseline), words.When(len(gains) > len(shown), fmt.Sprintf("Smaller gains, which --verbose shows: %d.", len(gains)-len(shown))))
	return g
}

// changeGrid has the baseline in its first row.
func changeGrid(title, head string, baseline folder.Change, changes []folder.Change) grid {
	g := grid{Title: title}
	for _, c := range append([]folder.Change{baseline}, changes...) {
		gain := numberCell("gain", words.When(baseline.Nodes == 0, "over ")+percentChange(c.Gain), digits("ratio", c.Gain)).
			onlyIf((c.Effect == folder.Gains || c.Effect == folder.Loses) && baseline.Failed != 1)
		gain.fields = append(gain.fields, field{"effect", string(c.Effect)})
		if c.Effect == folder.Unranked || c.Effect == folder.NoGain || c.Effect == folder.Unclear {
			gain.Text = string(c.Effect)
		}
		if c.WithNext {
			gain.Text, gain.fields[1].value = withNext, withNext
		}
		g.add(
			textCell(head, short, c.String()+words.When(c.Effect == "", ", as it is")),
			numberCell("nodes", sizeOf(c), digits("sustained-nodes", float64(c.Nodes))),
			gain,
			numberCell("lag now", lagNow(c), digits("lag-now-sec", c.LagNow), field{"overloaded now", strconv.FormatBool(c.OverloadedNow)}).onlyIf(lagNow(c) != ""),
			textCell("next limit", short, c.EndedBy()),
			textCell("flags", prose, strings.Join(c.Edits.Last().Flags(), " ")))
	}
	return g.withoutEmptyColumns()
}

func notWorthDoing(advice *folder.Advice) []string {
	if len(advice.Path) > 0 { // a change that gains nothing alone may be among its steps
		return nil
	}
	const mostNamed = 3
	var worse []string
	for _, c := range slices.Backward(advice.With(folder.Loses)) {
		worse = append(worse, fmt.Sprintf("%s (%s)", c, percentChange(c.Gain)))
	}
	return []string{noGains(advice), luckLeavesOpen(advice), words.When(len(worse) > 0, "Worse: "+words.Some(worse, mostNamed)+".")}
}

func confirmations(advice *folder.Advice) grid {
	g := grid{Title: "Measured on this machine", Caption: "The error sets the forecast against the middle of the measured range."}
	for _, c := range advice.Confirmed {
		g.add(
			textCell("change", short, c.Forecast.String()),
			countCell("cores", c.Cores),
			numberCell("forecast", sizeOf(c.Forecast), digits("forecast", float64(c.Forecast.Nodes))),
			textCell("measured", prose, Bracket(c.Measured)),
			numberCell("error", percentChange(decide.ForecastError(c)), digits("error", decide.ForecastError(c)-1)).onlyIf(decide.ForecastError(c) > 0))
	}
	return g
}

func adviceSections(advice *folder.Advice) []section {
	var all grid
	if len(advice.Changes) > 0 {
		all = changeGrid("Every change", "change", advice.Baseline, advice.Changes)
		all.Folded, all.Caption = true, columnMeanings(advice.Baseline)+" A change that makes no difference is given the baseline's size."
	}
	moved := slices.Concat(advice.With(folder.Gains), advice.With(folder.Loses))
	return []section{{
		ID: "path", Title: "The path",
		Intro:   fmt.Sprintf("Each step is the best change that is left, on the way to %s.", words.Counted(advice.Target, "node")),
		Figures: []figure{changeBars("Size after each step", "The steps add up: each bar has its own change and all those above it.", advice.Baseline, advice.Path, "the target", advice.Target)},
	}, {
		ID: "ranking", Title: "The ranking",
		Intro: fmt.Sprintf("Each change was tried alone. Its size is the largest at which the scheduler keeps up, with every p99 within %s. %s",
			sample.Seconds(advice.MaxLag), words.Sentences(noGains(advice), luckLeavesOpen(advice))),
		Figures: []figure{changeBars("Size with each change", "Each bar has one change alone.", advice.Baseline, moved, "with no change", advice.Baseline.Nodes)},
		Details: []grid{all},
	}}
}

// changeBars draws sizes against an upright line.
func changeBars(title, caption string, baseline folder.Change, changes []folder.Change, lineName string, line int) figure {
	if len(changes) == 0 {
		return figure{}
	}
	f := figure{Title: title, Caption: caption + " Longer is better.", chart: chart{x: axis{label: "nodes", format: number}}, rowHeight: 16}
	for row, change := range append([]folder.Change{baseline}, changes...) {
		f.rows = append(f.rows, change.String()+": "+sizeOf(change))
		f.add(bar(row, 0, float64(change.Nodes), cmp.Or(effectColors[change.Effect], muted), 1))
	}
	rule := mark{points: segment(float64(line), -0.5, float64(line), float64(len(f.rows))-0.5), line: style{color: ink, Stroke: "dashed"}.line()}
	f.add(rule)
	f.meanings.add(lineName, rule)
	return f
}
