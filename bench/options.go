package bench

import "time"

// Options chooses the load, the strategy and the instruments of one run.
// The zero value of each field is the default of the flag with its name.
type Options struct {
	// Scenario is a built-in scenario's name or a file.
	Scenario string
	// Queues, Trace and Topology are Hadoop's files.
	Queues, Trace, Topology string
	Nodes, Reservations     int
	Duration                time.Duration
	// Seed replaces the scenario's when it is not nil.
	Seed  *uint64
	Speed float64
	// Costs are declared costs, each as OPERATION=DURATION.
	Costs []string

	// Strategy is a registered strategy, or "no-scheduler" for the harness alone.
	Strategy  string
	Workers   int
	PreemptOn string

	// Profile is a folder for the window's profiles.
	Profile string
	// Unmetered turns off the lock meter and lag blame, to measure what they cost.
	Unmetered bool
}
