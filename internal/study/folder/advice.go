package folder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

// Advice is what each change to a scheduler is forecast to gain.
type Advice struct {
	// MaxLag bounds, in seconds, p99-worst-sec. A size is sustained if it is so with each of Seeds.
	MaxLag float64  `json:"maxLag"`
	Seeds  []uint64 `json:"seeds"`
	// Baseline has the strategy, the size and the limit of the load as it was given.
	Baseline Change `json:"baseline"`
	// Changes are in order of gain. There are none unless the scheduler is what limits the baseline.
	Changes []Change `json:"changes"`
	// Target is the size that Path aims at, or zero. Obstacle is empty if the path reaches it.
	Target   int      `json:"targetNodes,omitempty"`
	Path     []Change `json:"path"`
	Obstacle string   `json:"obstacle,omitempty"`
	// Remarks say what became of the load in the baseline's search.
	Remarks []string `json:"remarks,omitempty"`
	// Confirmed has real searches of the baseline, and then of the best change.
	Confirmed []Confirmation `json:"confirmed,omitempty"`
}

// Kind is what a change changes.
type Kind string

// The kinds.
const (
	OtherStrategy Kind = "strategy"
	Faster        Kind = "faster"
	Flat          Kind = "flat"
	Unlock        Kind = "unlock"
	OtherLane     Kind = "lane"
	MoreWorkers   Kind = "workers"
	MoreCores     Kind = "cores"
)

// Effect is what a change does to the size that is sustained.
type Effect string

// The effects.
const (
	Gains    Effect = "gain"
	NoGain   Effect = "none"        // within the resolution, so the size before it stands for its own
	Unclear  Effect = "cannot tell" // the sizes differ, but luck could explain that
	Loses    Effect = "loss"
	Unranked Effect = "unranked" // the scheduler did not end the search, so the size is a lower bound
)

// Change is one change, and the size that is forecast with it.
type Change struct {
	Kind      Kind   `json:"kind,omitempty"`
	Strategy  string `json:"strategy,omitempty"`
	Operation string `json:"operation,omitempty"`
	// Nodes is the largest size that is sustained, or zero if none was found. Gain is its ratio to the baseline's.
	Nodes int `json:"nodes"`
	// Failed is the size from which no run passed, where that was looked for.
	Failed int     `json:"failed,omitempty"`
	Gain   float64 `json:"gain,omitempty"`
	Effect Effect  `json:"effect,omitempty"`
	// LagNow is p99-worst-sec at the size that was given, and OverloadedNow that run's verdict. A change that was not searched has neither.
	LagNow        float64 `json:"lagNow,omitempty"`
	OverloadedNow bool    `json:"overloadedNow,omitempty"`
	// Edits make the change to the load. The last is the change itself, and the others are the steps before it.
	Edits input.Edits `json:"flags,omitempty"`
	// OwnLocks are those of a sample that has no verdict because of them.
	OwnLocks []string `json:"ownLocks,omitempty"`
	// WithNext marks a step of a path that gains only together with the next.
	WithNext bool `json:"withNext,omitempty"`
	Ending
}

// Confirmation sets a real search beside a forecast.
type Confirmation struct {
	// Forecast is for Cores, which are fewer than were asked for if the machine has no more.
	Forecast Change `json:"forecast"`
	Cores    int    `json:"cores"`
	// Measured is without its probes.
	Measured  Search `json:"measured"`
	Disturbed bool   `json:"disturbed,omitempty"`
}

var laneNames = map[locking.Lane]string{locking.OnDispatcher: "the dispatcher", locking.OnScheduler: "a worker", locking.OnGoroutine: "a goroutine"}

// String is the change's name, also in its benchmark line. It reads like "lockfree" or "propose twice as fast". The baseline is its strategy.
func (c Change) String() string {
	switch edit := c.Edits.Last(); c.Kind {
	case Faster:
		return c.Operation + " twice as fast"
	case Flat:
		return c.Operation + " at a flat cost"
	case Unlock:
		return c.Operation + " out of its lock"
	case OtherLane:
		return "preemption on " + laneNames[*cmp.Or(edit.PreemptOn, new(locking.Lane))] // a damaged folder may have no edit
	case MoreWorkers:
		return fmt.Sprint(edit.Workers, " workers")
	case MoreCores:
		return fmt.Sprint(edit.ForecastCores, " cores")
	default:
		return c.Strategy
	}
}

// With returns the changes that have an effect, the best first.
func (a *Advice) With(effect Effect) []Change {
	return slices.DeleteFunc(slices.Clone(a.Changes), func(c Change) bool { return c.Effect != effect })
}

// Reached is the end of the path.
func (a *Advice) Reached() Change {
	if len(a.Path) == 0 {
		return a.Baseline
	}
	return a.Path[len(a.Path)-1]
}

// WriteAdvice writes what `advise --format json` prints.
func (s *Study) WriteAdvice(w io.Writer) error {
	indented := json.NewEncoder(w)
	indented.SetIndent("", "  ")
	indented.SetEscapeHTML(false)
	return indented.Encode(struct {
		Version       int    `json:"version"`
		Scenario      string `json:"scenario"`
		ForecastCores int    `json:"forecastCores"`
		*Advice
	}{Version, s.Parameters.Scenario, s.Parameters.ForecastCores, s.Advice})
}
