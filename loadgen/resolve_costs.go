package loadgen

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
)

// resolveCosts applies --cost-model and then --cost to a scenario's own costs.
func resolveCosts(model *cost.Model, in input.Options) (err error) {
	if in.CostModel != "" {
		if *model, err = readCostModel(in.CostModel); err != nil {
			return err
		}
	}
	for _, declared := range in.Costs {
		point, cpu, err := parseCost(declared)
		if err != nil {
			return fmt.Errorf("--cost %q: %w", declared, err)
		}
		model.Table.Set(point, cpu)
	}
	if len(in.Costs) > 0 {
		model.Amend("--cost")
	}
	return nil
}

func readCostModel(typed string) (cost.Model, error) {
	if model, ok := scenario.BuiltinCostModel(typed); ok {
		return model, nil
	}
	data, err := readInput(typed, scenario.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("unknown model %q; expected %s, %s or a file", typed, scenario.NoCosts, scenario.YARNCosts)
	}
	if err != nil {
		return cost.Model{}, fmt.Errorf("--cost-model: %w", err)
	}
	return scenario.ParseCostModel(typed, data)
}

func parseCost(declared string) (locking.Op, time.Duration, error) {
	name, amount, _ := strings.Cut(declared, "=")
	cpu, err := time.ParseDuration(strings.ToLower(strings.TrimSpace(amount)))
	if err != nil || cpu < 0 || cpu > scenario.MaxCost {
		return 0, 0, fmt.Errorf("expected OPERATION=DURATION, such as kill=50us, with a duration from 0s to %v", scenario.MaxCost)
	}
	point, err := locking.OpNamed(name)
	return point, cpu, err
}
