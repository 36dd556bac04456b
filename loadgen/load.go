package loadgen

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/rmbench/rmbench/internal/scenario"
	"github.com/rmbench/rmbench/internal/text"
	"github.com/rmbench/rmbench/locking"
)

// Inputs are the load flags. The zero value of a field is a flag that was not given.
type Inputs struct {
	// Scenario is a built-in scenario's name or a file.
	Scenario string
	// Queues, Trace and Topology are Hadoop's files.
	Queues, Trace, Topology string
	Nodes, Reservations     int
	Duration                time.Duration
	Seed                    *uint64
	Speed                   float64
	// Costs are declared costs, each as OPERATION=DURATION.
	Costs []string
}

// Load reads the files that in names and applies its other flags. The warnings
// say what was left out or adapted. Every error is the fault of the input.
func Load(in Inputs) (sc *scenario.Scenario, warnings []string, err error) {
	if err := in.check(); err != nil {
		return nil, nil, err
	}
	l := loader{Inputs: in}
	if sc, err = l.describe(); err != nil {
		return nil, nil, err
	}
	if err := in.adjust(sc); err != nil {
		return nil, nil, err
	}
	return sc, l.warnings, nil
}

func (in Inputs) check() error {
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
func (in Inputs) adjust(sc *scenario.Scenario) error {
	if in.Reservations > 0 && sc.Reservations == nil {
		return fmt.Errorf("--reservations: the scenario %s has no reservations section; reservation-pressure has one", sc.Name)
	}
	if in.Speed != 0 {
		sc.SpeedUp(in.Speed)
		if err := sc.Check(); err != nil {
			return fmt.Errorf("--speed %v: %w", in.Speed, err)
		}
	}
	sc.Duration = cmp.Or(in.Duration, sc.Duration)
	if in.Seed != nil {
		sc.Seed = *in.Seed
	}
	for _, declared := range in.Costs {
		op, cost, err := parseCost(declared)
		if err != nil {
			return fmt.Errorf("--cost %q: %w", declared, err)
		}
		if sc.Costs[op] = cost; cost == 0 {
			delete(sc.Costs, op)
		}
	}
	return nil
}

func parseCost(declared string) (locking.Op, time.Duration, error) {
	name, amount, _ := strings.Cut(declared, "=")
	cost, err := time.ParseDuration(strings.ToLower(strings.TrimSpace(amount)))
	if err != nil || cost < 0 || cost > scenario.MaxCost {
		return 0, 0, fmt.Errorf("expected OPERATION=DURATION, such as kill=50us, with a duration from 0s to %v", scenario.MaxCost)
	}
	op, err := locking.ParseOp(name)
	return op, cost, err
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
