package benchtest

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/bench/internal/operation"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenarios"
	"github.com/rmbench/rmbench/loadgen/text"
)

// scenarioNames are those that `rmbench list` prints, and those of the files that -scenario names.
func scenarioNames() (names []string) {
	for _, builtin := range scenarios.All() {
		names = append(names, builtin.Name)
	}
	for _, file := range named {
		// A file that cannot be read is refused elsewhere.
		if run, err := input.Resolve(input.Options{Scenario: file}); err == nil && !slices.Contains(names, run.Scenario.Name) {
			names = append(names, run.Scenario.Name)
		}
	}
	return names
}

// respell lets a pattern name a scenario whose benchmarks spell it otherwise, as they do yarn_4198.
func respell(pattern string) string {
	if pattern == "" {
		return ""
	}
	for _, name := range scenarioNames() {
		pattern = strings.ReplaceAll(pattern, name, sample.Token(name))
	}
	return pattern
}

// explainNoMatch is for a pattern that selected none of rmbench's benchmarks, and returns the exit status.
// That is a failure only if it names a scenario, since any other may be meant for the package's own benchmarks.
func explainNoMatch(w io.Writer, pattern string, offered bool) (status int) {
	if pattern == "" {
		return 0
	}
	names := scenarioNames()
	for _, name := range names {
		switch {
		case strings.Trim(pattern, "^$") == name:
			fmt.Fprintf(w, "rmbench: -bench %s selects nothing; a scenario is the second part of a name, so write -bench /%s\n", pattern, name)
			return 2
		case offered && strings.Contains(pattern, name):
			status = 2
		}
	}
	if offered {
		var operations []string
		for _, op := range operation.All() {
			operations = append(operations, op.Name)
		}
		fmt.Fprintf(w, "rmbench: -bench %s selects none of its benchmarks, with these flags. Their names are like\n", pattern)
		fmt.Fprintf(w, "  Operation/op=NAME/nodes=N/strategy=global, for %s\n", text.List(operations))
		fmt.Fprintf(w, "  Scenario/scenario=NAME/nodes=N/strategy=global, for %s\n", text.List(names))
	}
	return status
}
