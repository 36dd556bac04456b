package report

import (
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// stations shows all the waits side by side, because a strategy can cure one station by making another late.
// shared is the station that the ranking is about; it is explained for every strategy, beside that strategy's own worst.
func stations(all []subject, shared sample.Station, moved grid) []section {
	s := section{ID: "queues", Title: "Where the wait is",
		Intro: "Work waits in queues: node events at the central dispatcher, then at the scheduler's workers; " +
			"preemption orders; applications' calls; and readers' reports. A cure for one can move the wait to another."}
	strategies := withoutFloor(all)
	if slices.ContainsFunc(strategies, func(s subject) bool { return s.explained() != s.Station() }) {
		s.Note = "This folder does not have every queue's blame, so the causes may be those of another queue than the worst. Each row says which."
	}
	moved.Folded = true
	s.Tables = []grid{stationGrid(all), mainCauses(strategies, shared)}
	s.Details = []grid{moved, allCauses(strategies)}
	return []section{s, {
		ID: "charts", Title: "The waits as charts", Note: s.Note,
		Figures: []figure{stationFigure(all), blameFigure(strategies, shared)},
	}}
}

func stationGrid(subjects []subject) grid {
	g := grid{Title: "p99 in each queue", Caption: words.Sentences(
		"The median of each strategy's runs. Lag lasts from the due time to the start of handling, and latency until the call returns.",
		"In bold is the strategy's worst queue: the one with the highest p99"+words.When(slices.ContainsFunc(subjects, subject.IsOverloaded), ", or that it fell behind in")+".")}
	g.Caption = words.Sentences(g.Caption, worstOfRuns(subjects))
	shed := slices.DeleteFunc(slices.Clone(losses), func(unit sample.Unit) bool {
		return !slices.ContainsFunc(subjects, func(s subject) bool { return s.Cells[unit].Median > 0 })
	})
	for _, unit := range shed {
		g.Caption = words.Sentences(g.Caption, meanings[unit])
	}
	for _, s := range subjects {
		row := []cell{strategyCell(s.style), verdictCell(s.Row)}
		for _, station := range sample.Stations() {
			isWorst := station == s.Station() && s.Has(station.P99()) && !s.isFloor()
			row = append(row, medianCell(waitIn(station), s.Row, station.P99()).tonedIf(isWorst, terminal.Strong))
		}
		for _, unit := range shed {
			row = append(row, medianCell(unit.Label(), s.Row, unit))
		}
		g.add(row...)
	}
	return g.withoutEmptyColumns()
}

// showsWorstLag reports whether a station's p99 prints as the worst queue's does. If the worst differs from run to run, none may.
func showsWorstLag(row decide.Row, station sample.Station) bool {
	return median(row.Cells[station.P99()]) == median(row.Cells[sample.P99Worst])
}

// worstOfRuns explains a median of each run's worst station that is none of the stations' medians.
func worstOfRuns(subjects []subject) string {
	var higher []string
	for _, s := range withoutFloor(subjects) {
		worst := s.Cells[sample.P99Worst]
		isShown := func(station sample.Station) bool { return showsWorstLag(s.Row, station) }
		if s.Has(sample.P99Worst) && !slices.ContainsFunc(sample.Stations(), isShown) {
			higher = append(higher, median(worst)+" for "+s.style.Name)
		}
	}
	return words.When(len(higher) > 0,
		"The worst queue differs from run to run, so the median of each run's worst is higher than any figure here: "+words.List(higher)+".")
}

func stationFigure(subjects []subject) figure {
	f := figure{Title: "p99 in each queue", chart: chart{x: timeAxis("p99 (log scale)")}, rowHeight: stemsHeight(len(subjects)),
		Caption: words.Sentences("The median of each strategy's runs.", betterWay(subjects, sample.P99Worst, "Further left", ""))}
	for _, station := range sample.Stations() {
		row, before := len(f.rows), len(f.marks)
		for i, s := range subjects {
			if s.Has(station.P99()) {
				glyph := f.verdict(s.style.color, s.IsOverloaded() && station == s.Station(), false)
				f.add(stem(s.P99(station), stagger(row, i, len(subjects), 0.75), s.style, glyph)...)
				f.strategies.add(s.style.Name, mark{line: s.style.line()})
			}
		}
		if len(f.marks) > before {
			f.rows = append(f.rows, waitIn(station))
		}
	}
	return f
}
