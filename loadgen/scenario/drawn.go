package scenario

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// quantity is a kind of value that may be given as a distribution.
type quantity struct {
	read  func(value) float64
	least float64
}

var (
	taskCount = quantity{func(v value) float64 { return float64(v.integer(1, 1, MaxCount)) }, 1}
	taskTime  = quantity{func(v value) float64 { return float64(v.duration(MinPeriod, MinPeriod)) }, float64(MinPeriod)}
	mebibytes = quantity{func(v value) float64 { return float64(v.memory(1, 1)) }, 1}
	vcores    = quantity{func(v value) float64 { return float64(v.integer(1, 1, MaxVCores)) }, 1}
)

// readDrawn reads a plain value, or a distribution and its largest value.
func (q quantity) readDrawn(v value) (most float64, d *Distribution) {
	switch {
	case !v.present():
	case v.node.Kind == yaml.SequenceNode:
		d = q.readList(v)
	case v.node.Kind == yaml.MappingNode:
		d = q.readFormula(v)
	}
	if d == nil {
		return q.read(v), nil
	}
	return d.Max, d
}

func (q quantity) readList(v value) *Distribution {
	const maxWeight = 1_000_000_000
	d := &Distribution{kind: weightedList}
	var total float64
	for _, item := range v.list() {
		weight := 1.0
		if item.node.Kind == yaml.MappingNode {
			s := item.section("value", "weight")
			item, weight = s.need("value"), s.get("weight").number(1, 0, maxWeight)
		}
		if x := q.read(item); weight > 0 {
			total += weight
			d.values, d.shares = append(d.values, x), append(d.shares, total)
		}
	}
	if total == 0 {
		v.fail("expected at least one value with a weight above 0")
		return nil
	}
	for i := range d.shares {
		d.shares[i] /= total
	}
	d.Min, d.Max = slices.Min(d.values), slices.Max(d.values)
	return d
}

func (q quantity) readFormula(v value) *Distribution {
	const leastShape, mostShape = 0.01, 100
	kind := v.section("distribution", "median", "sigma", "alpha", "min", "max").need("distribution")
	d := &Distribution{kind: distributionKind(kind.choice("log-normal", "pareto")), Min: q.least}
	var s section
	if d.kind == pareto {
		s = v.section("distribution", "alpha", "min", "max")
		d.alpha, d.Min = s.need("alpha").number(1, leastShape, mostShape), q.read(s.need("min"))
	} else {
		s = v.section("distribution", "median", "sigma", "min", "max")
		d.median, d.sigma = q.read(s.need("median")), s.need("sigma").number(1, leastShape, mostShape)
		if s.get("min").present() {
			d.Min = q.read(s.get("min"))
		}
	}
	d.Max = q.read(s.need("max"))
	switch {
	case v.failed():
	case d.Max < d.Min:
		s.get("max").expected("at least min")
	case d.kind == logNormal && (d.median < d.Min || d.median > d.Max):
		s.get("median").expected("a value from min to max")
	}
	return d
}
