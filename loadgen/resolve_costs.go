package loadgen

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// resolveCosts applies --cost-model to a scenario's own costs, and then the flags that change single costs.
func resolveCosts(model *cost.Model, in input.Options) (err error) {
	if in.CostModel != "" {
		if *model, err = readCostModel(in.Files, in.CostModel); err != nil {
			return err
		}
	}
	return cmp.Or(
		changeCosts(model, "--cost", in.Costs, setCost),
		changeCosts(model, "--cost-under", in.CostUnder, moveCost),
		changeCosts(model, "--cost-scale", in.CostScale, scaleCost),
		changeCosts(model, "--cost-flat", in.CostFlat, flattenCost),
	)
}

// changeCosts applies the values of one flag, each of which is OPERATION=SETTING.
func changeCosts(model *cost.Model, flag string, values []string, change func(locking.Op, cost.Cost, string) (cost.Cost, error)) error {
	before := model.Table
	for _, typed := range values {
		name, setting, _ := strings.Cut(typed, "=")
		if flag == "--cost-scale" && strings.EqualFold(strings.TrimSpace(name), allCosts) {
			if err := scaleAll(&model.Table, strings.TrimSpace(setting)); err != nil {
				return fmt.Errorf("%s %q: %w", flag, typed, err)
			}
			continue
		}
		op, err := locking.OpNamed(name)
		if err == nil && flag != "--cost" && before[op].IsZero() {
			err = fmt.Errorf("%s has no cost to change; give it one with --cost or --cost-model", op)
		}
		if err == nil {
			model.Table[op], err = change(op, model.Table[op], strings.TrimSpace(setting))
		}
		if err != nil {
			return fmt.Errorf("%s %q: %w", flag, typed, err)
		}
	}
	if len(values) > 0 {
		model.Amend(flag)
	}
	return nil
}

func setCost(op locking.Op, _ cost.Cost, setting string) (cost.Cost, error) {
	return scenario.ParseCost(op, setting)
}

func moveCost(op locking.Op, c cost.Cost, setting string) (cost.Cost, error) {
	places := cost.Places(op)
	i := slices.Index(text.Names(places), strings.ToLower(setting))
	if i < 0 {
		return c, fmt.Errorf("expected OPERATION=LOCK, where the lock of %s is one of %s", op, text.List(text.Names(places)))
	}
	c.Under = places[i]
	return c, nil
}

func scaleCost(op locking.Op, c cost.Cost, setting string) (cost.Cost, error) {
	factor, err := strconv.ParseFloat(setting, 64)
	if err != nil || math.IsNaN(factor) || factor < 0 || factor > scenario.MaxCostScale {
		return c, fmt.Errorf("expected OPERATION=FACTOR, such as propose=0.5, with a factor from 0 to %d", scenario.MaxCostScale)
	}
	scaled, ok := c.Scaled(factor)
	if !ok {
		return c, fmt.Errorf("it takes the cost of %s past the limit of %v", op, cost.Max)
	}
	return scaled, nil
}

// allCosts stands for every operation in --cost-scale.
const allCosts = "all"

func scaleAll(table *cost.Table, factor string) (err error) {
	if table.IsZero() {
		return errors.New("there is no cost to change; give some with --cost or --cost-model")
	}
	for op := range locking.OpCount {
		if table[op], err = scaleCost(op, table[op], factor); err != nil {
			return err
		}
	}
	return nil
}

func flattenCost(_ locking.Op, c cost.Cost, setting string) (cost.Cost, error) {
	if setting != "" {
		return c, errors.New("expected only an operation, such as plan-step")
	}
	return c.Flat(), nil
}

func readCostModel(files *text.Files, typed string) (cost.Model, error) {
	if model, ok := scenario.BuiltinCostModel(typed); ok {
		return model, nil
	}
	data, err := files.Read("cost-model", typed, scenario.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("unknown model %q; expected %s, %s or a file", typed, scenario.NoCosts, scenario.YARNCosts)
	}
	if err != nil {
		return cost.Model{}, fmt.Errorf("--cost-model: %w", err)
	}
	return scenario.ParseCostModel(typed, data)
}
