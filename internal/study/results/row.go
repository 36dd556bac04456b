package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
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

	// behind is the queue that the samples most often fell behind in. It is empty if none names one.
	behind sample.Queue
	// overloadReason is that of the first overloaded sample.
	overloadReason string
	harnessBound   bool
	// ownLock says that a forecast could not run the strategy's lock.
	ownLock bool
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
	row := Row{Strategy: strategy}
	var metrics []map[sample.Unit]float64
	var behind []sample.Queue
	for _, measured := range samples {
		switch {
		case measured.Verdict == sample.Invalid:
			row.Invalid++
			row.ownLock = measured.OwnLocks != nil
			continue
		case measured.Verdict == sample.Overloaded:
			row.Overloaded++
			row.overloadReason = cmp.Or(row.overloadReason, measured.Reason)
		case measured.Late:
			row.Late++
		}
		row.Samples = append(row.Samples, measured)
		row.harnessBound = row.harnessBound || measured.HarnessBound
		metrics = append(metrics, measured.Metrics)
		behind = append(behind, measured.Behind)
	}
	row.Cells = Summarize(metrics)
	row.behind = Commonest(behind)
	return row
}

// Has reports whether any of the row's samples has a metric.
func (r Row) Has(unit sample.Unit) bool { return r.values(unit) != nil }

// leastForP99 is how many events it takes for one to lie beyond the 99th percentile.
const leastForP99 = 100

// FewEvents reads like "the slowest of 20" for a p99 that the typical run took from too few events, and is otherwise empty.
func (r Row) FewEvents(unit sample.Unit) string {
	if !r.Has(unit) {
		return ""
	}
	events := r.Typical(unit).Events[unit]
	return words.When(events > 0 && events < leastForP99, fmt.Sprintf("the slowest of %d", events))
}

// Figure is a cell for a sentence, such as "15 ms" or "70 ms (the slowest of 20)".
func (r Row) Figure(unit sample.Unit) string {
	few := r.FewEvents(unit)
	return r.Cells[unit].String() + words.When(few != "", " ("+few+")")
}

func (r Row) values(unit sample.Unit) []float64 { return r.Cells[unit].Values }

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
	case r.ownLock:
		return "not forecast"
	}
	count := func(word sample.Verdict, n int) string {
		return words.When(n > 0, fmt.Sprintf("%s %d/%d", word, n, total))
	}
	return strings.Join(words.NonEmpty(
		words.When(r.Overloaded+r.Invalid == 0, string(sample.Sustained)),
		count(sample.Overloaded, r.Overloaded), count(sample.Invalid, r.Invalid), count("late", r.Late)), ", ")
}

// Typical returns the sample whose value of a metric is the median, or the next above it. The row must have one.
func (r Row) Typical(unit sample.Unit) sample.Sample {
	return slices.SortedStableFunc(slices.Values(r.Samples), func(a, b sample.Sample) int {
		return cmp.Compare(a.Metrics[unit], b.Metrics[unit])
	})[len(r.Samples)/2]
}

// Queue is where this row fell behind, or else its latest queue.
func (r Row) Queue() sample.Queue { return r.queueFor(sample.P99Worst) }

// queueFor is the queue whose lag explains the row's figure in a unit.
func (r Row) queueFor(unit sample.Unit) sample.Queue {
	if r.IsOverloaded() && r.behind != "" {
		return r.behind
	}
	return cmp.Or(QueueOf(unit), r.latest())
}

// latest is the queue with the highest median p99.
func (r Row) latest() sample.Queue {
	return slices.MaxFunc(sample.Queues(), func(a, b sample.Queue) int { return cmp.Compare(r.P99(a), r.P99(b)) })
}

// P99 is the median of a queue's p99 over the runs.
func (r Row) P99(queue sample.Queue) float64 { return r.Cells[queue.P99()].Median }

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
