// Package benchtest runs rmbench under `go test -bench`. A module that
// registers a strategy of its own gets the same benchmarks from two lines:
//
//	func TestMain(m *testing.M)          { benchtest.Main(m) }
//	func BenchmarkScenario(b *testing.B) { benchtest.Scenarios(b) }
package benchtest

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen"
	"github.com/rmbench/rmbench/loadgen/input"
)

// failed outlives a benchmark, because go test forgets a failure in any but the first repeat of -count.
var failed atomic.Bool

// Main is for TestMain. It adds the load flags, and exits with 1 if any run failed.
func Main(m *testing.M) {
	addFlags()
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() != "" {
		if err := writeHeader(); err != nil {
			fmt.Fprintln(os.Stderr, "rmbench:", err)
			os.Exit(2)
		}
	}
	status := m.Run()
	if failed.Load() && status == 0 {
		fmt.Println("FAIL: a run failed; see above")
		status = 1
	}
	os.Exit(status)
}

// benchmarks returns the runs that the flags choose. Unless scenarios were named, one that the
// flags do not suit is left out with its reason, since -bench may be about to select another.
func benchmarks() (all []*input.Run, unsuited map[string]error, err error) {
	names, counts := scenarios, sizes
	unsuited = map[string]error{}
	if len(names) == 0 && given.Trace != "" {
		names = []string{""}
	} else if len(names) == 0 {
		for _, builtin := range loadgen.Builtins() {
			names = append(names, builtin.Name)
		}
	}
	if len(counts) == 0 {
		counts = []int{0}
	}
	for _, name := range names {
		for _, nodes := range counts {
			runs, err := underEachStrategy(name, nodes)
			if err != nil {
				unsuited[name] = err
			}
			all = append(all, runs...)
		}
	}
	for _, name := range names {
		if unsuited[name] != nil && (len(scenarios) > 0 || len(all) == 0) {
			return nil, nil, unsuited[name]
		}
	}
	return all, unsuited, nil
}

func underEachStrategy(scenario string, nodes int) (runs []*input.Run, err error) {
	options := given
	options.Scenario, options.Nodes = scenario, nodes
	options.Reservations = 0
	run, err := loadgen.Resolve(options)
	if err == nil && run.Reservations() > 0 { // the flag is for the scenarios that have some
		options.Reservations = given.Reservations
		run, err = loadgen.Resolve(options)
	}
	if err != nil {
		return nil, err
	}
	names := strategies
	if len(names) == 0 {
		names, err = defaultStrategies(run)
	}
	for _, name := range names {
		each := *run
		each.Options.Strategy = name
		runs = append(runs, &each)
	}
	return runs, err
}

// defaultStrategies takes the default scenario's list for a scenario that has none, so that the whole suite stays short.
func defaultStrategies(run *input.Run) (names []string, err error) {
	if len(run.Scenario.Strategies) == 0 {
		run, err = loadgen.Resolve(input.Options{})
		if err != nil {
			return nil, err
		}
	}
	return loadgen.DefaultStrategies(run.Scenario)
}

// Scenarios runs every scenario under the four main strategies and your own. One iteration is one whole run.
func Scenarios(b *testing.B) {
	all, unsuited, err := benchmarks()
	if err != nil {
		b.Fatal(err)
	}
	for _, run := range all {
		b.Run(nameOf(run), func(b *testing.B) { Measure(b, bench.Options(run.Options)) })
	}
	for _, name := range slices.Sorted(maps.Keys(unsuited)) {
		b.Run("scenario="+name, func(b *testing.B) {
			fmt.Fprintf(os.Stderr, "rmbench: %s is left out: %v\n", name, unsuited[name]) // go test shows a skip only with -v
			b.SkipNow()
		})
	}
}

// nameOf is what follows the function's in the benchmark's name.
func nameOf(run *input.Run) string {
	keys := []string{fmt.Sprint("nodes=", run.Nodes())}
	if cores := run.Options.ForecastCores; cores > 0 {
		keys = append(keys, fmt.Sprint("forecast-cores=", cores))
	}
	return strings.TrimPrefix(sample.BenchName("", run.Scenario.Name, keys, run.Options.Strategy), "/")
}

// Measure makes a run for each iteration of b, and reports the median of each metric.
// A failed or invalid run fails the benchmark, which then reports nothing.
func Measure(b *testing.B, options bench.Options) {
	values, overloaded := map[sample.Unit][]float64{}, ""
	for b.Loop() {
		measured, err := bench.Run(b.Context(), options)
		if err == nil && measured.Verdict == sample.Invalid {
			err = fmt.Errorf("the run with seed %d is invalid: %s", measured.Seed, measured.Reason)
		}
		if err != nil {
			failed.Store(true)
			b.Fatal(err)
		}
		for unit, value := range measured.Metrics {
			values[unit] = append(values[unit], value)
		}
		if measured.Verdict == sample.Overloaded {
			overloaded = measured.Reason
		}
	}
	for unit, all := range values {
		b.ReportMetric(benchmath.AssumeNothing.Summary(benchmath.NewSample(all, &benchmath.DefaultThresholds), 0.95).Center, string(unit))
	}
	b.ReportMetric(0, "ns/op") // hides it: in an open loop it is only the window's length
	// With a list for -cpu, go test gives the first sample the wrong label.
	b.ReportMetric(float64(runtime.GOMAXPROCS(0)), "gomaxprocs")
	if overloaded != "" {
		b.Log("overloaded: " + overloaded)
	}
}
