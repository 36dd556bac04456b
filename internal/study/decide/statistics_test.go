package decide

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/studytest"
)

// bruteForce deals the values to the two sides in every way, and counts the deals that are as one-sided.
func bruteForce(a, b []float64) float64 {
	all, seen := slices.Concat(a, b), lead(a, b)
	if seen == 0 { // to neither side
		return 1
	}
	var deals, asLow, asHigh float64
	for deal := range uint(1) << len(all) {
		if bits.OnesCount(deal) != len(a) {
			continue
		}
		var sides [2][]float64
		for i, value := range all {
			sides[deal>>i&1] = append(sides[deal>>i&1], value)
		}
		deals++
		if lead(sides[1], sides[0]) <= seen {
			asLow++
		}
		if lead(sides[1], sides[0]) >= seen {
			asHigh++
		}
	}
	return min(2*min(asLow, asHigh)/deals, 1)
}

func TestRankTestAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Map(rapid.IntRange(0, rapid.IntRange(1, 12).Draw(t, "levels")), func(n int) float64 { return float64(n) })
		a, b := rapid.SliceOfN(value, 1, 7).Draw(t, "a"), rapid.SliceOfN(value, 1, 7).Draw(t, "b")
		assert.InDelta(t, bruteForce(a, b), RankTest(a, b), 1e-9)
		assert.InDelta(t, bruteForce(a, b), RankTest(b, a), 1e-9)
	})
}

func TestTiesDoNotHideADifferenceFromAComparison(t *testing.T) {
	study := studytest.New("a", "b")
	set := func(s *sample.Sample) { s.Metrics[sample.P99Lag] = 0.04 }
	studytest.Add(study, "a", 100, 4, nil, set)
	studytest.Add(study, "b", 100, 1, nil, set)
	studytest.Add(study, "b", 100, 7, nil, func(s *sample.Sample) { s.Metrics[sample.P99Lag] = 0.02 })
	table := Of(study).Tables[0]
	change := table.Compare(table.Rows[1], table.Rows[0], table.Headline)
	assert.InDelta(t, 2.0*5/495, change.P, 1e-9)
	assert.True(t, change.Significant)
}

// noisy makes a study whose samples are log-normal, with a deviation of 0.25. One in twenty meets a stall that triples it.
func noisy(random *rand.Rand, count int, lags ...float64) *folder.Study {
	study := studytest.New()
	for i, lag := range lags {
		study.Strategies = append(study.Strategies, string(rune('a'+i)))
		studytest.Add(study, study.Strategies[i], 100, count, nil, func(s *sample.Sample) {
			s.Metrics[sample.P99Lag] = lag * math.Exp(0.25*random.NormFloat64())
			if random.IntN(20) == 0 {
				s.Metrics[sample.P99Lag] *= 3
			}
		})
	}
	return study
}

func outcomes(tries, count int, lags ...float64) map[Outcome]int {
	random, counts := rand.New(rand.NewPCG(1, 2)), map[Outcome]int{}
	for range tries {
		counts[Of(noisy(random, count, lags...)).Outcome]++
	}
	return counts
}

func TestAStrategyRarelyBeatsItself(t *testing.T) {
	assert.LessOrEqual(t, outcomes(20, 8, 1, 1)[Winner], 1)
	// Half of one in twenty, so that most sets of twenty pass too.
	assert.LessOrEqual(t, outcomes(600, 8, 1, 1)[Winner], 15)
	assert.LessOrEqual(t, outcomes(200, 8, 1, 1, 1, 1, 1, 1)[Winner], 5)
}

// The bounds are what a correction of its own for each kind of pair gave, on the same samples.
func TestOneCorrectionNamesNoMoreFalseWinnersThanSeveral(t *testing.T) {
	for _, c := range []struct{ count, strategies, most int }{{4, 2, 8}, {4, 3, 7}, {4, 4, 18}, {8, 4, 16}} {
		assert.LessOrEqual(t, outcomes(500, c.count, slices.Repeat([]float64{1}, c.strategies)...)[Winner], c.most, "%+v", c)
	}
}

// Uncorrected, seven of these sweeps find a gain.
func TestIdleCoresRarelySeemToHelp(t *testing.T) {
	const tries = 100
	random, gains := rand.New(rand.NewPCG(1, 2)), 0
	for range tries {
		study := studytest.New("a", "b", "c")
		study.Axes.ForecastCores = []int{2, 4, 8, 16}
		for _, cores := range study.Axes.ForecastCores {
			for _, run := range noisy(random, 8, 1, 1, 1).Samples {
				run.ForecastCores = cores
				study.Samples = append(study.Samples, run)
			}
		}
		if slices.ContainsFunc(Of(study).Scalings, func(s Scaling) bool { return s.Cores > s.Fewest }) {
			gains++
		}
	}
	assert.LessOrEqual(t, gains, tries/20)
}

func TestTheLevelRisesAsTestsStand(t *testing.T) {
	assert.InDelta(t, Alpha/4, Level([]float64{0.5, 0.02, 0.02, 0.02}), 0)
	assert.InDelta(t, Alpha/2, Level([]float64{0.5, 0.03, 0.015, 0.01}), 0)
	assert.InDelta(t, Alpha, Level([]float64{0.04, 0.02}), 0)
	assert.Equal(t, LeastSamples, SamplesNeeded(1))
}

func TestADoublingIsFoundNineTimesInTen(t *testing.T) {
	assert.GreaterOrEqual(t, outcomes(10, 8, 1, 2)[Winner], 9)
	counts := outcomes(300, 8, 2, 1)
	assert.GreaterOrEqual(t, counts[Winner], 270)
	assert.Zero(t, counts[Tie])
}

func TestFourSamplesCanNameAWinnerAndRarelyInventOne(t *testing.T) {
	assert.LessOrEqual(t, outcomes(400, 4, 1, 1, 1, 1)[Winner], 20)
	assert.GreaterOrEqual(t, outcomes(2000, 4, 5, 5, 5, 1)[Winner], 1800)
}
