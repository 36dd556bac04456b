package loadgen

import (
	"time"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// Inputs are the flags that [Load] takes. The zero value of a field is a flag that was not given.
type Inputs struct {
	// Scenario is a built-in scenario's name or a file.
	Scenario string
	// Queues, YarnSite, Trace and Topology are Hadoop's files.
	Queues, YarnSite, Trace, Topology string
	Nodes, Reservations               int
	Duration                          time.Duration
	Seed                              *uint64
	Speed                             float64
	// Costs are declared costs, each as OPERATION=DURATION.
	Costs []string
}

// Load returns the scenario and the warnings of [Resolve].
func Load(in Inputs) (sc *scenario.Scenario, warnings []string, err error) {
	return resolveScenario(input.Options{
		Scenario: in.Scenario, Queues: in.Queues, YarnSite: in.YarnSite, Trace: in.Trace, Topology: in.Topology, Nodes: in.Nodes,
		Reservations: in.Reservations, Duration: in.Duration, Seed: in.Seed, Speed: in.Speed, Costs: in.Costs,
	})
}
