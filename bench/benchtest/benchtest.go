// Package benchtest runs rmbench under `go test -bench`. A module that
// registers a strategy of its own gets the same benchmarks from two lines:
//
//	func TestMain(m *testing.M)          { benchtest.Main(m) }
//	func BenchmarkScenario(b *testing.B) { benchtest.Scenarios(b) }
package benchtest

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/internal/results"
	"github.com/rmbench/rmbench/loadgen"
	"github.com/rmbench/rmbench/locking"
)

// Set by Main's flags, before any benchmark runs.
var (
	given     bench.Options
	scenarios []string
	sizes     []int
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

func addFlags() {
	flag.Func("scenario", "a built-in scenario or a scenario `file`; may be repeated (default: every built-in one)", func(name string) error {
		scenarios = append(scenarios, name)
		return nil
	})
	flag.Func("nodes", "cluster `sizes`, such as 256,2700 (default: each scenario's)", func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			size, err := strconv.Atoi(strings.TrimSpace(text))
			if err != nil || size <= 0 {
				return fmt.Errorf("expected whole numbers above zero, found %q", text)
			}
			sizes = append(sizes, size)
		}
		return nil
	})
	flag.Func("seed", "`seed` of the load (default: each scenario's)", func(text string) error {
		seed, err := strconv.ParseUint(text, 10, 64)
		given.Seed = &seed
		return err
	})
	flag.Func("cost", "CPU work added to an operation, as `OPERATION=DURATION`; may be repeated", func(costs string) error {
		given.Costs = append(given.Costs, strings.Split(costs, ",")...)
		return nil
	})
	flag.IntVar(&given.Reservations, "reservations", 0, "reservations active at once, in scenarios that have any (default: each scenario's)")
	flag.DurationVar(&given.Duration, "duration", 0, "length of the measured window (default: each scenario's)")
	flag.IntVar(&given.Workers, "workers", 1, "scheduler workers")
	flag.StringVar(&given.PreemptOn, "preempt-on", "", "the `lane` of preemption events: dispatcher, scheduler or goroutine (default: each strategy's)")
	flag.Float64Var(&given.Speed, "speed", 0, "play the load this many times faster")
}

// writeHeader checks the flags, and records those that change the results but not the benchmarks' names.
func writeHeader() error {
	if _, err := loads(); err != nil {
		return err
	}
	if len(given.Costs) > 0 {
		fmt.Printf("costs: %s\n", strings.Join(strings.Fields(strings.Join(given.Costs, ",")), ""))
	}
	for _, name := range []string{"reservations", "duration", "workers", "preempt-on", "speed"} {
		if f := flag.Lookup(name); f.Value.String() != f.DefValue {
			fmt.Printf("%s: %s\n", name, f.Value)
		}
	}
	return results.WriteUnits(os.Stdout)
}

type load struct {
	bench.Load
	options bench.Options
}

func loads() (all []load, err error) {
	names, counts := scenarios, sizes
	if len(names) == 0 {
		for _, builtin := range loadgen.Builtins() {
			names = append(names, builtin.Name)
		}
	}
	if len(counts) == 0 {
		counts = []int{0}
	}
	for _, name := range names {
		for _, nodes := range counts {
			l := load{options: given}
			l.options.Scenario, l.options.Nodes, l.options.Reservations = name, nodes, 0
			if l.Load, err = bench.Check(l.options); err == nil && l.Reservations > 0 {
				l.options.Reservations = given.Reservations
				l.Load, err = bench.Check(l.options)
			}
			if err != nil {
				return nil, err
			}
			all = append(all, l)
		}
	}
	return all, nil
}

// Scenarios runs every scenario under every registered strategy. One iteration is one whole run.
func Scenarios(b *testing.B) {
	all, err := loads()
	if err != nil {
		b.Fatal(err)
	}
	for _, l := range all {
		for _, strategy := range locking.Strategies() {
			l.options.Strategy = strategy.Name
			_, name, _ := strings.Cut(results.BenchName(l.Scenario, l.Nodes, strategy.Name), "/")
			b.Run(name, func(b *testing.B) { Measure(b, l.options) })
		}
	}
}

// Measure makes a run for each iteration of b, and reports the median of each metric.
// A failed or invalid run fails the benchmark, which then reports nothing.
func Measure(b *testing.B, options bench.Options) {
	values, overloaded := map[results.Unit][]float64{}, ""
	for b.Loop() {
		sample, err := bench.Run(b.Context(), options)
		if err == nil && sample.Verdict == results.Invalid {
			err = fmt.Errorf("the run with seed %d is invalid: %s", sample.Seed, sample.Reason)
		}
		if err != nil {
			failed.Store(true)
			b.Fatal(err)
		}
		for unit, value := range sample.Metrics {
			values[unit] = append(values[unit], value)
		}
		if sample.Verdict == results.Overloaded {
			overloaded = sample.Reason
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
