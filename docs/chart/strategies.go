package main

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

const defaultScenario = "large-cluster"

var strategies = []curve{
	{"global", vermilion, nil},
	{"preempt-goroutine", purple, []vg.Length{6, 3}},
	{"rwlock", blue, []vg.Length{2, 3}},
	{"lockfree", green, nil},
}

var overloadedGlyph = draw.GlyphStyle{Shape: draw.CrossGlyph{}, Radius: 5}

// strategiesPicture has forecasts as lines, and measurements as points.
func strategiesPicture(all samples) [][]*plot.Plot {
	first := strategiesPanel(all, sample.P99Lag, "p99 dispatcher lag")
	for _, s := range strategies {
		first.Legend.Add(s.strategy, s.line(nil))
	}
	first.Legend.Add("measured", scatter(nil, measuredGlyph, color.Black))
	first.Legend.Add("overloaded from here", scatter(nil, overloadedGlyph, color.Black))
	return [][]*plot.Plot{{first, strategiesPanel(all, sample.P99Worst, "p99 worst-queue lag")}}
}

func strategiesPanel(all samples, unit sample.Unit, title string) *plot.Plot {
	p := newPanel(title+": forecast over whole cycles, 2 cores", 5e-5, 1.5)
	for _, s := range strategies {
		line := all.medians(series{defaultScenario, s.strategy, unit, true})
		overloaded := all.medians(series{defaultScenario, s.strategy, sample.Overload, true})
		// An overloaded run's lag is no steady state, so the line ends at the first.
		if end := slices.IndexFunc(overloaded, func(at plotter.XY) bool { return at.Y >= 0.5 }); end >= 0 {
			line = line[:end+1]
			p.Add(scatter(line[end:], overloadedGlyph, s.color))
		}
		p.Add(s.line(line), scatter(all.medians(series{defaultScenario, s.strategy, unit, false}), measuredGlyph, s.color))
	}
	return p
}
