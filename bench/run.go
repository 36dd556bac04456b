// Package bench runs a scenario under a strategy: measured by [Run], in virtual
// time by [Simulate], or with every checker on by [Verify]. Package benchtest
// puts it under `go test -bench`.
package bench

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/internal/results"
	"github.com/rmbench/rmbench/profiles"
)

// Sample is the result of one run, as `rmbench run --format json` prints it. Its fields are
// those of the JSON, capitalised: s.Verdict == "sustained", s.Metrics["p99-lag-sec"].
type Sample = results.Sample

// Run makes one measured run. An overloaded or invalid run is a result; a
// failed audit, a deadlock or a panic is an error, and has no figures.
// Memory is measured for the whole process, so nothing else should run beside it.
func Run(ctx context.Context, options Options) (Sample, error) {
	debug.FreeOSMemory()
	resetPeakMemory()
	began := time.Now()
	p, err := prepare(options)
	if err != nil {
		return Sample{}, err
	}
	r := p.newRig(instruments{metered: !options.Unmetered})
	if err := r.warmUp(ctx); err != nil {
		return Sample{}, p.withSeed(err)
	}
	setup := time.Since(began)
	sample, err := r.measure(ctx, options.Profile)
	if err != nil {
		return Sample{}, p.withSeed(err)
	}
	sample.Metrics[results.SetupTime] = setup.Seconds()
	if options.Profile != "" && !options.Unmetered {
		err = profiles.WriteLag(options.Profile, sample)
	}
	return sample, err
}

// counters are read on either side of the window, while no load runs.
type counters struct {
	grants, preemptions, conflicts int64
	allocations                    uint64
	stolen                         time.Duration
}

func (r *rig) read() counters {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	totals := core.Totals{Queues: make([]core.Status, 1)}
	if r.scheduler != nil {
		totals = r.scheduler.Totals()
	}
	return counters{totals.Grants, totals.Queues[0].Preempted, totals.Conflicts, memory.Mallocs, stolenTime()}
}

func (r *rig) measure(ctx context.Context, profileDir string) (Sample, error) {
	runtime.GC() // so that the window does not pay for the warm-up's garbage
	stopProfiles := func() error { return nil }
	if profileDir != "" {
		capture, err := profiles.Start(profileDir)
		if err != nil {
			return Sample{}, &InputError{err}
		}
		stopProfiles = capture.Stop
	}
	before := r.read()
	if err := r.driver.Run(ctx, r.world.End()); err != nil {
		return Sample{}, cmp.Or(err, stopProfiles())
	}
	after, peak := r.read(), peakMemory()
	if err := cmp.Or(stopProfiles(), r.audit()); err != nil {
		return Sample{}, err
	}

	s := r.driver.Sample()
	r.describe(&s)
	s.Metrics[results.PeakRSS] = float64(peak)
	addCounts(&s, before, after)
	if r.hasScheduler() {
		r.world.Judge(&s)
	}
	return s, nil
}

func addCounts(s *Sample, before, after counters) {
	grants, allocations := float64(after.grants-before.grants), float64(after.allocations-before.allocations)
	s.Metrics[results.Grants], s.Metrics[results.GrantRate] = grants, grants/s.Duration
	s.Metrics[results.Preemptions] = float64(after.preemptions - before.preemptions)
	s.Metrics[results.Conflicts] = float64(after.conflicts - before.conflicts)
	s.Metrics[results.Stolen] = (after.stolen - before.stolen).Seconds() / s.Duration
	if events := s.Metrics[results.EventRate] * s.Duration; events > 0 {
		s.Metrics[results.AllocsPerEvent] = allocations / events
	}
	if grants > 0 {
		s.Metrics[results.AllocsPerGrant] = allocations / grants
	}
}

func (r *rig) describe(s *Sample) {
	load := r.load()
	s.Scenario, s.Nodes, s.Reservations, s.Seed, s.ClosedLoop = load.Scenario, load.Nodes, load.Reservations, load.Seed, load.ClosedLoop
	s.Strategy, s.PreemptOn, s.Workers, s.Procs = r.strategy.Name, r.strategy.PreemptOn.String(), r.workers, runtime.GOMAXPROCS(0)
	s.Costs = map[string]float64{}
	for op, cost := range r.sc.Costs {
		s.Costs[op.String()] = cost.Seconds()
	}
}
