//go:build !race

// A forecast runs on one goroutine at a time, so the race detector would only make these slow.

package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

const onEightCores = " --scenario steady --duration 10s --forecast-cores 8 --cost-model testdata/sizes/"

func printedJSON[T sample.Sample | folder.Advice](t *testing.T, line string) (printed T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(succeed(t, line+" --format json")), &printed))
	return printed
}

func searched(t *testing.T, flags string) (printed string, searches []folder.Search) {
	t.Helper()
	forecastInThisProcess(t)
	dir := t.TempDir()
	printed = succeed(t, "capacity "+flags+" --out", dir)
	study, err := folder.Load(dir)
	require.NoError(t, err)
	return printed, study.Searches
}

func TestASizeLastsTheWholeCycle(t *testing.T) {
	const load = " --scenario testdata/sizes/late-refill.yaml --strategy global --forecast-cores 2"
	printed, whole := searched(t, load)
	assert.Regexp(t, `over\s+a\s+whole\s+cycle\s+of\s+20.s`, printed)
	lasts := func(nodes int) bool {
		run := printedJSON[sample.Sample](t, fmt.Sprintf("run%s --seed 77 --duration 1m --nodes %d", load, nodes*95/100))
		return run.Verdict == sample.Sustained && !run.Late
	}
	assert.True(t, lasts(whole[0].Sustained))

	printed, part := searched(t, load+" --duration 10s")
	assert.Regexp(t, `over\s+seconds\s+0\s+to\s+10\s+of\s+a\s+20.s\s+cycle`, printed)
	assert.False(t, lasts(part[0].Sustained), "the hardest part comes later")
}

func TestAWindowThatIsNotTheWholeSaysSo(t *testing.T) {
	printed := succeed(t, "run --scenario slow-wave --nodes 300 --forecast-cores 2 --duration 1900ms")
	assert.Regexp(t, `over\s+seconds\s+17.9\s+to\s+19.8\s+of\s+a\s+120.s\s+cycle`, printed)
	assert.Regexp(t, `global is sustained in seconds 17.9 to 19.8`, printed)
	assert.Regexp(t, `report latency, the slowest of \d+ `, printed)
}

func TestASlowStepIsNotHiddenByItsRest(t *testing.T) {
	run := printedJSON[sample.Sample](t, "run --forecast-cores 2 --strategy lockfree --nodes 2700 --duration 3s --cost-under plan-step=none --cost-scale plan-step=100")
	assert.Equal(t, sample.Overloaded, run.Verdict)
	assert.Greater(t, run.Metrics[sample.P99PlanLag], 2.0)
	assert.Less(t, run.Metrics[sample.P99Worst], 0.05)
}

func TestAdviseAndCapacityGiveOneAnswer(t *testing.T) {
	const load = " --nodes 50" + onEightCores + "grant-12ms.yaml"
	advice := printedJSON[folder.Advice](t, "advise"+load)
	printed, searches := searched(t, "--strategies global,lockfree"+load)
	assert.Equal(t, searches[0].Sustained, advice.Baseline.Nodes)
	assert.Equal(t, searches[0].Failed, advice.Baseline.Failed)
	assert.Contains(t, printed, "cannot tell")
	assert.NotContains(t, printed, "wins")
	lockfree := advice.Changes[slices.IndexFunc(advice.Changes, func(c folder.Change) bool { return c.Strategy == "lockfree" })]
	assert.Contains(t, []folder.Effect{folder.NoGain, folder.Unclear}, lockfree.Effect)
}

func TestAdviceReportsOnlySizesThatPassedAndDifferencesThatAreReal(t *testing.T) {
	const load = onEightCores + "slow-grant.yaml"
	advice := printedJSON[folder.Advice](t, "advise --nodes 100"+load)
	assert.Empty(t, advice.With(folder.Loses))
	for _, seed := range advice.Seeds {
		run := printedJSON[sample.Sample](t, fmt.Sprintf("run%s --nodes %d --seed %d", load, advice.Baseline.Nodes, seed))
		assert.Equal(t, sample.Sustained, run.Verdict)
		assert.False(t, run.Late)
	}
	best := advice.Changes[0]
	now := printedJSON[sample.Sample](t, "run --nodes 100 --cost-scale grant=0.5"+load)
	assert.InDelta(t, now.Metrics[sample.P99Worst], best.LagNow, 0)
	assert.Greater(t, advice.Baseline.LagNow, best.LagNow)

	_, searches := searched(t, "--strategy global"+load)
	assert.InDelta(t, 28, searches[0].Sustained, 8, "it is a hundredth of the size that the search starts from")
}

func TestAPathMayHalveOneCostTwiceBeforeItGains(t *testing.T) {
	advice := printedJSON[folder.Advice](t, "advise --scenario testdata/sizes/path-exists.yaml --nodes 20 --duration 6s --forecast-cores 4 --max-lag 1ms --target-nodes 20")
	assert.Equal(t, "queue-report twice as fast", advice.Path[0].String())
	assert.Equal(t, "queue-report twice as fast", advice.Path[1].String())
	assert.True(t, advice.Path[0].WithNext)
	assert.Empty(t, advice.Obstacle)
	assert.GreaterOrEqual(t, advice.Reached().Nodes, 20)
}

func TestASearchSaysThatReservationsWereHeld(t *testing.T) {
	printed, searches := searched(t, "--strategy global --nodes 300 --reservations 500 --duration 3s --forecast-cores 16 --max-lag 500us")
	assert.Equal(t, folder.SchedulerLimit, searches[0].Limit)
	assert.Regexp(t, `held at 500.reservations, and with so many no size meets the bound under global`, printed)
}

func TestAllCostsCanBeScaled(t *testing.T) {
	const run = "run --nodes 100 --duration 1s --forecast-cores 2"
	plain, doubled := printedJSON[sample.Sample](t, run), printedJSON[sample.Sample](t, run+" --cost-scale All=2")
	require.Len(t, doubled.Costs, len(plain.Costs))
	for op, cost := range plain.Costs {
		assert.InDelta(t, 2*cost, doubled.Costs[op], 1e-12, op)
	}
	assert.Equal(t, exitBadInput, rmbench(t.Context(), "run --scenario steady --cost-scale all=2").status)
}
