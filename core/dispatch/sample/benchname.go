package sample

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	unsafeInToken = regexp.MustCompile(`[^\pL\pN._+-]+|^\.+`)
	procsSuffix   = regexp.MustCompile(`-(\d+)$`)
)

// Token makes a user's name safe as one part of a benchmark name or of a path.
func Token(name string) string {
	if name == "" {
		return "_"
	}
	// Readers of the format take a final -16 for GOMAXPROCS.
	return procsSuffix.ReplaceAllString(unsafeInToken.ReplaceAllString(name, "_"), "_$1")
}

// BenchName names a benchmark, without the word Benchmark: Scenario/scenario=steady/nodes=2700/strategy=global.
// Keys are the KEY=VALUE parts before the strategy.
func BenchName(function, scenario string, keys []string, strategy string) string {
	parts := append([]string{function, "scenario=" + Token(scenario)}, keys...)
	return strings.Join(append(parts, "strategy="+Token(strategy)), "/")
}

// UnitLines tell readers of the benchmark format which way each unit is better.
func UnitLines() (lines string) {
	names := map[Direction]string{Lower: "lower", Higher: "higher"}
	for _, unit := range DirectedUnits() {
		lines += fmt.Sprintf("Unit %s better=%s\n", unit, names[unit.Better()])
	}
	return lines
}

// SeedPrefix begins a line which says that the samples of each benchmark after it take the seeds from that one on.
// It is no line of configuration, which would split benchstat's tables.
const SeedPrefix = "# first seed "

// SeedLine is such a line.
func SeedLine(seed uint64) string { return fmt.Sprint(SeedPrefix, seed, "\n") }

// ProcsUnit is the GOMAXPROCS with which a sample ran. Only go test reports it.
const ProcsUnit Unit = "gomaxprocs"
