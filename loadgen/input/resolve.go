package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/hadoop"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/scenarios"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// Resolve turns flags, the scenario and Hadoop's files into the description of a run. Its error is an [Error].
func Resolve(options Options) (*Run, error) {
	began := time.Now()
	strategy, err := resolveStrategy(options)
	if err != nil {
		return nil, Error{Err: err}
	}
	options.Files = cmp.Or(options.Files, new(text.Files))
	l := loader{Options: options, files: hadoop.Files{Seed: options.Seed}}
	sc, err := l.describe()
	if err == nil {
		err = adjust(sc, options)
	}
	if err != nil {
		return nil, Error{Err: err}
	}
	return &Run{
		Options: options, Scenario: sc, Strategy: strategy, Workers: cmp.Or(options.Workers, sc.Workers, 1),
		Warnings: slices.Concat(l.xmlWarnings, l.files.Warnings, l.warnings), Adapted: l.adapted, Written: l.written, ReadTime: time.Since(began),
	}, nil
}

func resolveStrategy(in Options) (strategy locking.Strategy, err error) {
	if strings.EqualFold(strings.TrimSpace(in.Strategy), sample.NoScheduler) {
		strategy.Name = sample.NoScheduler
	} else if strategy, err = locking.Lookup(cmp.Or(in.Strategy, DefaultStrategy)); err != nil {
		return strategy, fmt.Errorf("--strategy: %w", err)
	}
	if in.PreemptOn != nil {
		strategy.PreemptOn = *in.PreemptOn
	}
	return strategy, nil
}

func checkRanges(in Options) error {
	switch {
	case in.Workers < 0 || in.Workers > scenario.MaxGoroutines:
		return fmt.Errorf("--workers: expected 1 to %d, found %d", scenario.MaxGoroutines, in.Workers)
	case in.ForecastCores < 0 || in.ForecastCores > MaxForecastCores:
		return fmt.Errorf("--forecast-cores: expected 1 to %d, found %d", MaxForecastCores, in.ForecastCores)
	case in.Nodes < 0 || in.Nodes > scenario.MaxNodes:
		return fmt.Errorf("--nodes: expected 1 to %d, found %d", scenario.MaxNodes, in.Nodes)
	case in.Reservations < 0 || in.Reservations > scenario.MaxCount:
		return fmt.Errorf("--reservations: expected 1 to %d, found %d", scenario.MaxCount, in.Reservations)
	case in.Duration < 0 || in.Duration > scenario.MaxTime:
		return fmt.Errorf("--duration: expected a positive time of at most %.0fh, found %v", scenario.MaxTime.Hours(), in.Duration)
	case in.Speed == 0, scenario.MinSpeed <= in.Speed && in.Speed <= scenario.MaxSpeed:
		return nil
	}
	return fmt.Errorf("--speed: expected %v to %d, found %v", scenario.MinSpeed, scenario.MaxSpeed, in.Speed)
}

// adjust applies the flags that do not depend on which files were read.
func adjust(sc *scenario.Scenario, in Options) error {
	if in.Reservations > 0 && sc.Reservations == nil {
		return fmt.Errorf("--reservations: the scenario %s has no reservations section; reservation-pressure has one", sc.Name)
	}
	if in.Speed != 0 {
		sc.SpeedUp(in.Speed)
		if err := sc.Check(); err != nil {
			return fmt.Errorf("--speed %v: %w", in.Speed, err)
		}
	}
	if policy := sc.Scheduler.Preemption; policy != nil {
		sc.FixedRounds = sc.FixedRounds || sc.Duration < policy.Interval
	}
	if _, builtIn := scenarios.Lookup(cmp.Or(in.Scenario, scenarios.Default)); builtIn && in.ForecastCores > 0 && in.Trace == "" {
		sc.Duration = max(sc.Duration, sc.WholeWindow()) // its own window is short only to save a measurement's time
	}
	sc.Duration, sc.Scheduler.HeartbeatInterval = cmp.Or(in.Duration, sc.Duration), sc.Heartbeat
	if in.Seed != nil {
		sc.Seed = *in.Seed
	}
	err := resolveCosts(&sc.CostModel, in)
	if err == nil && in.ForecastCores > 0 && sc.CostModel.Table.IsZero() {
		return errors.New("--forecast-cores: in a forecast only declared costs take time, and this run has none; add --cost-model yarn, or a model of your own")
	}
	return err
}

// DefaultStrategies returns the strategies that a study of a scenario takes unasked: those that
// it lists, or else the built-in ones that are not on request, and then the user's own.
func DefaultStrategies(sc *scenario.Scenario) (names []string, err error) {
	for _, listed := range sc.Strategies {
		strategy, err := locking.Lookup(listed)
		if err != nil {
			return nil, Errorf("%s: strategies: %w", sc.Name, err)
		}
		names = append(names, strategy.Name)
	}
	for _, s := range locking.Strategies() {
		isUsual := len(sc.Strategies) == 0 || !locking.IsBuiltIn(s.Name)
		if isUsual && !s.OnRequest && !slices.Contains(names, s.Name) {
			names = append(names, s.Name)
		}
	}
	return names, nil
}
