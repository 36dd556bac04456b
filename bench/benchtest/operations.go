package benchtest

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rmbench/rmbench/bench/internal/operation"
	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
)

// Operations times single operations of the scheduler, on as many goroutines as -cpu says,
// under global, rwlock, lockfree and your own strategies. The cluster has the default scenario's size.
func Operations(b *testing.B) {
	offered.Store(true)
	all, err := operationBenchmarks()
	if err != nil {
		b.Fatal(err)
	}
	for _, each := range all {
		each.run(b)
	}
}

type operationBenchmark struct {
	operation operation.Operation
	size      operation.Size
	strategy  locking.Strategy
}

func operationBenchmarks() (all []operationBenchmark, err error) {
	chosen, err := operationStrategies()
	if err != nil {
		return nil, err
	}
	var clusters []operation.Size
	for _, nodes := range chosenSizes() {
		run, err := input.Resolve(input.Options{Nodes: nodes, Reservations: given.Reservations})
		if err != nil {
			return nil, err
		}
		clusters = append(clusters, operation.Size{Nodes: run.Nodes(), Reservations: run.Reservations()})
	}
	for _, op := range operation.All() {
		for _, size := range clusters {
			for _, strategy := range chosen {
				all = append(all, operationBenchmark{op, size, strategy})
			}
		}
	}
	return all, nil
}

// operationStrategies leaves out preempt-goroutine unless it is named: with no dispatcher it is global again.
func operationStrategies() (chosen []locking.Strategy, err error) {
	names := strategies
	if len(names) == 0 {
		names, err = input.DefaultStrategies(&scenario.Scenario{Strategies: []string{"global", "rwlock", "lockfree"}})
	}
	for _, name := range names {
		strategy, err := locking.Lookup(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, strategy)
	}
	return chosen, err
}

func (o operationBenchmark) name() string {
	return fmt.Sprintf("op=%s/nodes=%d/strategy=%s", o.operation.Name, o.size.Nodes, sample.Token(o.strategy.Name))
}

// run builds one cluster for all the samples, and only if -bench selects them, so that go test's profiles hold little else.
func (o operationBenchmark) run(parent *testing.B) {
	var cluster *operation.Cluster
	passed := parent.Run(o.name(), func(b *testing.B) {
		if cluster == nil {
			beginBenchmark()
			noteUnusedFlags()
			began := time.Now()
			var err error
			cluster, err = operation.NewCluster(o.operation, o.strategy, o.size, core.Hooks{Now: func() time.Duration { return time.Since(began) }})
			must(b, err)
		}
		timeOperation(b, cluster)
	})
	if passed && cluster != nil {
		if err := cluster.Audit(); err != nil {
			parent.Errorf("%s: the audit failed: %v", o.name(), err)
		}
	}
}

func timeOperation(b *testing.B, cluster *operation.Cluster) {
	callers, err := cluster.Callers(runtime.GOMAXPROCS(0))
	must(b, err)
	var started atomic.Int32
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) { callers[started.Add(1)-1].Run(pb.Next) })
	b.StopTimer()
	must(b, operation.Check(callers))
}

// noteUnusedFlags is no error, because -bench may select scenarios too.
var noteUnusedFlags = sync.OnceFunc(func() {
	for _, name := range scenarioFlags() {
		fmt.Fprintf(os.Stderr, "rmbench: -%s is for scenarios, and does not change the operations\n", name)
	}
})
