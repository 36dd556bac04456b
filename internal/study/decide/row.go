package decide

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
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

	// Behind is the station that the samples most often fell behind in. It is empty if none names one.
	Behind sample.Station
	// OverloadReason is that of the first overloaded sample.
	OverloadReason string
	HarnessBound   bool
	// OwnLock says that a forecast could not run the strategy's lock.
	OwnLock bool
}

func rowOf(s *folder.Study, strategy string, at folder.Point) Row {
	if s.HasFailed(strategy, at) {
		return Row{Strategy: strategy, Failed: true}
	}
	return NewRow(strategy, s.SamplesOf(strategy, at))
}

// NewRow summarises any samples, such as the probes of one size.
func NewRow(strategy string, samples []sample.Sample) Row {
	row := Row{Strategy: strategy}
	var metrics []map[sample.Unit]float64
	var behind []sample.Station
	for _, measured := range samples {
		switch {
		case measured.Verdict == sample.Invalid:
			row.Invalid++
			row.OwnLock = measured.OwnLocks != nil
			continue
		case measured.Verdict == sample.Overloaded:
			row.Overloaded++
			row.OverloadReason = cmp.Or(row.OverloadReason, measured.Reason)
		case measured.Late:
			row.Late++
		}
		row.Samples = append(row.Samples, measured)
		row.HarnessBound = row.HarnessBound || measured.HarnessBound
		metrics = append(metrics, measured.Metrics)
		behind = append(behind, measured.Behind)
	}
	row.Cells = summarize(metrics)
	row.Behind = Commonest(behind)
	return row
}

// Has reports whether any of the row's samples has a metric.
func (r Row) Has(unit sample.Unit) bool { return r.values(unit) != nil }

// leastForP99 is how many events it takes for one to lie beyond the 99th percentile.
const leastForP99 = 100

// FewEvents is the number of events that the typical run took a p99 from, if they are too few. Otherwise it is zero.
func (r Row) FewEvents(unit sample.Unit) int64 {
	if !r.Has(unit) || r.Typical(unit).Events[unit] >= leastForP99 {
		return 0
	}
	return r.Typical(unit).Events[unit]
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

// Standing is what the verdicts of a row's runs come to.
type Standing int

// The standings.
const (
	NotRun      Standing = iota
	Failed               // a run gave no sample
	NotForecast          // a forecast could not run the strategy's lock
	Invalid              // every run was
	Overloaded
	Uneven // it keeps up, but some runs were late, overloaded or invalid
	Sustained
)

// Standing sums up the verdicts.
func (r Row) Standing() Standing {
	switch {
	case r.Failed:
		return Failed
	case r.OwnLock:
		return NotForecast
	case len(r.Samples)+r.Invalid == 0:
		return NotRun
	case len(r.Samples) == 0:
		return Invalid
	case r.IsOverloaded():
		return Overloaded
	case r.Overloaded+r.Late+r.Invalid > 0:
		return Uneven
	}
	return Sustained
}

// Typical returns the sample whose value of a metric is the median, or the next above it. The row must have one.
func (r Row) Typical(unit sample.Unit) sample.Sample {
	return slices.SortedStableFunc(slices.Values(r.Samples), func(a, b sample.Sample) int {
		return cmp.Compare(a.Metrics[unit], b.Metrics[unit])
	})[len(r.Samples)/2]
}

// Station is where this row fell behind, or else its latest station.
func (r Row) Station() sample.Station { return r.StationFor(sample.P99Worst) }

// StationFor is the station whose lag explains the row's figure in a unit.
func (r Row) StationFor(unit sample.Unit) sample.Station {
	if r.IsOverloaded() && r.Behind != "" {
		return r.Behind
	}
	return cmp.Or(StationOf(unit), r.latest())
}

// latest is the station with the highest median p99.
func (r Row) latest() sample.Station {
	return slices.MaxFunc(sample.Stations(), func(a, b sample.Station) int { return cmp.Compare(r.P99(a), r.P99(b)) })
}

// P99 is the median of a station's p99 over the runs.
func (r Row) P99(station sample.Station) float64 { return r.Cells[station.P99()].Median }

// StationOf is the station that a unit is about, or empty.
func StationOf(unit sample.Unit) sample.Station {
	switch unit {
	case sample.P50Lag, sample.P999Lag, sample.MaxLag:
		return sample.Dispatcher
	}
	for _, station := range sample.Stations() {
		if station.P99() == unit {
			return station
		}
	}
	return ""
}

// IsClosedLoop reports whether the load was offered as fast as it was taken.
func (r Row) IsClosedLoop() bool { return len(r.Samples) > 0 && r.Samples[0].ClosedLoop }

// IsForecast reports whether the runs were forecast, not measured.
func (r Row) IsForecast() bool { return len(r.Samples) > 0 && r.Samples[0].ForecastCores > 0 }
