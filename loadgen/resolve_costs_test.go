package loadgen

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
)

func TestAModelReplacesTheScenariosCostsAndACostOnlyOneCPU(t *testing.T) {
	dir := t.TempDir()
	own, file := filepath.Join(dir, "own.yaml"), filepath.Join(dir, "model.yaml")
	steady, err := BuiltinFile("steady")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(own, append(steady, "workers: 3\ncosts: {scan: 1s}\n"...), 0o600))
	require.NoError(t, os.WriteFile(file, []byte("costs: {kill: {cpu: 1ms, block: 2ms, under: queue}}"), 0o600))
	resolved := func(options input.Options) (costs string, workers int) {
		options.Scenario = own
		sc, _, err := resolveScenario(options)
		require.NoError(t, err)
		described := input.Run{Scenario: sc}
		return sample.Sample{CostModel: described.CostModel()}.DeclaredCosts(), sc.Workers
	}
	for want, options := range map[string]input.Options{
		"scan=1s":                            {},
		"":                                   {CostModel: "None"},
		"kill=1ms+block:2ms@queue":           {CostModel: file},
		"grant=4ms,kill=3ms+block:2ms@queue": {CostModel: file, Costs: []string{"kill=3ms", "grant=4ms"}},
	} {
		costs, workers := resolved(options)
		assert.Equal(t, want, costs)
		assert.Equal(t, 3, workers)
	}
	_, _, err = resolveScenario(input.Options{CostModel: "mesos"})
	assert.EqualError(t, err, `--cost-model: unknown model "mesos"; expected none, yarn or a file`)
}
