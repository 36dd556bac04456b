// Package runner carries out one described run: measured by [Measure], in virtual time
// by [Simulate], or with every checker on by [Verify]. Package bench is its public face.
package runner

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking/kit"
	"github.com/rmbench/rmbench/profiles"
)

// A burst can be over in 20 ms, which one stall of the machine would double. So it is played again until its windows add up.
const (
	leastBurstTime = 500 * time.Millisecond
	mostBursts     = 50
)

// Measure makes one measured run, or its forecast if the run asks for that. An overloaded or invalid run is a result; a
// failed audit, a deadlock or a panic is an error, and has no figures.
func Measure(ctx context.Context, run *input.Run) (sample.Sample, error) {
	take := measureHere
	if run.Options.ForecastCores > 0 {
		take = makeForecast
	}
	s, err := take(ctx, run)
	if err != nil {
		return sample.Sample{}, withSeed(run, err)
	}
	if dir := run.Options.Profile; dir != "" && !run.Options.Unmetered {
		err = cmp.Or(profiles.WriteLag(dir, s), profiles.WriteLocks(dir, s))
	}
	return s, err
}

func measureHere(ctx context.Context, run *input.Run) (sample.Sample, error) {
	// The goroutines of a window have roles of their own.
	pprof.SetGoroutineLabels(pprof.WithLabels(ctx, pprof.Labels("role", kit.RoleSetup.String())))
	defer pprof.SetGoroutineLabels(ctx)
	debug.FreeOSMemory()
	resetPeakMemory()
	windows, err := measureWindows(ctx, run)
	if err != nil {
		return sample.Sample{}, err
	}
	s := sample.MeanBurst(windows)
	describe(&s, run)
	if s.Verdict == sample.Overloaded && s.Disturbed() {
		s.Reason += fmt.Sprintf("; but other processes took %.1f of the cores, so repeat it on a quiet machine", s.Metrics[sample.OtherCPU])
	}
	return s, nil
}

// measureWindows measures one window, or one for each burst. Profiles cover them all.
func measureWindows(ctx context.Context, run *input.Run) (windows []sample.Sample, err error) {
	var seconds float64
	for seconds < leastBurstTime.Seconds() && len(windows) < mostBursts {
		began := time.Now()
		h := newHarness(run, instruments{metered: !run.Options.Unmetered})
		if err := h.warmUp(ctx); err != nil {
			return nil, err
		}
		h.driver.Prepare(h.world.End())
		runtime.GC() // so that the window does not pay for the warm-up's garbage
		setup := run.ReadTime + time.Since(began)
		if dir := run.Options.Profile; dir != "" && windows == nil {
			capture, refusal := profiles.Start(dir)
			if refusal != nil {
				return nil, input.Error{Err: refusal}
			}
			defer func() { err = cmp.Or(err, capture.Stop()) }()
		}
		s, err := h.runWindow(ctx)
		if err != nil {
			return nil, err
		}
		s.Metrics[sample.SetupTime] = setup.Seconds()
		windows = append(windows, s)
		seconds += s.Duration
		if !run.ClosedLoop() || s.Verdict != sample.Sustained {
			break
		}
	}
	return windows, nil
}
