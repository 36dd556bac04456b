package runner

import (
	"cmp"
	"context"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/forecast"
	"github.com/rmbench/rmbench/loadgen/input"
)

// costVariation keeps a forecast's goroutines from falling into step, and makes its samples differ.
const costVariation = 0.25

// makeForecast plays a run on virtual cores. Its sample has nothing of this process or machine.
func makeForecast(ctx context.Context, run *input.Run) (sample.Sample, error) {
	config := virtualConfig(run, run.Options.ForecastCores, run.Scenario.Seed)
	virtual := forecast.New(config)
	h := newHarness(run, instruments{metered: !run.Options.Unmetered, virtual: virtual})
	if err := h.warmUp(ctx); err != nil {
		return sample.Sample{}, err
	}
	s, err := h.runWindow(ctx)
	if err != nil {
		return s, err
	}
	if own := virtual.OwnLocks(); own != nil {
		s = sample.Sample{OwnLocks: own, Duration: s.Duration, Metrics: map[sample.Unit]float64{}}
		s.Conclude(sample.Why{Kind: sample.OwnLock, Name: strings.Join(own, " or ")})
	}
	describe(&s, run)
	s.ForecastCores = config.Cores
	s.Procs = config.Cores
	s.LockModels = virtual.LockModels()
	s.CostModel.WakeUp, s.CostModel.LockTransfer = config.WakeUp.Seconds(), config.LockTransfer.Seconds()
	return s, nil
}

func virtualConfig(run *input.Run, cores int, seed uint64) forecast.Config {
	model := &run.Scenario.CostModel
	return forecast.Config{
		Cores: cores, Seed: seed, Variation: costVariation, Overhead: forecast.MeasuredOverhead,
		WakeUp:       *cmp.Or(model.WakeUp, new(forecast.DefaultWakeUp)),
		LockTransfer: *cmp.Or(model.LockTransfer, new(forecast.DefaultLockTransfer)),
	}
}
