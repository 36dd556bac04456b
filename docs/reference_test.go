package docs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
)

func write(t *testing.T, text string) (path string) {
	path = filepath.Join(t.TempDir(), "example.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func TestTheReferencesExamplesRun(t *testing.T) {
	const opening = "cluster: {nodes: [{count: 20, memory: 16GiB, vcores: 8}]}\nqueues: [{name: a}]\nduration: 2s\nworkloads:\n  - "
	distributions := blocks(t, "reference/scenarios.md", "yaml")[1]
	run, err := bench.Run(t.Context(), bench.Options{
		Scenario:      write(t, opening+strings.ReplaceAll(distributions, "\n", "\n    ")),
		CostModel:     write(t, blocks(t, "reference/costs.md", "yaml")[0]),
		ForecastCores: 2,
	})
	require.NoError(t, err)
	assert.Positive(t, run.Metrics["grants"])
}

func TestTheReferenceNamesEveryStrategyAndMetric(t *testing.T) {
	strategies := read(t, "reference/strategies.md")
	for _, strategy := range locking.Strategies() {
		assert.True(t, strings.Contains(strategies, "\n| `"+strategy.Name+"` |"), strategy.Name)
	}
	method := read(t, "reference/method.md")
	for _, unit := range sample.Units() {
		assert.True(t, strings.Contains(method, "`"+string(unit)+"`"), unit)
	}
}
