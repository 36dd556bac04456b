package loadgen

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// Where a longer window is proposed, that window is run too, and must be valid.
func TestAnInvalidRunSaysWhatWasSeen(t *testing.T) {
	const (
		submits = "{at: 0s, submit: {app: x, queue: root.a}}, {at: 0s, submit: {app: y, queue: root.b}}"
		fills   = submits + ", {at: 0s, ask: {app: x, count: 40, memory: 1GiB}}"
		fight   = "events: [" + fills + ", {at: 2s, ask: {app: y, count: 4, memory: 1GiB}}]"
		quick   = "preemption: {interval: 1s, kill-after: 1s}, "
	)
	kinds := map[string]sample.Kind{
		"grants": sample.NoGrant, "preemptions": sample.NoPreemption, "reads": sample.NoRead, "churn": sample.NoChurn, "reservations": sample.NoReservation,
	}
	for name, tc := range map[string]struct{ expects, queues, rest, want string }{
		"no load":            {"grants", "", "", "neither workloads nor"},
		"a late ask":         {"grants", "", "events: [" + submits + ", {at: 20s, ask: {app: x, memory: 1GiB}}]", "the next ask is at 20s"},
		"a stopped queue":    {"grants", "{name: a, state: stopped}, {name: b}", "events: [" + fills + "]", "root.a is stopped"},
		"a maximum":          {"grants", "{name: a, capacity: 1, max: 1}, {name: b, capacity: 99}", "events: [" + fills + "]", "root.a had reached its maximum"},
		"a large ask":        {"grants", "", "events: [" + submits + ", {at: 0s, ask: {app: x, memory: 5GiB}}]", "1 containers were asked for, and 0% of the cluster"},
		"long tasks":         {"grants", "", "warmup: 5s, workloads: [{tasks: 1, memory: 1GiB, run: [1m]}]", "nothing was asked for"},
		"a full cluster":     {"grants", "", "warmup: 5s, workloads: [{tasks: 20, memory: 1GiB, run: [1h]}]", "were in use"},
		"a user limit":       {"grants", "{name: a, user-limit-factor: 0.1}", "warmup: 5s, workloads: [{tasks: 9, memory: 1GiB, run: [1h]}]", "user-limit-factor"},
		"no preemption":      {"preemptions", "", fight, "preemption is off"},
		"no damping":         {"preemptions", "", "preemption: {damping: 0}, " + fight, "preemption.damping is 0"},
		"a small round":      {"preemptions", "", "preemption: {per-round: 0.01}, " + fight, "(preemption.per-round)"},
		"a slow kill":        {"preemptions", "", "preemption: {}, " + fight, "a kill comes at least 15s after"},
		"unpreemptable":      {"preemptions", "{name: a, preemptable: false}, {name: b, max: 50}", quick + fight, "no preemptable leaf may grow"},
		"this unpreemptable": {"preemptions", "{name: a, preemptable: false}, {name: b}", quick + fight, "no container was marked; at the end 28 containers"},
		"a borrower's limit": {"preemptions", "{name: a, max: 60}, {name: b}", quick + fight, "root.a had reached its maximum"},
		"nobody is short":    {"preemptions", "", quick + "events: [" + fills + "]", "no container was marked; at the end 24 containers"},
		"room for all":       {"preemptions", "", quick + "workloads: [{tasks: 1, memory: 1GiB, run: [1h]}]", "nothing was asked for"},
		"a lead-in":          {"preemptions", "", "lead-in: 30s, " + quick + fight, "kills were made in the lead-in"},
		"no readers":         {"reads", "", "", "no rate under readers"},
		"rare reads":         {"reads", "", "warmup: 1s, readers: {cluster-reports: 0.02}", "only every 50s"},
		"no churn":           {"churn", "", "", "no rate under churn"},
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
			assert.Equal(t, kinds[tc.expects], got.Why.Kind)
			if window := got.Why.Window; window > 0 {
				assert.Contains(t, got.Reason, "run with --duration "+window.String())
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
	assert.Contains(t, got.Reason, "grants were held to 1 for each heartbeat (scheduler.off-switch-per-heartbeat")
	assert.Empty(t, got.Cap, "only a sustained run has one")
}
