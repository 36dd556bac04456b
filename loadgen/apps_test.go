package loadgen

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

func gibibytes(n int64) resource.Amount { return resource.Amount{Memory: n << 10, VCores: 1} }

func seconds(counts ...time.Duration) []time.Duration {
	for i := range counts {
		counts[i] *= time.Second
	}
	return counts
}

func tracing(t *testing.T, more string, jobs ...scenario.Job) *scenario.Scenario {
	sc := parsed(t, fourNodes+more)
	sc.Duration, sc.Jobs = 0, jobs
	return sc
}

func jobOf(start time.Duration, task scenario.Task) scenario.Job {
	return scenario.Job{Name: "job", Queue: "root.a", Start: start, Phases: [][]scenario.Task{{task}}}
}

func TestAJobRunsItsMasterThenMapsThenReduces(t *testing.T) {
	master, maps, reduces := gibibytes(1), gibibytes(2), gibibytes(3)
	r, h := played(t, tracing(t, "", scenario.Job{Queue: "root.a", Start: 2 * time.Second, Master: master, Phases: [][]scenario.Task{
		{{Count: 1, Size: maps, Run: time.Minute, Delay: 30 * time.Second}, {Count: 2, Size: maps, Run: 5 * time.Second}},
		{},
		{{Count: 1, Size: reduces}},
	}}))
	var sizes []resource.Amount
	for _, e := range h[core.Granted] {
		sizes = append(sizes, e.Amount)
	}
	require.Equal(t, []resource.Amount{master, maps, maps, maps, reduces}, sizes)
	assert.Equal(t, seconds(2, 3, 33, 94), h.times(core.Asked))
	assert.Len(t, h[core.Completed], 4)
	require.Len(t, h[core.Released], 1)
	assert.Equal(t, master, h[core.Released][0].Amount)
	assert.Empty(t, r.Unfinished())
}

func TestKilledAndLostTasksAreAskedForAgain(t *testing.T) {
	r, h := played(t, tracing(t, `
events:
  - {at: 5s, remove: {node: node0}}
  - {at: 5s, resize: {node: node1, memory: 2GiB}}`, jobOf(0, scenario.Task{Count: 16, Size: gibibytes(1), Run: 20 * time.Second})))
	assert.Len(t, h[core.Lost], 4)
	assert.Len(t, h[core.Killed], 2)
	assert.Len(t, h[core.Granted], 22)
	assert.Len(t, h[core.Completed], 16)
	assert.Empty(t, r.Unfinished())
}

func TestATraceThatCannotFinishIsInvalid(t *testing.T) {
	small := scenario.Task{Count: 1, Size: gibibytes(1), Run: time.Minute}
	for name, sc := range map[string]*scenario.Scenario{
		"too large": tracing(t, "", jobOf(0, scenario.Task{Count: 1, Size: gibibytes(5)}), jobOf(time.Minute, small)),
		"no node left": tracing(t, `events: [{at: 5s, remove: {node: node0}}, {at: 5s, remove: {node: node1}},
  {at: 5s, remove: {node: node2}}, {at: 5s, remove: {node: node3}}]`, jobOf(0, small)),
	} {
		got := judged(t, sc)
		assert.Equal(t, sample.Invalid, got.Verdict, name)
		assert.Contains(t, got.Reason, "1 of the trace's jobs got no container for 40s", name)
	}
}

func TestAJobThatWaitsItsTurnIsNotStuck(t *testing.T) {
	whole := scenario.Task{Count: 16, Size: gibibytes(1), Run: time.Minute}
	got := judged(t, tracing(t, "", jobOf(0, whole), jobOf(time.Second, whole), jobOf(5*time.Minute, whole)))
	assert.Equal(t, sample.Sustained, got.Verdict, got.Reason)
	assert.InDelta(t, 48, got.Metrics[sample.Grants], 0)
}

func TestAStallOfTheProcessDoesNotUseUpPatience(t *testing.T) {
	v := newStallDetector(parsed(t, fourNodes))
	for range 60 {
		require.False(t, v.givesUp(time.Minute), "the polls that were missed come all at once")
	}
	for now := time.Minute + time.Second; now < 110*time.Second; now += time.Second {
		assert.Equal(t, now >= 100*time.Second, v.givesUp(now), now)
	}
}

func TestABurstEndsWhenAllIsGrantedOrNoMoreCanBe(t *testing.T) {
	r, h := played(t, parsed(t, fourNodes+"burst: {apps: 5, asks-per-node: 4, memory: 1GiB}"))
	assert.Len(t, h[core.Granted], 16)
	assert.Empty(t, r.Unfinished())

	r, _ = played(t, parsed(t, fourNodes+"burst: {apps: 3, asks-per-node: 5, memory: 1GiB}"))
	assert.Contains(t, r.Unfinished().String(), "4 asks of the burst were never granted: at the end 4 containers were asked for, and the cluster's")
}

func TestOneApplicationKeepsItsTasks(t *testing.T) {
	_, h := played(t, parsed(t, fourNodes+"duration: 10m\nworkloads: [{apps: 1, tasks: 3, memory: 1GiB, run: 5s}]"))
	assert.Len(t, h[core.Submitted], 1)
	assert.Greater(t, len(h[core.Completed]), 200)
	var asked int64
	for _, e := range h[core.Asked] {
		asked += e.Count
	}
	assert.InDelta(t, 1.5, asked-int64(len(h[core.Completed])), 1.5)
}

func TestWhenApplicationsStartAndEnd(t *testing.T) {
	for shape, want := range map[string]struct{ starts, ends []time.Duration }{
		"every: 3s":                    {seconds(0, 3, 6), seconds(3, 6)},
		"every: 3s, lifetime: 1s":      {seconds(0, 3, 6), seconds(1, 4, 7)},
		"every: 2500ms, lifetime: 1ms": {seconds(0, 3, 5), seconds(1, 4, 6)},
		"every: 3s, lifetime: 5s":      {seconds(0, 3, 6), seconds(5)},
		"lifetime: 100us":              {seconds(0, 1, 2, 3, 4, 5, 6, 7), seconds(1, 2, 3, 4, 5, 6, 7)},
	} {
		_, h := played(t, parsed(t, fourNodes+"duration: 8s\nworkloads: [{apps: 1, tasks: 1, memory: 1GiB, run: 1h, "+shape+"}]"))
		// A slot's poll may fall anywhere in the second.
		inSeconds := func(kind core.EventKind) (times []time.Duration) {
			for _, at := range h.times(kind) {
				times = append(times, at.Truncate(time.Second))
			}
			return times
		}
		assert.Equal(t, want.starts, inSeconds(core.Submitted), shape)
		assert.Equal(t, want.ends, inSeconds(core.Finished), shape)
	}
}

func TestARefusedApplicationIsJournalledAndLeftAlone(t *testing.T) {
	assert.Equal(t, []line{{T: 1, Event: "refuse", App: "x", Queue: "root.b", Reason: "queue root.b is stopped"}}, journalOf(t, parsed(t, `
warmup: 3s
cluster: {nodes: [{memory: 1GiB}]}
queues: [{name: a}, {name: b, state: stopped}]
events:
  - {at: 1s, submit: {app: x, queue: root.b}}
  - {at: 2s, ask: {app: x, memory: 1GiB}}
  - {at: 4s, finish: {app: x}}`)))
}
