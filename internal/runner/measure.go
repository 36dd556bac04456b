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
	if run.Options.ForecastCores > 0 {
		return makeForecast(ctx, run)
	}
	debug.FreeOSMemory()
	resetPeakMemory()
	m := measurement{run: run}
	err := m.addWindow(ctx)
	for err == nil && m.wantsAnotherBurst() {
		err = m.addWindow(ctx)
	}
	if m.capture != nil {
		err = cmp.Or(err, m.capture.Stop())
	}
	if err != nil {
		return sample.Sample{}, withSeed(run, err)
	}
	s := sample.MeanBurst(m.windows)
	describe(&s, run)
	if s.Verdict == sample.Overloaded && s.Disturbed() {
		s.Reason += fmt.Sprintf("; but other processes took %.1f of the cores, so repeat it on a quiet machine", s.Metrics[sample.OtherCPU])
	}
	return s, writeLagProfile(run, s)
}

func writeLagProfile(run *input.Run, s sample.Sample) error {
	if dir := run.Options.Profile; dir != "" && !run.Options.Unmetered {
		return cmp.Or(profiles.WriteLag(dir, s), profiles.WriteLocks(dir, s))
	}
	return nil
}

// measurement is the windows of one run: one, or one for each burst.
type measurement struct {
	run     *input.Run
	capture *profiles.Capture // from the first window on, if profiles are wanted
	windows []sample.Sample
	seconds float64
}

func (m *measurement) wantsAnotherBurst() bool {
	return m.run.ClosedLoop() && m.seconds < leastBurstTime.Seconds() && len(m.windows) < mostBursts &&
		m.windows[len(m.windows)-1].Verdict == sample.Sustained
}

func (m *measurement) addWindow(ctx context.Context) (err error) {
	var h *harness
	began := time.Now()
	pprof.Do(ctx, pprof.Labels("role", kit.RoleSetup.String()), func(ctx context.Context) {
		h = newHarness(m.run, instruments{metered: !m.run.Options.Unmetered})
		err = h.warmUp(ctx)
	})
	if err != nil {
		return err
	}
	h.driver.Prepare(h.world.End())
	runtime.GC() // so that the window does not pay for the warm-up's garbage
	setup := m.run.ReadTime + time.Since(began)
	if dir := m.run.Options.Profile; dir != "" && m.capture == nil {
		if m.capture, err = profiles.Start(dir); err != nil {
			return input.Error{Err: err}
		}
	}
	before := h.read()
	if err := h.driver.Run(ctx, h.world.End()); err != nil {
		return err
	}
	after, peak := h.read(), PeakMemory()
	var s sample.Sample
	pprof.Do(ctx, pprof.Labels("role", kit.RoleSetup.String()), func(context.Context) {
		if err = h.audit(); err == nil {
			s = h.result(before, after)
		}
	})
	if err != nil {
		return err
	}
	s.Metrics[sample.PeakRSS], s.Metrics[sample.SetupTime] = float64(peak), setup.Seconds()
	addProcessCounts(&s, before, after)
	m.windows, m.seconds = append(m.windows, s), m.seconds+s.Duration
	return nil
}
