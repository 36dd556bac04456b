package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/perf/benchfmt"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
)

func gateFile(name string) string { return filepath.Join("testdata", "gate", name+".txt") }

func TestDiffWarnsOfOtherProcs(t *testing.T) {
	got := rmbench(t.Context(), "diff", gateFile("procs-old"), gateFile("procs-new"))
	assert.Equal(t, exitDone, got.status)
	assert.Contains(t, got.stderr, "GOMAXPROCS: 16 against 2")
}

func TestDiffNamesAUnitThatItDidNotTestWithTheLineThatGatesIt(t *testing.T) {
	const line = "Unit writes/s better=higher"
	assert.Regexp(t, "untested +writes/s.*'"+line+"'", succeed(t, "diff", gateFile("own-unit-old"), gateFile("own-unit-new")))
	after, err := os.ReadFile(gateFile("own-unit-new"))
	require.NoError(t, err)
	got := rmbench(t.Context(), "diff", gateFile("own-unit-old"), writeFile(t, "new.txt", line+"\n"+string(after)))
	assert.Equal(t, exitFailed, got.status)
	assert.Regexp(t, "REGRESSED.*writes/s", got.stdout)
}

func TestDiffRefusesAFileThatWasCutShort(t *testing.T) {
	whole, cut := gateFile("cut-short-old"), gateFile("cut-short-new")
	for _, sides := range [][]string{{whole, cut}, {cut, whole}} {
		got := rmbench(t.Context(), "diff", sides...)
		assert.Equal(t, exitBadInput, got.status)
		assert.Contains(t, got.stderr, "cut-short-new.txt:15: cannot read the result of BenchmarkEvict-4")
	}
}

func TestDiffPairsForecastsBySeed(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and its forecasts run one goroutine at a time")
	}
	forecastInThisProcess(t)
	const forecast = "compare --forecast-cores 2 --scenario steady --nodes 460 --cost grant=100us --strategies global --cost heartbeat="
	before, after := t.TempDir(), t.TempDir()
	succeed(t, forecast+"2ms --out", before)
	succeed(t, forecast+"2.025ms --out", after)
	got := rmbench(t.Context(), "diff", before, after)
	assert.Equal(t, exitFailed, got.status)
	assert.Regexp(t, `REGRESSED.* p99-worst-sec .*by seed`, got.stdout)

	var joined []byte
	for _, dir := range []string{before, after} {
		lines, err := os.ReadFile(filepath.Join(dir, folder.ResultsFile))
		require.NoError(t, err)
		joined = append(joined, lines...)
	}
	got = rmbench(t.Context(), "diff", before, writeFile(t, "joined.txt", string(joined)))
	assert.Equal(t, exitBadInput, got.status)
	assert.Contains(t, got.stderr, "since they differ in costs")
}

const tinyForecast = "compare --forecast-cores 2 --scenario steady --nodes 50 --strategies global "

func TestDiffSaysWhatAFolderLacks(t *testing.T) {
	forecastInThisProcess(t)
	whole, partial := t.TempDir(), t.TempDir()
	succeed(t, tinyForecast+"--cost heartbeat=1ms --count 6 --out", whole)
	study, err := folder.Load(whole)
	require.NoError(t, err)
	study.Complete = false
	study.Samples[1].Verdict = sample.Invalid
	require.NoError(t, report.Save(study, partial))
	lines := filepath.Join(partial, folder.ResultsFile)
	for _, side := range []string{partial, lines} {
		got := rmbench(t.Context(), "diff --max-regression 0", whole, side)
		assert.Equal(t, exitDone, got.status)
		said := strings.Join(strings.Fields(got.stderr), " ")
		assert.Equal(t, 1, strings.Count(said, "the study was interrupted"))
		assert.Contains(t, said, "the invalid samples of global are left out")
		assert.Contains(t, got.stdout, "Cannot tell: 0.", "the seeds after the gap still meet their own")
	}

	unmarked, err := os.ReadFile(filepath.Join(whole, folder.ResultsFile))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(lines, unmarked, 0o600))
	assert.Contains(t, rmbench(t.Context(), "diff", whole, partial).stderr, "interrupted", "as an earlier release left it")
}

func TestALargeCostModelLeavesResultsThatCanBeRead(t *testing.T) {
	forecastInThisProcess(t)
	var points []string
	for i := range 1000 {
		points = append(points, fmt.Sprintf("%d: %dns", 1+i*1000, 100_000+i*37))
	}
	model := "version: 1\nsource: declared\ncosts:\n"
	for op, count := range map[string]string{"heartbeat": "containers", "grant": "requests", "propose": "queues", "ask": "requests", "collect": "requests"} {
		model += fmt.Sprintf("  %s: {by: {%s: {%s}}}\n", op, count, strings.Join(points, ", "))
	}
	dir := t.TempDir()
	succeed(t, tinyForecast+"--count 4 --cost-model", writeFile(t, "large.yaml", model), "--out", dir)
	assert.Contains(t, succeed(t, "diff", dir, dir), "above 10%: 0.")

	lines, err := os.ReadFile(filepath.Join(dir, folder.ResultsFile))
	require.NoError(t, err)
	assert.Contains(t, string(lines), "(checksum ")
	benchstats := benchfmt.NewReader(bytes.NewReader(lines), "")
	for benchstats.Scan() {
		assert.IsNotType(t, new(benchfmt.SyntaxError), benchstats.Result())
	}
	assert.NoError(t, benchstats.Err())
}

func TestRunFailsOnABudget(t *testing.T) {
	const run = "run --forecast-cores 2 --scenario steady --nodes 100 --duration 2s --cost heartbeat="
	for flags, want := range map[string]string{
		"50ms":                                   "",
		"50ms --fail-on overloaded":              "the run is overloaded",
		"50ms --fail-on late --format json":      "the run is overloaded",
		"5ms --max-lag 1us":                      "",
		"5ms --max-lag 1us --fail-on overloaded": "",
		"5ms --max-lag 1us --fail-on late":       "above the bound of 1 µs",
		"5ms --max-lag 1s --fail-on late":        "",
	} {
		got := rmbench(t.Context(), run+flags)
		assert.NotEmpty(t, got.stdout, "the result is printed in any case")
		if want == "" {
			assert.Equal(t, exitDone, got.status, flags)
		} else {
			assert.Equal(t, exitFailed, got.status, flags)
			assert.Contains(t, got.stderr, want)
		}
	}
	assert.Equal(t, exitBadInput, rmbench(t.Context(), "run --scenario burst --fail-on late").status)
}
