package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

// meanings explain the metrics whose labels do not.
var meanings = map[sample.Unit]string{
	sample.P99Worst:       "“p99 worst-queue lag” is the highest p99 of all the queues in which work waits.",
	sample.P99Lag:         "“p99 dispatcher lag” is how late the central dispatcher starts on 99% of events, at most.",
	sample.GrantRate:      "Grants are containers handed to applications.",
	sample.LockWait:       "Lock wait is summed over all goroutines.",
	sample.AllocsPerGrant: "Allocations are those of Go's heap.",
	sample.Coalesced:      "A heartbeat is coalesced when its node's last one is still waiting.",
	sample.SkippedRounds:  "A preemption round or plan step is skipped when the one before ran late.",
	sample.Conflicts:      "Conflicts are placements that lost a race with another.",
}

func number(value float64) string { return sample.Grants.Format(value) }

// losses count work that a run did not do, which its lag does not show. They are given wherever they are not zero.
var losses = []sample.Unit{sample.Coalesced, sample.SkippedRounds, sample.Conflicts, sample.GangsGivenUp, sample.Rejected}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// waitIn is what the wait in a place is called, such as "scheduler lag" or "call latency".
func waitIn(station sample.Station) string { return words.Name(station.P99()) }

// median is "-" for a metric that was not measured.
func median(c decide.Cell) string {
	if c.Values == nil {
		return noValue
	}
	return c.Unit.Format(c.Median)
}

// slowestOf reads like "the slowest of 20" for a p99 of too few events, and is otherwise empty.
func slowestOf(row decide.Row, unit sample.Unit) string {
	events := row.FewEvents(unit)
	return words.When(events > 0, fmt.Sprintf("the slowest of %d", events))
}

// quoted is a median for a sentence, such as "15 ms" or "70 ms (the slowest of 20)".
func quoted(row decide.Row, unit sample.Unit) string {
	few := slowestOf(row, unit)
	return median(row.Cells[unit]) + words.When(few != "", " ("+few+")")
}

// verdicts reads like "sustained", "overloaded 2/6", "sustained, late 6/6", "failed" or "no result".
func verdicts(row decide.Row) string {
	switch row.Standing() {
	case decide.Failed:
		return "failed"
	case decide.NotRun:
		return "no result"
	case decide.NotForecast:
		return "not forecast"
	}
	count := func(word sample.Verdict, n int) string {
		return words.When(n > 0, fmt.Sprintf("%s %d/%d", word, n, len(row.Samples)+row.Invalid))
	}
	return strings.Join(words.NonEmpty(
		words.When(row.Overloaded+row.Invalid == 0, string(sample.Sustained)),
		count(sample.Overloaded, row.Overloaded), count(sample.Invalid, row.Invalid), count("late", row.Late)), ", ")
}

// differenceWords read like "-60.4%", "keeps up", "close" or "cannot tell".
func differenceWords(d decide.Difference) string {
	switch {
	case d.Answer == decide.Close || d.Answer == decide.CannotTell:
		return string(d.Answer)
	case !d.ByOverload:
		return words.Ratio(d.Ratio)
	}
	return either(d.Answer == decide.Better, "keeps up", "falls behind")
}

// axisNouns are what the values of an axis count. GOMAXPROCS counts nothing.
var axisNouns = map[folder.Axis]string{folder.NodesAxis: "node", folder.WorkersAxis: "scheduler worker", folder.CoresAxis: "core"}

func axisName(a folder.Axis) string {
	return either(a == folder.ProcsAxis, "GOMAXPROCS", axisNouns[a]+"s")
}

// pointWords read like "2,700 nodes and 8 cores".
func pointWords(p folder.Point) string {
	var parts []string
	for _, a := range p.Axes() {
		parts = append(parts, either(a == folder.ProcsAxis, fmt.Sprint(axisName(a), " ", a.At(p)), words.Counted(a.At(p), axisNouns[a])))
	}
	return words.List(parts)
}

// atWords open a clause about a point of a sweep. They are empty without one.
func atWords(p folder.Point) string { return words.When(p != folder.Point{}, "at "+pointWords(p)+", ") }

// groupBy gathers the items that have the same key, in the order of the first of each.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	for _, item := range items {
		if i := slices.IndexFunc(groups, func(group []T) bool { return key(group[0]) == key(item) }); i >= 0 {
			groups[i] = append(groups[i], item)
		} else {
			groups = append(groups, []T{item})
		}
	}
	return groups
}
