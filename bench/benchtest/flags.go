package benchtest

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/outdir"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// Set by Main's flags, before any benchmark runs.
var (
	given      input.Options
	named      []string
	strategies []string
	sizes      []int
	metrics    []sample.Unit // nil for the usual ones
	profileDir string
)

// chosenSizes has a zero for a scenario's own size.
func chosenSizes() []int {
	if len(sizes) == 0 {
		return []int{0}
	}
	return sizes
}

// scenarioFlags names the flags that were given, and that mean nothing to single operations.
func scenarioFlags() (names []string) {
	for _, setting := range given.Given("reservations") {
		names = append(names, setting.Name)
	}
	for _, name := range []string{"scenario", "metrics", "profile"} {
		if isSet(name) {
			names = append(names, name)
		}
	}
	return names
}

func isSet(name string) (set bool) {
	flag.Visit(func(f *flag.Flag) { set = set || f.Name == name })
	return set
}

// testFlag returns the value of one of go test's own flags. A program that only calls testing.Benchmark has none.
func testFlag(name string) string {
	if f := flag.Lookup("test." + name); f != nil {
		return f.Value.String()
	}
	return ""
}

// addFlags adds rmbench's load flags, of which two take several values here, and those that only benchmarks have.
func addFlags() {
	flag.Func("scenario", "a built-in scenario or a scenario `file`; may be repeated (default: every built-in one)", func(name string) error {
		named = append(named, name)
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
	flag.Func("strategies", "the strategies' `names`, such as global,hadoop (default: a scenario's own list, or global, rwlock and lockfree for the operations; and your own)", func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			strategy, err := locking.Lookup(name)
			if err != nil {
				return err
			}
			strategies = append(strategies, strategy.Name)
		}
		return nil
	})
	addUnlessTaken("metrics", "the `units` that a scenario reports, or all (default: six that decide most questions)", func(list string) (err error) {
		metrics, err = parseMetrics(list)
		return err
	})
	addUnlessTaken("profile", "write the profiles of one more run of each scenario under this `folder`", func(dir string) (err error) {
		if profileDir, err = filepath.Abs(dir); err != nil {
			return err
		}
		return outdir.Check(profileDir)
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

// addUnlessTaken leaves a name to the test's own flag.
func addUnlessTaken(name, usage string, set func(string) error) {
	if flag.Lookup(name) == nil {
		flag.Func(name, usage, set)
	}
}

func parseMetrics(list string) (units []sample.Unit, err error) {
	known := append(sample.Units(), sample.ProcsUnit)
	for name := range strings.SplitSeq(list, ",") {
		switch unit := sample.Unit(strings.TrimSpace(name)); {
		case unit == "all":
			units = append(units, known...)
		case slices.Contains(known, unit):
			units = append(units, unit)
		default:
			return nil, fmt.Errorf("unknown unit %q; expected all, or some of %v", unit, known)
		}
	}
	return units, nil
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
	runs, _, err := benchmarks()
	if err != nil {
		return err
	}
	for _, setting := range given.Given("seed") {
		if setting.Name == input.CostSet.Flag() { // under the key and in the form that a results.txt has
			fmt.Printf("costs: %s\n", strings.Join(strings.Fields(setting.Value), ""))
		} else {
			fmt.Printf("%s: %s\n", setting.Name, strings.Join(strings.Fields(setting.Value), " "))
		}
	}
	digests := given.Files.Digests()
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		fmt.Printf("%s: %s\n", text.DigestKey(name), digests[name])
	}
	fmt.Print(sample.SeedLine(runs[0].Scenario.Seed), sample.UnitLines())
	return nil
}
