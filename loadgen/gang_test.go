package loadgen

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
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

func TestAGangThatCannotFitGivesUp(t *testing.T) {
	sc := parsed(t, fourNodes+`duration: 2h
workloads: [{name: w, arrivals: {rate: 0.002}, tasks: 17, memory: 1GiB, master: {memory: 1GiB}, run: 1s, gang: {timeout: 3s, attempts: 3}}]`)
	_, h := played(t, sc)
	require.NotEmpty(t, h[core.Finished])
	assert.Len(t, h[core.Finished], len(h[core.Submitted]))
	assert.Len(t, h[core.Withdrawn], 3*len(h[core.Submitted]))
	assert.Len(t, h[core.Released], len(h[core.Granted]))
	lines := journalOf(t, sc)
	refusal := lines[slices.IndexFunc(lines, func(l line) bool { return l.Event == "refuse" })]
	assert.Equal(t, line{T: refusal.T, Event: "refuse", App: "w-1", Queue: "root.a", Reason: "its gang of 17 was not granted in 3 attempts"}, refusal)
}
