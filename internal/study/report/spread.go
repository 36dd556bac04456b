package report

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/plotter"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
)

func spread(subjects []subject, headline sample.Unit, queues ...sample.Queue) section {
	s := section{ID: "spread", Title: "How late, and how often",
		Intro:   "One number hides the differences between runs, and between events.",
		Figures: everyRun(subjects, headline)}
	for _, queue := range slices.Compact(queues) {
		s.Figures = append(s.Figures, percentiles(subjects, queue)...)
	}
	return s
}

func throughput(subjects []subject, headline sample.Unit, late sample.Queue) section {
	s := section{ID: "spread", Title: "Throughput", Intro: "Load was offered as fast as it was taken, so the rate is the measure, not lag.",
		Details: mainCauses(withoutFloor(subjects), late)}
	for _, unit := range slices.Compact([]sample.Unit{headline, sample.LockWait}) {
		s.Figures = append(s.Figures, everyRun(subjects, unit)...)
	}
	return s
}

// everyRun returns no figure for a metric that no run has.
func everyRun(subjects []subject, unit sample.Unit) []figure {
	c := chart{x: metricAxis(unit)}
	var verdicts verdictKeys
	for _, s := range subjects {
		if !s.Has(unit) {
			continue
		}
		for i, run := range s.Samples {
			if value, ok := run.Metrics[unit]; ok {
				glyph := verdicts.glyph(s.style.color, run.Verdict == sample.Overloaded, run.Late)
				c.marks = append(c.marks, point(value, stagger(len(c.rows), i, len(s.Samples), 0.5), glyph))
			}
		}
		c.rows = append(c.rows, s.style.Name)
	}
	if len(c.rows) == 0 {
		return nil
	}
	return []figure{{
		Title: "Every run's " + unit.Label(), legend: verdicts.legend, chart: byRow(c, 28),
		Caption: words.Sentences("Each point is one run.", betterWay(subjects, unit, "Further left", "Further right")),
	}}
}

// percentiles spreads out the tail: a percentile is drawn at "one event in so many", on a logarithmic axis.
// It returns no figure for a queue whose curve was not stored.
func percentiles(subjects []subject, queue sample.Queue) []figure {
	const rarest, worst = 1e4, 1e5
	label := func(oneIn float64) string {
		if oneIn == worst {
			return "worst"
		}
		return strconv.FormatFloat(100-100/oneIn, 'g', 4, 64) + "%"
	}
	c := chart{
		x: axis{label: "percentile", format: label, floor: countFloor, ticks: []float64{2, 10, 100, 1000, rarest, worst}},
		y: timeAxis(results.WaitIn(queue) + " (log scale)"),
	}
	f := figure{Title: words.Capital(results.WaitIn(queue)) + " by percentile",
		Caption: words.Sentences("Each line is the strategy's middle run by this queue's p99.", betterWay(subjects, queue.P99(), "Lower", ""))}
	for _, s := range subjects {
		typical, _ := s.Typical(queue.P99())
		curve := mark{line: s.style.line(), owner: s.style.Name}
		for _, q := range typical.Of(queue).Curve {
			if q.Percentile >= 50 {
				curve.points = append(curve.points, plotter.XY{X: min(100/math.Abs(100-q.Percentile), worst), Y: q.Lag})
			}
		}
		if len(curve.points) > 0 {
			c.marks = append(c.marks, curve)
			f.legend.add(s.label(), curve)
		}
	}
	if len(c.marks) == 0 {
		return nil
	}
	f.plotLines(c)
	return []figure{f}
}
