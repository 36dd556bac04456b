package bench_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/perf/benchfmt"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// shortRun is measured, and shortForecast is not. Neither takes long.
const (
	shortRun      = "-test.bench /steady -strategies global -nodes 500 -speed 10 -duration 50ms "
	shortForecast = "-strategies global,rwlock -nodes 100 -duration 1s -cost-model yarn -forecast-cores 4 "
)

// goTest runs this package's benchmarks once each, in a process of their own, and returns what it printed and its exit status.
func goTest(t *testing.T, flags string, more ...string) (output string, status int) {
	self, err := os.Executable()
	require.NoError(t, err)
	command := exec.CommandContext(t.Context(), self, append(strings.Fields("-test.run ^$ -test.benchtime 1x "+flags), more...)...)
	command.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	printed, _ := command.CombinedOutput() // the status tells
	return string(printed), command.ProcessState.ExitCode()
}

type row struct {
	name   string
	values map[sample.Unit]float64
}

func rows(t *testing.T, flags string, more ...string) (all []row) {
	output, status := goTest(t, flags, more...)
	require.Zero(t, status, output)
	for reader := benchfmt.NewReader(strings.NewReader(output), ""); reader.Scan(); {
		if result, ok := reader.Result().(*benchfmt.Result); ok {
			r := row{result.Name.String(), map[sample.Unit]float64{}}
			for _, v := range result.Values {
				r.values[sample.Unit(v.Unit)] = v.Value
			}
			all = append(all, r)
		}
	}
	require.NotEmpty(t, all, output)
	return all
}

func (r row) units() []sample.Unit { return slices.Collect(maps.Keys(r.values)) }

func TestOperationsHaveGosOwnUnits(t *testing.T) {
	var names []string
	for _, r := range rows(t, "-test.bench Operation -test.cpu 1,2 -nodes 40 -strategies combining") {
		assert.ElementsMatch(t, []sample.Unit{"sec/op", "B/op", "allocs/op"}, r.units())
		names = append(names, r.name)
	}
	assert.Len(t, names, 12)
	assert.Equal(t, []string{"Operation/op=heartbeat/nodes=40/strategy=combining", "Operation/op=heartbeat/nodes=40/strategy=combining-2"}, names[:2])
}

func TestAFlagThatOperationsIgnoreIsNamed(t *testing.T) {
	output, status := goTest(t, "-test.bench /heartbeat -nodes 40 -cost heartbeat=20us")
	assert.Zero(t, status)
	assert.Contains(t, output, "-cost is for scenarios")
}

func TestEachSampleTakesTheNextSeedUnderEveryStrategy(t *testing.T) {
	all := rows(t, shortForecast+"-test.bench /steady -test.count 3 -test.cpu 1,2 -seed 7 -metrics lock-hold-sec/s")
	require.Len(t, all, 12)
	for i, r := range all {
		want, err := bench.Run(t.Context(), bench.Options{
			Scenario: "steady", Nodes: 100, Duration: time.Second, CostModel: "yarn", ForecastCores: 4,
			Strategy: []string{"global", "rwlock"}[i/6], Seed: new(uint64(7 + i%3)),
		})
		require.NoError(t, err)
		assert.InDelta(t, want.Metrics[sample.LockHold], r.values[sample.LockHold], 1e-5, "sample %d", i)
		assert.Len(t, r.values, 1)
	}
	assert.NotEqual(t, all[0].values, all[1].values)
}

func TestAScenarioReportsSixUnitsUnlessMoreAreAskedFor(t *testing.T) {
	assert.ElementsMatch(t,
		[]sample.Unit{"p99-lag-sec", "p99-worst-sec", "lock-wait-sec/s", "lock-hold-sec/s", "grants/s", "overloaded"},
		rows(t, shortForecast+"-test.bench /steady")[0].units())
	assert.Subset(t, rows(t, shortForecast+"-test.bench /steady -metrics all")[0].units(), []sample.Unit{sample.P50Lag, sample.Conflicts})
	output, status := goTest(t, shortForecast+"-test.bench /steady -metrics lag")
	assert.Equal(t, 2, status)
	assert.Contains(t, output, `unknown unit "lag"`)
}

func TestTheHeadingHasWhatDiffCompares(t *testing.T) {
	output, _ := goTest(t, shortForecast+"-test.bench /steady -seed 7 -cost-scale propose=50")
	assert.Contains(t, output, "\ncost-scale: propose=50\n")
	assert.Contains(t, output, "\n"+sample.SeedLine(7))
}

func TestEveryRowRunsWithTheProcsInItsName(t *testing.T) {
	all := rows(t, shortForecast+"-test.bench /steady -test.cpu 1,3 -metrics gomaxprocs")
	require.Len(t, all, 4)
	for _, r := range all {
		want := 1.0
		if strings.HasSuffix(r.name, "-3") {
			want = 3
		}
		assert.Equal(t, want, r.values["gomaxprocs"], r.name)
	}
}

func TestBenchmemCountsTheWindowAlone(t *testing.T) {
	values := rows(t, shortRun+"-test.benchmem -metrics allocs/grant,grants")[0].values
	assert.InEpsilon(t, values[sample.AllocsPerGrant]*values[sample.Grants], values["allocs/op"], 0.01)
	assert.Greater(t, values["B/op"], values["allocs/op"])

	output, status := goTest(t, shortForecast+"-test.bench /steady -test.benchmem")
	assert.Equal(t, 1, status)
	assert.Contains(t, output, "a forecast has no figures of memory")
}

func TestProfileWritesWhatRunDoes(t *testing.T) {
	dir := t.TempDir()
	rows(t, shortRun+"-profile", dir)
	for _, kind := range []string{"cpu", "mutex", "block", "heap", "lag", "locks"} {
		assert.FileExists(t, filepath.Join(dir, "scenario=steady", "nodes=500", "strategy=global", kind+".pprof"))
	}
}

func TestAScenariosNameSelectsItOrFailsWithTheSpelling(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and its forecasts run one goroutine at a time")
	}
	for _, pattern := range []string{"/yarn-4198", "Scenario/scenario=yarn_4198"} {
		assert.Contains(t, rows(t, shortForecast+"-nodes 20 -test.bench "+pattern)[0].name, "scenario=yarn_4198/")
	}
	for flags, want := range map[string]string{
		"-test.bench yarn-4198":                   "write -bench /yarn-4198",
		"-test.bench /yarn-4198 -scenario steady": "selects none of its benchmarks, with these flags",
		"-test.bench Operation/steady":            "Scenario/scenario=NAME",
	} {
		output, status := goTest(t, flags)
		assert.Equal(t, 2, status, flags)
		assert.Contains(t, output, want)
	}
}
