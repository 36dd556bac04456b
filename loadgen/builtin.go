package loadgen

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
)

//go:embed scenarios/*.yaml
var builtinFiles embed.FS

// DefaultScenario is used wherever no scenario or trace is named.
const DefaultScenario = "large-cluster"

var builtinNames = []string{
	DefaultScenario, "steady", "preemption-storm", "reservation-pressure", "read-heavy", "node-churn", "production-day",
	"slow-wave", "burst", "yarn-3508", "yarn-4198",
}

// Builtins returns the scenarios that are part of the program.
func Builtins() (builtins []*scenario.Scenario) {
	for _, name := range builtinNames {
		sc, err := scenario.Parse(name, builtinData(name))
		if err != nil {
			panic(err)
		}
		builtins = append(builtins, sc)
	}
	return builtins
}

// BuiltinFile returns a built-in scenario's file, for a user to copy and edit.
func BuiltinFile(name string) ([]byte, error) {
	known, ok := builtinName(name)
	if !ok {
		return nil, fmt.Errorf("unknown scenario %q; the built-in ones are %s", name, text.List(builtinNames))
	}
	return builtinData(known), nil
}

func builtinData(name string) []byte {
	data, _ := builtinFiles.ReadFile("scenarios/" + name + ".yaml") // a test reads each
	return data
}

func builtinName(typed string) (name string, ok bool) {
	name = strings.ToLower(strings.TrimSpace(typed))
	return name, slices.Contains(builtinNames, name)
}
