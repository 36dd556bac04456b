// Package targets_test holds the benchmarks of rmbench's own speed: how far the
// scheduler scales, and how little the harness and its instruments add.
// docs/results.md has the targets and the figures reached.
package targets_test

import (
	"flag"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/perf/benchmath"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/bench/benchtest"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
)

func TestMain(m *testing.M) { benchtest.Main(m) }

func eachStrategy(b *testing.B, run func(b *testing.B, strategy string)) {
	flag.Visit(func(f *flag.Flag) {
		require.NotEqual(b, "strategies", f.Name, "select a strategy by its name, as in -bench 'Scale/strategy=global$'")
	})
	for _, strategy := range locking.Strategies() {
		b.Run("strategy="+strategy.Name, func(b *testing.B) { run(b, strategy.Name) })
	}
}

func reservationPressure(nodes, reservations int, strategy string) bench.Options {
	return bench.Options{Scenario: "reservation-pressure", Nodes: nodes, Reservations: reservations, Duration: 10 * time.Second, Strategy: strategy}
}

func BenchmarkScale(b *testing.B) {
	eachStrategy(b, func(b *testing.B, strategy string) {
		benchtest.Measure(b, reservationPressure(100_000, 25_000, strategy))
	})
}

// BenchmarkHundredfold has a hundred times the nodes and reservations that YARN-4198 reached.
func BenchmarkHundredfold(b *testing.B) {
	eachStrategy(b, func(b *testing.B, strategy string) {
		benchtest.Measure(b, reservationPressure(270_000, 100_000, strategy))
	})
}

// BenchmarkHundredfoldVirtual simulates a second of that cluster, and forecasts one. Each time includes the warm-up.
func BenchmarkHundredfoldVirtual(b *testing.B) {
	options := reservationPressure(270_000, 100_000, "lockfree")
	options.Duration = time.Second
	b.Run("simulate", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, bench.Simulate(b.Context(), options, io.Discard))
		}
	})
	b.Run("forecast", func(b *testing.B) {
		options.ForecastCores, options.Workers, options.Costs = 16, 8, []string{"heartbeat=10us"}
		for b.Loop() {
			_, err := bench.Run(b.Context(), options)
			require.NoError(b, err)
		}
	})
}

func BenchmarkBurst(b *testing.B) {
	eachStrategy(b, func(b *testing.B, strategy string) {
		benchtest.Measure(b, bench.Options{Scenario: "burst", Strategy: strategy})
	})
}

// BenchmarkHarness has no scheduler: once in a closed loop, and once at 100,000 heartbeats a second.
func BenchmarkHarness(b *testing.B) {
	for _, scenario := range []string{"burst", "steady"} {
		b.Run("scenario="+scenario, func(b *testing.B) {
			benchtest.Measure(b, bench.Options{Scenario: scenario, Nodes: 100_000, Duration: 2 * time.Second, Strategy: sample.NoScheduler})
		})
	}
}

// BenchmarkMetering reports the cost of a grant with the lock meter and lag blame over that without.
func BenchmarkMetering(b *testing.B) {
	eachStrategy(b, func(b *testing.B, strategy string) {
		on := bench.Options{Scenario: "burst", Nodes: 50_000, Strategy: strategy}
		off := on
		off.Unmetered = true
		reportCost(b, off, on)
	})
}

func BenchmarkSimulate(b *testing.B) {
	for b.Loop() {
		require.NoError(b, bench.Simulate(b.Context(), bench.Options{Scenario: "steady", Nodes: 256, Duration: time.Hour}, io.Discard))
	}
	b.ReportMetric(float64(b.N)*time.Hour.Seconds()/b.Elapsed().Seconds(), "times-real-time")
}

// reportCost runs both loads in each iteration, first one and then the other in front, and reports the median ratio.
func reportCost(b *testing.B, base, other bench.Options) {
	var ratios []float64
	for b.Loop() {
		var rates [2]float64
		for turn := range rates {
			side := (turn + len(ratios)) % 2
			measured, err := bench.Run(b.Context(), []bench.Options{base, other}[side])
			require.NoError(b, err)
			require.Equal(b, sample.Sustained, measured.Verdict, measured.Reason)
			rates[side] = measured.Metrics[sample.GrantRate]
		}
		ratios = append(ratios, rates[0]/rates[1])
	}
	b.ReportMetric(median(ratios), "cost-ratio")
	b.ReportMetric(0, "ns/op")
}

func median(values []float64) float64 {
	return benchmath.AssumeNothing.Summary(benchmath.NewSample(values, &benchmath.DefaultThresholds), 0.95).Center
}
