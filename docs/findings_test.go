//go:build !race

// A forecast runs on one goroutine at a time, so the race detector would only make these slow.

package docs_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/bench"
)

// variant is a row of the table in results.md that tries the README's findings with other seeds and costs.
type variant struct {
	name string
	seed uint64
	// scale multiplies every cost, and capacity is a size near global's limit that it sustains.
	scale    string
	capacity int
}

var otherVariants = flag.Bool("variants", false, "try the findings with other seeds and costs, in place of the defaults")

func variants() []variant {
	if !*otherVariants {
		return []variant{{"as it is", 1, "1", 4281}}
	}
	return []variant{
		{"seed 11", 11, "1", 4190}, {"seed 21", 21, "1", 4190}, {"seed 31", 31, "1", 4190},
		{"costs halved", 1, "0.5", 6054}, {"costs doubled", 1, "2", 2899},
	}
}

// forecast covers a whole cycle of the default scenario, on two cores.
func (v variant) forecast(t *testing.T, strategy string, nodes int, flat ...string) bench.Sample {
	run, err := bench.Run(t.Context(), bench.Options{
		Strategy: strategy, Nodes: nodes, Seed: &v.seed, CostScale: []string{"all=" + v.scale}, CostFlat: flat, ForecastCores: 2,
	})
	require.NoError(t, err)
	require.InDelta(t, run.Cycle, run.Duration, 1e-9)
	return run
}

func (v variant) keepsUp(t *testing.T, strategy string, timesCapacity float64, flat ...string) bool {
	run := v.forecast(t, strategy, int(timesCapacity*float64(v.capacity)), flat...)
	return run.Verdict == "sustained" && !run.Late
}

func dispatcher(run bench.Sample) float64 { return run.Metrics["p99-lag-sec"] }

func worst(run bench.Sample) float64 { return run.Metrics["p99-worst-sec"] }

func TestTheReadmesFindingsHold(t *testing.T) {
	for _, v := range variants() {
		t.Run(v.name, func(t *testing.T) {
			t.Parallel()
			global, moved := v.forecast(t, "global", 0), v.forecast(t, "preempt-goroutine", 0)
			assert.Greater(t, dispatcher(global), 20*dispatcher(moved))
			assert.Less(t, dispatcher(moved), 0.001)
			assert.Greater(t, worst(moved), worst(global)/2)

			assert.Less(t, worst(v.forecast(t, "lockfree", 0)), worst(global)/10)
			assert.Greater(t, worst(v.forecast(t, "rwlock", 0)), worst(global)/2)
			assert.Less(t, worst(v.forecast(t, "global", 500)), 0.002)

			assert.True(t, v.keepsUp(t, "global", 1))
			assert.False(t, v.keepsUp(t, "rwlock", 1.05))
			assert.False(t, v.keepsUp(t, "lockfree", 1.25))
			assert.True(t, v.keepsUp(t, "global", 1.9, "plan-step"))
		})
	}
}
