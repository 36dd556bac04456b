package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// Row summarises the samples of one strategy.
type Row struct {
	Strategy string
	// Samples are the valid ones. A strategy with a failed run has none: what is wrong gets no number.
	Samples []sample.Sample
	// Overloaded, Late and Invalid count samples.
	Overloaded, Late, Invalid int
	Failed                    bool
	Cells                     map[sample.Unit]Cell

	// differsFromBaseline says that the headline does so significantly.
	differsFromBaseline bool
}

func (s *Study) row(strategy string, at Point) Row {
	if s.HasFailed(strategy, at) {
		return Row{Strategy: strategy, Failed: true}
	}
	return NewRow(strategy, s.SamplesOf(strategy, at))
}

// NewRow summarises any samples, such as the probes of one size.
func NewRow(strategy string, samples []sample.Sample) Row {
	row := Row{Strategy: strategy, Cells: map[sample.Unit]Cell{}}
	values := map[sample.Unit][]float64{}
	for _, measured := range samples {
		switch {
		case measured.Verdict == sample.Invalid:
			row.Invalid++
			continue
		case measured.Verdict == sample.Overloaded:
			row.Overloaded++
		case measured.Late:
			row.Late++
		}
		row.Samples = append(row.Samples, measured)
		for unit, value := range measured.Metrics {
			values[unit] = append(values[unit], value)
		}
	}
	for unit, all := range values {
		measured := benchmath.NewSample(all, &benchmath.DefaultThresholds)
		summary := benchmath.AssumeNothing.Summary(measured, Confidence)
		row.Cells[unit] = Cell{unit, summary.Center, summary.Lo, summary.Hi, measured}
	}
	return row
}

// Has reports whether any of the row's samples has a metric.
func (r Row) Has(unit sample.Unit) bool { return r.Cells[unit].values != nil }

func (r Row) values(unit sample.Unit) []float64 { return r.Cells[unit].values.Values }

// overloads has a 1 for each overloaded sample, and a 0 for each other.
func (r Row) overloads() []float64 {
	return append(slices.Repeat([]float64{1}, r.Overloaded), make([]float64, len(r.Samples)-r.Overloaded)...)
}

// IsOverloaded reports whether at least half of the samples were overloaded. A stall can spoil one.
func (r Row) IsOverloaded() bool { return r.Overloaded > 0 && 2*r.Overloaded >= len(r.Samples) }

// IsLate reports whether the row keeps up, but at least half of its samples were late or worse.
func (r Row) IsLate() bool {
	return !r.IsOverloaded() && r.Late > 0 && 2*(r.Late+r.Overloaded) >= len(r.Samples)
}

// Verdict sums up the verdicts: "sustained", "overloaded 2/6", "sustained, late 6/6", "failed" or "no result".
func (r Row) Verdict() string {
	total := len(r.Samples) + r.Invalid
	switch {
	case r.Failed:
		return "failed"
	case total == 0:
		return "no result"
	}
	var parts []string
	count := func(word sample.Verdict, n int) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%s %d/%d", word, n, total))
		}
	}
	count(sample.Overloaded, r.Overloaded)
	count(sample.Invalid, r.Invalid)
	if len(parts) == 0 {
		parts = []string{string(sample.Sustained)}
	}
	count("late", r.Late)
	return strings.Join(parts, ", ")
}

// Typical returns the sample whose value of a metric is the median, or the next above it. The row must have one.
func (r Row) Typical(unit sample.Unit) sample.Sample {
	return slices.SortedStableFunc(slices.Values(r.Samples), func(a, b sample.Sample) int {
		return cmp.Compare(a.Metrics[unit], b.Metrics[unit])
	})[len(r.Samples)/2]
}

// Queue is where this row fell behind, or else its latest queue.
func (r Row) Queue() sample.Queue {
	if r.IsOverloaded() {
		return cmp.Or(mostOftenBehind(r.Samples), r.latest())
	}
	return r.latest()
}

// latest is the queue with the highest median p99.
func (r Row) latest() sample.Queue {
	return slices.MaxFunc(sample.Queues(), func(a, b sample.Queue) int { return cmp.Compare(r.P99(a), r.P99(b)) })
}

// P99 is the median of a queue's p99 over the runs.
func (r Row) P99(queue sample.Queue) float64 { return r.Cells[queue.P99()].Median }

// mostOftenBehind is empty if no sample names a queue.
func mostOftenBehind(samples []sample.Sample) (most sample.Queue) {
	times := map[sample.Queue]int{}
	for _, measured := range samples {
		if measured.Behind != "" {
			times[measured.Behind]++
		}
	}
	for _, queue := range sample.Queues() {
		if times[queue] > times[most] {
			most = queue
		}
	}
	return most
}

// QueueOf is the queue that a unit is about, or empty.
func QueueOf(unit sample.Unit) sample.Queue {
	switch unit {
	case sample.P50Lag, sample.P999Lag, sample.MaxLag:
		return sample.Dispatcher
	}
	for _, queue := range sample.Queues() {
		if queue.P99() == unit {
			return queue
		}
	}
	return ""
}

func (r Row) isClosedLoop() bool { return len(r.Samples) > 0 && r.Samples[0].ClosedLoop }

func (r Row) isHarnessBound() bool {
	return slices.ContainsFunc(r.Samples, func(s sample.Sample) bool { return s.HarnessBound })
}

// overloadReason is that of the first overloaded sample, or empty.
func (r Row) overloadReason() string {
	for _, measured := range r.Samples {
		if measured.Verdict == sample.Overloaded {
			return measured.Reason
		}
	}
	return ""
}
