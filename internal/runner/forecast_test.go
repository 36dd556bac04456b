package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/forecast"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
)

const busyLock = "{heartbeat: 300us, grant: 100us, collect: 100us, mark: 20us, kill: 100us, scan: {each: 1us}}"

func TestASeedGivesTheSameForecastUnderEveryStrategy(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	for _, strategy := range locking.Strategies() {
		encoded := func(seed uint64) string {
			options := smallStorm
			options.Strategy, options.Workers, options.Seed = strategy.Name, 4, &seed
			s := forecastOf(t, options, busyLock)
			s.CostModel.Name = ""
			assert.Equal(t, 8, s.ForecastCores)
			assert.NotEmpty(t, s.LockModels)
			assert.Positive(t, s.Metrics[sample.Preemptions])
			data, err := json.Marshal(s)
			require.NoError(t, err)
			return strings.Replace(string(data), fmt.Sprint(`"seed":`, seed), "", 1)
		}
		first := encoded(1)
		assert.Equal(t, first, encoded(1), strategy.Name)
		assert.NotEqual(t, first, encoded(2), strategy.Name)
	}
}

func TestAForecastNeedsCosts(t *testing.T) {
	_, err := input.Resolve(input.Options{ForecastCores: 8, CostModel: "none"})
	require.ErrorContains(t, err, "add --cost-model yarn")
	assert.True(t, input.IsError(err))
}

func TestAForecastCanBeInterrupted(t *testing.T) {
	run, err := input.Resolve(input.Options{Scenario: "steady", Nodes: 16, Duration: 1000 * time.Hour, CostModel: "yarn", ForecastCores: 4})
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	h := newHarness(run, instruments{virtual: forecast.New(forecast.Config{Cores: 4})})
	require.NoError(t, h.warmUp(ctx))
	cancel()
	assert.ErrorIs(t, h.driver.Run(ctx, h.world.End()), context.Canceled)
}

// shareOfWait is the part of a queue's waiting for a class of lock that is blamed on a holder's operation.
func shareOfWait(t *testing.T, blame sample.Blame, class locking.Class, holder string) float64 {
	var all, blamed float64
	for _, part := range blame.Parts {
		if part.Activity == sample.Waiting && part.Class == class.String() {
			all += part.Lag
			if part.HolderOp == holder {
				blamed += part.Lag
			}
		}
	}
	require.Positive(t, all)
	return blamed / all
}

func TestALongScanIsBlamedForTheCallsBehindIt(t *testing.T) {
	for _, strategy := range []string{"global", "fair"} {
		s := forecastOf(t, input.Options{Scenario: "steady", Nodes: 256, Strategy: strategy}, "{scan: 40ms}")
		calls := s.Of(sample.Calls).Blame
		assert.Equal(t, "scan", calls.Parts[0].HolderOp, strategy)
		assert.Greater(t, shareOfWait(t, calls, locking.Scheduler, "scan"), 0.3, strategy)
	}
}

func TestACombinersQueueIsBlamedOnTheOperationThatRan(t *testing.T) {
	s := forecastOf(t, input.Options{Scenario: "steady", Nodes: 256, Strategy: "combining"}, "{cluster-report: 200ms}")
	assert.Greater(t, shareOfWait(t, s.Of(sample.Scheduler).Blame, locking.Scheduler, "cluster-report"), 0.95)
}

func TestACombinerLeavesWorkOutsideTheLocksToItsCaller(t *testing.T) {
	s := forecastOf(t, input.Options{Scenario: "burst", Nodes: 400, Strategy: "combining", Workers: 4}, "{heartbeat: {cpu: 1ms, under: none}}")
	assert.Greater(t, s.Metrics[sample.GrantRate], 3*2/1e-3)
}

func TestAStripeKeepsItsBlame(t *testing.T) {
	s := forecastOf(t, input.Options{Scenario: "steady", Nodes: 1024, Strategy: "striped", Workers: 15}, "{heartbeat: {block: 8ms}}")
	assert.Greater(t, shareOfWait(t, s.Of(sample.Scheduler).Blame, locking.Node, "heartbeat"), 0.99)
}

func TestSharedReportsAreSharedHoweverSlowTheyAreToBuild(t *testing.T) {
	for _, build := range []string{"2400us", "2600us", "30ms"} {
		s := forecastOf(t, input.Options{Scenario: "read-heavy", Nodes: 256, Strategy: "rwlock+snapshots"}, "{queue-report: "+build+"}")
		assert.Equal(t, "rwlock+snapshots", s.Strategy)
		assert.Less(t, s.Metrics[sample.P99Report], 0.3, build)
	}
}

// generatedScenario mixes loads that could keep a forecast from ending: bursts that can never be met, nodes that
// leave, work that is free, and costs that outlast the window.
func generatedScenario(t *rapid.T) (file string, options input.Options) {
	pick := func(name string, of ...string) string { return rapid.SampledFrom(of).Draw(t, name) }
	load := pick("load",
		"burst: {apps: 2, asks-per-node: 2, memory: 1GiB}",
		"burst: {apps: 1, asks-per-node: 3, memory: 1GiB}",
		"workloads: [{apps: 2, tasks: 9, memory: 1GiB, run: 10ms}]\nreaders: {queue-reports: 100}")
	file = fmt.Sprintf(`
duration: 100ms
cluster: {heartbeat: 10ms, nodes: [{count: %s, memory: 2GiB, vcores: 2}]}
queues: [{name: a}, {name: b}]
scheduler: {%s}
events: [%s]
costs: {%s: {%s: %s}}
%s
`, pick("nodes", "1", "3", "300"), pick("scheduler", "", "async: {}"), pick("event", "", "{at: 0s, remove: {node: node0}}", "{at: 1ms, remove: {node: node0}}"),
		pick("operation", locking.OpNames()...), pick("part", "cpu", "block", "each"), pick("time", "1ns", "50us", "10s"), load)
	return file, input.Options{
		Strategy:      rapid.SampledFrom(locking.Strategies()).Draw(t, "strategy").Name,
		Workers:       rapid.IntRange(1, 3).Draw(t, "workers"),
		ForecastCores: rapid.SampledFrom([]int{1, 2, 8}).Draw(t, "cores"),
	}
}

func TestEveryForecastEndsAndStopsWhenAsked(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	path := filepath.Join(t.TempDir(), "generated.yaml")
	rapid.Check(t, func(t *rapid.T) {
		file, options := generatedScenario(t)
		require.NoError(t, os.WriteFile(path, []byte(file), 0o666))
		options.Scenario = path
		run, err := input.Resolve(options)
		require.NoError(t, err)
		s, err := Measure(t.Context(), run)
		require.NoError(t, err)
		assert.LessOrEqual(t, s.Duration, 0.1)

		// A run that would last a year is cancelled from within, at its first event.
		run.Scenario.Duration = scenario.MaxTime
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		h := newHarness(run, instruments{virtual: forecast.New(virtualConfig(run, options.ForecastCores, 1)), observe: func(e core.Event) {
			if e.Kind == core.Offered || e.Kind == core.Removed || e.Kind == core.Submitted {
				cancel()
			}
		}})
		require.NoError(t, h.warmUp(t.Context()))
		assert.ErrorIs(t, h.driver.Run(ctx, h.world.End()), context.Canceled)
	})
}

func TestABurstThatLosesANodeEndsInvalid(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loses-node.yaml")
	require.NoError(t, os.WriteFile(path, []byte(`
duration: 200ms
cluster: {nodes: [{count: 500, memory: 2GiB, vcores: 2}]}
queues: [{name: a}, {name: b}]
burst: {apps: 2, asks-per-node: 2, memory: 1GiB, vcores: 1}
events: [{at: 0s, remove: {node: node0}}]
`), 0o666))
	s := forecastOf(t, input.Options{Scenario: path}, "{heartbeat: 2us, grant: 30us}")
	assert.Equal(t, sample.Invalid, s.Verdict)
	assert.Contains(t, s.Reason, "2 asks of the burst were never granted")
}

// A node that no ask will take must not hide the asks that wait for the others.
func TestSlowSearchersAreOverloadedWhateverTheAsksWillTake(t *testing.T) {
	const file = `
warmup: 1s
duration: 5s
cluster: {poll: 100ms, nodes: [{count: 100, memory: 16GiB, vcores: 8}%s]}
queues: [{name: a}]
scheduler: {async: {interval: 50ms}}
workloads: [{apps: 10, tasks: 50, memory: 1GiB, run: 1s%s}]
costs: {propose: %s}
`
	for name, shape := range map[string]struct{ nodes, asks string }{
		"any node":       {},
		"a small node":   {nodes: ", {memory: 512MiB}"},
		"preferred host": {asks: ", local: 1"},
		"strict host":    {asks: ", local: 1, strict: 1"},
	} {
		for cost, want := range map[string]sample.Verdict{"10ms": sample.Overloaded, "100us": sample.Sustained} {
			t.Run(name+"/"+cost, func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "async.yaml")
				require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, file, shape.nodes, shape.asks, cost), 0o666))
				run, err := input.Resolve(input.Options{Scenario: path, Strategy: "global", ForecastCores: 8})
				require.NoError(t, err)
				s, err := Measure(t.Context(), run)
				require.NoError(t, err)
				assert.Equal(t, want, s.Verdict, s.Reason)
			})
		}
	}
}

func TestAHeartbeatGrantsNothingForFreeAfterTheWindow(t *testing.T) {
	const file = `
duration: 5s
cluster: {nodes: [{memory: 100GiB, vcores: 100}]}
queues: [{name: a}]
burst: {apps: 1, asks-per-node: 100, memory: 1GiB}
costs: {grant: 1s}
`
	path := filepath.Join(t.TempDir(), "slow.yaml")
	require.NoError(t, os.WriteFile(path, []byte(file), 0o666))
	run, err := input.Resolve(input.Options{Scenario: path, Strategy: "global", ForecastCores: 4})
	require.NoError(t, err)
	s, err := Measure(t.Context(), run)
	require.NoError(t, err)
	assert.InDelta(t, 5, s.Metrics[sample.Grants], 1)
	assert.NotEqual(t, sample.Sustained, s.Verdict)
}
