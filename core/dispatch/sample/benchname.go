package sample

import (
	"fmt"
	"io"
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

// WriteUnits writes the lines that tell readers of the benchmark format which way each unit is better.
func WriteUnits(w io.Writer) error {
	var lines strings.Builder
	for _, unit := range units {
		if unit.Better() != Neither {
			lines.WriteString(UnitLine(unit, unit.Better()))
		}
	}
	_, err := io.WriteString(w, lines.String())
	return err
}

// UnitLine is one of those lines.
func UnitLine(unit Unit, better Direction) string {
	if better == Higher {
		return fmt.Sprintf("Unit %s better=higher\n", unit)
	}
	return fmt.Sprintf("Unit %s better=lower\n", unit)
}
