package scenario

import (
	"embed"
	"errors"
	"fmt"
	"reflect"
	"slices"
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
	JVMCosts  = "yarn-jvm" // with the collector's pauses
)

// MaxCostScale bounds a factor that multiplies costs.
const MaxCostScale = 1_000_000

// modelFiles are written by bench/yarnprobe.
//
//go:embed yarn.yaml yarn-jvm.yaml
var modelFiles embed.FS

// BuiltinCostModel returns the model with this name, if there is one.
func BuiltinCostModel(name string) (model cost.Model, ok bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == NoCosts {
		return cost.Model{Source: cost.Declared}, true
	}
	file, err := modelFiles.ReadFile(name + ".yaml")
	if err != nil {
		return cost.Model{}, false
	}
	if model, err = ParseCostModel(name, file); err != nil {
		panic(err)
	}
	return model, true
}

var modelKeys = []string{"description", "source", "base", "scale", "cpu-asleep", "machine", "collector", "costs"}

// ParseCostModel reads a cost-model file.
func ParseCostModel(name string, data []byte) (cost.Model, error) {
	file, err := document(&source{name: name}, data, "--cost-model takes a cost model in YAML", append([]string{"version"}, modelKeys...)...)
	if err != nil {
		return cost.Model{}, err
	}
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
	if table := readCosts(file.get("costs"), model.Table); !reflect.DeepEqual(table, model.Table) {
		model.Table = table
		model.Amend(name)
	}
	return model
}

func readBase(v value) cost.Model {
	names := []string{NoCosts, YARNCosts, JVMCosts}
	model, _ := BuiltinCostModel(names[v.choice(names...)])
	return model
}

func readCostModel(s section, name string) cost.Model {
	sources := []string{string(cost.Declared), string(cost.Measured), string(cost.Published), string(cost.Fitted)}
	machine := s.get("machine").section("wake-up", "lock-transfer")
	base := readBase(s.get("base"))
	model := cost.Model{
		Name: name, Description: s.get("description").prose(), Source: cost.Source(sources[s.get("source").choice(sources...)]),
		Table: base.Table, Collector: readCollector(s.get("collector"), base.Collector), Asleep: s.get("cpu-asleep").flag(false),
		WakeUp: readOptionalCost(machine.get("wake-up")), LockTransfer: readOptionalCost(machine.get("lock-transfer")),
	}
	model.Table = readCosts(s.get("costs"), model.Table)
	scale := s.get("scale").number(1, 0, MaxCostScale)
	for op := range locking.OpCount {
		var ok bool
		model.Table[op], ok = model.Table[op].Scaled(scale)
		if !ok {
			s.get("scale").fail("it takes the cost of %s past the limit of %v", op, cost.Max)
		}
	}
	return model
}

func readCollector(v value, base cost.Collector) cost.Collector {
	const longestPause = time.Second         // the end of a run waits for one
	const leastWork = 100 * time.Millisecond // a cost is paid in parts this long, and each makes one pause at most
	if !v.present() {
		return base
	}
	s := v.section("pause", "every")
	collector := cost.Collector{Pause: readCostTime(s.need("pause")), Every: s.need("every").duration(0, leastWork)}
	if collector.Pause > longestPause {
		s.get("pause").fail("a pause may last at most %v", longestPause)
	}
	return collector
}

// readCosts returns a table with the entries that v has replaced.
func readCosts(v value, table cost.Table) cost.Table {
	s := v.section(locking.OpNames()...)
	for op := range locking.OpCount {
		if entry := s.get(op.String()); entry.present() || entry.blank {
			table[op] = readCost(entry, op)
		}
	}
	return table
}

// ParseCost reads one operation's cost, spelt as in a file.
func ParseCost(op locking.Op, typed string) (cost.Cost, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(typed), &root); err != nil {
		return cost.Cost{}, err
	}
	if len(root.Content) == 0 || bytesLeft(&root, 0, MaxFileSize) < 0 {
		return cost.Cost{}, errors.New("expected a cost after the operation, such as kill=50us")
	}
	v := value{source: &source{}}.child("", root.Content[0])
	return readCost(v, op), v.source.err
}

func readCost(v value, op locking.Op) cost.Cost {
	places := cost.Places(op)
	c := cost.Cost{Under: places[0]}
	if v.present() && v.node.Kind == yaml.MappingNode {
		s := v.section("cpu", "block", "each", "by", "under")
		c.CPU = readCostTime(s.get("cpu"))
		c.Block = readCostTime(s.get("block"))
		c.Each = readCostTime(s.get("each"))
		c.By = readCurves(s.get("by"), op)
		c.Under = places[s.get("under").choice(text.Names(places)...)]
		if v.source.name == "" && len(s.entries) == 1 && s.get("under").present() {
			v.fail("this replaces the whole cost, and gives no time; to move a cost, use --cost-under %s=%s", op, c.Under)
		}
	} else {
		c.CPU = readCostTime(v)
	}
	if c.IsZero() {
		return cost.Cost{}
	}
	return c
}

func readCurves(v value, op locking.Op) (curves [locking.CountKinds]cost.Curve) {
	counts := op.Info().Counts
	if v.present() && len(counts) == 0 {
		v.fail("%s has no counts; its each counts %s", op, op.Info().Each)
	}
	s := v.section(text.Names(counts)...)
	for _, count := range counts {
		if entry := s.get(count.String()); entry.present() || entry.blank {
			curves[count] = readCurve(entry)
		}
	}
	return curves
}

// readCurve takes a table such as {10: 80us, 250: 4ms}, or a bare time for each one of the count.
func readCurve(v value) cost.Curve {
	const maxPoints, maxCount = 1000, 1_000_000_000
	if v.blank || v.node.Kind != yaml.MappingNode {
		return cost.Curve{{At: 1, CPU: readCostTime(v)}}
	}
	nodes := v.node.Content
	if len(nodes) == 0 || len(nodes) > 2*maxPoints {
		v.fail("expected from 1 to %d points, such as {10: 80us, 250: 4ms}", maxPoints)
	}
	var curve cost.Curve
	for i := 0; i+1 < len(nodes) && !v.failed(); i += 2 {
		key := v.child(v.path, nodes[i])
		at := key.integer(1, 0, maxCount)
		switch {
		case at == 0:
			key.fail("the time at a count of 0 belongs in cpu, and the table has what comes on top of it")
		case slices.ContainsFunc(curve, func(p cost.Point) bool { return p.At == at }):
			key.fail("the count %d is given twice", at)
		}
		curve = append(curve, cost.Point{At: at, CPU: readCostTime(v.child(fmt.Sprintf("%s.%d", v.path, at), nodes[i+1]))})
	}
	slices.SortFunc(curve, func(a, b cost.Point) int { return a.At - b.At })
	return curve
}

func readCostTime(v value) time.Duration {
	return scalar(v, 0, "a time with a unit, such as 40us, and a cost of at most "+cost.Max.String(), func(s string) (time.Duration, bool) {
		d, ok := parseDuration(s)
		return d, ok && 0 <= d && d <= cost.Max
	})
}

func readOptionalCost(v value) *time.Duration {
	if !v.present() {
		return nil
	}
	return new(readCostTime(v))
}
