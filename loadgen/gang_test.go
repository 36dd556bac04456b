package loadgen

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
)

const oneGrantAHeartbeat = "scheduler: {grants-per-heartbeat: 1}\n"

func TestAGangRunsFromItsLastGrant(t *testing.T) {
	_, h := played(t, parsed(t, fourNodes+oneGrantAHeartbeat+"duration: 40s\nworkloads: [{apps: 1, tasks: 12, memory: 1GiB, run: [20s], gang: true}]"))
	assert.Empty(t, h[core.Completed])
	assert.Equal(t, 2750*time.Millisecond, h[core.Granted][11].at)
	assert.Equal(t, slices.Repeat(seconds(23), 12), h.times(core.Released))
	assert.Len(t, h[core.Granted], 24, "the next gang")
}

func TestAGangThatLosesATaskStartsAfresh(t *testing.T) {
	_, h := played(t, parsed(t, fourNodes+oneGrantAHeartbeat+`duration: 40s
workloads: [{apps: 1, tasks: 4, memory: 1GiB, run: [20s], gang: true}]
events: [{at: 9500ms, remove: {node: node0}}]`))
	require.Len(t, h[core.Lost], 1)
	assert.Equal(t, slices.Repeat(seconds(31), 4), h.times(core.Released))
}

func TestGangsThatEachHaveAPartDoNotBlockTheCluster(t *testing.T) {
	// The two queues share the 16 places evenly, so neither gang of 12 is whole until the other gives way.
	for seed := range uint64(10) {
		sc := parsed(t, fourNodes+oneGrantAHeartbeat+"duration: 10m\nworkloads: [{apps: 2, tasks: 12, memory: 1GiB, run: [5s], gang: true}]")
		sc.Seed = seed
		_, h := played(t, sc)
		type moment struct {
			queue string
			at    time.Duration
		}
		released, whole := map[moment]int{}, map[string]int{}
		for _, e := range h[core.Released] {
			released[moment{e.Queue, e.at}]++
			if released[moment{e.Queue, e.at}] == 12 {
				whole[e.Queue]++
			}
		}
		assert.NotEmpty(t, h[core.Withdrawn], seed)
		assert.Greater(t, min(whole["root.a"], whole["root.b"]), 3, seed)
	}
}

func refusals(t *testing.T, yaml string) (reasons []string, kills int) {
	t.Helper()
	for _, l := range journalOf(t, parsed(t, yaml)) {
		switch l.Event {
		case "refuse":
			reasons = append(reasons, l.Reason)
		case "kill":
			kills++
		}
	}
	return reasons, kills
}

// crowded has a gang that is larger than its guarantee, beside a queue that keeps most of the cluster.
const crowded = fourNodes + `duration: 60s
expects: [grants]
workloads: [{name: w, queues: [root.a], tasks: 12, memory: 1GiB, run: 1s, gang: {timeout: 3s, attempts: 2}}]
events: [{at: 0s, submit: {app: fill, queue: root.b}}, {at: 0s, ask: {app: fill, count: 10, memory: 1GiB}}]
preemption: {per-round: 1, kill-after: 1s, interval: 1s}
`

func TestAGangThatFindsNoRoomGivesUpAndIsCounted(t *testing.T) {
	reasons, kills := refusals(t, crowded)
	require.NotEmpty(t, reasons)
	assert.Equal(t, "its gang of 12 was not granted in 2 attempts", reasons[0])
	assert.Zero(t, kills)
	assert.Positive(t, judged(t, parsed(t, crowded)).Metrics[sample.GangsGivenUp])
}

func TestAGangThatCanNeverBeWholeIsRefusedAtOnce(t *testing.T) {
	const nodes, halves = "{count: 4, memory: 4GiB, vcores: 4}", "{name: a}, {name: b}"
	for name, tc := range map[string]struct{ queues, gang, events, limit string }{
		"the cluster":       {halves, "tasks: 17, memory: 1GiB", "", "the cluster has 16384 MiB"},
		"vcores":            {halves, "tasks: 9, memory: 1GiB, vcores: 2", "", "18 vcores, and the cluster has"},
		"its maximum":       {"{name: a, max: 50}, {name: b}", "tasks: 9, memory: 1GiB", "", "the maximum of root.a is 8192 MiB"},
		"just its maximum":  {"{name: a, max: 50}, {name: b}", "tasks: 8, memory: 1GiB", "", ""},
		"an ancestor's":     {"{name: a, max: 50, queues: [{name: x}]}, {name: b}", "tasks: 9, memory: 1GiB", "", "the maximum of root.a is"},
		"its master":        {"{name: a, max: 50}, {name: b}", "tasks: 8, memory: 1GiB, master: {memory: 1GiB}", "", "and its master can never be whole"},
		"its user":          {"{name: a, user-limit-factor: 0.5}, {name: b}", "tasks: 6, memory: 1GiB", "", "the user limit in root.a is 4096 MiB"},
		"one past its user": {"{name: a, user-limit-factor: 0.5}, {name: b}", "tasks: 5, memory: 1GiB", "", ""},
		"packing":           {halves, "tasks: 5, memory: 3GiB", "", "room for 4 containers"},
		"a master's node":   {halves, "tasks: 4, memory: 3GiB, master: {memory: 2GiB}", "", "room for 3 containers"},
		"strict hosts":      {halves, "tasks: 4, memory: 4GiB, local: 1, strict: 1", "", "need room for 2 on the host"},
		"a node is to join": {halves, "tasks: 17, memory: 1GiB", "{at: 5s, add: {node: new, memory: 4GiB, vcores: 4}}", ""},
		"a node has left":   {halves, "tasks: 16, memory: 1GiB", "{at: 5s, remove: {node: node0}}", "the cluster has 12288 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			reasons, kills := refusals(t, fmt.Sprintf(`{duration: 30s, cluster: {nodes: [%s]}, queues: [%s], preemption: {},
				workloads: [{queues: [root.a], run: [2s], gang: true, %s}], events: [%s]}`, nodes, tc.queues, tc.gang, tc.events))
			assert.Zero(t, kills)
			if tc.limit == "" {
				assert.Empty(t, reasons)
				return
			}
			require.NotEmpty(t, reasons)
			assert.Contains(t, reasons[0], tc.limit)
		})
	}
}

func TestAGangRefusedInTheWarmUpIsCountedAndHasNotRun(t *testing.T) {
	s := judged(t, parsed(t, fourNodes+"warmup: 5s\nexpects: grants\nworkloads: [{apps: 1, tasks: 17, memory: 1GiB, run: 1s, gang: true}]"))
	assert.InDelta(t, 1, s.Metrics[sample.GangsGivenUp], 0)
	assert.Equal(t, sample.Invalid, s.Verdict)
	assert.Contains(t, s.Reason, "can never be whole")
}

func TestAGangWithinItsGuaranteeRunsBesideAnAwkwardBorrower(t *testing.T) {
	for name, tc := range map[string]struct{ killAfter, gang, borrower string }{
		"victims end before they are killed": {"60s", "tasks: 6, local: 0.5", "tasks: 60, run: 60s, master: {memory: 1GiB}"},
		"the borrower is in its dead zone":   {"15s", "tasks: 10", "run: [1h], tasks: 21"},
	} {
		sc := parsed(t, fmt.Sprintf(`{warmup: 5s, duration: 5m, cluster: {nodes: [{count: 20, memory: 4GiB, vcores: 4}]},
			queues: [{name: a}, {name: b}], preemption: {kill-after: %s}, workloads: [
			{queues: [root.a], memory: 4GiB, run: [5s], gang: true, every: 1h, %s}, {queues: [root.b], apps: 2, memory: 1GiB, %s}]}`,
			tc.killAfter, tc.gang, tc.borrower))
		r, _ := played(t, sc)
		assert.True(t, r.gangs.anyRan.Load(), name)
		assert.Zero(t, r.gangs.givenUp.Load(), name)
	}
}
