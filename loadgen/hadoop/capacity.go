package hadoop

import (
	"math"
	"regexp"
	"strings"

	"github.com/docker/go-units"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// capacityKind is one of the ways to write an amount, in the order in which siblings are served.
type capacityKind uint8

const (
	absolute capacityKind = iota
	percent
	weight
)

// part is what a capacity says of one resource.
type part struct {
	kind   capacityKind
	number float64
}

// capacity is a queue's capacity or maximum as it is written. What it leaves out is an absolute zero.
type capacity struct {
	given, bracketed bool
	memory, vcores   part
}

func (c capacity) has(kind capacityKind) bool { return c.memory.kind == kind || c.vcores.kind == kind }

// isAbsolute is legacy mode's test, which only a percent sign in the brackets fails.
func (c capacity) isAbsolute() bool { return c.bracketed && !c.has(percent) }

// isWeight is true of 3w, and of brackets with the same weight for both resources.
func (c capacity) isWeight() bool { return c.memory.kind == weight && c.memory == c.vcores }

// fraction is a plain percentage in the precision that Hadoop has, or else the fallback.
func (c capacity) fraction(fallback float32) float32 {
	if c.bracketed || c.memory.kind != percent {
		return fallback
	}
	return float32(c.memory.number) / 100
}

// amount is the absolute amount that Hadoop checks in both modes. Without memory there is none.
func (c capacity) amount() (a resource.Amount) {
	if !c.isAbsolute() || c.memory.kind != absolute || c.memory.number == 0 {
		return a
	}
	a.Memory = int64(c.memory.number)
	if c.vcores.kind == absolute {
		a.VCores = int64(c.vcores.number)
	}
	return a
}

// hadoopsForm matches the spellings that Hadoop reads, once spaces are gone.
var hadoopsForm = regexp.MustCompile(`^([-+]?[\d.]+([eE]-?\d+)?[wfFdD]?|\[([a-z][^=A-Z]*=([\d.]+[%w]|\d+(k|Ki|[MGTP]i?)?),?)+\])$`)

// capacity reads a capacity, or a maximum, whose percentage may be over 100.
func (t *tree) capacity(key string, mostPercent float64) (c capacity, ok bool) {
	written := t.lookup(key)
	if written == "" {
		return c, true
	}
	compact := strings.Join(strings.Fields(written), "")
	if !hadoopsForm.MatchString(compact) {
		t.noteSpelling(key)
	}
	if list, isList := strings.CutPrefix(strings.ToLower(compact), "["); isList && strings.HasSuffix(list, "]") {
		return t.vector(key, strings.TrimSuffix(list, "]"), mostPercent)
	}
	share, ok := parseShare(strings.ToLower(written), mostPercent)
	return capacity{given: true, memory: share, vcores: share}, ok
}

func (t *tree) noteSpelling(key string) {
	t.notes.add(t.shortKey(key), "Hadoop would refuse or misread the spelling of these values, which are read here as they are meant")
}

func parseShare(value string, mostPercent float64) (part, bool) {
	if number, isWeight := strings.CutSuffix(value, "w"); isWeight {
		n, ok := parseNumber(number, 0, scenario.MaxWeight)
		return part{weight, n}, ok
	}
	n, ok := parseNumber(strings.TrimSuffix(value, "%"), 0, mostPercent)
	return part{percent, n}, ok
}

// vector reads a list of resources.
func (t *tree) vector(key, list string, mostPercent float64) (c capacity, ok bool) {
	c = capacity{given: true, bracketed: true}
	for entry := range strings.SplitSeq(strings.TrimSuffix(list, ","), ",") {
		var name, amount string
		name, amount, ok = strings.Cut(entry, "=")
		switch {
		case !ok:
		case name == "memory" || name == "memory-mb":
			c.memory, ok = parsePart(amount, mostPercent, parseMemory)
		case name == "vcores":
			c.vcores, ok = parsePart(amount, mostPercent, parseVCores)
		case t.fromEnvironment[key]:
			t.ignored.add("other resources in "+t.shortKey(key), notModelled)
		default:
			t.ignored.add("the resource "+name+" in capacities", notModelled)
		}
		if !ok {
			break
		}
	}
	return c, ok
}

func parsePart(amount string, mostPercent float64, parseAbsolute func(string) (float64, bool)) (part, bool) {
	if strings.HasSuffix(amount, "%") || strings.HasSuffix(amount, "w") {
		return parseShare(amount, mostPercent)
	}
	n, ok := parseAbsolute(amount)
	return part{absolute, math.Floor(n)}, ok
}

func parseVCores(amount string) (float64, bool) { return parseNumber(amount, 0, resource.MaxVCores) }

// parseMemory reads MiB, or a size with one of Hadoop's units: 10Gi is binary, and 10G decimal.
func parseMemory(amount string) (float64, bool) {
	if n, ok := parseNumber(amount, 0, resource.MaxMemory); ok {
		return n, true
	}
	const prefixes = "kmgtp"
	parse := units.RAMInBytes
	if strings.TrimRight(amount, prefixes) != amount {
		parse = units.FromHumanSize
	}
	bytes, err := parse(strings.TrimSuffix(amount, "i"))
	hasUnit := strings.ContainsAny(amount, prefixes)
	return float64(bytes / units.MiB), err == nil && hasUnit && bytes >= 0 && bytes/units.MiB <= resource.MaxMemory
}

// readCapacities reads a queue's capacity and maximum, and checks the absolute ones against its parent's.
func (t *tree) readCapacities(q, parent *queue) {
	const resources = "resources such as [memory=10240,vcores=12]"
	var ok bool
	q.capacity, ok = t.capacity(q.key("capacity"), 100)
	if !ok {
		t.expected(q.key("capacity"), "a percentage from 0 to 100, a weight such as 3w, or "+resources)
	}
	key := q.key("maximum-capacity")
	if _, unlimited := parseNumber(t.lookup(key), -1, -1); !unlimited {
		q.maximum, ok = t.capacity(key, scenario.MaxCount)
		if !ok || q.maximum.has(weight) {
			t.expected(key, "-1, a percentage, or "+resources)
		}
	}
	q.absoluteMax = q.maximum.amount()
	if !parent.absoluteMax.IsZero() && t.exceeds(q.absoluteMax, parent.absoluteMax) {
		t.fail(key, "the maximum is %s; expected at most the parent's, %s", t.figure("%v", q.absoluteMax), t.figure("%v", parent.absoluteMax))
	}
	own := q.capacity.amount()
	if q.absoluteMax.IsZero() && !own.IsZero() {
		q.absoluteMax, key = parent.absoluteMax, q.key("capacity")
	}
	if !q.absoluteMax.IsZero() && t.exceeds(own, q.absoluteMax) {
		t.fail(key, "the maximum is %s; expected at least the capacity, %s", t.figure("%v", q.absoluteMax), t.figure("%v", own))
	}
}

// exceeds is how Hadoop compares amounts when it starts. With no nodes yet there
// are no shares, so an amount that is larger in one resource and smaller in the other passes.
func (t *tree) exceeds(a, b resource.Amount) bool {
	a, b = t.counted(a), t.counted(b)
	return a != b && b.Fits(a)
}

func (t *tree) counted(a resource.Amount) resource.Amount {
	if t.ignoresVCores {
		a.VCores = 0
	}
	return a
}
