package cli

import (
	"time"

	"github.com/rmbench/rmbench/internal/study/search"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

const (
	// longWindow is enough for a backlog to show that a short window hides.
	longWindow = 10 * time.Second
	// longestMeasured is as much of a cycle as a measured search takes unasked.
	longestMeasured = 30 * time.Second
)

// windows are the lengths of a search's runs. Each is zero where the load's own window serves.
type windows struct {
	// each replaces the load's own window.
	each time.Duration
	// long is what the reported size must last, and check is for a forecast's spot checks.
	long, check time.Duration
}

// windowFlags are --duration and --long-window, or zero where they were not given.
type windowFlags struct{ duration, long time.Duration }

// choose settles the windows of a search of a scenario, whose duration is the window that it has without --long-window.
func (given windowFlags) choose(sc *scenario.Scenario, forecast bool) (windows, error) {
	own := sc.Duration // at zero, a trace plays to its end
	switch {
	case given.long == 0 && (given.duration > 0 || own == 0):
		return windows{}, nil
	case given.long == 0 && forecast:
		long := max(sc.WholeWindow(), longWindow)
		return windows{long: ifLonger(long, own), check: min(search.CheckTimes*max(long, own), scenario.MaxTime)}, nil
	case given.long == 0:
		return windows{long: ifLonger(max(min(sc.WholeWindow(), longestMeasured), longWindow), own)}, nil
	case forecast && given.duration == 0 && own > 0: // a forecast has only the long window
		return windows{each: given.long}, nil
	case own == 0 || given.long < own:
		return windows{}, input.Errorf("--long-window would do nothing: every run lasts longer already, or plays a trace to its end; shorten it with --duration")
	}
	return windows{long: ifLonger(given.long, own)}, nil
}

func ifLonger(window, than time.Duration) time.Duration {
	if window > than {
		return window
	}
	return 0
}
