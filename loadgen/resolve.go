package loadgen

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// Resolve turns flags, the scenario and Hadoop's files into the description of a run. Its error is an [input.Error].
func Resolve(options input.Options) (*input.Run, error) {
	began := time.Now()
	run := &input.Run{Options: options}
	var err error
	if options.Workers < 0 || options.Workers > scenario.MaxGoroutines {
		return nil, input.Errorf("--workers: expected 1 to %d, found %d", scenario.MaxGoroutines, options.Workers)
	}
	if run.Strategy, err = lookupStrategy(cmp.Or(options.Strategy, input.DefaultStrategy)); err != nil {
		return nil, input.Errorf("--strategy: %w", err)
	}
	if options.PreemptOn != "" {
		if run.Strategy.PreemptOn, err = locking.ParseLane(options.PreemptOn); err != nil {
			return nil, input.Errorf("--preempt-on: %w", err)
		}
	}
	if run.Scenario, run.Warnings, err = resolveScenario(options); err != nil {
		return nil, input.Error{Err: err}
	}
	switch cores := options.ForecastCores; {
	case cores < 0 || cores > input.MaxForecastCores:
		return nil, input.Errorf("--forecast-cores: expected 1 to %d, found %d", input.MaxForecastCores, cores)
	case cores > 0 && run.Scenario.CostModel.Table.IsZero():
		return nil, input.Errorf("--forecast-cores: in a forecast only declared costs take time, and this run has none; add --cost-model yarn, or a model of your own")
	}
	run.Workers = cmp.Or(options.Workers, run.Scenario.Workers, 1)
	run.ReadTime = time.Since(began)
	return run, nil
}

func lookupStrategy(name string) (locking.Strategy, error) {
	if strings.EqualFold(strings.TrimSpace(name), sample.NoScheduler) {
		return locking.Strategy{Name: sample.NoScheduler}, nil
	}
	return locking.Lookup(name)
}

func resolveScenario(in input.Options) (sc *scenario.Scenario, warnings []string, err error) {
	if err := checkRanges(in); err != nil {
		return nil, nil, err
	}
	l := loader{Options: in}
	if sc, err = l.describe(); err != nil {
		return nil, nil, err
	}
	if err := adjust(sc, in); err != nil {
		return nil, nil, err
	}
	return sc, l.warnings, nil
}

func checkRanges(in input.Options) error {
	switch {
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
func adjust(sc *scenario.Scenario, in input.Options) error {
	if in.Reservations > 0 && sc.Reservations == nil {
		return fmt.Errorf("--reservations: the scenario %s has no reservations section; reservation-pressure has one", sc.Name)
	}
	if in.Speed != 0 {
		sc.SpeedUp(in.Speed)
		if err := sc.Check(); err != nil {
			return fmt.Errorf("--speed %v: %w", in.Speed, err)
		}
	}
	sc.Duration, sc.Scheduler.HeartbeatInterval = cmp.Or(in.Duration, sc.Duration), sc.Heartbeat
	if in.Seed != nil {
		sc.Seed = *in.Seed
	}
	return resolveCosts(&sc.CostModel, in)
}

// scenarioFile is a scenario that has not been parsed yet.
type scenarioFile struct {
	name    string
	data    []byte
	builtin bool
}

func readScenarioFile(typed string) (scenarioFile, error) {
	if name, ok := builtinName(typed); ok {
		data, err := BuiltinFile(name)
		return scenarioFile{name, data, true}, err
	}
	data, err := readInput(typed, scenario.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("unknown scenario %q; expected a file or one of %s", typed, text.List(builtinNames))
	}
	return scenarioFile{name: typed, data: data}, err
}

// DefaultStrategies returns the strategies that a study of a scenario takes unasked: those that
// it lists, or else the built-in ones that are not on request, and then the user's own.
func DefaultStrategies(sc *scenario.Scenario) (names []string, err error) {
	for _, listed := range sc.Strategies {
		strategy, err := locking.Lookup(listed)
		if err != nil {
			return nil, input.Errorf("%s: strategies: %w", sc.Name, err)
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
