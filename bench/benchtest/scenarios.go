package benchtest

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenarios"
)

// benchmarks returns the runs that the flags choose. Unless scenarios were named, one that the
// flags do not suit is left out with its reason, since -bench may be about to select another.
func benchmarks() (all []*input.Run, unsuited map[string]error, err error) {
	names := named
	unsuited = map[string]error{}
	if len(names) == 0 && given.Trace != "" {
		names = []string{""}
	} else if len(names) == 0 {
		for _, builtin := range scenarios.All() {
			names = append(names, builtin.Name)
		}
	}
	for _, name := range names {
		for _, nodes := range chosenSizes() {
			runs, err := underEachStrategy(name, nodes)
			if err != nil {
				unsuited[name] = err
			}
			all = append(all, runs...)
		}
	}
	for _, name := range names {
		if unsuited[name] != nil && (len(named) > 0 || len(all) == 0) {
			return nil, nil, unsuited[name]
		}
	}
	return all, unsuited, nil
}

func underEachStrategy(scenario string, nodes int) (runs []*input.Run, err error) {
	options := given
	options.Scenario, options.Nodes = scenario, nodes
	options.Reservations = 0
	run, err := input.Resolve(options)
	if err == nil && run.Reservations() > 0 { // the flag is for the scenarios that have some
		options.Reservations = given.Reservations
		run, err = input.Resolve(options)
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
		run, err = input.Resolve(input.Options{})
		if err != nil {
			return nil, err
		}
	}
	return input.DefaultStrategies(run.Scenario)
}

// Scenarios runs every scenario under the four main strategies and your own. One iteration is one whole run.
func Scenarios(b *testing.B) {
	offered.Store(true)
	all, unsuited, err := benchmarks()
	if err != nil {
		b.Fatal(err)
	}
	for _, run := range all {
		b.Run(nameOf(run), func(b *testing.B) { measure(b, run.Options) })
	}
	for _, name := range slices.Sorted(maps.Keys(unsuited)) {
		b.Run("scenario="+sample.Token(name), func(b *testing.B) {
			selected.Store(true)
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
