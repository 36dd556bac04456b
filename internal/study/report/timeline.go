package report

import (
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
)

// timelines draws each strategy's worst queue, and behind it the shared one where that is another.
func timelines(subjects []subject, shared sample.Queue) section {
	s := section{ID: "time", Title: "Wait and backlog over time", Small: true,
		Intro: "One run of each strategy, the middle one by p99, in its worst queue. The logarithmic scales are shared. " +
			"Above is the longest wait of the work due at each moment, and below the backlog. A gap is a time in which nothing was due." +
			words.When(slices.ContainsFunc(subjects, subject.IsOverloaded), " Waits are cut off when the run ends, so an overloaded queue's line can fall there.")}
	scales := timelineScales{clockAxis(""), axis{label: "wait", format: sample.Seconds, floor: 1e-6}, axis{label: "backlog", format: number, floor: countFloor}}
	var all []timeline
	for _, subject := range subjects {
		t := newTimeline(subject, shared)
		if len(t.queues) == 0 {
			continue
		}
		if t.queues[0] != subject.Queue() {
			s.Note = "This folder does not have every queue's timeline, so a chart may show another queue than the worst. Its title says which."
		}
		all = append(all, t)
		scales.widen(t)
	}
	for _, t := range all {
		s.Figures = append(s.Figures, t.figure(scales))
	}
	return s
}

// timeline is the stored timelines of one run, the main one first.
type timeline struct {
	subject
	run    sample.Sample
	queues []sample.Queue
}

func newTimeline(s subject, shared sample.Queue) timeline {
	t := timeline{subject: s}
	t.run, _ = s.Typical(s.Queue().P99())
	missing := func(q sample.Queue) bool { return len(t.run.Of(q).Timeline) == 0 }
	if shared == s.Queue() && s.waitsUpstream() { // events that never left the dispatcher are in no later timeline
		shared = sample.Dispatcher
	}
	t.queues = slices.DeleteFunc(slices.Compact([]sample.Queue{s.Queue(), shared}), missing)
	if len(t.queues) == 0 && !missing(sample.Dispatcher) {
		t.queues = []sample.Queue{sample.Dispatcher}
	}
	return t
}

type timelineScales struct{ clock, wait, backlog axis }

func (s *timelineScales) widen(t timeline) {
	s.clock.include = append(s.clock.include, t.run.Duration)
	for _, q := range t.queues {
		for _, slice := range slices.Concat(busyStretches(t.run.Of(q).Timeline)...) {
			s.wait.include = append(s.wait.include, slice.Lag)
			s.backlog.include = append(s.backlog.include, float64(slice.Backlog))
		}
	}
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

// trace is a line through one stretch, with dots if that is too short to see.
func trace(stretch []sample.Slice, look mark, value func(sample.Slice) float64) mark {
	for _, slice := range stretch {
		look.points = append(look.points, plotter.XY{X: slice.At, Y: value(slice)})
	}
	if len(stretch) < 4 {
		return dotted(look)
	}
	return look
}

func dotted(look mark) mark {
	look.glyph = draw.GlyphStyle{Color: look.line.Color, Radius: 0.8 + look.line.Width, Shape: draw.CircleGlyph{}}
	return look
}

func (t timeline) figure(scales timelineScales) figure {
	f := figure{Title: t.label() + ": " + results.WaitIn(t.queues[0]) + " over time"}
	waits := chart{x: scales.clock, y: scales.wait, rules: t.run.Rounds}
	backlogs := chart{x: scales.clock, y: scales.backlog, rules: t.run.Rounds}
	backlogs.x.label = "time in the run"
	looks := []mark{{line: draw.LineStyle{Color: t.style.color, Width: 1.25}}, {line: draw.LineStyle{Color: ink, Width: 0.7}}}
	for i, q := range t.queues {
		for _, stretch := range busyStretches(t.run.Of(q).Timeline) {
			waits.marks = slices.Insert(waits.marks, 0, trace(stretch, looks[i], func(s sample.Slice) float64 { return s.Lag }))
			backlogs.marks = slices.Insert(backlogs.marks, 0, trace(stretch, looks[i], func(s sample.Slice) float64 { return float64(s.Backlog) }))
		}
		f.legend.add(results.WaitIn(q), dotted(looks[i]))
	}
	if len(t.run.Rounds) > 0 {
		f.legend.add("preemption round", mark{glyph: upright(ruleLine.Color)})
	}
	f.chart = drawing{smallWidth, smallHeight, []chart{waits, backlogs}}
	return f
}
