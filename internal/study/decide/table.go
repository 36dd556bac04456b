package decide

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

const (
	// Confidence is the level of the interval around a median.
	Confidence = 0.95
	// IntervalSamples is the fewest samples that give an interval at that level.
	IntervalSamples = 6
)

// Table compares the strategies at one point.
type Table struct {
	Point folder.Point
	// Headline is the unit that ranks the rows.
	Headline sample.Unit
	// Rows has one row for each of the study's strategies; the first is the baseline.
	Rows []Row
	// Floor is the harness alone, or nil when that was not measured.
	Floor *Row
	// Ruling is what the decision would be if this were the only point.
	Ruling

	forecast bool
	// levels are shared by the tables of a study.
	levels map[question]func() float64
}

// Cell is the median of one metric. Lo and Hi are infinite with fewer than IntervalSamples samples.
type Cell struct {
	Unit           sample.Unit
	Median, Lo, Hi float64
	// Values are in rising order.
	Values []float64
}

// summarize returns a cell for each metric that any of some runs has.
func summarize(runs []map[sample.Unit]float64) map[sample.Unit]Cell {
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

// tables returns one for each point of a comparison.
func tables(study *folder.Study) (all []Table) {
	headline := study.Parameters.Metric
	for _, point := range study.Axes.Points() {
		table := Table{Point: point, Headline: headline, forecast: study.IsForecast()}
		for _, strategy := range study.Strategies {
			table.Rows = append(table.Rows, rowOf(study, strategy, point))
		}
		if floor := rowOf(study, sample.NoScheduler, point); len(floor.Samples) > 0 {
			table.Floor = &floor
		}
		all = append(all, table)
	}
	shared := levels(all)
	for i := range all {
		table := &all[i]
		table.levels = shared
		table.Ruling = rule(table.rank(), table.Names(func(row Row) bool { return !row.Has(headline) }))
	}
	return all
}

// Along returns the tables that differ from a point only on one axis, in rising order.
func Along(axis folder.Axis, tables []Table, through folder.Point) []Table {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return axis.Others(t.Point) != axis.Others(through) })
	slices.SortStableFunc(tables, func(a, b Table) int { return axis.At(a.Point) - axis.At(b.Point) })
	return tables
}

// Row is that of one of the study's strategies.
func (t Table) Row(strategy string) Row {
	return t.Rows[slices.IndexFunc(t.Rows, func(row Row) bool { return row.Strategy == strategy })]
}

// Names are the strategies of some rows.
func (t Table) Names(chosen func(Row) bool) (names []string) {
	for _, row := range t.Rows {
		if chosen(row) {
			names = append(names, row.Strategy)
		}
	}
	return names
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

// LateStation is the one in which strategies most often fell behind, in any of the tables. If none did, it is the one
// that the headline is about, or else the latest in the first table.
func LateStation(tables ...Table) sample.Station {
	var behind []sample.Station
	for _, table := range tables {
		for _, row := range table.Ranked() {
			if row.IsOverloaded() {
				behind = append(behind, row.Station())
			}
		}
	}
	latest := slices.MaxFunc(tables[0].Rows, func(a, b Row) int { return cmp.Compare(a.P99(a.latest()), b.P99(b.latest())) })
	return cmp.Or(Commonest(behind), StationOf(tables[0].Headline), latest.latest())
}

// Commonest is the station that is named most often, or empty if none is.
func Commonest(stations []sample.Station) (most sample.Station) {
	times := map[sample.Station]int{}
	for _, station := range stations {
		times[station]++
	}
	delete(times, "")
	for _, station := range sample.Stations() {
		if times[station] > times[most] {
			most = station
		}
	}
	return most
}

// HasInterval reports whether there are enough samples for one.
func (c Cell) HasInterval() bool { return c.Values != nil && !math.IsInf(c.Hi-c.Lo, 0) }
