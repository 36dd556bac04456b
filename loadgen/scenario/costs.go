package scenario

import (
	_ "embed"
	"fmt"
	"math"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// The built-in cost models.
const (
	NoCosts   = "none"
	YARNCosts = "yarn"
)

// yarnFile is written by bench/yarnprobe.
//
//go:embed yarn.yaml
var yarnFile []byte

// BuiltinCostModel returns the model with this name, if there is one.
func BuiltinCostModel(name string) (model cost.Model, ok bool) {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case NoCosts:
		return cost.Model{Source: cost.Declared}, true
	case YARNCosts:
		model, err := ParseCostModel(YARNCosts, yarnFile)
		if err != nil {
			panic(err)
		}
		return model, true
	}
	return cost.Model{}, false
}

var modelKeys = []string{"description", "source", "base", "scale", "cpu-asleep", "machine", "costs"}

// ParseCostModel reads a cost-model file.
func ParseCostModel(name string, data []byte) (cost.Model, error) {
	root, err := document(name, data, text.CostModel)
	if err != nil {
		return cost.Model{}, fmt.Errorf("%s: %w", name, err)
	}
	file := root.section(append([]string{"version"}, modelKeys...)...)
	file.get("version").choice("1")
	if !file.get("base").present() {
		file.need("costs")
	}
	model := readCostModel(file, name)
	return model, file.source.err
}

// readScenarioCosts takes a scenario's cost-model, a name or a whole model, and then its costs on top.
func readScenarioCosts(file section, name string) cost.Model {
	model := cost.Model{Source: cost.Declared}
	if v := file.get("cost-model"); v.present() && v.node.Kind == yaml.ScalarNode {
		model = readBase(v)
	} else if v.present() {
		model = readCostModel(v.section(modelKeys...), name)
	}
	if readCosts(file.get("costs"), &model.Table) {
		model.Amend(name)
	}
	return model
}

func readBase(v value) cost.Model {
	model, _ := BuiltinCostModel([]string{NoCosts, YARNCosts}[v.choice(NoCosts, YARNCosts)])
	return model
}

func readCostModel(s section, name string) cost.Model {
	const maxScale = 1_000_000
	sources := []string{string(cost.Declared), string(cost.Measured), string(cost.Published), string(cost.Fitted)}
	machine := s.get("machine").section("wake-up", "lock-transfer")
	model := cost.Model{
		Name: name, Description: s.get("description").prose(), Source: cost.Source(sources[s.get("source").choice(sources...)]),
		Table: readBase(s.get("base")).Table, Asleep: s.get("cpu-asleep").flag(false),
		WakeUp: readOptionalCost(machine.get("wake-up")), LockTransfer: readOptionalCost(machine.get("lock-transfer")),
	}
	readCosts(s.get("costs"), &model.Table)
	scale := s.get("scale").number(1, maxScale)
	for p := range locking.OpCount {
		c := &model.Table[p]
		for _, part := range []*time.Duration{&c.CPU, &c.Block, &c.Each} {
			if *part = time.Duration(math.Round(float64(*part) * scale)); *part > MaxCost {
				s.get("scale").fail("it takes the cost of %s past the limit of %v", p, MaxCost)
			}
		}
	}
	return model
}

// readCosts replaces the entries that v has, and reports whether that changed any.
func readCosts(v value, table *cost.Table) (changed bool) {
	s := v.section(locking.OpNames()...)
	for p := range locking.OpCount {
		if entry := s.get(p.String()); entry.present() {
			c := readCost(entry, p)
			if c.IsZero() {
				c = cost.Cost{}
			}
			table[p], changed = c, changed || c != table[p]
		}
	}
	return changed
}

func readCost(v value, p locking.Op) cost.Cost {
	classes := cost.Places(p)
	if v.node.Kind != yaml.MappingNode {
		return cost.Cost{CPU: readCostTime(v), Under: classes[0]}
	}
	var names []string
	for _, class := range classes {
		names = append(names, class.String())
	}
	s := v.section("cpu", "block", "each", "under")
	return cost.Cost{
		CPU: readCostTime(s.get("cpu")), Block: readCostTime(s.get("block")), Each: readCostTime(s.get("each")),
		Under: classes[s.get("under").choice(names...)],
	}
}

func readCostTime(v value) time.Duration {
	return scalar(v, 0, "a time with a unit, such as 40us, and a cost of at most "+MaxCost.String(), func(s string) (time.Duration, bool) {
		d, ok := parseDuration(s)
		return d, ok && 0 <= d && d <= MaxCost
	})
}

func readOptionalCost(v value) *time.Duration {
	if !v.present() {
		return nil
	}
	return new(readCostTime(v))
}
