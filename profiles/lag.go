package profiles

import (
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
)

const forecastComment = "This is a forecast"

// WriteLag writes the blame of a run to dir/lag.pprof. Its stacks are not
// code: from the root they name the station, what its goroutine was doing, the
// lock it waited for, and who held that. The values are lag summed over events.
func WriteLag(dir string, s sample.Sample) error {
	p := newNamedProfile("lag")
	p.Comments = []string{
		fmt.Sprintf("Lag summed over all events, by cause: scenario %s, strategy %s", s.Scenario, s.Strategy),
		"For one queue: -focus 'dispatcher lag'; or scheduler, preemption, calls or reports",
	}
	for _, q := range sample.Stations() {
		// Orders that have no goroutine of their own are part of another station's lag already.
		if q == sample.Preemption && s.PreemptOn != locking.OnGoroutine.String() {
			continue
		}
		for _, part := range s.Of(q).Blame.Parts {
			addStack(p, append([]string{string(q) + " lag"}, frames(part.Cause)...), nanoseconds(part.Lag))
		}
	}
	return saveMetered(dir, "lag", p, s)
}

// newNamedProfile returns a profile of one kind of time, for stacks that are names and not code.
func newNamedProfile(kind string) *profile.Profile {
	value := &profile.ValueType{Type: kind, Unit: "nanoseconds"}
	return &profile.Profile{
		SampleType: []*profile.ValueType{value},
		PeriodType: value,
		Period:     1,
		// A mapping that has its functions keeps pprof from looking for a binary.
		Mapping: []*profile.Mapping{{ID: 1, File: "rmbench", HasFunctions: true}},
	}
}

// saveMetered writes a profile that was made from a sample, and not by the runtime.
func saveMetered(dir, name string, p *profile.Profile, s sample.Sample) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("profile folder: %w", err)
	}
	p.DurationNanos = nanoseconds(s.Duration)
	if s.ForecastCores > 0 {
		p.Comments = append(p.Comments, fmt.Sprintf("%s for %d cores, not a measurement", forecastComment, s.ForecastCores))
	}
	return save(dir, name, p)
}

// frames names a cause, outermost first.
func frames(c sample.Cause) []string {
	switch c.Activity {
	case sample.Handling:
		return []string{"handling " + c.Op}
	case sample.Waiting:
		holder := "held by an unknown operation"
		if c.HolderOp != "" {
			holder = "held by " + c.HolderOp
		}
		if c.HolderRole != "" {
			holder += " on the " + c.HolderRole + " goroutine"
		}
		return []string{"handling " + c.Op, "waiting for the " + c.Class + " lock", holder}
	case sample.NotRunning:
		return []string{"not running: Go scheduler, collector or OS"}
	case sample.Upstream:
		return []string{"still in the central dispatcher"}
	default:
		return []string{string(c.Activity)}
	}
}

func addStack(p *profile.Profile, rootFirst []string, values ...int64) *profile.Sample {
	added := &profile.Sample{Value: values}
	for _, name := range slices.Backward(rootFirst) {
		added.Location = append(added.Location, newFrame(p, p.Mapping[0], name))
	}
	p.Sample = append(p.Sample, added)
	return added
}

// newFrame makes a function and a location, which save merges with others of that name.
func newFrame(p *profile.Profile, mapping *profile.Mapping, name string) *profile.Location {
	function := &profile.Function{ID: uint64(len(p.Function) + 1), Name: name}
	location := &profile.Location{ID: uint64(len(p.Location) + 1), Mapping: mapping, Line: []profile.Line{{Function: function}}}
	p.Function = append(p.Function, function)
	p.Location = append(p.Location, location)
	return location
}

func nanoseconds(seconds float64) int64 { return int64(math.Round(seconds * 1e9)) }
