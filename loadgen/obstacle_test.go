package loadgen

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// Where the remedy is a longer window, that window is run too, and must be valid.
func TestAnInvalidRunNamesItsObstacleAndARemedy(t *testing.T) {
	const (
		submits = "{at: 0s, submit: {app: x, queue: root.a}}, {at: 0s, submit: {app: y, queue: root.b}}"
		fills   = submits + ", {at: 0s, ask: {app: x, count: 40, memory: 1GiB}}"
		fight   = "events: [" + fills + ", {at: 2s, ask: {app: y, count: 4, memory: 1GiB}}]"
		quick   = "preemption: {interval: 1s, kill-after: 1s}, "
	)
	for name, tc := range map[string]struct{ expects, queues, rest, want string }{
		"no load":            {"grants", "", "", "add workloads"},
		"a late ask":         {"grants", "", "events: [" + submits + ", {at: 20s, ask: {app: x, memory: 1GiB}}]", "the next ask is at 20s"},
		"a stopped queue":    {"grants", "{name: a, state: stopped}, {name: b}", "events: [" + fills + "]", "root.a is stopped"},
		"a maximum":          {"grants", "{name: a, capacity: 1, max: 1}, {name: b, capacity: 99}", "events: [" + fills + "]", "root.a has reached its maximum"},
		"a large ask":        {"grants", "", "events: [" + submits + ", {at: 0s, ask: {app: x, memory: 5GiB}}]", "fit no node"},
		"long tasks":         {"grants", "", "warmup: 5s, workloads: [{tasks: 1, memory: 1GiB, run: [1m]}]", "asks only about every 1m0s"},
		"a full cluster":     {"grants", "", "warmup: 5s, workloads: [{tasks: 20, memory: 1GiB, run: [1h]}]", "are in use"},
		"a user limit":       {"grants", "{name: a, user-limit-factor: 0.1}", "warmup: 5s, workloads: [{tasks: 9, memory: 1GiB, run: [1h]}]", "user-limit-factor"},
		"no preemption":      {"preemptions", "", fight, "preemption is off"},
		"no damping":         {"preemptions", "", "preemption: {damping: 0}, " + fight, "preemption.damping above 0"},
		"a small round":      {"preemptions", "", "preemption: {per-round: 0.01}, " + fight, "raise preemption.per-round"},
		"a slow kill":        {"preemptions", "", "preemption: {}, " + fight, "a kill comes up to 21s after"},
		"unpreemptable":      {"preemptions", "{name: a, preemptable: false}, {name: b, max: 50}", quick + fight, "no preemptable leaf may grow"},
		"this unpreemptable": {"preemptions", "{name: a, preemptable: false}, {name: b}", quick + fight, "no preemptable leaf was above"},
		"a borrower's limit": {"preemptions", "{name: a, max: 60}, {name: b}", quick + fight, "the cluster never filled: root.a has reached"},
		"nobody is short":    {"preemptions", "", quick + "events: [" + fills + "]", "no leaf that was asking was below"},
		"room for all":       {"preemptions", "", quick + "workloads: [{tasks: 1, memory: 1GiB, run: [1h]}]", "had room for all"},
		"a lead-in":          {"preemptions", "", "lead-in: 30s, " + quick + fight, "shorten lead-in"},
		"no readers":         {"reads", "", "", "add a rate under readers"},
		"rare reads":         {"reads", "", "warmup: 1s, readers: {cluster-reports: 0.02}", "only every 50s"},
		"no churn":           {"churn", "", "", "add a rate under churn"},
		"rare churn":         {"churn", "", "warmup: 5s, churn: {removals: 0.02}", "only every 50s"},
		"a late removal":     {"churn", "", "events: [{at: 1m, remove: {node: node0}}]", "is at 1m0s"},
		"no reservations":    {"reservations", "", "", "a reserve event"},
		"a rejection":        {"reservations", "", "events: [{at: 0s, reserve: {id: r, queue: root.a, deadline: 5s, stages: [{memory: 1GiB, duration: 1s}]}}]", "not reservable"},
		"a distant booking":  {"reservations", "{name: a, reservable: true}", "events: [{at: 0s, reserve: {id: r, queue: root.a, deadline: 1m, stages: [{memory: 1GiB, duration: 9s}]}}]", "as late as"},
	} {
		t.Run(name, func(t *testing.T) {
			sc := parsed(t, fmt.Sprintf("{duration: 10s, expects: %s, cluster: {nodes: [{count: 4, memory: 4GiB, vcores: 4}]}, queues: [%s], %s}",
				tc.expects, cmp.Or(tc.queues, "{name: a}, {name: b}"), tc.rest))
			got := judged(t, sc)
			require.Equal(t, sample.Invalid, got.Verdict)
			assert.Contains(t, got.Reason, tc.want)
			assert.Contains(t, got.Reason, strings.Join(got.Retry, " "))
			if got.Retry != nil && sc.LeadIn == 0 {
				window, err := time.ParseDuration(got.Retry[1])
				require.NoError(t, err)
				sc.Duration = window
				again := judged(t, sc)
				assert.Equal(t, sample.Sustained, again.Verdict, again.Reason)
			}
		})
	}
}

func TestSlowOffersAreNamed(t *testing.T) {
	got := judged(t, parsed(t, fourNodes+`duration: 2s
expects: preemptions
scheduler: {off-switch-per-heartbeat: 1}
preemption: {interval: 100ms, kill-after: 100ms}
workloads: [{queues: [root.a], tasks: 99, memory: 1GiB, run: [1h]}]`))
	assert.Contains(t, got.Reason, "every 1s (cluster.heartbeat) and then gets at most 1 (scheduler.off-switch-per-heartbeat)")
	assert.Equal(t, []string{"--duration", "11s"}, got.Retry)
}
