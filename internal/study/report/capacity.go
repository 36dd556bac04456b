package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

func capacity(study *folder.Study, colors palette) section {
	first := study.Searches[0]
	s := section{ID: "capacity", Title: "Capacity", Intro: fmt.Sprintf(
		"Each strategy was given more and more %s, until it fell behind or its p99 passed %s.", first.Vary, sample.Seconds(first.MaxLag))}
	if first.LongWindow > 0 {
		s.Intro += fmt.Sprintf(" The size that it sustains had to last %s.", sample.Seconds(first.LongWindow))
	}
	endings := grid{Title: "What ended each search"}
	searches := decide.BySize(study.Searches)
	for _, search := range searches {
		endings.add(strategyCell(colors.of(search.Strategy)), textCell("ended by", prose, search.Explanation()), countCell("runs", len(search.Probes)))
	}
	s.Details = []grid{endings}
	s.Figures = []figure{capacityBars(trusted(searches), first.Vary, colors), capacityCurve(trusted(searches), colors)}
	return s
}

// trusted leaves out the searches in which a run failed: what is wrong gets no number.
func trusted(searches []folder.Search) []folder.Search {
	return slices.DeleteFunc(slices.Clone(searches), func(s folder.Search) bool {
		return s.Limit == folder.FailureLimit || len(s.Probes) == 0
	})
}

func capacityBars(searches []folder.Search, vary folder.Dimension, colors palette) figure {
	f := figure{Title: "Size sustained", Caption: "Longer is better.", chart: chart{x: axis{label: string(vary), format: number}}, rowHeight: 26}
	for _, search := range searches {
		look, row := colors.of(search.Strategy), len(f.rows)
		sustained := float64(search.Sustained)
		bracketed := search.Limit == folder.SchedulerLimit
		if sustained > 0 {
			f.add(bar(row, 0, sustained, look.color, 1))
			f.meanings.add("sustained", bar(0, 0, 0, ink, 1))
		}
		if bracketed {
			f.add(bar(row, sustained, float64(search.Failed), look.color, 0.17))
			f.meanings.add("the limit is in here", bar(0, 0, 0, ink, 0.17))
		}
		if sustained > 0 || bracketed {
			f.rows = append(f.rows, look.Name+words.When(!bracketed, " (at least)"))
		}
	}
	return f
}

func capacityCurve(searches []folder.Search, colors palette) figure {
	f := figure{Title: "Lateness by size", Caption: "Each point is one run, in whichever of its queues was worst. Lines join the median at each size."}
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
			glyph := f.verdict(look.color, probe.Sample.Verdict == sample.Overloaded, !probe.Passed)
			points = append(points, point(float64(probe.Size), worst, glyph))
			sizes = append(sizes, max(float64(probe.Size), leastCount))
			if !outlasted(search, probe) {
				bySize[probe.Size] = append(bySize[probe.Size], probe.Sample)
			}
			long = long || probe.Long
		}
		curve := mark{line: look.line(), owner: look.Name}
		for _, size := range slices.Sorted(maps.Keys(bySize)) {
			curve.extend(float64(size), decide.NewRow(search.Strategy, bySize[size]).Cells[sample.P99Worst].Median)
		}
		if len(points) > 0 {
			f.marks = slices.Concat([]mark{curve}, f.marks, points)
			f.strategies.add(look.Name, curve)
		}
	}
	if len(sizes) == 0 {
		return f
	}
	f.Caption = words.Sentences(f.Caption, words.When(long, "Where a size had long runs, they alone decide it, and the line follows them."))
	bound := searches[0].MaxLag
	limit := mark{points: segment(math.Inf(-1), bound, math.Inf(1), bound), line: draw.LineStyle{Color: ink, Width: 0.75}}
	f.add(limit)
	f.meanings.add("limit of "+sample.Seconds(bound), limit)
	slices.Sort(sizes)
	f.x = axis{label: string(searches[0].Vary) + " (log scale)", format: number, logFrom: leastCount, ticks: slices.Compact(sizes)}
	f.y = timeAxis(sample.P99Worst.Label() + " (log scale)")
	f.y.include = []float64{bound}
	return f
}

// outlasted reports whether a probe is a short one at a size that also had a long one.
func outlasted(search folder.Search, probe folder.Probe) bool {
	return !probe.Long && slices.ContainsFunc(search.Probes, func(p folder.Probe) bool { return p.Long && p.Size == probe.Size })
}

// edges gathers the runs in which each strategy gave out, which show why, or else those of the size that it sustained.
// It also returns the station in which most of them are worst.
func edges(study *folder.Study, colors palette) (subjects []subject, late sample.Station) {
	var worst []sample.Station
	for _, search := range trusted(study.Searches) {
		size := cmp.Or(search.FirstFailed(), search.Sustained)
		runs := search.Failures()
		for _, probe := range search.Probes {
			if search.Failed == 0 && probe.Size == size && !outlasted(search, probe) {
				runs = append(runs, probe.Sample)
			}
		}
		look := colors.of(search.Strategy)
		look.strategy, look.size = look.Name, size
		look.Name += " at " + number(float64(size))
		if row := decide.NewRow(search.Strategy, runs); len(row.Samples) > 0 {
			subjects = append(subjects, subject{row, look})
			worst = append(worst, row.Station())
		}
	}
	return subjects, cmp.Or(decide.Commonest(worst), sample.Dispatcher)
}
