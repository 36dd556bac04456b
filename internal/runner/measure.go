// Package runner carries out one described run: measured by [Measure], in virtual time
// by [Simulate], or with every checker on by [Verify]. Package bench is its public face.
package runner

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/outdir"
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
// The profiles of an earlier run are replaced together, and only once this one has finished.
func Measure(ctx context.Context, run *input.Run) (s sample.Sample, err error) {
	dir := run.Options.Profile
	if dir == "" {
		return take(ctx, run, "")
	}
	release, err := outdir.Claim(dir)
	if err != nil {
		return s, input.Error{Err: err}
	}
	defer release()
	began := false
	err = outdir.Replace(dir, profiles.Files(), func(draft string) (err error) {
		began = true
		if s, err = take(ctx, run, draft); err != nil || run.Options.Unmetered {
			return err
		}
		return cmp.Or(profiles.WriteLag(draft, s), profiles.WriteLocks(draft, s))
	})
	if !began {
		return s, input.Error{Err: err}
	}
	return s, err
}

// take writes Go's profiles of a measurement into a folder, if it is given one.
func take(ctx context.Context, run *input.Run, profileDir string) (s sample.Sample, err error) {
	if run.Options.ForecastCores > 0 {
		s, err = makeForecast(ctx, run)
	} else {
		s, err = measureHere(ctx, run, profileDir)
	}
	if err != nil {
		return sample.Sample{}, withSeed(run, err)
	}
	return s, nil
}

func measureHere(ctx context.Context, run *input.Run, profileDir string) (sample.Sample, error) {
	// The goroutines of a window have roles of their own.
	pprof.SetGoroutineLabels(pprof.WithLabels(ctx, pprof.Labels("role", kit.RoleSetup.String())))
	defer pprof.SetGoroutineLabels(ctx)
	debug.FreeOSMemory()
	resetPeakMemory()
	windows, err := measureWindows(ctx, run, profileDir)
	if err != nil {
		return sample.Sample{}, err
	}
	s := sample.MeanBurst(windows)
	describe(&s, run)
	return s, nil
}

// measureWindows measures one window, or one for each burst. Profiles cover them all.
func measureWindows(ctx context.Context, run *input.Run, profileDir string) (windows []sample.Sample, err error) {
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
		if profileDir != "" && windows == nil {
			capture, refusal := profiles.Start(profileDir)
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
