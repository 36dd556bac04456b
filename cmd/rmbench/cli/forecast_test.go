package cli

import (
	"context"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/runner"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
)

// heavyLoad keeps one lock about a third busy.
const heavyLoad = " --scenario steady --nodes 32 --cost heartbeat=10ms --workers 4"

func TestRunAsAForecast(t *testing.T) {
	const run = "run --forecast-cores 8 --duration 1s" + heavyLoad
	object := succeed(t, run+" --format json")
	assert.Contains(t, object, `"forecastCores":8`)
	assert.Equal(t, object, succeed(t, run+" --format json"))
	assert.NotEqual(t, object, succeed(t, run+" --format json --seed 2"))
	assert.Contains(t, succeed(t, run+" --format bench"), "\nBenchmarkScenario/scenario=steady/nodes=32/forecast-cores=8/strategy=global 1 ")

	table := succeed(t, run+" --verbose")
	assert.Contains(t, table, "sync.Mutex")
	assert.Regexp(t, `^.*(?i:forecast)`, table)
}

func TestCompareAsAForecast(t *testing.T) {
	const compare = "compare --strategies global,lockfree --count 1 --forecast-cores 8,1" + heavyLoad + " --out"
	first, second := t.TempDir(), t.TempDir()
	assert.Regexp(t, `(?s)^Forecast of steady.*In this forecast.*rmbench advise --scenario steady`, succeed(t, compare, first))
	succeed(t, compare, second)
	for _, name := range []string{folder.ResultsFile, folder.FindingFile, "profiles/global/lag.pprof"} {
		assert.Equal(t, readFile(t, first, name), readFile(t, second, name), name)
	}
	assert.Contains(t, readFile(t, first, folder.ResultsFile), "/nodes=32/forecast-cores=1/strategy=lockfree 1 ")

	got := rmbench(t.Context(), "diff", version1, first)
	assert.Equal(t, exitBadInput, got.status)
	assert.Contains(t, got.stderr, "NEW is a forecast")
}

func TestCapacityAsAForecast(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and its forecasts run one goroutine at a time")
	}
	dir := t.TempDir()
	table := succeed(t, "capacity --strategy global --forecast-cores 8 --max-lag 200ms --long-window 3s"+heavyLoad+" --out", dir)
	assert.Regexp(t, `(?s)^Forecast of steady.*rmbench advise .*--forecast-cores 8.*--strategy global.*--max-lag 200ms\n$`, table)
	study, err := folder.Load(dir)
	require.NoError(t, err)
	search := study.Searches[0]
	assert.Equal(t, folder.SchedulerLimit, search.Limit)
	assert.InDelta(t, 75, search.Sustained, 30, "one lock takes about a hundred such heartbeats a second")
	for _, probe := range search.Probes {
		assert.InDelta(t, 3, probe.Sample.Duration, 1e-9)
	}
	assert.FileExists(t, filepath.Join(dir, "profiles", "global", "lag.pprof"))
	assert.Contains(t, succeed(t, "diff", dir, dir), "Metrics tested: 1.", "one search is enough, as it is exact")

	assert.Contains(t, succeed(t, "capacity --strategies global --forecast-cores 8 --max-memory 1MB"+heavyLoad+" --out", t.TempDir()), "the memory limit")
}

func readFile(t *testing.T, dir, name string) string {
	data, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	require.NoError(t, err)
	return string(data)
}

// forecastInThisProcess spares a test the process of each sample. A forecast's figures are the same without it.
func forecastInThisProcess(t *testing.T) {
	percent := debug.SetGCPercent(800)
	t.Cleanup(func() {
		debug.SetGCPercent(percent)
		takeSample = sampleInProcess
	})
	takeSample = func(ctx context.Context, options input.Options, _ int) (taken folder.RunObject, err error) {
		run, err := input.Resolve(options)
		if err == nil {
			taken.Sample, err = runner.Measure(ctx, run)
		}
		return taken, err
	}
}
