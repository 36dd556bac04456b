package input

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// CostKind is a way to change one operation's cost.
type CostKind uint8

// The kinds, in the order in which they are applied.
const (
	CostSet CostKind = iota
	CostUnder
	CostScale
	CostFlat
	costKinds
)

// Flag is the kind's flag, without its dashes.
func (k CostKind) Flag() string {
	return [...]string{"cost", "cost-under", "cost-scale", "cost-flat"}[k]
}

// CostChange changes the cost of one operation.
type CostChange struct {
	Kind CostKind
	Op   locking.Op
	// All stands for every operation, in a CostScale.
	All    bool
	Factor float64
	Under  locking.Class

	// A whole cost keeps the user's spelling, which printed commands repeat.
	whole   cost.Cost
	spelled string
}

// ScaleCost multiplies an operation's cost.
func ScaleCost(op locking.Op, factor float64) CostChange {
	return CostChange{Kind: CostScale, Op: op, Factor: factor}
}

// MoveCost has an operation's cost paid under another lock.
func MoveCost(op locking.Op, under locking.Class) CostChange {
	return CostChange{Kind: CostUnder, Op: op, Under: under}
}

// FlattenCost keeps an operation's cost from growing with any count.
func FlattenCost(op locking.Op) CostChange { return CostChange{Kind: CostFlat, Op: op} }

// allCosts stands for every operation in --cost-scale.
const allCosts = "all"

// String is the change as its flag takes it.
func (c CostChange) String() string {
	name := c.Op.String()
	if c.All {
		name = allCosts
	}
	switch c.Kind {
	case CostSet:
		return name + "=" + c.spelled
	case CostUnder:
		return name + "=" + c.Under.String()
	case CostScale:
		return name + "=" + strconv.FormatFloat(c.Factor, 'f', -1, 64)
	default:
		return name
	}
}

// Parse reads changes of this kind, each spelt as its flag takes one.
func (k CostKind) Parse(values ...string) (changes []CostChange, err error) {
	for _, typed := range values {
		change, err := k.parse(typed)
		if err != nil {
			return nil, Errorf("--%s %q: %w", k.Flag(), typed, err)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

func (k CostKind) parse(typed string) (c CostChange, err error) {
	name, setting, _ := strings.Cut(typed, "=")
	setting = strings.TrimSpace(setting)
	c = CostChange{Kind: k, All: k == CostScale && strings.EqualFold(strings.TrimSpace(name), allCosts)}
	if !c.All {
		if c.Op, err = locking.OpNamed(name); err != nil {
			return c, err
		}
	}
	switch k {
	case CostSet:
		c.spelled = setting
		c.whole, err = scenario.ParseCost(c.Op, setting)
	case CostUnder:
		c.Under, err = parsePlace(c.Op, setting)
	case CostScale:
		c.Factor, err = parseCostFactor(setting)
	default:
		if setting != "" {
			err = errors.New("expected only an operation, such as plan-step")
		}
	}
	return c, err
}

func parsePlace(op locking.Op, typed string) (locking.Class, error) {
	places := cost.Places(op)
	i := slices.Index(text.Names(places), strings.ToLower(typed))
	if i < 0 {
		return 0, fmt.Errorf("expected OPERATION=LOCK, where the lock of %s is one of %s", op, text.List(text.Names(places)))
	}
	return places[i], nil
}

func parseCostFactor(typed string) (float64, error) {
	factor, err := strconv.ParseFloat(typed, 64)
	if err != nil || math.IsNaN(factor) || factor < 0 || factor > scenario.MaxCostScale {
		return 0, fmt.Errorf("expected OPERATION=FACTOR, such as propose=0.5, with a factor from 0 to %d", scenario.MaxCostScale)
	}
	return factor, nil
}

// inOrder joins changes in the order in which they are applied, so that options which do the same are equal.
func inOrder(changes ...[]CostChange) []CostChange {
	all := slices.Concat(changes...)
	slices.SortStableFunc(all, func(a, b CostChange) int { return cmp.Compare(a.Kind, b.Kind) })
	return all
}
