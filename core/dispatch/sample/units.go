package sample

import (
	"fmt"
	"math"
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

type unitInfo struct {
	unit   Unit
	label  string
	better Direction
}

var units = []unitInfo{
	{P99Worst, "p99 worst-queue lag", Lower},
	{P50Lag, "p50 dispatcher lag", Lower},
	{P99Lag, "p99 dispatcher lag", Lower},
	{P999Lag, "p99.9 dispatcher lag", Lower},
	{MaxLag, "max dispatcher lag", Lower},
	{P99SchedLag, "p99 scheduler lag", Lower},
	{P99PreemptLag, "p99 preemption lag", Lower},
	{P99PlacementLag, "p99 placement lag", Lower},
	{P99Call, "p99 call latency", Lower},
	{P99Report, "p99 report latency", Lower},
	{P99Grant, "p99 ask to grant", Lower},
	{LockWait, "lock wait", Lower},
	{EventRate, "events/s", Higher},
	{GrantRate, "grants/s", Higher},
	{Grants, "grants", Neither},
	{Preemptions, "preemptions", Neither},
	{GangsGivenUp, "gangs given up", Lower},
	{ActiveReservations, "active reservations", Neither},
	{Coalesced, "coalesced heartbeats", Lower},
	{SkippedRounds, "skipped rounds", Lower},
	{Overload, "overloaded", Lower},
	{Conflicts, "conflicts", Lower},
	{MaxBacklog, "max backlog", Lower},
	{AllocsPerEvent, "allocations/event", Lower},
	{AllocsPerGrant, "allocations/grant", Lower},
	{PeakRSS, "peak memory", Lower},
	{SetupTime, "set-up time", Lower},
	{Stolen, "CPU stolen by the host", Neither},
	{OtherCPU, "CPU of other processes", Neither},
	{BlockError, "error of block costs", Neither},
}

// Units returns the known units in the order in which they are shown.
func Units() []Unit {
	all := make([]Unit, len(units))
	for i, info := range units {
		all[i] = info.unit
	}
	return all
}

func (u Unit) info() unitInfo {
	for _, info := range units {
		if info.unit == u {
			return info
		}
	}
	return unitInfo{u, string(u), Neither}
}

// Label is the metric's name for people, such as "p99 scheduler lag".
func (u Unit) Label() string { return u.info().label }

// Better says which way the metric is better.
func (u Unit) Better() Direction { return u.info().better }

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
	case u == LockWait, u == Stolen, u == OtherCPU:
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
