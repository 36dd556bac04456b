package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

const (
	smallLoad = " --scenario steady --nodes 256 --duration 100ms"
	// version1 was written by compare, and must load for ever.
	version1 = "testdata/version1"
)

func TestMain(m *testing.M) {
	locking.Register(locking.Strategy{Name: "crashing", NewLock: func(class locking.Class) locking.Locker {
		if isSampleProcess() {
			os.Exit(3)
		}
		if class == locking.Scheduler { // advise forecasts every strategy, in this process
			return new(sync.Mutex)
		}
		return nil
	}})
	if isSampleProcess() {
		Main()
	}
	// Under -race, each sample's process would otherwise wait a second before it exits.
	if err := os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type outcome struct {
	status         int
	stdout, stderr string
}

func rmbench(ctx context.Context, line string, paths ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := Run(ctx, append(strings.Fields(line), paths...), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func succeed(t *testing.T, line string, paths ...string) string {
	t.Helper()
	got := rmbench(t.Context(), line, paths...)
	require.Equal(t, exitDone, got.status, got.stderr)
	return got.stdout
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"advise --scenario steady":                            "--cost-model yarn",
		"advise --strategy no-scheduler":                      "needs a scheduler",
		"advise --scenario burst --cost grant=1us":            "closed-loop",
		"advise --target-nodes 0":                             "--target-nodes",
		"comprae":                                             "compare",
		"list stedy":                                          "steady",
		"run extra":                                           "extra",
		"run --nodes 0":                                       "--nodes",
		"run --reservations -1":                               "--reservations",
		"run --duration 5":                                    "such as 2s",
		"run --speed NaN":                                     "--speed",
		"run --format xml":                                    "table, bench, json",
		"run --strategy nope":                                 "rwlock",
		"run --cost nap=1ms":                                  "heartbeat",
		"simulate --scenario no.yaml":                         "no.yaml",
		"verify --strategies global,x":                        "rwlock",
		"compare --count 0":                                   "--count",
		"compare --nodes 256,0":                               "--nodes",
		"compare --nodes 9,999999999":                         "nodes",
		"compare --procs 99999":                               "--procs",
		"capacity --max-memory 512":                           "such as 2GiB",
		"capacity --scenario burst":                           "closed-loop",
		"capacity --scenario steady --vary reservations":      "reservation-pressure",
		"help frob":                                           "frob",
		"help run frob":                                       "frob",
		"completion frob":                                     "frob",
		"compare --metric grants":                             "p99-worst-sec",
		"compare --unmetered --metric lock-wait-sec/s":        "--unmetered",
		"run --forecast-cores 8 --cost-model none":            "--cost-model yarn",
		"compare --forecast-cores 2,8 --cost-model none":      "--cost-model yarn",
		"capacity --forecast-cores 8 --cost-model none":       "--cost-model yarn",
		"compare --cost ask=1us --forecast-cores 8 --procs 2": "--procs",
		"compare --cost ask=1us --forecast-cores 8 --metric peak-RSS-bytes": "a forecast has no",
		"report .":                     "study.json",
		"diff a":                       "OLD and NEW",
		"diff a b":                     "open a",
		"diff a b --max-regression .1": "such as 10%",
	} {
		got := rmbench(t.Context(), line)
		assert.Equal(t, exitBadInput, got.status, line)
		assert.Contains(t, got.stderr, want, line)
		assert.Empty(t, got.stdout, line)
	}
	assert.NoDirExists(t, defaultFolder)
}

func TestListedScenarioCanBeSimulated(t *testing.T) {
	assert.Regexp(t, `(?s)preemption-storm.*rwlock.*crashing`, succeed(t, "list"))
	const simulate = "simulate --nodes 16 --duration 1s --scenario"
	journal := succeed(t, simulate, writeFile(t, "mine.yaml", succeed(t, "list steady")))
	assert.Contains(t, journal, `"summary"`)
	assert.Equal(t, succeed(t, simulate, "steady"), journal)
}

// Kubernetes PR 128427.
func TestARunThatMissesItsPurposeIsInvalid(t *testing.T) {
	idle := writeFile(t, "idle.yaml", `
duration: 1ms
expects: [preemptions]
cluster: {heartbeat: 1h, nodes: [{count: 1, memory: 1GiB, vcores: 1}]}
queues: [{name: a}]
`)
	got := rmbench(t.Context(), "run --format bench --scenario", idle)
	assert.Equal(t, exitFailed, got.status)
	assert.Contains(t, got.stderr, "invalid: no container was preempted")
	assert.NotContains(t, got.stdout, "Benchmark")
}

func TestRunFormats(t *testing.T) {
	var object struct {
		Version                     int
		Scenario, Strategy, Verdict string
		Metrics                     map[string]float64
	}
	require.NoError(t, json.Unmarshal([]byte(succeed(t, "run --format JSON --strategy RWLock"+smallLoad)), &object))
	assert.Equal(t, []any{1, "steady", "rwlock"}, []any{object.Version, object.Scenario, object.Strategy})
	assert.Contains(t, object.Metrics, "p99-lag-sec")

	assert.Contains(t, succeed(t, "run --format bench"+smallLoad), "\nBenchmarkScenario/scenario=steady/nodes=256/strategy=global 1 ")
	assert.Regexp(t, `(?s)^steady.*declared.*global.*scheduler lag`, succeed(t, "run --cost ask=1us"+smallLoad))
}

func TestVerifyPrintsALineForEachStrategy(t *testing.T) {
	assert.Regexp(t, `^global  ok .*\nrwlock  ok .*\n$`, succeed(t, "verify --strategies global,rwlock --events 1"+smallLoad))
}

func TestACommandLineIsQuotedForTheShell(t *testing.T) {
	options := input.Options{Scenario: "-my file.yaml", Queues: "q"}
	assert.Equal(t, `rmbench '--scenario=-my file.yaml' --queues=q`, commandLine(options.Args()))
}

func TestCompareOutlivesACrash(t *testing.T) {
	dir := t.TempDir()
	got := rmbench(t.Context(), "compare --strategies global,crashing --count 1 --procs 1,2"+smallLoad+" --out", dir)
	assert.Equal(t, exitFailed, got.status)
	assert.Contains(t, got.stderr, "To repeat the run: GOMAXPROCS=2 rmbench run --strategy=crashing --scenario=steady")
	assert.Contains(t, got.stdout, "no overall winner")
	assert.FileExists(t, filepath.Join(dir, folder.ReportFile))
	assert.FileExists(t, filepath.Join(dir, "profiles", "global", "lag.pprof"))
	study, err := folder.Load(dir)
	require.NoError(t, err)
	for _, point := range study.Axes.Points() {
		assert.Len(t, study.SamplesOf("global", point), 1)
	}

	again := rmbench(t.Context(), "compare --out", dir)
	assert.Equal(t, exitBadInput, again.status)
	assert.Contains(t, again.stderr, "not empty")
}

func TestCapacityStopsAtTheMemoryLimit(t *testing.T) {
	table := succeed(t, "capacity --strategies global --max-memory 1MB"+smallLoad+" --out", t.TempDir())
	assert.Contains(t, table, "the memory limit")
}

func TestInterruptedStudiesGetFoldersOfTheirOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range [][2]string{{"compare", "rmbench-results"}, {"capacity", "rmbench-results-2"}} {
		assert.Equal(t, exitInterrupted, rmbench(ctx, c[0]+smallLoad).status)
		study, err := folder.Load(c[1])
		require.NoError(t, err)
		assert.False(t, study.Complete)
	}
}

func TestSampleStartsNoSamples(t *testing.T) {
	t.Setenv(sampleVariable, "1")
	assert.Equal(t, exitBadInput, rmbench(t.Context(), "compare --out", t.TempDir()).status)
}

func TestVersion1FolderStillLoads(t *testing.T) {
	home, err := os.Getwd()
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(version1)))
	want, err := os.ReadFile(version1 + ".txt")
	require.NoError(t, err)
	t.Chdir(dir)
	got := succeed(t, "report .")
	assert.Equal(t, string(want), got)
	t.Chdir(home)
	assert.FileExists(t, filepath.Join(dir, folder.ReportFile))
	assert.FileExists(t, filepath.Join(dir, folder.FindingFile))
	assert.Contains(t, succeed(t, "diff", version1, dir), "above 10%: 0.")
}

func TestDiffStatus(t *testing.T) {
	samples := func(n int, line string) string { return writeFile(t, "r.txt", strings.Repeat(line+"\n", n)) }
	old := samples(6, "BenchmarkA 1 100 grants/s")
	for _, c := range []struct {
		flags, path string
		status      int
		says        string
	}{
		{"", samples(6, "BenchmarkA 1 80 grants/s"), exitFailed, "REGRESSED"},
		{"--max-regression 25%", samples(6, "BenchmarkA 1 80 grants/s"), exitDone, "above 25%: 0."},
		{"", samples(6, "BenchmarkB 1 100 grants/s"), exitFailed, "MISSING"},
		{"", samples(3, "BenchmarkA 1 1 grants/s"), exitBadInput, "too few samples"},
		{"", samples(6, "BenchmarkA 1 100 grants/s\nBenchmarkNoisy-4 \topening\n 1000 200 ns/op"), exitBadInput, "BenchmarkNoisy"},
	} {
		got := rmbench(t.Context(), "diff "+c.flags, old, c.path)
		assert.Equal(t, c.status, got.status, got.stderr)
		assert.Contains(t, got.stdout+got.stderr, c.says)
	}
}

func TestWhatAStudyTakesFromItsScenario(t *testing.T) {
	mine := writeFile(t, "mine.yaml", `
duration: 4s
measure: p99-call-sec
max-lag: 300ms
cluster: {nodes: [{count: 4, memory: 1GiB, vcores: 1}]}
queues: [{name: a}]
`)
	planned := func(line string, paths ...string) *folder.Study {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		dir := t.TempDir()
		got := rmbench(ctx, line, append(paths, "--out", dir)...)
		require.Equal(t, exitInterrupted, got.status, got.stderr)
		study, err := folder.Load(dir)
		require.NoError(t, err)
		return study
	}
	assert.EqualValues(t, "p99-worst-sec", planned("compare").Parameters.Metric)
	assert.Equal(t, []string{"global", "preempt-goroutine", "rwlock", "lockfree", "crashing"}, planned("compare").Strategies[:5], "its own, and then the user's")
	assert.EqualValues(t, "grants/s", planned("compare --scenario burst").Parameters.Metric)
	assert.EqualValues(t, "p99-call-sec", planned("compare --scenario", mine).Parameters.Metric)
	assert.EqualValues(t, "p50-lag-sec", planned("compare --metric P50-lag-sec --scenario", mine).Parameters.Metric)

	limits := func(study *folder.Study) []float64 {
		return []float64{study.Parameters.Duration, study.Searches[0].LongWindow, study.Searches[0].MaxLag}
	}
	assert.Equal(t, []float64{1.5, 10, 0.05}, limits(planned("capacity --scenario steady --cost ask=1us")))
	assert.Equal(t, []float64{4, 10, 0.3}, limits(planned("capacity --scenario", mine)))
	assert.Equal(t, []float64{2, 0, 0.02}, limits(planned("capacity --duration 2s --max-lag 20ms --scenario", mine)))

	own, err := input.Resolve(input.Options{Scenario: "yarn-4198"})
	require.NoError(t, err)
	assert.InDelta(t, own.Scenario.Duration.Seconds(), planned("compare --scenario yarn-4198").Parameters.Duration, 0)
}
