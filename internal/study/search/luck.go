package search

import (
	"math"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// Near the limit, one size or seed may pass where a smaller one fails. A forecast's bracket takes that in:
// every run at or below its lower end has passed, and every run at or above its upper end has failed.
// Each end is run with the same Seeds, and is then tested by spot checks a little further out, each with a new seed.
// A check that goes the other way moves the end, and all that starts again.
//
// The checks below also last longer, since a load may drift for a while before it settles, and a long run meets rarer
// events. The first is 5% below the lower end, and must pass with 5% to spare.
// Once such a check has failed, the shorter runs that passed no longer count, all runs are long, and each end gets every check.

// CheckTimes is how many times longer than its other runs a forecast's checks last, unless the user chose its window.
const CheckTimes = 3

// Seeds is how many a forecast size must pass with.
const Seeds = 2

// spotChecks are how far beyond an end the checks lie. Where runs agree, the lower end gets the first and the upper none.
var spotChecks = []float64{1.05, 1.02, 1, 1.03, 1.01, 1.08}

// smallCluster is the number of nodes below which runs that agree prove little, since each of a few applications weighs much.
const smallCluster = 500

// scatter is how much more lag a run must have than one at least as large, for the two to disagree.
const scatter = 1.08

// tryLuck returns the next run once bisection is over, or none.
func (r Rules) tryLuck(known tallies, misled bool) Step {
	low, high := known.edge()
	if Fault(known[high].failure().Sample, r.MaxLag).Limit != folder.SchedulerLimit {
		return Step{}
	}
	checks := 1
	doubtful := misled || known[high].failure().Sample.Nodes < smallCluster
	if doubtful || r.scatters(known, low, high-1) {
		checks = len(spotChecks)
	}
	if step := r.spotCheck(known, low, -1, checks); step.Size > 0 {
		step.Window = r.CheckWindow
		return step
	}
	step := r.tryAbove(known, doubtful)
	step.Above = step.Size > 0
	return step
}

func (r Rules) tryAbove(known tallies, doubtful bool) Step {
	low, _ := known.edge()
	lucky, beyond := known.luckyEdge()
	size := beyond
	switch {
	case beyond == lucky:
		size, _ = r.grow(known, lucky)
	case lucky > 0 && r.apart(max(lucky, known.voidBelow(beyond)), beyond):
		size = middle(max(lucky, known.voidBelow(beyond)), beyond)
	case r.hasAllSeeds(known[beyond]):
		if doubtful || r.scatters(known, low, beyond) {
			return r.spotCheck(known, beyond, +1, len(spotChecks))
		}
		return Step{}
	}
	return Step{Size: size, Seed: r.unusedSeed(known[size], known.easiestSeed(r.Seed))}
}

// hasFailedCheck also counts a check that only just passed, since the next seed's would not.
func (r Rules) hasFailedCheck(probes []folder.Probe) bool {
	const onlyJust = 0.95
	return r.CheckWindow > 0 && slices.ContainsFunc(probes, func(p folder.Probe) bool {
		return p.Window == r.CheckWindow && !isInvalid(&p) && (!p.Passed || r.Strain(p.Sample) > onlyJust)
	})
}

// spotCheck returns the first check that is still to be made below an end, or with a direction of +1 above it.
func (r Rules) spotCheck(known tallies, end int, direction float64, checks int) Step {
	for i := range checks {
		step := Step{Size: int(math.Round(float64(end) * math.Pow(spotChecks[i], direction))), Seed: r.Seed + Seeds + uint64(i)}
		if end > 0 && !known[step.Size].has(step.Seed) && r.Accept(step.Size) == nil {
			return step
		}
	}
	return Step{}
}

// scatters reports whether any two runs disagree, from a little below the lower end up to some size.
func (r Rules) scatters(known tallies, low, upTo int) bool {
	const near = 0.7
	most := 0.0
	for _, size := range known.sizes() {
		if float64(size) < near*float64(low) || size > upTo {
			continue
		}
		least := math.Inf(1)
		for _, probe := range known[size].probes {
			strain := r.Strain(probe.Sample)
			least, most = min(least, strain), max(most, strain)
		}
		if most > scatter*least {
			return true
		}
	}
	return false
}

// Strain is how near a run came to a bound on lag, or on the heartbeats that it may miss. It passes one at 1.
func (r Rules) Strain(run sample.Sample) float64 {
	_, p99 := run.Worst()
	strain := p99 / r.MaxLag.Seconds()
	if run.PlanStep > 0 {
		strain = max(strain, run.Metrics[sample.P99PlanLag]/run.PlanStep)
	}
	if heartbeats := run.Offered.NodeEvents * run.Duration; heartbeats > 0 {
		strain = max(strain, run.Metrics[sample.Coalesced]/heartbeats/sample.MostCoalesced)
	}
	return strain
}

// unusedSeed is the likeliest to decide a size if it has not had that, and else the next of those that every size gets.
func (r Rules) unusedSeed(size tally, likeliest uint64) uint64 {
	if !size.has(likeliest) {
		return likeliest
	}
	seed := r.Seed
	for size.has(seed) {
		seed++
	}
	return seed
}

func (r Rules) hasAllSeeds(size tally) bool { return r.unusedSeed(size, r.Seed) >= r.Seed+Seeds }

// hardestSeed is the one that failed at the smallest size.
func (t tallies) hardestSeed(otherwise uint64) uint64 {
	if _, high := t.edge(); high > 0 {
		return t[high].failure().Seed
	}
	return otherwise
}

// easiestSeed is one that passed at the largest size.
func (t tallies) easiestSeed(otherwise uint64) uint64 {
	lucky, _ := t.luckyEdge()
	for _, probe := range t[lucky].probes {
		if probe.Passed {
			return probe.Seed
		}
	}
	return otherwise
}

// luckyEdge returns the largest size at which any run passed, and the next size that was tried, or else the same again.
func (t tallies) luckyEdge() (lucky, beyond int) {
	for _, size := range t.sizes() {
		switch {
		case slices.ContainsFunc(t[size].probes, func(p *folder.Probe) bool { return p.Passed }):
			lucky, beyond = size, size
		case beyond == lucky && !t.isVoid(size):
			beyond = size
		}
	}
	return lucky, beyond
}
