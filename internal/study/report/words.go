package report

import (
	"github.com/rmbench/rmbench/core/dispatch/sample"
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
