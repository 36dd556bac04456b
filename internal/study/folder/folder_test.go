package folder_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/perf/benchfmt"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/studytest"
)

func TestSaveAndLoad(t *testing.T) {
	study, dir := studytest.Lagging(2, "a b", 1, 2), t.TempDir()
	require.NoError(t, study.Save(dir, nil))
	loaded, err := folder.Load(dir)
	require.NoError(t, err)
	assert.Equal(t, study, loaded)
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, folder.FindingFile), filepath.Join(dir, folder.ResultsFile), filepath.Join(dir, folder.StudyFile)}, files)
}

func TestAFailedSaveLeavesTheLast(t *testing.T) {
	first, dir := studytest.Lagging(1, "a b", 1, 2), t.TempDir()
	require.NoError(t, first.Save(dir, nil))
	inTheWay := filepath.Join(dir, folder.ResultsFile)
	require.NoError(t, errors.Join(os.Remove(inTheWay), os.Mkdir(inTheWay, 0o700)))
	require.ErrorIs(t, studytest.Lagging(2, "a b", 1, 2).Save(dir, nil), folder.ErrNotSaved)
	kept, err := folder.Load(dir)
	require.NoError(t, err)
	assert.Equal(t, first, kept)
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 3)
}

func TestLoadRefuses(t *testing.T) {
	_, err := folder.Load(t.TempDir())
	require.ErrorContains(t, err, "has no study.json")
	many := "[" + strings.Repeat("1,", 40) + "1]"
	for text, want := range map[string]string{
		``:                               "expected a study in JSON",
		`{"version":2,"strategies":{}}`:  "version is 2",
		`{"version":1}`:                  "strategies is empty",
		`{"version":1,"samples":"none"}`: "samples",
		`{"version":1,"strategies":["a"],"parameters":{"metric":"grants"}}`:                     "better direction",
		`{"version":1,"strategies":["a"],"profiles":[{"dir":"../p"}]}`:                          "inside the folder",
		`{"version":1,"strategies":["a"],"axes":{"nodes":` + many + `,"workers":` + many + `}}`: "combinations",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, folder.StudyFile), []byte(text), 0o600))
		_, err := folder.Load(dir)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, folder.StudyFile)
	}
}

func TestBenchName(t *testing.T) {
	assert.Equal(t, "Scenario/scenario=steady/nodes=2700/strategy=global", sample.BenchName("Scenario", "steady", []string{"nodes=2700"}, "global"))
	assert.Equal(t, "Scenario/scenario=my_load_x_1_b_/nodes=4/strategy=shard_16", sample.BenchName("Scenario", "my load/x=1\n<b>", []string{"nodes=4"}, "shard-16"))
	assert.Equal(t, "profiles/_", folder.ProfileDir(".."))
}

func TestBenchLinesMakeOneTable(t *testing.T) {
	study := studytest.New("a", "b", "faulty")
	studytest.Add(study, "faulty", 100, 6, map[sample.Unit]float64{sample.P99Lag: 1e-9})
	study.Failures = []folder.Failure{{Strategy: "faulty"}}
	study.Machine = folder.Machine{GoVersion: "go1.26"}
	study.Parameters.Given["trace"] = "jobs\nBenchmarkForged 1 1 grants"
	studytest.Add(study, sample.NoScheduler, 100, 1, map[sample.Unit]float64{sample.P99Lag: 0})
	studytest.Add(study, "b", 100, 2, map[sample.Unit]float64{sample.P99Lag: 1e-9})[1].Verdict = sample.Invalid
	studytest.Add(study, "a", 100, 1, map[sample.Unit]float64{sample.P99Lag: 2})[0].Costs = map[string]float64{"kill": 2e-4}
	var text bytes.Buffer
	require.NoError(t, study.WriteBench(&text))

	var names []string
	var lags []float64
	reader := benchfmt.NewReader(&text, "")
	for reader.Scan() {
		if result, ok := reader.Result().(*benchfmt.Result); ok {
			lag, _ := result.Value(string(sample.P99Lag))
			names, lags = append(names, result.Name.String()), append(lags, lag)
			assert.Equal(t, study.Machine.GoVersion, result.GetConfig("go"))
		}
	}
	assert.Equal(t, []string{sample.BenchName("Scenario", "steady", []string{"nodes=100"}, "a"), sample.BenchName("Scenario", "steady", []string{"nodes=100"}, "b"), sample.BenchName("Scenario", "steady", []string{"nodes=100"}, sample.NoScheduler)}, names)
	assert.Equal(t, []float64{2, 1e-9, 0}, lags)
	assert.Equal(t, int(sample.Higher), reader.Units().GetBetter(string(sample.GrantRate)))
	assert.Equal(t, int(sample.Lower), reader.Units().GetBetter(string(sample.P99Lag)))
}
