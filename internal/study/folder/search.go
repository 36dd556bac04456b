package folder

import (
	"cmp"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// Dimension is what a capacity search varies.
type Dimension string

// The dimensions.
const (
	VaryNodes        Dimension = "nodes"
	VaryReservations Dimension = "reservations"
)

// Limit is what ended a capacity search.
type Limit string

// The limits. Only SchedulerLimit makes the bracket the strategy's capacity; the others make it a lower bound.
const (
	SchedulerLimit Limit = "scheduler"
	HarnessLimit   Limit = "load-generator"
	MemoryLimit    Limit = "memory"
	SizeLimit      Limit = "size"    // the largest size that rmbench accepts
	InvalidLimit   Limit = "invalid" // the scenario stopped doing what it exists for
	FailureLimit   Limit = "failure" // a failed audit, a deadlock or a crash
)

var limitWords = map[Limit]string{
	"":             "an interruption",
	SchedulerLimit: "the scheduler",
	HarnessLimit:   "the load generator",
	MemoryLimit:    "the memory limit",
	SizeLimit:      "the size limit",
	InvalidLimit:   "an invalid run",
	FailureLimit:   "a failed run",
}

// Ending is what stopped a search, or what is wrong with one of its runs.
type Ending struct {
	// Limit is empty while a search runs, and stays so if it was interrupted. It is empty for a run that passed.
	Limit Limit `json:"limit,omitempty"`
	// Reason says what gave out first.
	Reason string `json:"reason,omitempty"`
	// Culprit is known in advice, for the scheduler's limit. Bottleneck is its String, for a reader of the JSON.
	Culprit    Culprit `json:"culprit,omitzero"`
	Bottleneck string  `json:"bottleneck,omitempty"`
}

// Blame sets the culprit.
func (e *Ending) Blame(culprit Culprit) { e.Culprit, e.Bottleneck = culprit, culprit.String() }

// EndedBy is the bottleneck, or reads like "the scheduler" or "the memory limit".
func (e Ending) EndedBy() string {
	return cmp.Or(e.Culprit.String(), limitWords[e.Limit], string(e.Limit))
}

// Explanation says what ended the search, and why.
func (e Ending) Explanation() string { return e.EndedBy() + words.When(e.Reason != "", ": "+e.Reason) }

// Search is the search for one strategy's capacity.
type Search struct {
	Strategy string    `json:"strategy"`
	Vary     Dimension `json:"vary"`
	// MaxLag bounds, in seconds, p99-worst-sec.
	MaxLag    float64 `json:"maxLag"`
	MaxMemory uint64  `json:"maxMemory"`
	// LongWindow, in seconds, is how long Sustained had to last. It is zero if all windows were the study's.
	LongWindow float64 `json:"longWindow,omitempty"`
	// Sustained is the largest size that passed, and Failed the smallest above it that did not. Zero is none.
	// In a forecast, sizes between the two pass or fail by luck.
	Sustained int `json:"sustained"`
	Failed    int `json:"failed"`
	Ending
	// Probes are in the order taken. A size may have several.
	Probes []Probe `json:"probes,omitempty"`
}

// Probe is one run of a search.
type Probe struct {
	Size   int  `json:"size"`
	Passed bool `json:"passed"`
	// Long marks a run of the long window. Where a size has such runs, they alone decide it.
	Long   bool          `json:"long,omitempty"`
	Sample sample.Sample `json:"sample"`
	// Peak is the memory that the run's process took. It is not stored, since a forecast's would differ each time.
	Peak float64 `json:"-"`
	// Seed and Window are what the search asked for. The sample has what is stored of them.
	Seed   uint64        `json:"-"`
	Window time.Duration `json:"-"`
}

// Count reads like "2,700 nodes" or "1 node".
func (d Dimension) Count(size int) string {
	if d == VaryReservations {
		return words.Counted(size, "reservation")
	}
	return words.Counted(size, "node")
}

// Unit is that of the size which a search finds.
func (d Dimension) Unit() sample.Unit { return sample.Unit("sustained-" + d) }

// HasOwnLock reports whether the search is of forecasts that could not run the strategy's lock.
func (s Search) HasOwnLock() bool { return len(s.Probes) > 0 && s.Probes[0].Sample.OwnLocks != nil }

// HasResult reports whether the search has a bracket or a lower bound. One that was interrupted has the latter.
func (s Search) HasResult() bool {
	return s.Limit == SchedulerLimit || s.Sustained > 0 && s.Limit != FailureLimit
}

// FirstFailed is the smallest size above Sustained at which the scheduler gave out, or else Failed.
func (s Search) FirstFailed() int {
	first := s.Failed
	for _, probe := range s.Probes {
		if probe.Size > s.Sustained && !probe.Passed && probe.Sample.Verdict != sample.Invalid {
			first = min(first, probe.Size)
		}
	}
	return first
}

// Failures are the runs that did not pass at that size.
func (s Search) Failures() (failed []sample.Sample) {
	first := s.FirstFailed()
	for _, probe := range s.Probes {
		if probe.Size == first && !probe.Passed {
			failed = append(failed, probe.Sample)
		}
	}
	return failed
}

// Reported are the runs at the size that was sustained, or all if there is none. What became of the load
// at a size that was far too large says nothing of the answer.
func (s Search) Reported() (runs []*sample.Sample) {
	for i, probe := range s.Probes {
		if probe.Size == s.Sustained || s.Sustained == 0 {
			runs = append(runs, &s.Probes[i].Sample)
		}
	}
	return runs
}
