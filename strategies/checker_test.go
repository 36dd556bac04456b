package strategies_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/loadgen"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// BenchmarkChecker reports how many times longer the same load takes with the lock
// checker on. The budget is 5. Virtual time leaves no idleness to hide the cost in.
func BenchmarkChecker(b *testing.B) {
	for _, scenario := range []string{"preemption-storm", "read-heavy", "burst"} {
		for _, strategy := range builtIn {
			b.Run("scenario="+scenario+"/strategy="+strategy.Name, func(b *testing.B) {
				var normal, checked time.Duration
				for b.Loop() {
					normal += play(b, scenario, strategy, false)
					checked += play(b, scenario, strategy, true)
				}
				b.ReportMetric(float64(checked)/float64(normal), "checked/normal")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}

func play(b *testing.B, scenario string, strategy locking.Strategy, check bool) time.Duration {
	run, err := input.Resolve(input.Options{Scenario: scenario, Nodes: 500})
	require.NoError(b, err)
	sc := run.Scenario
	began := time.Now()
	k := kit.New(strategy, kit.Instruments{Check: check, Now: func() time.Duration { return time.Since(began) }})
	config := dispatch.Config{Kit: k, Clock: new(dispatch.Clock), Machine: new(machine.Real), Workers: 1, Patience: time.Minute}
	if policy := sc.Scheduler.Preemption; policy != nil {
		config.PreemptEvery = policy.Interval
	}
	scheduler := core.New(sc.Scheduler, loadgen.Racks(sc), k, core.Hooks{})
	world := loadgen.NewWorld(sc, scheduler, nil)
	driver := dispatch.New(config, world, scheduler)
	require.NoError(b, driver.Play(b.Context(), sc.Warmup))
	world.OpenWindow()
	require.NoError(b, driver.Play(b.Context(), world.End()))
	elapsed := time.Since(began)
	require.Positive(b, scheduler.Totals().Grants)
	return elapsed
}
