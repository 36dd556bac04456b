package capacity

import (
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

// tally is what the probes of one size have shown.
type tally struct {
	probes []results.Probe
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

type tallies map[int]tally

func (s *Survey) tally(probes []results.Probe) tallies {
	known := tallies{}
	for _, probe := range probes {
		t := known[probe.Size]
		t.probes = append(t.probes, probe)
		if probe.Long && !t.long {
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
		t.overMemory = t.peak > float64(s.MaxMemory)
		t.settled = t.overMemory || max(t.passes, t.fails) >= quorum || t.passes+t.fails == 1 && isDecisive(probe)
		if s.Study.IsForecast() { // nothing spoils a run, so a size must pass with each of its seeds
			if t.fails > 0 {
				t.passes = 0
			}
			t.settled = t.overMemory || t.fails > 0 || t.passes >= quorum
		}
		known[probe.Size] = t
	}
	return known
}

// isDecisive holds for a long run, unless it failed in a way that a stall or another process could explain.
func isDecisive(probe results.Probe) bool {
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

// edge returns the smallest size that does not pass, and the size below it. Zero is none.
func (t tallies) edge() (low, high int) {
	for _, size := range t.sizes() {
		if !t[size].passed() {
			return low, size
		}
		low = size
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
