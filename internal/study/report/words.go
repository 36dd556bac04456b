package report

import (
	"fmt"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// meanings explain the metrics whose labels do not.
var meanings = map[sample.Unit]string{
	sample.P99Worst:       "“p99 worst latency” is the highest p99 of a run's five queues.",
	sample.P99Lag:         "“p99 lag” is how late the central dispatcher starts on 99% of events, at most.",
	sample.GrantRate:      "Grants are containers handed to applications.",
	sample.LockWait:       "Lock wait is summed over all goroutines.",
	sample.AllocsPerGrant: "Allocations are those of Go's heap.",
	sample.Coalesced:      "A heartbeat is coalesced when its node's last one is still waiting.",
	sample.SkippedRounds:  "A preemption round or plan step is skipped when the one before ran late.",
	sample.Conflicts:      "Conflicts are placements that lost a race with another.",
}

func number(value float64) string { return sample.Grants.Format(value) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(float64(n)) + " " + noun
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(strings.Fields(strings.Join(all, " ")), " ")
}

// when is for a sentence that is true only of some pages.
func when(condition bool, sentence string) string {
	if condition {
		return sentence
	}
	return ""
}

// betterWay is empty for a metric that has no better direction.
func betterWay(unit sample.Unit, lower, higher string) string {
	return map[sample.Direction]string{sample.Lower: lower + " is better.", sample.Higher: higher + " is better."}[unit.Better()]
}

// capital is for the page's own words, which are ASCII, and never for a user's name.
func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
