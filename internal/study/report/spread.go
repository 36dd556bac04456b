package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

func spread(subjects []subject, headline sample.Unit, stations ...sample.Station) section {
	s := section{ID: "spread", Title: "How late, and how often",
		Intro:   "One number hides the differences between runs, and between events.",
		Figures: []figure{everyRun(subjects, headline)}}
	for _, station := range slices.Compact(stations) {
		s.Figures = append(s.Figures, percentiles(subjects, station))
	}
	return s
}

func throughput(subjects []subject, headline sample.Unit, late sample.Station) section {
	s := section{ID: "spread", Title: "Throughput", Intro: "Load was offered as fast as it was taken, so the rate is the measure, not lag.",
		Details: []grid{mainCauses(withoutFloor(subjects), late)}}
	for _, unit := range slices.Compact([]sample.Unit{headline, sample.LockWait}) {
		s.Figures = append(s.Figures, everyRun(subjects, unit))
	}
	return s
}

func everyRun(subjects []subject, unit sample.Unit) figure {
	f := figure{Title: "Every run's " + unit.Label(), chart: chart{x: metricAxis(unit)}, rowHeight: 28,
		Caption: words.Sentences("Each point is one run.", betterWay(subjects, unit, "Further left", "Further right"))}
	for _, s := range subjects {
		for i, run := range s.Samples {
			if value, ok := run.Metrics[unit]; ok {
				glyph := f.verdict(s.style.color, run.Verdict == sample.Overloaded, run.Late)
				f.add(point(value, stagger(len(f.rows), i, len(s.Samples), 0.5), glyph))
			}
		}
		if s.Has(unit) {
			f.rows = append(f.rows, s.style.Name)
		}
	}
	return f
}

// percentiles spreads out the tail: a percentile is drawn at "one event in so many", on a logarithmic axis.
func percentiles(subjects []subject, station sample.Station) figure {
	const rarest, worst = 1e4, 1e5
	label := func(oneIn float64) string {
		if oneIn == worst {
			return "worst"
		}
		return strconv.FormatFloat(100-100/oneIn, 'g', 4, 64) + "%"
	}
	f := figure{Title: words.Capital(waitIn(station)) + " by percentile",
		Caption: words.Sentences("Each line is the strategy's middle run by this queue's p99.",
			"From the last percentile that the run has events enough for, it goes straight to the worst.", betterWay(subjects, station.P99(), "Lower", ""))}
	f.x = axis{label: "percentile", format: label, logFrom: leastCount, ticks: []float64{2, 10, 100, 1000, rarest, worst}}
	f.y = timeAxis(waitIn(station) + " (log scale)")
	for _, s := range subjects {
		curve := mark{line: s.style.line(), owner: s.style.Name}
		run := s.Typical(station.P99())
		events := float64(run.Events[station.P99()]) // an older folder has no count
		for _, quantile := range run.Of(station).Curve {
			oneIn := min(100/math.Abs(100-quantile.Percentile), worst)
			if isSupported := events == 0 || math.Round(oneIn) <= events || quantile.Percentile == 100; quantile.Percentile >= 50 && isSupported {
				curve.extend(oneIn, quantile.Lag)
			}
		}
		if len(curve.points) > 0 {
			f.add(curve)
			f.strategies.add(s.label(), curve)
		}
	}
	return f
}
