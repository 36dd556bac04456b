package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/forecast"
	"github.com/rmbench/rmbench/loadgen"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

const busyLock = "{heartbeat: 300us, grant: 100us, collect: 100us, mark: 20us, kill: 100us, scan: {each: 1us}}"

func TestASeedGivesTheSameForecastUnderEveryStrategy(t *testing.T) {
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
	_, err := loadgen.Resolve(input.Options{ForecastCores: 8})
	require.ErrorContains(t, err, "add --cost-model yarn")
	assert.True(t, input.IsError(err))
}

func TestAForecastCanBeInterrupted(t *testing.T) {
	run, err := loadgen.Resolve(input.Options{Scenario: "steady", Nodes: 16, Duration: 1000 * time.Hour, CostModel: "yarn", ForecastCores: 4})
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
	assert.Greater(t, shareOfWait(t, s.SchedulerLag, locking.Scheduler, "cluster-report"), 0.95)
}

func TestACombinerLeavesWorkOutsideTheLocksToItsCaller(t *testing.T) {
	s := forecastOf(t, input.Options{Scenario: "burst", Nodes: 400, Strategy: "combining", Workers: 4}, "{heartbeat: {cpu: 1ms, under: none}}")
	assert.Greater(t, s.Metrics[sample.GrantRate], 3*2/1e-3)
}

func TestAStripeKeepsItsBlame(t *testing.T) {
	s := forecastOf(t, input.Options{Scenario: "steady", Nodes: 1024, Strategy: "striped", Workers: 15}, "{heartbeat: {block: 8ms}}")
	assert.Greater(t, shareOfWait(t, s.SchedulerLag, locking.Node, "heartbeat"), 0.99)
}

func TestSharedReportsAreSharedHoweverSlowTheyAreToBuild(t *testing.T) {
	for _, build := range []string{"2400us", "2600us", "30ms"} {
		s := forecastOf(t, input.Options{Scenario: "read-heavy", Nodes: 256, Strategy: "rwlock+snapshots"}, "{queue-report: "+build+"}")
		assert.Equal(t, "rwlock+snapshots", s.Strategy)
		assert.Less(t, s.Metrics[sample.P99Report], 0.3, build)
	}
}
