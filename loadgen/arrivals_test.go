package loadgen

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/internal/testfiles"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

func TestTheRateHasItsBurstsAndItsDailyPeak(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	const warmup, rate = 7 * time.Second, 10_000
	bursts := scenario.Bursts{At: 22 * time.Second, Every: 10 * time.Second, Length: 2 * time.Second, Factor: 4}
	daily := scenario.Daily{At: 5 * time.Second, Period: 30 * time.Second, Swing: 0.5}
	times := newArrivalTimes(&scenario.Arrivals{Rate: rate, Bursts: bursts, Daily: daily}, warmup, rand.New(rand.NewPCG(1, 1)))
	perSecond := make([]int, 40)
	for last, at := time.Duration(0), times.next(); at < 40*time.Second; last, at = at, times.next() {
		require.LessOrEqual(t, last, at)
		perSecond[at/time.Second]++
	}
	for i, got := range perSecond {
		second := i - 7
		want := rate * (1 + 0.5*math.Cos(2*math.Pi*(float64(second)+0.5-5)/30))
		if inCycle := (second + 10) % 10; inCycle == 2 || inCycle == 3 {
			want *= 4
		}
		assert.InEpsilon(t, want, got, 0.05, "second %d", second)
	}

	rare := newArrivalTimes(&scenario.Arrivals{Rate: 1e-15, Bursts: bursts, Daily: daily}, 0, rand.New(rand.NewPCG(1, 1)))
	assert.Equal(t, dispatch.Never, rare.next())
}

func TestAnArrivalEndsWhenItsTasksHaveRun(t *testing.T) {
	_, h := played(t, parsed(t, fourNodes+`duration: 1h
churn: {removals: 0.05}
workloads: [{arrivals: {rate: 0.1}, tasks: [1, 6], memory: [1GiB, 2GiB], vcores: [1, 2], run: [2s, 20s], master: {memory: 512MiB}}]`))
	completed := map[core.AppID]int{}
	sizes := map[resource.Amount]bool{}
	for _, e := range h[core.Completed] {
		completed[e.App]++
		sizes[e.Amount] = true
	}
	counts := map[int]int{}
	for _, e := range h[core.Finished] {
		counts[completed[e.App]]++
	}
	assert.NotEmpty(t, h[core.Lost])
	assert.InEpsilon(t, 360, len(h[core.Submitted]), 0.15)
	assert.Len(t, counts, 2)
	assert.InEpsilon(t, len(h[core.Submitted])/2, counts[1], 0.2)
	assert.InEpsilon(t, len(h[core.Submitted])/2, counts[6], 0.2)
	assert.Equal(t, map[resource.Amount]bool{gibibytes(1): true, {Memory: 2 << 10, VCores: 2}: true}, sizes)
}

func TestEachTaskOfASteadyApplicationDrawsItsTime(t *testing.T) {
	_, h := played(t, parsed(t, fourNodes+"duration: 20m\nworkloads: [{apps: 1, tasks: [3], memory: 1GiB, run: [{value: 2s, weight: 3}, 9s]}]"))
	granted, ran := map[core.ContainerID]time.Duration{}, map[time.Duration]int{}
	for _, e := range h[core.Granted] {
		granted[e.Container] = e.at
	}
	for _, e := range h[core.Completed] {
		ran[e.at-granted[e.Container]]++
	}
	assert.Len(t, h[core.Submitted], 1)
	assert.InDelta(t, 1.5, len(granted)-len(h[core.Completed]), 1.5)
	assert.Len(t, ran, 2)
	assert.InEpsilon(t, 3*ran[9*time.Second], ran[2*time.Second], 0.2)
}

func TestArrivalsDependOnTheSeedAlone(t *testing.T) {
	asks := func(seed, callers, nodes int) (asks []string) {
		sc := parsed(t, fmt.Sprintf(`
seed: %d
duration: 1m
cluster: {callers: %d, nodes: [{count: %d, memory: 4GiB, vcores: 4}]}
queues: [{name: a}, {name: b}]
workloads:
  - {arrivals: {rate: 2}, tasks: [1, 5, 9], memory: [1GiB, 2GiB], run: 3s}
  - {arrivals: {rate: 1}, tasks: [2, 3], memory: 1GiB, run: [1s, 2s]}
  - {apps: 3, tasks: 1, memory: 64MiB, run: 1s}`, seed, callers, nodes))
		r, h := played(t, sc)
		assert.Len(t, r.Clients(), callers)
		for _, e := range h[core.Asked] {
			if e.Amount.Memory != 64 {
				asks = append(asks, fmt.Sprint(e.at, e.Queue, e.Count, e.Amount))
			}
		}
		return asks
	}
	first := asks(1, 1, 50)
	assert.Greater(t, len(first), 150)
	assert.Equal(t, first, asks(1, 2, 50))
	assert.Equal(t, first, asks(1, 7, 2), "on a cluster that cannot keep up")
	assert.NotEqual(t, first, asks(2, 1, 50))
}

func TestALifetimeEndsAnArrivalEarly(t *testing.T) {
	_, h := played(t, parsed(t, fourNodes+"duration: 1m\nworkloads: [{arrivals: {rate: 1, backlog: 20}, tasks: 1, memory: 1GiB, run: [1h], lifetime: 3s}]"))
	require.Greater(t, len(h[core.Finished]), 40)
	for i, at := range h.times(core.Finished) {
		assert.Equal(t, h[core.Submitted][i].at+3*time.Second, at)
	}
}

func TestAFullBacklogTurnsArrivalsAwayAndMakesTheRunInvalid(t *testing.T) {
	sc := parsed(t, fourNodes+"workloads: [{name: w, arrivals: {rate: 10, backlog: 20}, tasks: 3, memory: 1GiB, run: [1h]}]")
	_, h := played(t, sc)
	assert.Len(t, h[core.Submitted], 7)
	assert.True(t, slices.ContainsFunc(journalOf(t, sc), func(l line) bool { return l.Event == "refuse" && l.App == "w-8" }))
	got := judged(t, sc)
	assert.Equal(t, sample.Invalid, got.Verdict)
	assert.Contains(t, got.Reason, "applications of workload w were turned away")
}

func TestArrivalsKeepNoMoreMemoryInALongerRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	r := journalled(parsed(t, fourNodes+`workloads:
  - {arrivals: {rate: 5, backlog: 40}, tasks: [1, 4], memory: 1GiB, run: [1s, 3s]}
  - {arrivals: {rate: 1, backlog: 40}, tasks: 2, memory: 1GiB, run: 1s, gang: true}`), io.Discard)
	r.play(t, 400*time.Second)
	short := liveBytes()
	r.play(t, 4000*time.Second)
	long := liveBytes()
	assert.Greater(t, r.core.Totals().Grants, int64(10_000))
	assert.Less(t, long-short, 50e3)
}

func TestAProductionDayIsSustainedOnAnyTree(t *testing.T) {
	queues := testfiles.Save(t, "capacity-scheduler.xml", `<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>x,y</value></property>
<property><name>yarn.scheduler.capacity.root.x.capacity</name><value>50</value></property>
<property><name>yarn.scheduler.capacity.root.y.capacity</name><value>50</value></property>
</configuration>`)
	for _, in := range []input.Options{{}, {Queues: queues}, {Speed: 20}} {
		in.Scenario, in.Nodes = "production-day", 100
		sc, _ := loaded(t, in)
		got := judged(t, sc)
		assert.Equal(t, sample.Sustained, got.Verdict, got.Reason)
		assert.Greater(t, got.Metrics[sample.Grants], 100.0, "the services take about 44")
	}
}
