package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
)

func capacity(study *results.Study, colors palette) section {
	first := study.Searches[0]
	s := section{ID: "capacity", Title: "Capacity", Intro: fmt.Sprintf(
		"Each strategy was given more and more %s, until it fell behind or its p99 passed %s.", first.Vary, sample.Seconds(first.MaxLag))}
	if first.LongWindow > 0 {
		s.Intro += fmt.Sprintf(" The size that it sustains had to last %s.", sample.Seconds(first.LongWindow))
	}
	endings := grid{Title: "What ended each search", Columns: []column{strategyColumn, {Head: "ended by", Kind: prose}, {Head: "runs", Kind: numeric}}}
	searches := slices.SortedStableFunc(slices.Values(study.Searches), func(a, b results.Search) int { return cmp.Compare(b.Sustained, a.Sustained) })
	for _, search := range searches {
		endings.Rows = append(endings.Rows, []cell{strategyCell(colors.of(search.Strategy)), {Text: search.Ending()}, countCell(len(search.Probes))})
	}
	s.Details = []grid{endings}
	s.Figures = slices.Concat(capacityBars(trusted(searches), colors), capacityCurve(trusted(searches), colors))
	return s
}

// trusted leaves out the searches in which a run failed: what is wrong gets no number.
func trusted(searches []results.Search) []results.Search {
	return slices.DeleteFunc(slices.Clone(searches), func(s results.Search) bool {
		return s.Limit == results.FailureLimit || len(s.Probes) == 0
	})
}

func capacityBars(searches []results.Search, colors palette) []figure {
	f := figure{Title: "Size sustained", Caption: "Longer is better."}
	var c chart
	for _, search := range searches {
		look := colors.of(search.Strategy)
		sustained := float64(search.Sustained)
		row := len(c.rows)
		bracketed := search.Limit == results.SchedulerLimit
		if sustained == 0 && !bracketed {
			continue
		}
		c.x = axis{label: string(search.Vary), format: number}
		c.rows = append(c.rows, look.Name+words.When(!bracketed, " (at least)"))
		if sustained > 0 {
			c.marks = append(c.marks, bar(row, 0, sustained, look.color, 1))
			f.legend.add("sustained", bar(0, 0, 0, ink, 1))
		}
		if bracketed {
			c.marks = append(c.marks, bar(row, sustained, float64(search.Failed), look.color, 0.17))
			f.legend.add("the limit is in here", bar(0, 0, 0, ink, 0.17))
		}
	}
	if len(c.rows) == 0 {
		return nil
	}
	f.chart = byRow(c, 26)
	return []figure{f}
}

func capacityCurve(searches []results.Search, colors palette) []figure {
	f := figure{Title: "Lateness by size", Caption: "Each point is one run, in whichever of its queues was worst. Lines join the median at each size."}
	c := chart{y: timeAxis(sample.P99Worst.Label() + " (log scale)")}
	var keys legend
	var sizes []float64
	long := false
	for _, search := range searches {
		look := colors.of(search.Strategy)
		bySize := map[int][]sample.Sample{}
		var points []mark
		for _, probe := range search.Probes {
			worst, ok := probe.Sample.Metrics[sample.P99Worst]
			if !ok || probe.Sample.Verdict == sample.Invalid {
				continue
			}
			label, shape := "passed", dot
			switch {
			case probe.Sample.Verdict == sample.Overloaded:
				label, shape = overloadedKey, cross
			case !probe.Passed:
				label, shape = "sustained, but too late", ring
			}
			keys.add(label, mark{glyph: shape(ink)})
			points = append(points, point(float64(probe.Size), worst, shape(look.color)))
			sizes = append(sizes, max(float64(probe.Size), countFloor))
			if !outlasted(search, probe) {
				bySize[probe.Size] = append(bySize[probe.Size], probe.Sample)
			}
			long = long || probe.Long
		}
		curve := mark{line: look.line(), owner: look.Name}
		for _, size := range slices.Sorted(maps.Keys(bySize)) {
			median := results.NewRow(search.Strategy, bySize[size]).Cells[sample.P99Worst].Median
			curve.points = append(curve.points, plotter.XY{X: float64(size), Y: median})
		}
		if len(points) > 0 {
			c.marks = slices.Concat([]mark{curve}, c.marks, points)
			f.legend.add(look.Name, curve)
		}
	}
	if len(sizes) == 0 {
		return nil
	}
	f.Caption = words.Sentences(f.Caption, words.When(long, "Where a size had long runs, they alone decide it, and the line follows them."))
	bound := searches[0].MaxLag
	limit := mark{points: segment(math.Inf(-1), bound, math.Inf(1), bound), line: draw.LineStyle{Color: ink, Width: 0.75}}
	keys.add("limit of "+sample.Seconds(bound), limit)
	slices.Sort(sizes)
	c.x = axis{label: string(searches[0].Vary) + " (log scale)", format: number, floor: countFloor, ticks: slices.Compact(sizes)}
	c.y.include = []float64{bound}
	c.marks = append(c.marks, limit)
	f.legend = append(f.legend, keys...)
	f.plotLines(c)
	return []figure{f}
}

// outlasted reports whether a probe is a short one at a size that also had a long one.
func outlasted(search results.Search, probe results.Probe) bool {
	return !probe.Long && slices.ContainsFunc(search.Probes, func(p results.Probe) bool { return p.Long && p.Size == probe.Size })
}

// edges gathers the runs in which each strategy gave out, which show why, or else those of the size that it sustained.
func edges(study *results.Study, colors palette) []subject {
	var subjects []subject
	for _, search := range trusted(study.Searches) {
		size := cmp.Or(search.Failed, search.Sustained)
		runs := search.Failures()
		for _, probe := range search.Probes {
			if search.Failed == 0 && probe.Size == size && !outlasted(search, probe) {
				runs = append(runs, probe.Sample)
			}
		}
		look := colors.of(search.Strategy)
		look.strategy, look.size = look.Name, size
		look.Name += " at " + number(float64(size))
		subjects = append(subjects, subject{results.NewRow(search.Strategy, runs), look})
	}
	return withSamples(subjects)
}
