package loadgen

import (
	"fmt"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
)

// wrk2 89.
func TestHeartbeatsAreSpreadOverTheirPeriod(t *testing.T) {
	sc, _ := loaded(t, input.Options{Scenario: "steady", Nodes: 5000})
	w := NewWorld(sc, NoScheduler(), nil)
	perSlice, last := make([]int, 300), map[core.NodeID]time.Duration{}
	for w.Due() < 3*time.Second {
		e, _ := w.Next()
		perSlice[e.Due/(10*time.Millisecond)]++
		if before, seen := last[e.Node]; seen {
			require.Equal(t, time.Second, e.Due-before)
		}
		last[e.Node] = e.Due
	}
	assert.Len(t, last, 5000)
	for _, due := range perSlice {
		assert.InDelta(t, 50, due, 1)
	}
}

func TestTheSeedDecidesTheLoad(t *testing.T) {
	for _, name := range []string{"steady", "preemption-storm", "reservation-pressure", "node-churn"} {
		withSeed := func(seed uint64) []line {
			sc, _ := loaded(t, input.Options{Scenario: name, Nodes: 16, Seed: &seed})
			return journalOf(t, sc)
		}
		first := withSeed(1)
		assert.Equal(t, first, withSeed(1), name)
		assert.NotEqual(t, first, withSeed(2), name)
	}
}

func TestBuiltinsExerciseWhatTheyExpect(t *testing.T) {
	for _, name := range []string{"steady", "preemption-storm", "reservation-pressure", "read-heavy", "node-churn"} {
		sc, _ := loaded(t, input.Options{Scenario: name, Nodes: 32})
		got := judged(t, sc)
		assert.Equal(t, sample.Sustained, got.Verdict, "%s: %s", name, got.Reason)
	}
}

// Kubernetes PR 128427.
func TestARunWithoutWhatItExpectsIsInvalid(t *testing.T) {
	for expects, reason := range map[string]string{
		"grants":       "no container was granted",
		"preemptions":  "no container was preempted",
		"reads":        "no report was read",
		"churn":        "no node left, joined or changed size",
		"reservations": "no reservation was active",
	} {
		// The only grants are in the warm-up, and there is room for all.
		sc := parsed(t, fourNodes+`
warmup: 5s
preemption: {interval: 1s}
workloads: [{apps: 1, tasks: 2, memory: 1GiB, run: 8000h}]
expects: [`+expects+"]")
		got := judged(t, sc)
		assert.Equal(t, sample.Invalid, got.Verdict)
		assert.Contains(t, got.Reason, reason+": ")

		overloaded := sample.Sample{Verdict: sample.Overloaded, Metrics: map[sample.Unit]float64{}}
		NewWorld(sc, NoScheduler(), nil).Judge(&overloaded, 0)
		assert.Equal(t, sample.Overloaded, overloaded.Verdict)
	}
}

func TestPlansJustTooSmallMakeARunInvalid(t *testing.T) {
	sc, _ := loaded(t, input.Options{Scenario: "reservation-pressure", Nodes: 32, Reservations: 160})
	got := judged(t, sc)
	require.Greater(t, got.Metrics[sample.ActiveReservations], 0.9*160)
	assert.Equal(t, sample.Invalid, got.Verdict)
	assert.Contains(t, got.Reason, "the plans are too small")
}

func TestNoLoadAtAll(t *testing.T) {
	got := judged(t, parsed(t, fourNodes))
	assert.Equal(t, sample.Sustained, got.Verdict)
	assert.InDelta(t, 4, got.Metrics[sample.EventRate], 0)
}

func TestReservationsStayAtTheAskedNumber(t *testing.T) {
	for _, in := range []input.Options{
		{Nodes: 16}, {Nodes: 16, Reservations: 1}, {Nodes: 16, Reservations: 3}, {Nodes: 16, Reservations: 60},
		{Nodes: 25, Reservations: 1}, {Nodes: 50, Reservations: 4}, {Nodes: 75, Reservations: 2}, {Nodes: 125, Reservations: 60},
	} {
		t.Run(fmt.Sprint(in.Nodes, " nodes, ", in.Reservations), func(t *testing.T) {
			in.Scenario, in.Duration = "reservation-pressure", 20*time.Second
			sc, _ := loaded(t, in)
			sc.Workloads, sc.Scheduler.Preemption = nil, nil
			got := judged(t, sc)
			assert.Equal(t, sample.Sustained, got.Verdict, got.Reason)
			assert.InEpsilon(t, sc.Reservations.Active, got.Metrics[sample.ActiveReservations], 0.001)
		})
	}
}

func TestEachReservationIsUsedByOneApplication(t *testing.T) {
	sc, _ := loaded(t, input.Options{Scenario: "reservation-pressure", Nodes: 16, Reservations: 40, Duration: 20 * time.Second})
	sc.Workloads = nil
	_, h := played(t, sc)
	assert.Empty(t, h[core.Rejected])
	assert.Greater(t, len(h[core.Submitted]), 120)
	used := map[string]bool{"": true}
	for _, e := range h[core.Submitted] {
		assert.False(t, used[string(e.Reservation)], "%q at %v", e.Reservation, e.at)
		used[string(e.Reservation)] = true
	}
}

func TestTooManyReservationsForTheClusterIsTheLoadsFault(t *testing.T) {
	sc, _ := loaded(t, input.Options{Scenario: "reservation-pressure", Nodes: 4, Reservations: 100})
	got := judged(t, sc)
	assert.Equal(t, sample.Invalid, got.Verdict)
	assert.Contains(t, got.Reason, "add nodes")
	assert.True(t, got.HarnessBound)
}

func TestChurnRestoresEveryNode(t *testing.T) {
	// The second has every node out at once.
	for _, rates := range []string{"removals: 0.5, resizes: 0.5", "removals: 100, resizes: 10"} {
		sc := parsed(t, fourNodes+"duration: 1m\nworkloads: [{apps: 1, tasks: 16, memory: 1GiB, run: 5s}]\nchurn: {downtime: 3s, "+rates+"}")
		_, h := played(t, sc)
		restored := map[string]bool{}
		key := func(e timedEvent, at time.Duration) string { return fmt.Sprint(e.Node, at) }
		disturbed := h[core.Removed]
		for _, e := range append(h[core.Joined], h[core.Resized]...) {
			if e.Amount == sc.Nodes[e.Node].Capacity {
				restored[key(e, e.at)] = true
			} else {
				disturbed = append(disturbed, e)
			}
		}
		assert.GreaterOrEqual(t, len(disturbed), 60)
		for _, e := range disturbed {
			back := e.at + 3*time.Second
			assert.Equal(t, back < time.Minute, restored[key(e, back)], "node %d at %v", e.Node, e.at)
		}
	}
}

func TestARemovedNodeIsSilent(t *testing.T) {
	got := judged(t, parsed(t, `
duration: 10s
cluster: {nodes: [{memory: 1GiB}]}
queues: [{name: a}]
events: [{at: 2500ms, remove: {node: node0}}]`))
	assert.InDelta(t, 3+2, 10*got.Metrics[sample.EventRate], 1e-9, "three heartbeats, the call and the removal")
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestARunTenTimesLongerKeepsNoMoreMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	sc := parsed(t, `
cluster: {heartbeat: 1s, nodes: [{count: 8, racks: 2, memory: 8GiB, vcores: 8}]}
queues: [{name: a}, {name: b}, {name: c, reservable: true, plan: {window: 20s}}]
preemption: {interval: 1s, kill-after: 1s}
workloads:
  - {queues: [root.a], apps: 2, tasks: 30, memory: 1GiB, run: 3s, local: 0.5, strict: 0.1}
  - {queues: [root.b], apps: 4, tasks: 5, memory: 1GiB, master: {memory: 1GiB}, run: 3s, lifetime: 5s, every: 8s}
reservations: {active: 5, memory: 1GiB, duration: 5s}
churn: {removals: 0.5, resizes: 0.5}
readers: {queue-reports: 1, cluster-reports: 1}`)
	playFor := func(length time.Duration) (kept float64, grants int64) {
		r := journalled(sc, io.Discard)
		r.play(t, length)
		return liveBytes(), r.core.Totals().Grants
	}
	short, _ := playFor(400 * time.Second)
	long, grants := playFor(4000 * time.Second)
	assert.Greater(t, grants, int64(20_000))
	assert.Less(t, long-short, 50e3, "under 3 bytes a grant")
}

func TestTimesBeyondTheClockNeverCome(t *testing.T) {
	rare := newFixedRate(1e-11)
	assert.Zero(t, rare.take())
	assert.Equal(t, dispatch.Never, rare.take())

	sc := parsed(t, fourNodes+"workloads: [{apps: 1, tasks: 200, memory: 64MiB, run: 8760h}]\nscheduler: {calculator: memory}")
	sc.SpeedUp(0.01)
	_, h := played(t, sc)
	assert.Len(t, h[core.Granted], 200)
	assert.Empty(t, h[core.Completed])
}

func TestAFifoKeepsItsOrderAndItsSpace(t *testing.T) {
	var f fifo[int]
	pushed, popped := 0, 0
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		for range 1000 {
			f.push(time.Duration(pushed), pushed)
			pushed++
			if pushed > 3 {
				if f.due() != time.Duration(popped) || f.pop() != popped {
					t.Fatal("out of order at", popped)
				}
				popped++
			}
		}
	}))
}
