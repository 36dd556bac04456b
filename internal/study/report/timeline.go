package report

import (
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// timelines draws each strategy's worst station, and behind it the shared one where that is another.
func timelines(subjects []subject, shared sample.Station) section {
	s := section{ID: "time", Title: "Wait and backlog over time", Small: true,
		Intro: "One run of each strategy, the middle one by p99, in its worst queue. The logarithmic scales are shared. " +
			"Above is the longest wait of the work due at each moment, and below the backlog. " + gapMeaning(subjects)}
	clock := clockAxis("")
	wait := axis{label: "wait", format: sample.Seconds, logFrom: 1e-6}
	backlog := axis{label: "backlog", format: number, logFrom: leastCount}
	for _, subject := range subjects {
		run := subject.Typical(subject.Station().P99())
		stations := timelineStations(subject, run, shared)
		if len(stations) == 0 {
			continue
		}
		if stations[0] != subject.Station() {
			s.Note = "This folder does not have every queue's timeline, so a chart may show another queue than the worst. Its title says which."
		}
		f := timeline(subject, run, stations)
		s.Figures = append(s.Figures, f)
		_, waits := f.values()
		_, backlogs := f.below.values()
		clock.include = append(clock.include, run.Duration)
		wait.include = append(wait.include, waits...)
		backlog.include = append(backlog.include, backlogs...)
	}
	for i := range s.Figures {
		f := &s.Figures[i]
		f.x, f.y = clock, wait
		f.below.x, f.below.y = clock, backlog
		f.below.x.label = "time in the run"
	}
	return s
}

func gapMeaning(subjects []subject) string {
	if slices.ContainsFunc(subjects, func(s subject) bool { return s.Overloaded > 0 }) {
		return "In a gap, no work reached the queue: none was due, or an overload held it up on the way. " +
			"Waits are cut off when the run ends, so an overloaded queue's line can fall there."
	}
	return "A gap is a time in which nothing was due."
}

// timelineStations are those to draw that the run has a timeline of, the main one first.
func timelineStations(s subject, run sample.Sample, shared sample.Station) []sample.Station {
	missing := func(station sample.Station) bool { return len(run.Of(station).Timeline) == 0 }
	if shared == s.Station() && s.waitsUpstream() { // events that never left the dispatcher are in no later timeline
		shared = sample.Dispatcher
	}
	stations := slices.DeleteFunc(slices.Compact([]sample.Station{s.Station(), shared}), missing)
	if len(stations) == 0 && !missing(sample.Dispatcher) {
		return []sample.Station{sample.Dispatcher}
	}
	return stations
}

// busyStretches splits a timeline where nothing was due. That is no wait of zero, and a line across it would be a wait that never was.
func busyStretches(timeline []sample.Slice) (stretches [][]sample.Slice) {
	start := 0
	for end := range len(timeline) + 1 {
		if end < len(timeline) && (timeline[end].Lag > 0 || timeline[end].Backlog > 0) {
			continue
		}
		if end > start {
			stretches = append(stretches, timeline[start:end])
		}
		start = end + 1
	}
	return stretches
}

// timeline leaves the axes to its caller.
func timeline(s subject, run sample.Sample, stations []sample.Station) figure {
	f := figure{Title: s.label() + ": " + waitIn(stations[0]) + " over time", smallHeight: smallHeight,
		chart: chart{rules: run.Rounds}, below: &chart{rules: run.Rounds}}
	lines := []draw.LineStyle{{Color: s.style.color, Width: 1.25}, {Color: ink, Width: 0.7}}
	for i, station := range stations {
		dotted := mark{line: lines[i], glyph: draw.GlyphStyle{Color: lines[i].Color, Radius: 0.8 + lines[i].Width, Shape: dot}}
		f.meanings.add(waitIn(station), dotted)
		for _, stretch := range busyStretches(run.Of(station).Timeline) {
			wait := mark{line: lines[i]}
			if len(stretch) < 4 { // too short to see as a line
				wait = dotted
			}
			backlog := wait
			for _, slice := range stretch {
				wait.extend(slice.At, slice.Lag)
				backlog.extend(slice.At, float64(slice.Backlog))
			}
			f.marks = slices.Insert(f.marks, 0, wait)
			f.below.marks = slices.Insert(f.below.marks, 0, backlog)
		}
	}
	if len(run.Rounds) > 0 {
		f.meanings.add("preemption round", mark{glyph: upright.in(ruleLine.Color)})
	}
	return f
}
