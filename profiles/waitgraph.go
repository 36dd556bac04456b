package profiles

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"
)

// WaitView says whom a graph of waits charges them to.
type WaitView int

// The views, which are those of Go's mutex and block profiles.
const (
	ByHolder WaitView = iota
	ByWaiter
)

// WaitGraph is a flame graph of the waits for locks.
type WaitGraph struct {
	Page []byte
	// Seen is the waiting in Go's profile, and Metered that in the meter's, if there is one.
	Seen, Metered time.Duration
	HasMeter      bool
	// IsMeters says that Page shows the meter's waits in place of Go's.
	IsMeters bool
}

// DrawWaits draws a mutex or block profile of a run, or else the locks.pprof beside it if Go missed over a fifth of the waiting.
// Go sees no wait that spins or is on a channel, so under some strategies it has only a remainder, which would pass for the whole.
func DrawWaits(path string, view WaitView) (graph WaitGraph, err error) {
	drawn, err := readProfile(path)
	if err != nil {
		return graph, err
	}
	graph.Seen = totalDelay(drawn)
	switch meter, err := readProfile(filepath.Join(filepath.Dir(path), "locks.pprof")); {
	case errors.Is(err, fs.ErrNotExist): // the run was unmetered
	case err != nil:
		return graph, err
	default:
		graph.HasMeter, graph.Metered = true, totalDelay(meter)
		if graph.Seen < graph.Metered/5*4 {
			drawn, graph.IsMeters = meteredWaits(meter, view), true
		}
	}
	graph.Page, err = draw(drawn, path)
	return graph, err
}

func delayOf(p *profile.Profile, s *profile.Sample) int64 {
	if i := slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == "delay" }); i >= 0 {
		return s.Value[i]
	}
	return 0
}

func totalDelay(p *profile.Profile) (total time.Duration) {
	for _, s := range p.Sample {
		total += time.Duration(delayOf(p, s))
	}
	return total
}

// meteredWaits makes a frame of each wait's holder, which the meter's profile has as a label.
func meteredWaits(meter *profile.Profile, view WaitView) *profile.Profile {
	p := newNamedProfile("delay")
	for _, s := range meter.Sample {
		stack, delay := functions(s), delayOf(meter, s)
		if delay == 0 || len(stack) == 0 {
			continue
		}
		lock, waiter, holder := stack[len(stack)-1], stack[0]+" waits", "held by "+strings.Join(s.Label["holder"], " ")
		if view == ByHolder {
			addStack(p, []string{lock, holder, waiter}, delay)
		} else {
			addStack(p, []string{lock, waiter, holder}, delay)
		}
	}
	return p.Compact()
}
