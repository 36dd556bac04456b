package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
)

func scenarioFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "scenario.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestWorkersSpreadOverApplications(t *testing.T) {
	for _, queues := range []string{"[{name: a, capacity: 100}]", "[{name: a, capacity: 1w}, {name: b, capacity: 1w}, {name: c, capacity: 1w}, {name: d, capacity: 1w}]"} {
		file := scenarioFile(t, "cluster: {nodes: [{count: 400, memory: 4GiB, vcores: 4}]}\nburst: {apps: 4, asks-per-node: 2, memory: 1GiB}\nqueues: "+queues)
		s := forecastOf(t, input.Options{Scenario: file, Strategy: "rwlock", Workers: 4}, "{grant: {cpu: 1ms, under: application}}")
		assert.Greater(t, s.Metrics[sample.GrantRate], 3/1e-3, queues)
	}
}

func TestSpreadingGivesNothingToAQueueThatHasItsGuarantee(t *testing.T) {
	file := scenarioFile(t, `
duration: 900ms
cluster: {heartbeat: 100ms, nodes: [{count: 100, memory: 1GiB, vcores: 1}]}
queues: [{name: owner, capacity: 100}, {name: borrower, capacity: 0}]
events:
  - {at: 0s, submit: {app: owner, queue: root.owner}}
  - {at: 0s, submit: {app: borrower, queue: root.borrower}}
  - {at: 0s, ask: {app: owner, count: 100, memory: 1GiB, vcores: 1}}
  - {at: 0s, ask: {app: borrower, count: 100, memory: 1GiB, vcores: 1}}`)
	run := resolved(t, input.Options{Scenario: file, Strategy: "rwlock", Workers: 4, CostModel: modelFile(t, "{grant: {cpu: 3ms, under: application}}")})
	h := virtualHarness(t, run)
	require.NoError(t, h.driver.Run(t.Context(), h.world.End()))
	for _, q := range h.scheduler.Totals().Queues[1:] {
		assert.Equal(t, map[string]int64{"root.owner": 100}[q.Queue], q.Running, q.Queue)
	}
}

func TestAsynchronousSchedulingDoesNotWaitForHeartbeats(t *testing.T) {
	with := func(scheduler string) sample.Sample {
		file := scenarioFile(t, `
duration: 5s
cluster: {heartbeat: 1s, nodes: [{count: 4, memory: 64GiB, vcores: 64}]}
queues: [{name: a, capacity: 100}]
workloads: [{apps: 3, tasks: 4, memory: 1GiB, run: 1s, lifetime: 1m}]
scheduler: `+scheduler)
		return forecastOf(t, input.Options{Scenario: file, Strategy: "rwlock"}, "{propose: 10us, grant: 200us}")
	}
	heartbeats, async := with("{}"), with("{async: {threads: 2}}")
	assert.Greater(t, heartbeats.Metrics[sample.P99Grant], 0.1)
	assert.Zero(t, heartbeats.Metrics[sample.Conflicts])
	assert.Less(t, async.Metrics[sample.P99Grant], 0.02)
	assert.GreaterOrEqual(t, async.Metrics[sample.Grants], heartbeats.Metrics[sample.Grants])
	assert.Less(t, async.Metrics[sample.Conflicts], async.Metrics[sample.Grants]/10, "an ask on its way to the committer is not proposed again")
	assert.Equal(t, sample.Sustained, async.Verdict)
}

func TestSlowSearchersAreOverloadedOnlyIfAsksWait(t *testing.T) {
	// A pass over 1,000 nodes outlasts the window, and the searcher can place 100 containers a second.
	for tasks, want := range map[int]sample.Verdict{3: sample.Sustained, 50: sample.Overloaded} {
		file := scenarioFile(t, fmt.Sprintf(`
warmup: 2s
duration: 5s
cluster: {poll: 100ms, nodes: [{count: 1000, memory: 16GiB, vcores: 8}]}
queues: [{name: a}]
scheduler: {async: {}}
workloads: [{apps: 10, tasks: %d, memory: 1GiB, run: 1s}]`, tasks))
		s := forecastOf(t, input.Options{Scenario: file, Strategy: "lockfree"}, "{propose: 10ms}")
		assert.Equal(t, want, s.Verdict, s.Reason)
		assert.Equal(t, want == sample.Overloaded, s.Metrics[sample.P99Worst] > 1)
	}
}

func TestAsksThatAQueuesMaximumHoldsBackAreNoBacklog(t *testing.T) {
	file := scenarioFile(t, `
warmup: 2s
duration: 3s
cluster: {poll: 100ms, nodes: [{count: 2000, memory: 16GiB, vcores: 8}]}
queues: [{name: a, capacity: 1, max: 1}, {name: b, capacity: 99}]
scheduler: {async: {}}
workloads: [{queues: [root.a], apps: 10, tasks: 50, memory: 1GiB, run: 4s}]`)
	s := forecastOf(t, input.Options{Scenario: file, Strategy: "lockfree"}, "{propose: 3ms}")
	assert.Equal(t, sample.Sustained, s.Verdict, s.Reason)
	assert.Less(t, s.Metrics[sample.P99PlacementLag], 0.1)
}

func TestASlowPassThatMeetsEveryAskIsSustained(t *testing.T) {
	// Asks that wait for a better node hide from the searcher that no others are waiting.
	file := scenarioFile(t, `
warmup: 2s
duration: 2s
cluster: {poll: 100ms, nodes: [{count: 3000, racks: 30, memory: 16GiB, vcores: 8}]}
queues: [{name: a}]
scheduler: {async: {}}
workloads: [{apps: 20, tasks: 50, memory: 1GiB, run: 2s, local: 0.2, strict: 0.01}]`)
	s := forecastOf(t, input.Options{Scenario: file, Strategy: "lockfree"}, "{propose: 500us}")
	assert.Less(t, s.Metrics[sample.P99Grant], 0.2)
	assert.Equal(t, sample.Sustained, s.Verdict, s.Reason)
}
