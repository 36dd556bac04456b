package benchtest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner"
	"github.com/rmbench/rmbench/loadgen/input"
)

// usualMetrics are few, because benchstat prints a table for each.
var usualMetrics = []sample.Unit{sample.P99Lag, sample.P99Worst, sample.LockWait, sample.LockHold, sample.GrantRate, sample.Overload}

// taken counts the samples of each benchmark by GOMAXPROCS. Go runs one benchmark at a time.
var taken = map[string]map[int]uint64{}

// Measure takes one sample: it makes a run for each iteration of b, and reports the median of each metric. The first sample
// has the seed of the options, and each repeat of -count the next. A failed or invalid run fails the benchmark, which then reports nothing.
func Measure(b *testing.B, options bench.Options) {
	parsed, err := options.Parse()
	must(b, err)
	measure(b, parsed)
}

func measure(b *testing.B, options input.Options) {
	earlier := countSample(b.Name())
	run, err := input.Resolve(options)
	must(b, err)
	if options.ForecastCores > 0 && testFlag("benchmem") == "true" {
		must(b, errors.New("-benchmem: a forecast has no figures of memory; leave out that or -forecast-cores"))
	}
	options.Seed, options.Files = new(run.Scenario.Seed+earlier), run.Options.Files
	var runs []bench.Sample
	for b.Loop() {
		measured, err := validRun(b.Context(), options)
		must(b, err)
		runs = append(runs, measured)
	}
	for unit, value := range medians(runs, chosenMetrics(run)) {
		b.ReportMetric(value, string(unit))
	}
	b.ReportMetric(0, "ns/op") // hides it: in an open loop it is only the window's length
	for _, measured := range runs {
		if measured.Verdict == sample.Overloaded {
			b.Log("overloaded: " + measured.Reason)
			break
		}
	}
	if earlier == 0 {
		for _, remark := range sample.Remarks(&runs[0]) {
			b.Log(remark)
		}
	}
	if profileDir != "" && earlier == 0 { // in a run of its own, since profiling slows it
		options.Profile = filepath.Join(profileDir, rowPath(b.Name()))
		_, err := validRun(b.Context(), options)
		must(b, err)
		b.Log("profiles are in " + options.Profile)
	}
}

// countSample returns how many samples came before this one in its row.
func countSample(benchmark string) (earlier uint64) {
	if taken[benchmark] == nil {
		taken[benchmark] = map[int]uint64{}
		beginBenchmark()
	}
	procs := runtime.GOMAXPROCS(0)
	earlier = taken[benchmark][procs]
	taken[benchmark][procs]++
	return earlier
}

func validRun(ctx context.Context, options input.Options) (bench.Sample, error) {
	run, err := input.Resolve(options)
	if err != nil {
		return bench.Sample{}, err
	}
	measured, err := runner.Measure(ctx, run)
	if err == nil && measured.Verdict == sample.Invalid {
		err = fmt.Errorf("the run with seed %d is invalid: %s", measured.Seed, measured.Reason)
	}
	return measured, err
}

// chosenMetrics adds to the usual ones that by which the scenario ranks strategies, if it names one.
func chosenMetrics(run *input.Run) []sample.Unit {
	if metrics != nil {
		return metrics
	}
	return append([]sample.Unit{run.Scenario.Measure}, usualMetrics...)
}

// medians has those of the units that some run has. Its B/op and allocs/op replace go test's, which would
// count the set-up too, and are printed only with -benchmem.
func medians(runs []bench.Sample, units []sample.Unit) map[sample.Unit]float64 {
	values := map[sample.Unit][]float64{}
	for _, measured := range runs {
		values["B/op"] = append(values["B/op"], float64(measured.Allocated.Bytes))
		values["allocs/op"] = append(values["allocs/op"], float64(measured.Allocated.Objects))
		for _, unit := range units {
			if value, ok := measured.Metrics[unit]; ok {
				values[unit] = append(values[unit], value)
			} else if unit == sample.ProcsUnit {
				values[unit] = append(values[unit], float64(runtime.GOMAXPROCS(0)))
			}
		}
	}
	middle := map[sample.Unit]float64{}
	for unit, all := range values {
		middle[unit] = benchmath.AssumeNothing.Summary(benchmath.NewSample(all, &benchmath.DefaultThresholds), 0.95).Center
	}
	return middle
}

// rowPath is a row's name as a relative path. Only a list for -cpu needs GOMAXPROCS to tell rows apart.
func rowPath(benchmark string) string {
	path := strings.TrimPrefix(benchmark, "BenchmarkScenario/")
	if strings.Contains(testFlag("cpu"), ",") {
		path += fmt.Sprint("-", runtime.GOMAXPROCS(0))
	}
	return filepath.FromSlash(path)
}
