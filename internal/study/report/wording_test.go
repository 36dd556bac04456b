package report_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

func TestASweepsCSVSaysWhoIsOverloaded(t *testing.T) {
	summary := store(t, readersStudy()).table("p99-worst-queue-lag-at-each-point")
	assert.Equal(t, []string{"sustained", "overloaded 8/8", "overloaded 8/8"}, summary.column("global verdict"))
}

// disturbedStudy has one difference that is too large for a busy machine to explain, and one that is not.
func disturbedStudy() *folder.Study {
	return changeRuns(comparison(folder.Axes{}, "global", "rwlock", "lockfree"), func(s *sample.Sample) { s.Metrics[sample.OtherCPU] = 2 })
}

func TestWhateverLeavesThePageCarriesItsWarnings(t *testing.T) {
	s := store(t, disturbedStudy())
	exports := slices.Concat(matches(markdownPattern, s.page), s.files(`[^"]*\.csv`))
	for _, file := range s.files(`[^"]*\.svg`) {
		exports = append(exports, svgText(t, file))
	}
	require.NotEmpty(t, exports)
	for _, export := range exports {
		assert.Contains(t, export, "Warning: Other processes took")
	}
}

func TestALeaderThatIsInDoubtIsNoSoleWinnerAndSaysWhy(t *testing.T) {
	s := store(t, disturbedStudy())
	require.Equal(t, []string{"lockfree", "rwlock"}, s.finding.Best)
	assert.Contains(t, s.page, `<span class="outcome">no sole winner<`)
	assert.Regexp(t, `cannot tell it from rwlock: other processes took .* Stop the other processes`, s.finding.Answer[1])
}

func TestAMedianOfWorstsIsToldFromTheWorstMedian(t *testing.T) {
	const explained = "higher than any figure here: 90 ms for global."
	study := comparison(folder.Axes{}, "global")
	assert.NotContains(t, store(t, study).page, "higher than any figure here")
	assert.Contains(t, store(t, study).page, "worst queue is late (dispatcher lag, ")
	changeRuns(study, func(s *sample.Sample) {
		setLag(s, []sample.Station{sample.Scheduler, sample.Calls, sample.Reports}[s.Seed%3], 0.09, behindTheScan)
	})
	assert.Contains(t, store(t, study).page, explained)
	assert.NotContains(t, store(t, study).page, "worst queue is late (", "no one place has the table's 90 ms")
}

func TestAStrategyThatNeverKeepsUpIsNotSaidToGainFromCores(t *testing.T) {
	s := store(t, changeRuns(comparison(folder.Axes{ForecastCores: []int{1, 32}}, "global"), overloadReaders))
	assert.Contains(t, s.finding.Answer[0], "global falls behind even with 32 cores")
	assert.Equal(t, []string{"overloaded"}, s.table("forecast-where-more-cores").column("more cores"))
}

func TestASweepThatEndsInOverloadShowsTheLastSizeThatRanks(t *testing.T) {
	s := store(t, changeRuns(comparison(folder.Axes{Nodes: []int{1000, 2000, 3000}}, "global", "rwlock"), func(s *sample.Sample) {
		if s.Nodes == 3000 {
			overloadReaders(s)
		}
	}))
	assert.Contains(t, s.finding.Answer[2], "At 2,000 nodes, rwlock wins")
	assert.Contains(t, s.page, "Shown at 2,000 nodes.")
}

func TestOverloadIsNeitherAGainNorIdleness(t *testing.T) {
	page := store(t, outcomes()["overloaded"]).page
	assert.NotContains(t, page, `"numeric good"`)
	assert.NotContains(t, page, "nothing was due")
}

func TestWhatIsSavedOfAPathExplainsItsSteps(t *testing.T) {
	s := store(t, adviceStudy(addPath))
	assert.Contains(t, svgText(t, s.files(`forecast-size-after[^"]*\.svg`)[0]), "The steps add up")
	assert.Equal(t, []string{"", "gain", "with next", "gain"}, s.table("forecast-the-path").column("effect"))
}
