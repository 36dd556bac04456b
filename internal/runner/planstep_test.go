package runner

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

func TestAPlanStepTakesItsLockForEachReservationThatItPaysFor(t *testing.T) {
	holdsInAStep := func(flat ...input.CostChange) (holds, longestCall float64) {
		options := input.Options{Nodes: 270, Reservations: 100, Duration: 10 * time.Second, ForecastCores: 2}
		options.Costs = append(costFlags(t, "--cost=plan-step={each: 1ms, cpu: 10us}"), flat...)
		s, err := Measure(t.Context(), resolved(t, options))
		require.NoError(t, err)
		for _, lock := range s.Locks {
			if lock.Op == "plan-step" {
				holds += float64(lock.Acquisitions) / float64(s.Events[sample.P99PlanLag])
			}
		}
		return holds, s.Metrics[sample.P99Call]
	}
	holds, call := holdsInAStep()
	assert.InDelta(t, 102, holds, 12, "one for each, one to read the plan and one to close the step")
	assert.Less(t, call, 0.01, "a call waits for a few holds of 1 ms, and not for the step's 100 ms")
	holds, _ = holdsInAStep(input.FlattenCost(locking.OpPlanStep))
	assert.InDelta(t, 2, holds, 0.5)
}

func TestTimersTakeTheirPhasesFromTheSeed(t *testing.T) {
	rounds, steps := map[time.Duration]bool{}, map[time.Duration]bool{}
	for seed := range uint64(5) {
		world := newHarness(resolved(t, input.Options{Nodes: 100, Seed: &seed}), instruments{}).world
		first, _ := world.Rounds()
		rounds[first], steps[world.PlanPhase()] = true, true

		placed := resolved(t, input.Options{Scenario: "slow-wave", Nodes: 100, Seed: &seed, Duration: time.Minute})
		first, _ = newHarness(placed, instruments{}).world.Rounds()
		assert.Equal(t, placed.Scenario.Warmup, first, "its own window was placed to hold a round")
	}
	assert.Len(t, rounds, 5)
	assert.Len(t, steps, 5)
}

func TestEveryRoundOfTheDefaultKillsAboutAsMany(t *testing.T) {
	for _, rounds := range []float64{2, 10} {
		options := input.Options{Nodes: 900, ForecastCores: 2, Duration: time.Duration(rounds) * 3 * time.Second, Seed: new(uint64(3))}
		s, err := Measure(t.Context(), resolved(t, options))
		require.NoError(t, err)
		assert.InEpsilon(t, 50, s.Metrics[sample.Preemptions]/rounds, 0.25)
	}
}
