package benchtest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenarios"
	"github.com/rmbench/rmbench/locking"
)

func names(t *testing.T) (all []string) {
	t.Cleanup(func() { given, named, strategies, sizes = input.Options{}, nil, nil, nil })
	runs, _, err := benchmarks()
	require.NoError(t, err)
	for _, run := range runs {
		all = append(all, nameOf(run))
	}
	return all
}

func defaultNodes(t *testing.T) int {
	run, err := input.Resolve(input.Options{})
	require.NoError(t, err)
	return run.Nodes()
}

func TestOperationsHaveTheDefaultScenariosSize(t *testing.T) {
	all, err := operationBenchmarks()
	require.NoError(t, err)
	assert.Len(t, all, 6*3)
	assert.Equal(t, fmt.Sprintf("op=heartbeat/nodes=%d/strategy=global", defaultNodes(t)), all[0].name())
}

func TestEachScenarioRunsUnderTheFourMainStrategies(t *testing.T) {
	all := names(t)
	assert.Len(t, all, 4*len(scenarios.All()))
	assert.Equal(t, fmt.Sprintf("scenario=large-cluster/nodes=%d/strategy=global", defaultNodes(t)), all[0])
	assert.Equal(t, "scenario=steady/nodes=2700/strategy=lockfree", all[7])
}

func TestFlagsSelectAndAForecastIsNamedAsOne(t *testing.T) {
	named, strategies, sizes = []string{"large-cluster"}, []string{"rwlock+snapshots"}, []int{256}
	given.ForecastCores = 32
	assert.Equal(t, []string{"scenario=large-cluster/nodes=256/forecast-cores=32/strategy=rwlock+snapshots"}, names(t))
}

func TestAFlagNeedSuitOnlyTheScenariosThatWereNamed(t *testing.T) {
	given.Costs = []input.CostChange{input.FlattenCost(locking.OpPlanStep)}
	assert.Contains(t, names(t), fmt.Sprintf("scenario=large-cluster/nodes=%d/strategy=global", defaultNodes(t)))
	named = []string{"large-cluster", "steady"}
	_, _, err := benchmarks()
	assert.ErrorContains(t, err, "has no cost to change")
}
