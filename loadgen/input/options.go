// Package input is what a user asks for: the typed [Options] of a run, and the [Run] that [Resolve] makes of them and of
// the files that they name. Options are text only on a command line: where they are parsed, printed or stored.
package input

import (
	"time"

	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// DefaultStrategy is used when none is named.
const DefaultStrategy = "global"

// Options are the flags of one run. The zero value of a field is a flag that was not given.
type Options struct {
	// Scenario is a built-in scenario's name or a file.
	Scenario string
	// Queues, YarnSite, Trace and Topology are Hadoop's files.
	Queues, YarnSite, Trace, Topology string
	Nodes, Reservations               int
	Duration                          time.Duration
	// Seed replaces the scenario's when it is not nil.
	Seed  *uint64
	Speed float64
	// CostModel is none, yarn or a file. It replaces the scenario's costs.
	CostModel string
	// Costs then change the costs of single operations, one kind after another.
	Costs []CostChange

	// Strategy is a registered strategy, or "no-scheduler" for the harness alone.
	Strategy string
	Workers  int
	// PreemptOn replaces the strategy's lane when it is not nil.
	PreemptOn *locking.Lane

	// ForecastCores, when not zero, asks for a forecast on so many virtual cores in place of a measurement.
	ForecastCores int
	// Profile is a folder for the window's profiles.
	Profile string
	// Unmetered turns off the lock meter and lag blame, to measure what they cost.
	Unmetered bool

	// Files is no flag. Copies of the options share it, and so get the files as they were first read. If it is nil they are read afresh.
	Files *text.Files
}
