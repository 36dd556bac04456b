package report

import (
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// usage follows the scheduler's leaf queues under the first and the last of the subjects. More lines would hide each other.
func usage(subjects []subject) section {
	s := section{ID: "usage", Title: "Use against guarantee", Small: true,
		Intro: "The leaf queues with the largest guarantees, as dominant shares of the cluster. " +
			"A queue may borrow above its guarantee until another wants its own back."}
	if len(subjects) == 0 {
		return s
	}
	// Only runs of the same seed and size had the same load.
	first, last := subjects[0], subjects[len(subjects)-1]
	runs := []usageRun{{first.style, first.Samples[0]}}
	if i := slices.IndexFunc(last.Samples, func(other sample.Sample) bool {
		return other.Seed == runs[0].Seed && other.Nodes == runs[0].Nodes && other.Reservations == runs[0].Reservations
	}); i >= 0 && len(subjects) > 1 {
		runs = append(runs, usageRun{last.style, last.Samples[i]})
		s.Intro += " The two strategies got the same load. The first is drawn wider, so that it shows where they are equal."
	}
	for _, leaf := range runs[0].Usage {
		if len(leaf.Points) > 1 {
			s.Figures = append(s.Figures, usageFigure(leaf, runs))
		}
	}
	return s
}

type usageRun struct {
	style style
	sample.Sample
}

func usageFigure(leaf sample.Usage, runs []usageRun) figure {
	f := figure{Title: "Use of " + leaf.Queue, smallHeight: smallHeight * 3 / 4}
	f.x = clockAxis("time in the run")
	f.y = axis{label: "share of the cluster", format: func(share float64) string { return number(100*share) + "%" }}
	guarantee := mark{line: draw.LineStyle{Color: ink, Width: 1, Dashes: dashes["dashed"]}}
	for _, p := range leaf.Points {
		guarantee.extend(p.At, p.Guarantee)
	}
	f.meanings.add("guarantee", guarantee)
	for n, run := range runs {
		i := slices.IndexFunc(run.Usage, func(u sample.Usage) bool { return u.Queue == leaf.Queue })
		if i < 0 {
			continue
		}
		used := mark{line: run.style.line()}
		var preempted mark
		if n == 0 && len(runs) > 1 { // so that it shows from under an equal line
			used.line.Width *= 2
		}
		for _, p := range run.Usage[i].Points {
			used.extend(p.At, p.Used)
			if p.Preempted > 0 {
				preempted.glyph = f.glyph(triangle, run.style.color, "lost containers to preemption")
				preempted.extend(p.At, p.Used)
			}
		}
		f.add(used, preempted)
		f.strategies.add(run.style.Name, used)
	}
	f.add(guarantee)
	return f
}
