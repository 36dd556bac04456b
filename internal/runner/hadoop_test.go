package runner

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

// A step of 100 holds of 3 ms, in every 1.3 s.
const slowStep = "{plan-step: {each: 3ms}}"

func underSlowSteps(t *testing.T, strategy string) sample.Sample {
	return forecastOf(t, input.Options{Nodes: 1000, Reservations: 100, Duration: 30 * time.Second, Strategy: strategy}, slowStep)
}

func TestAPlanStepKeepsHadoopsUnfairLockFromStartToEnd(t *testing.T) {
	assert.InDelta(t, 0.3, underSlowSteps(t, "hadoop").Metrics[sample.P99Worst], 0.03)
	assert.Less(t, underSlowSteps(t, "rwlock").Metrics[sample.P99Worst], 0.25, "Go's lock lets others in between the holds")
}

func TestOnlyHadoopsDispatcherTakesTheLockForASubmission(t *testing.T) {
	taken := func(s sample.Sample) (acquisitions int64) {
		for _, lock := range s.Locks {
			if lock.Op == locking.OpAccept.String() {
				acquisitions += lock.Acquisitions
			}
		}
		return acquisitions
	}
	options := input.Options{Scenario: "preemption-storm", Nodes: 4, Duration: 20 * time.Second, Strategy: "hadoop"}
	hadoop := forecastOf(t, options, "{heartbeat: 1ms}")
	assert.Greater(t, taken(hadoop), int64(10))
	options.Strategy = "preempt-goroutine"
	assert.Zero(t, taken(forecastOf(t, options, "{heartbeat: 1ms}")))
}

func TestTheDispatcherPaysForEachContainerOfAHeartbeat(t *testing.T) {
	// Nearly 8 containers on each of 100 nodes make 0.8 or 1.6 s of work a second.
	options := input.Options{Scenario: "steady", Nodes: 100, Duration: 5 * time.Second}
	assert.Equal(t, sample.Sustained, forecastOf(t, options, "{dispatch: {each: 1ms}}").Verdict)

	slow := forecastOf(t, options, "{dispatch: {each: 2ms}}")
	assert.Equal(t, sample.Overloaded, slow.Verdict)
	assert.False(t, slow.HarnessBound, "a declared cost is not the harness's own work")
}

func TestACollectorStopsEveryGoroutineAndGetsTheBlame(t *testing.T) {
	// 100 heartbeats of 1 ms make a pause in each second, which holds up a fifth of them.
	const costs = "{heartbeat: 1ms, dispatch: 1us}"
	options := input.Options{Scenario: "steady", Nodes: 100, Duration: 10 * time.Second}
	assert.Less(t, forecastOf(t, options, costs).Metrics[sample.P99Worst], 0.01)

	s := forecastOf(t, options, costs+"\ncollector: {pause: 200ms, every: 100ms}")
	assert.InDelta(t, 0.19, s.Metrics[sample.P99SchedLag], 0.01)
	assert.LessOrEqual(t, s.Metrics[sample.MaxLag], 0.201, "a pause does not vary, as a cost does")
	assert.InDelta(t, 0.18, s.Metrics[sample.P99Lag], 0.02)
	blame := s.Lags[sample.Dispatcher].Blame
	for _, part := range blame.Parts {
		assert.Equal(t, part.Activity == sample.NotRunning, blame.Share(part) > 0.95, part.String())
	}
	assert.Contains(t, s.CostModel.List(), "collector=200ms/100ms")
}
