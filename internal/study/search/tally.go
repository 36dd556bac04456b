package search

import (
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// tally is what the probes of one size have shown.
type tally struct {
	probes []*folder.Probe
	// passes and fails count only the long runs, once there is one.
	passes, fails int
	long          bool
	// settled says that more runs of the same length would add nothing.
	settled    bool
	peak       float64
	overMemory bool
}

func (t tally) passed() bool { return t.passes > t.fails && !t.overMemory }

func (t tally) split() bool { return t.passes == t.fails && !t.overMemory }

func (t tally) has(seed uint64) bool {
	return slices.ContainsFunc(t.probes, func(p *folder.Probe) bool { return p.Seed == seed })
}

// noProbe is the failure of a size that has none.
var noProbe folder.Probe

// failure is the latest run that did not pass, and a valid one if there is any.
func (t tally) failure() *folder.Probe {
	failure := &noProbe
	for _, probe := range t.probes {
		if !probe.Passed && (failure.Size == 0 || isInvalid(failure) || !isInvalid(probe)) {
			failure = probe
		}
	}
	return failure
}

func isInvalid(probe *folder.Probe) bool { return probe.Sample.Verdict == sample.Invalid }

type tallies map[int]tally

func (r Rules) tally(probes []folder.Probe) tallies {
	known, misled := tallies{}, r.hasFailedCheck(probes)
	for i := range probes {
		probe := &probes[i] // a sample is too large to copy so often
		if misled && probe.Passed && probe.Window != r.CheckWindow {
			continue
		}
		t := known[probe.Size]
		t.probes = append(t.probes, probe)
		if probe.Long && !t.long && !r.Forecast {
			t.long = true
			t.passes = 0
			t.fails = 0
		}
		if probe.Passed {
			t.passes++
		} else {
			t.fails++
		}
		t.peak = max(t.peak, probe.Peak)
		t.overMemory = t.peak > float64(r.MaxMemory)
		t.settled = t.overMemory || max(t.passes, t.fails) >= Quorum || t.passes+t.fails == 1 && isDecisive(probe)
		if r.Forecast { // nothing spoils a run, so a size must pass with each of its seeds
			if t.fails > 0 {
				t.passes = 0
			}
			t.settled = t.overMemory || t.fails > 0 || r.hasAllSeeds(t)
		}
		known[probe.Size] = t
	}
	return known
}

// isDecisive holds for a long run, unless it failed in a way that a stall or another process could explain.
func isDecisive(probe *folder.Probe) bool {
	return probe.Long && (probe.Passed || probe.Sample.Verdict == sample.Overloaded && !probe.Sample.Disturbed())
}

// shortRunsMislead holds once a size has failed a long run, after which short ones say nothing new.
func (t tallies) shortRunsMislead() bool {
	for _, size := range t {
		if size.long && size.settled && !size.passed() {
			return true
		}
	}
	return false
}

func (t tallies) sizes() []int { return slices.Sorted(maps.Keys(t)) }

// isVoid holds for a size that failed only by being invalid, though a larger one was valid. The scenario does not
// work at such a size, as when it is too small for its reservations, and that says nothing of the scheduler.
func (t tallies) isVoid(size int) bool {
	if t[size].passed() || !isInvalid(t[size].failure()) {
		return false
	}
	for larger, tally := range t {
		if larger > size && !isInvalid(tally.failure()) {
			return true
		}
	}
	return false
}

// voidBelow is the largest void size below another, or zero.
func (t tallies) voidBelow(limit int) (void int) {
	for size := range t {
		if size < limit && t.isVoid(size) {
			void = max(void, size)
		}
	}
	return void
}

// edge returns the smallest size that does not pass, and the size below it. Zero is none.
func (t tallies) edge() (low, high int) {
	for _, size := range t.sizes() {
		switch {
		case t[size].passed():
			low = size
		case !t.isVoid(size):
			return low, size
		}
	}
	return low, 0
}

// predict extends the measured peaks of memory to a larger size.
func (t tallies) predict(size int) float64 {
	sizes := t.sizes()
	first, last := sizes[0], sizes[len(sizes)-1]
	perUnit := t[last].peak / float64(last)
	if first < last {
		perUnit = max(t[last].peak-t[first].peak, 0) / float64(last-first)
	}
	return memoryMargin * (t[last].peak + perUnit*float64(size-last))
}
