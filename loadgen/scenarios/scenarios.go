// Package scenarios holds the scenario files that are part of the program.
package scenarios

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
)

//go:embed *.yaml
var files embed.FS

// Default is used wherever no scenario or trace is named.
const Default = "large-cluster"

var names = []string{
	Default, "steady", "preemption-storm", "reservation-pressure", "read-heavy", "node-churn", "production-day",
	"slow-wave", "burst", "yarn-3508", "yarn-4198",
}

// Names lists the scenarios, the default first.
func Names() []string { return slices.Clone(names) }

// All returns them parsed.
func All() (builtins []*scenario.Scenario) {
	for _, name := range names {
		sc, err := scenario.Parse(name, data(name))
		if err != nil {
			panic(err)
		}
		builtins = append(builtins, sc)
	}
	return builtins
}

// File returns a built-in scenario's file, for a user to copy and edit.
func File(name string) ([]byte, error) {
	known, ok := Lookup(name)
	if !ok {
		return nil, fmt.Errorf("unknown scenario %q; the built-in ones are %s", name, text.List(names))
	}
	return data(known), nil
}

func data(name string) []byte {
	file, _ := files.ReadFile(name + ".yaml") // a test reads each
	return file
}

// Lookup reports whether a name, in any letter case, is that of a built-in scenario.
func Lookup(typed string) (name string, ok bool) {
	name = strings.ToLower(strings.TrimSpace(typed))
	return name, slices.Contains(names, name)
}
