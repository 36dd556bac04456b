package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"

	"golang.org/x/perf/benchmath"
)

const (
	// Alpha is the chance, over all the comparisons of a study together, of calling equal strategies different.
	Alpha = 0.05
	// Confidence is the level of the interval around a median.
	Confidence = 0.95
	// IntervalSamples is the fewest samples that give an interval at that level.
	IntervalSamples = 6
)

// Table compares the strategies at one point.
type Table struct {
	Point Point
	// Headline is the unit that ranks the rows.
	Headline sample.Unit
	// Rows has one row for each of the study's strategies; the first is the baseline.
	Rows []Row
	// Floor is the harness alone, or nil when that was not measured.
	Floor *Row

	forecast bool
	// comparisons counts those against the baseline in the whole study.
	comparisons int
}

// Cell is the median of one metric. Lo and Hi are infinite with fewer than IntervalSamples samples.
type Cell struct {
	Unit           sample.Unit
	Median, Lo, Hi float64
	// Values are in rising order.
	Values []float64
}

// Summarize returns a cell for each metric that any of some runs has.
func Summarize(runs []map[sample.Unit]float64) map[sample.Unit]Cell {
	values := map[sample.Unit][]float64{}
	for _, metrics := range runs {
		for unit, value := range metrics {
			values[unit] = append(values[unit], value)
		}
	}
	cells := map[sample.Unit]Cell{}
	for unit, all := range values {
		measured := sorted(all)
		summary := benchmath.AssumeNothing.Summary(measured, Confidence)
		cells[unit] = Cell{unit, summary.Center, summary.Lo, summary.Hi, measured.Values}
	}
	return cells
}

// Tables returns one table for each point of a comparison, and none for a capacity study.
func (s *Study) Tables() []Table {
	if len(s.Searches) > 0 || s.Advice != nil {
		return nil
	}
	var tables []Table
	points := s.Axes.Points()
	for _, point := range points {
		table := Table{Point: point, Headline: s.Parameters.Headline(), forecast: s.IsForecast(), comparisons: max(len(s.Strategies)-1, 1) * len(points)}
		for _, strategy := range s.Strategies {
			table.Rows = append(table.Rows, s.row(strategy, point))
		}
		if floor := s.row(sample.NoScheduler, point); len(floor.Samples) > 0 {
			table.Floor = &floor
		}
		tables = append(tables, table)
	}
	markDifferences(tables)
	return tables
}

// markDifferences tests every row's headline against its baseline's, with Holm's correction over all the tables.
func markDifferences(tables []Table) {
	type test struct {
		row    *Row
		chance float64
	}
	var tests []test
	for _, table := range tables {
		baseline, unit := table.Rows[0], table.Headline
		for i, row := range table.Rows {
			if i > 0 && baseline.Has(unit) && row.Has(unit) {
				tests = append(tests, test{&table.Rows[i], evidence(baseline.values(unit), row.values(unit))})
			}
		}
	}
	slices.SortFunc(tests, func(a, b test) int { return cmp.Compare(a.chance, b.chance) })
	for i, test := range tests {
		if test.chance > Alpha/float64(len(tests)-i) {
			return
		}
		test.row.differsFromBaseline = true
	}
}

// LateAfter is the p99, in seconds, above which the table's samples were marked late.
func (t Table) LateAfter() float64 {
	for _, row := range t.Rows {
		if len(row.Samples) > 0 {
			return cmp.Or(row.Samples[0].MaxLag, sample.LateAfter)
		}
	}
	return sample.LateAfter
}

// Ranked returns the rows that have a result, best first.
func (t Table) Ranked() []Row {
	ranked := slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return !row.Has(t.Headline) })
	slices.SortStableFunc(ranked, func(a, b Row) int { return t.order(a, b, t.Headline) })
	return ranked
}

// order puts the better median first. In the headline, an overloaded row never ranks above one that keeps up.
func (t Table) order(a, b Row, unit sample.Unit) int {
	switch {
	case unit != t.Headline || a.IsOverloaded() == b.IsOverloaded():
		return int(unit.Better()) * cmp.Compare(b.Cells[unit].Median, a.Cells[unit].Median)
	case a.IsOverloaded():
		return 1
	}
	return -1
}

// LateQueue is the one in which strategies most often fell behind, in any of the tables. If none did, it is the one
// that the headline is about, or else the latest in the first table.
func LateQueue(tables ...Table) sample.Queue {
	var behind []sample.Queue
	for _, table := range tables {
		for _, row := range table.Ranked() {
			if row.IsOverloaded() {
				behind = append(behind, row.Queue())
			}
		}
	}
	latest := slices.MaxFunc(tables[0].Rows, func(a, b Row) int { return cmp.Compare(a.P99(a.latest()), b.P99(b.latest())) })
	return cmp.Or(Commonest(behind), QueueOf(tables[0].Headline), latest.latest())
}

// Commonest is the queue that is named most often, or empty if none is.
func Commonest(queues []sample.Queue) (most sample.Queue) {
	times := map[sample.Queue]int{}
	for _, queue := range queues {
		times[queue]++
	}
	delete(times, "")
	for _, queue := range sample.Queues() {
		if times[queue] > times[most] {
			most = queue
		}
	}
	return most
}

// String is the formatted median, or "-" for the zero Cell of a metric that was not measured.
func (c Cell) String() string {
	if c.Values == nil {
		return "-"
	}
	return c.Unit.Format(c.Median)
}

// HasInterval reports whether there are enough samples for one.
func (c Cell) HasInterval() bool { return c.Values != nil && !math.IsInf(c.Hi-c.Lo, 0) }

// Interval reads like "1.1 ms to 2.4 ms", or "-" when there are too few samples.
func (c Cell) Interval() string {
	if !c.HasInterval() {
		return "-"
	}
	return c.Unit.Format(c.Lo) + " to " + c.Unit.Format(c.Hi)
}

// FormatP writes a p-value.
func FormatP(p float64) string {
	if p < 0.001 {
		return "p<0.001"
	}
	return fmt.Sprintf("p=%.3f", p)
}

// FormatRatio writes the ratio of two values as a change in percent.
func FormatRatio(ratio float64) string {
	if math.IsInf(ratio, 0) || math.IsNaN(ratio) {
		return "from 0"
	}
	if ratio > 0 {
		ratio = max(ratio, 0.001) // only a fall to nothing is -100%
	}
	return fmt.Sprintf("%+.1f%%", 100*(ratio-1))
}
