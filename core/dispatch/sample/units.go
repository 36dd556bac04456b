package sample

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Direction says which way a metric is better. Its values are those of benchfmt's GetBetter.
type Direction int

// The directions.
const (
	Lower   Direction = -1
	Neither Direction = 0 // the metric describes the load
	Higher  Direction = 1
)

// Beats reports whether a is a better value than b.
func (d Direction) Beats(a, b float64) bool { return float64(d)*(a-b) > 0 }

// Unit names a metric, as it stands in a benchmark line.
type Unit string

// The units, in the order in which they are shown. A run leaves out one that it has no events for.
var (
	P99Worst           = newUnit("p99-worst-sec", "p99 worst-queue lag", Lower)
	P50Lag             = newUnit("p50-lag-sec", "p50 dispatcher lag", Lower)
	P99Lag             = newUnit("p99-lag-sec", "p99 dispatcher lag", Lower)
	P999Lag            = newUnit("p999-lag-sec", "p99.9 dispatcher lag", Lower)
	MaxLag             = newUnit("max-lag-sec", "max dispatcher lag", Lower)
	P99SchedLag        = newUnit("p99-sched-lag-sec", "p99 scheduler lag", Lower)
	P99PreemptLag      = newUnit("p99-preempt-lag-sec", "p99 preemption lag", Lower)
	P99PlacementLag    = newUnit("p99-placement-lag-sec", "p99 placement lag", Lower)
	P99Call            = newUnit("p99-call-sec", "p99 call latency", Lower)
	P99Report          = newUnit("p99-report-sec", "p99 report latency", Lower)
	P99PlanLag         = newUnit("p99-plan-lag-sec", "p99 plan lag", Lower)
	P99Grant           = newUnit("p99-grant-sec", "p99 ask to grant", Lower)
	LockWait           = newUnit("lock-wait-sec/s", "lock wait", Lower)
	LockHold           = newUnit("lock-hold-sec/s", "lock hold", Lower)
	EventRate          = newUnit("events/s", "events/s", Higher)
	GrantRate          = newUnit("grants/s", "grants/s", Higher)
	Grants             = newUnit("grants", "grants", Neither)
	Preemptions        = newUnit("preemptions", "preemptions", Neither)
	GangsGivenUp       = newUnit("gangs-given-up", "gangs given up", Lower)
	ActiveReservations = newUnit("active-reservations", "active reservations", Neither)
	Admitted           = newUnit("reservations-admitted", "reservations admitted", Neither) // both count from the start of the warm-up
	Rejected           = newUnit("reservations-rejected", "reservations rejected", Neither)
	Coalesced          = newUnit("coalesced-heartbeats", "coalesced heartbeats", Lower)
	SkippedRounds      = newUnit("skipped-rounds", "skipped rounds", Lower)
	Overload           = newUnit("overloaded", "overloaded", Lower) // 1 or 0: the verdict, for benchmark lines
	Conflicts          = newUnit("conflicts", "conflicts", Lower)
	MaxBacklog         = newUnit("max-backlog", "max backlog", Lower)
	AllocsPerEvent     = newUnit("allocs/event", "allocations/event", Lower)
	AllocsPerGrant     = newUnit("allocs/grant", "allocations/grant", Lower)
	PeakRSS            = newUnit("peak-RSS-bytes", "peak memory", Lower)
	SetupTime          = newUnit("setup-sec", "set-up time", Lower)
	Stolen             = newUnit("stolen-sec/s", "CPU stolen by the host", Neither)
	OtherCPU           = newUnit("other-cpu-sec/s", "CPU of other processes", Neither)
	BlockError         = newUnit("block-error", "error of block costs", Neither) // time asleep over the time declared, less one
)

// Written only by newUnit, before main begins.
var (
	units      []Unit
	labels     = map[Unit]string{}
	directions = map[Unit]Direction{}
)

func newUnit(u Unit, label string, better Direction) Unit {
	units = append(units, u)
	labels[u], directions[u] = label, better
	return u
}

// Units returns the known units in order.
func Units() []Unit { return slices.Clone(units) }

// DirectedUnits are those that have a better direction, and so can rank strategies.
func DirectedUnits() []Unit {
	return slices.DeleteFunc(Units(), func(u Unit) bool { return u.Better() == Neither })
}

// Label is the metric's name for people, such as "p99 scheduler lag".
func (u Unit) Label() string { return cmp.Or(labels[u], string(u)) }

// Better says which way the metric is better.
func (u Unit) Better() Direction { return directions[u] }

// Format writes a value of this unit for people: "1.25 ms", "48 MiB", "12,400".
func (u Unit) Format(value float64) string {
	name := string(u)
	switch {
	case math.IsInf(value, 0) || math.IsNaN(value):
		return "?"
	case strings.HasSuffix(name, "sec"), strings.HasSuffix(name, "sec/op"):
		return Seconds(value)
	case u == BlockError:
		return fmt.Sprintf("%+.1f%%", 100*value)
	case u == LockWait, u == LockHold, u == Stolen, u == OtherCPU:
		return Seconds(value) + "/s"
	case strings.HasSuffix(name, "-bytes") && value >= 0:
		return humanize.IBytes(uint64(value))
	case math.Abs(value) >= 100:
		return humanize.Commaf(math.Round(value))
	}
	return humanize.Ftoa(threeDigits(value))
}

// Seconds writes a time to three digits, such as "1.25 ms".
func Seconds(value float64) string {
	value = threeDigits(value)
	if math.Abs(value) >= 1 {
		return humanize.Ftoa(value) + " s"
	}
	return humanize.SI(value, "s")
}

func threeDigits(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // it parses what it printed
	return rounded
}
