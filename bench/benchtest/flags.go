package benchtest

import (
	"flag"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

// Set by Main's flags, before any benchmark runs.
var (
	given      input.Options
	scenarios  []string
	strategies []string
	sizes      []int
)

// addFlags adds rmbench's load flags, of which two take several values here, and -strategies.
func addFlags() {
	flag.Func("scenario", "a built-in scenario or a scenario `file`; may be repeated (default: every built-in one)", func(name string) error {
		scenarios = append(scenarios, name)
		return nil
	})
	flag.Func("nodes", "cluster `sizes`, such as 256,2700 (default: each scenario's)", func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			size, err := input.ParseCount(text)
			if err != nil {
				return fmt.Errorf("%w, found %q", err, text)
			}
			sizes = append(sizes, size)
		}
		return nil
	})
	flag.Func("strategies", "the strategies' `names`, such as global,hadoop (default: the four main ones, and your own)", func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			strategy, err := locking.Lookup(name)
			if err != nil {
				return err
			}
			strategies = append(strategies, strategy.Name)
		}
		return nil
	})
	var load pflag.FlagSet
	given.AddFlags(&load, input.Measured)
	load.VisitAll(func(f *pflag.Flag) {
		switch {
		case flag.Lookup(f.Name) != nil: // one of those above, or one of the test's own
		case f.NoOptDefVal != "":
			flag.BoolFunc(f.Name, f.Usage, f.Value.Set)
		default:
			flag.Func(f.Name, f.Usage, orDefault(f.Value.Set))
		}
	})
}

// orDefault takes a zero that set refuses to mean the default, as Go's own test flags do.
func orDefault(set func(string) error) func(string) error {
	return func(text string) error {
		if err := set(text); text != "0" && text != "0s" {
			return err
		}
		return nil
	}
}

// writeHeader checks the flags, and records those that change the results but not the benchmarks' names.
func writeHeader() error {
	if _, _, err := benchmarks(); err != nil {
		return err
	}
	if len(given.Costs) > 0 {
		fmt.Printf("costs: %s\n", strings.Join(strings.Fields(strings.Join(given.Costs, ",")), ""))
	}
	// A line for the seed would split benchstat's tables.
	for _, setting := range given.Given("cost", "seed") {
		fmt.Printf("%s: %s\n", setting.Name, strings.Join(strings.Fields(setting.Value), " "))
	}
	fmt.Print(sample.UnitLines())
	return nil
}
