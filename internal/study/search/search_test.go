package search

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
)

// forecast searches a load whose lag, as a multiple of the bound, is a formula. A negative one is an invalid run.
func forecast(t require.TestingT, start int, lag func(size int, seed uint64) float64) (found folder.Search) {
	rules := Rules{
		Vary: folder.VaryNodes, Start: start, Forecast: true, MaxLag: time.Second, MaxMemory: math.MaxUint64,
		Accept: func(int) error { return nil },
	}
	found.Vary = rules.Vary
	for {
		step, end := rules.Next(found.Probes)
		if step.Size == 0 {
			found.Ending = end
			return found
		}
		run := sample.Sample{Verdict: sample.Sustained, Nodes: step.Size, Metrics: map[sample.Unit]float64{sample.P99Lag: lag(step.Size, step.Seed)}}
		if run.Metrics[sample.P99Lag] < 0 {
			run.Verdict = sample.Invalid
		}
		rules.Record(&found, step, run)
		require.Less(t, len(found.Probes), 300)
	}
}

// lucky is a lag that reaches its bound at a size of 1,000, times a factor that each size and seed draws anew.
func lucky(stream uint64, deviation float64) func(int, uint64) float64 {
	return func(size int, seed uint64) float64 {
		return float64(size) / 1000 * math.Exp(deviation*rand.New(rand.NewPCG(stream<<32|seed, uint64(size))).NormFloat64())
	}
}

func TestEveryRunOutsideTheBracketAgrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lag := lucky(rapid.Uint64Max(1000).Draw(t, "stream"), rapid.Float64Range(0, 0.4).Draw(t, "deviation"))
		found := forecast(t, rapid.IntRange(1, 50_000).Draw(t, "start"), lag)
		require.Equal(t, folder.SchedulerLimit, found.Limit)
		seeds := map[int]int{}
		for _, probe := range found.Probes {
			assert.True(t, probe.Passed || probe.Size > found.Sustained)
			assert.True(t, !probe.Passed || probe.Size < found.Failed)
			if probe.Seed < Seeds {
				seeds[probe.Size]++
			}
		}
		assert.Equal(t, Seeds, seeds[found.Sustained])
		assert.Equal(t, Seeds, seeds[found.Failed])
	})
}

func TestLuckSeldomNamesAWinnerAndSeldomHidesOne(t *testing.T) {
	const pairs = 100
	for _, deviation := range []float64{0.02, 0.1, 0.3} {
		falseWinners, trueWinners := 0, 0
		for i := range uint64(pairs) {
			other := lucky(2*i+1, deviation)
			one := forecast(t, 2700, lucky(2*i, deviation))
			if answer := decide.Against(one, forecast(t, 2700, other)); answer == decide.Better || answer == decide.Worse {
				falseWinners++
			}
			fourfold := forecast(t, 2700, func(size int, seed uint64) float64 { return other(size, seed) / 4 })
			if decide.Against(fourfold, one) == decide.Better {
				trueWinners++
			}
		}
		assert.LessOrEqual(t, falseWinners, pairs/50, deviation)
		assert.GreaterOrEqual(t, trueWinners, pairs*9/10, deviation)
	}
}

func TestALongerCheckFindsALoadThatIsStillSettling(t *testing.T) {
	rules := Rules{Start: 100, Forecast: true, MaxLag: time.Second, CheckWindow: time.Minute, Accept: func(int) error { return nil }}
	var found folder.Search
	for step, _ := rules.Next(nil); step.Size > 0; step, _ = rules.Next(found.Probes) {
		limit := map[time.Duration]float64{0: 1000, time.Minute: 700}[step.Window]
		rules.Record(&found, step, sample.Sample{Verdict: sample.Sustained, Metrics: map[sample.Unit]float64{sample.P99Lag: float64(step.Size) / limit}})
	}
	assert.InDelta(t, 690, found.Sustained, 10)
	assert.InDelta(t, 711, found.Failed, 10)
}

func TestAForecastLooksDownToOneNode(t *testing.T) {
	assert.Equal(t, "28 to 29 nodes", report.Bracket(forecast(t, 2700, func(size int, _ uint64) float64 { return float64(size) / 28 })))
	assert.Equal(t, "no nodes", report.Bracket(forecast(t, 2700, func(int, uint64) float64 { return 2 })))
}

func TestASizeTooSmallForItsScenarioDoesNotEndTheSearch(t *testing.T) {
	for limit, want := range map[float64]string{900: "884 to 903 nodes", 500: "under 711 nodes"} {
		found := forecast(t, 5000, func(size int, _ uint64) float64 {
			if size < 700 {
				return -1
			}
			return float64(size) / limit
		})
		assert.Equal(t, want, report.Bracket(found))
	}
	small := func(size int, _ uint64) float64 { return math.Copysign(float64(size)/200, float64(size-30)) }
	assert.InEpsilon(t, 200, forecast(t, 8, small).Sustained, 0.03)
	found := forecast(t, 5000, func(int, uint64) float64 { return -1 })
	assert.Equal(t, folder.InvalidLimit, found.Limit)
	assert.Contains(t, found.Reason, "at 5,000 nodes")
}
