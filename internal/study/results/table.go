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
	// Columns are the metrics of a compact table, the headline first. A Row has every metric.
	Columns []sample.Unit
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
	values         *benchmath.Sample
}

// Change is the difference between two medians.
type Change struct {
	// Ratio is the median over the baseline's.
	Ratio float64
	// P is the Mann-Whitney p-value, uncorrected.
	P float64
	// Significant holds after Holm's correction over the whole study.
	Significant bool
}

// Tables returns one table for each point of a comparison, and none for a capacity study.
func (s *Study) Tables() []Table {
	if len(s.Searches) > 0 || len(s.Strategies) == 0 {
		return nil
	}
	var tables []Table
	var changes []*Change
	points := s.Axes.Points()
	for _, point := range points {
		table := s.table(point)
		table.comparisons = max(len(s.Strategies)-1, 1) * len(points)
		for _, row := range table.Rows {
			if row.Change != nil {
				changes = append(changes, row.Change)
			}
		}
		tables = append(tables, table)
	}
	slices.SortFunc(changes, func(a, b *Change) int { return cmp.Compare(a.P, b.P) })
	for i, change := range changes {
		if change.P > Alpha/float64(len(changes)-i) {
			break
		}
		change.Significant = true
	}
	return tables
}

func (s *Study) table(at Point) Table {
	table := Table{Point: at, Headline: s.Parameters.Headline(), forecast: s.IsForecast()}
	for i, strategy := range s.Strategies {
		row := s.row(strategy, at)
		if i > 0 {
			row.Change = compareRows(table.Rows[0], row, table.Headline)
		}
		table.Rows = append(table.Rows, row)
	}
	if floor := s.row(sample.NoScheduler, at); len(floor.Samples) > 0 {
		table.Floor = &floor
	}
	table.Columns = table.columns(s.Parameters.ClosedLoop)
	return table
}

func (t Table) columns(closedLoop bool) []sample.Unit {
	others := []sample.Unit{sample.P99Lag, sample.P99SchedLag, sample.P99PreemptLag, sample.P99Call, sample.P99Report, sample.GrantRate}
	if closedLoop {
		others = []sample.Unit{sample.GrantRate, sample.LockWait, sample.AllocsPerGrant, sample.Conflicts}
	}
	return append([]sample.Unit{t.Headline}, slices.DeleteFunc(others, func(unit sample.Unit) bool {
		return unit == t.Headline || !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Has(unit) })
	})...)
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

func (t Table) median(row Row) float64 { return row.Cells[t.Headline].Median }

// Ranked returns the rows that have a result, best first. An overloaded one never ranks above one that keeps up.
func (t Table) Ranked() []Row {
	ranked := slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return !row.Has(t.Headline) })
	slices.SortStableFunc(ranked, func(a, b Row) int {
		switch {
		case a.IsOverloaded() == b.IsOverloaded():
			return int(t.Headline.Better()) * cmp.Compare(t.median(b), t.median(a))
		case a.IsOverloaded():
			return 1
		}
		return -1
	})
	return ranked
}

// LateQueue is the one in which strategies most often fell behind, in any of the tables. If none did, it is the one
// that the headline is about, or else the latest in the first table.
func LateQueue(tables ...Table) sample.Queue {
	var overloaded []Row
	for _, table := range tables {
		overloaded = append(overloaded, slices.DeleteFunc(table.Ranked(), func(r Row) bool { return !r.IsOverloaded() })...)
	}
	if len(overloaded) > 0 {
		return CommonQueue(overloaded)
	}
	latest := slices.MaxFunc(tables[0].Rows, func(a, b Row) int {
		return cmp.Compare(a.Cells[a.latest().P99()].Median, b.Cells[b.latest().P99()].Median)
	})
	return cmp.Or(QueueOf(tables[0].Headline), latest.latest())
}

// CommonQueue is the one in which the most rows are worst.
func CommonQueue(rows []Row) sample.Queue {
	times := map[sample.Queue]int{}
	for _, row := range rows {
		times[row.Queue()]++
	}
	return slices.MaxFunc(sample.Queues(), func(a, b sample.Queue) int { return times[a] - times[b] })
}

// compareRows tests one metric on its own, and leaves Significant to the caller's correction.
func compareRows(baseline, row Row, unit sample.Unit) *Change {
	if !baseline.Has(unit) || !row.Has(unit) {
		return nil
	}
	return &Change{Ratio: row.Cells[unit].Median / baseline.Cells[unit].Median, P: RankTest(baseline.values(unit), row.values(unit))}
}

// String is the formatted median, or "-" for the zero Cell of a metric that was not measured.
func (c Cell) String() string {
	if c.values == nil {
		return "-"
	}
	return c.Unit.Format(c.Median)
}

// Interval reads like "1.1 ms to 2.4 ms", or "-" when there are too few samples.
func (c Cell) Interval() string {
	if c.values == nil || math.IsInf(c.Lo, 0) || math.IsInf(c.Hi, 0) {
		return "-"
	}
	return c.Unit.Format(c.Lo) + " to " + c.Unit.Format(c.Hi)
}

// String reads like "-93% (p=0.002)", or "~ (p=0.310)" when the change is not significant. A nil Change is empty.
func (c *Change) String() string {
	switch {
	case c == nil:
		return ""
	case !c.Significant:
		return "~ (" + FormatP(c.P) + ")"
	}
	return FormatRatio(c.Ratio) + " (" + FormatP(c.P) + ")"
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
