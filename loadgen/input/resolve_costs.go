package input

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// resolveCosts applies --cost-model to a scenario's own costs, and then the flags that change single costs.
func resolveCosts(model *cost.Model, in Options) (err error) {
	if in.CostModel != "" {
		if *model, err = readCostModel(in.Files, in.CostModel); err != nil {
			return err
		}
	}
	for kind := range costKinds {
		before, changed := model.Table, false
		for _, change := range in.Costs {
			if change.Kind != kind {
				continue
			}
			if err := change.applyTo(&model.Table, &before); err != nil {
				return fmt.Errorf("--%s %q: %w", kind.Flag(), change, err)
			}
			changed = true
		}
		if changed {
			model.Amend("--" + kind.Flag())
		}
	}
	return nil
}

// applyTo refuses to change a cost that was not there before the changes of its kind.
func (c CostChange) applyTo(table, before *cost.Table) error {
	switch {
	case c.All:
		return scaleAll(table, c.Factor)
	case c.Kind == CostSet:
		table[c.Op] = c.whole
	case before[c.Op].IsZero():
		return fmt.Errorf("%s has no cost to change; give it one with --cost or --cost-model", c.Op)
	case c.Kind == CostUnder:
		table[c.Op].Under = c.Under
	case c.Kind == CostScale:
		return scale(table, c.Op, c.Factor)
	case c.Kind == CostFlat:
		table[c.Op] = table[c.Op].Flat()
	}
	return nil
}

func scale(table *cost.Table, op locking.Op, factor float64) error {
	scaled, ok := table[op].Scaled(factor)
	if !ok {
		return fmt.Errorf("it takes the cost of %s past the limit of %v", op, cost.Max)
	}
	table[op] = scaled
	return nil
}

func scaleAll(table *cost.Table, factor float64) error {
	if table.IsZero() {
		return errors.New("there is no cost to change; give some with --cost or --cost-model")
	}
	for op := range locking.OpCount {
		if err := scale(table, op, factor); err != nil {
			return err
		}
	}
	return nil
}

func readCostModel(files *text.Files, typed string) (cost.Model, error) {
	if model, ok := scenario.BuiltinCostModel(typed); ok {
		return model, nil
	}
	data, err := files.Read("cost-model", typed, scenario.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("unknown model %q; expected %s, %s, %s or a file", typed, scenario.NoCosts, scenario.YARNCosts, scenario.JVMCosts)
	}
	if err != nil {
		return cost.Model{}, fmt.Errorf("--cost-model: %w", err)
	}
	return scenario.ParseCostModel(typed, data)
}
