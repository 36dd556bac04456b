package decide

import (
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// largeFactor is a difference that no disturbance shared by interleaved samples makes.
const largeFactor = 5

// DoubtKind is a reason why an answer is open. The zero value is none.
type DoubtKind int

// The kinds of doubt.
const (
	// The samples allow no comparison.
	NoResult      DoubtKind = iota + 1 // a strategy has none
	Alone                              // there is nothing to compare with
	AllOverloaded                      // neither side did the work, and lag only measures the length of the run

	// The figures may be the machine's.
	Disturbed   // other processes took cores
	WithinFloor // the harness alone is as late
	NotRunning  // most of the lag is time in which the goroutine did not run

	// The tests do not settle it.
	TooFewRuns
	OverloadByChance
	ByChance
	TooSmall // the difference is significant, but may be too little to matter

	// Searches and advice.
	Overlap         // the ranges are not apart, or one is only a lower bound
	NoSize          // nothing was sustained
	OwnLock         // a forecast does not run the baseline's lock
	Interrupted     // the baseline's search did not end
	ChangesOpen     // the searches of some changes did not end
	NotTheScheduler // something else limits the baseline
)

// Doubt is why an answer is open. Each field is set only for the kinds that it names.
type Doubt struct {
	Kind DoubtKind
	// About are the two strategies of a pair, the higher in rank first, or those whose searches were Disturbed,
	// or the changes that are open.
	About []string
	// Others is for a pair that is Disturbed.
	Others OtherLoad
	// Floor is for WithinFloor.
	Floor float64
	// Share is the part of the wait In one place that was spent NotRunning.
	Share float64
	In    sample.Station
	// Count is the number of runs to try next. It is zero unless more runs could settle a pair.
	Count int
}

// IsOfMachine reports whether the figures may be the machine's, so that neither more runs nor their blame would help.
func (d Doubt) IsOfMachine() bool {
	return d.Kind == Disturbed || d.Kind == WithinFloor || d.Kind == NotRunning
}

// machineDoubt says why a pair's figures may be the machine's or the window's, and not the strategies'.
// It leaves the pair undecided whatever the tests say.
func (t Table) machineDoubt(p pair) Doubt {
	unit := p.unit
	if p.best.IsOverloaded() && p.other.IsOverloaded() {
		return Doubt{Kind: AllOverloaded}
	}
	if t.forecast || !IsTiming(unit) || t.isLarge(p) {
		return Doubt{}
	}
	if others := disturbance(slices.Concat(p.best.Samples, p.other.Samples)); others.spoils() {
		return Doubt{Kind: Disturbed, Others: others}
	}
	if p.ByOverload && p.other.Behind == "" || !p.ByOverload && !IsLag(unit) {
		return Doubt{} // skipped rounds, or a rate: lag does not explain it
	}
	if floor := t.floor(unit); floor > 0 && !p.ByOverload {
		if p.other.Cells[unit].Median <= 2*floor || p.Significant && gap(p.best, p.other, unit) <= floor {
			return Doubt{Kind: WithinFloor, Floor: floor}
		}
	}
	station := p.other.StationFor(unit)
	if share := p.other.ShareOf(station, sample.NotRunning); share > 0.5 {
		return Doubt{Kind: NotRunning, Share: share, In: station}
	}
	return Doubt{}
}

// testDoubt says why the tests did not settle a pair.
func (p pair) testDoubt() Doubt {
	runs := min(len(p.best.values(p.unit)), len(p.other.values(p.unit)))
	doubt := Doubt{Kind: ByChance, Count: max(2*runs, IntervalSamples)}
	switch {
	case runs < LeastSamples:
		doubt.Kind = TooFewRuns
	case p.other.IsOverloaded():
		doubt.Kind = OverloadByChance
	case p.Significant:
		doubt.Kind = TooSmall
	}
	return doubt
}

// isLarge holds when the worse row is far above both the better one and the floor, for reasons of its own.
func (t Table) isLarge(p pair) bool {
	unit := p.unit
	if !IsLag(unit) {
		a, b := p.best.Cells[unit].Median, p.other.Cells[unit].Median
		return p.Significant && min(a, b) > 0 && max(a, b) >= largeFactor*min(a, b)
	}
	station := p.other.StationFor(unit)
	if p.ByOverload {
		unit = station.P99()
	}
	return p.Significant && p.other.Cells[unit].Median >= largeFactor*max(p.best.Cells[unit].Median, t.floor(unit)) &&
		p.other.ShareOf(station, sample.NotRunning) <= 0.75
}

// floor is the lag of the harness alone, or zero.
func (t Table) floor(unit sample.Unit) float64 {
	if t.Floor == nil || !IsLag(unit) {
		return 0
	}
	return t.Floor.Cells[unit].Median
}

// IsLag reports whether a unit is a wait.
func IsLag(unit sample.Unit) bool { return unit == sample.P99Worst || StationOf(unit) != "" }

// IsTiming reports whether a busy machine can move a unit.
func IsTiming(unit sample.Unit) bool {
	return !slices.Contains([]sample.Unit{sample.AllocsPerEvent, sample.AllocsPerGrant, sample.PeakRSS}, unit)
}
