// Package input is what a user asks for: the flags of a run, and the [Run] that they resolve to.
// The packages below it read scenario and cost files.
package input

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/loadgen/text"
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
	// Costs then replace the costs of single operations, each as OPERATION=COST.
	Costs []string
	// These then change single costs: OPERATION=LOCK, OPERATION=FACTOR and OPERATION.
	CostUnder, CostScale, CostFlat []string

	// Strategy is a registered strategy, or "no-scheduler" for the harness alone.
	Strategy  string
	Workers   int
	PreemptOn string

	// ForecastCores, when not zero, asks for a forecast on so many virtual cores in place of a measurement.
	ForecastCores int
	// Profile is a folder for the window's profiles.
	Profile string
	// Unmetered turns off the lock meter and lag blame, to measure what they cost.
	Unmetered bool

	// Files is no flag. Copies of the options share it, and so get the files as they were first read. If it is nil they are read afresh.
	Files *text.Files
}

// Scope says which commands take a flag.
type Scope uint8

// The scopes. Each includes those before it.
const (
	Load     Scope = iota // every command that plays load
	Measured              // those that time it, and go test -bench
	OneRun                // run alone
)

type flag struct {
	name  string
	scope Scope
	value pflag.Value
	usage string
}

// flags is the one list of flags. A row here reaches every command of its scope,
// the processes that take samples, go test -bench, and the settings stored with results.
func (o *Options) flags() []flag {
	return []flag{
		{"scenario", Load, verbatim(&o.Scenario, "NAME|FILE"), "a built-in scenario or a scenario file (default large-cluster, unless there is a trace)"},
		{"queues", Load, verbatim(&o.Queues, "FILE"), "take the queues from this capacity-scheduler.xml"},
		{"yarn-site", Load, verbatim(&o.YarnSite, "FILE"), "take preemption, allocation and reservation settings from this yarn-site.xml"},
		{"trace", Load, verbatim(&o.Trace, "FILE"), "play this SLS or SYNTH trace, until its jobs end unless --duration is given"},
		{"topology", Load, verbatim(&o.Topology, "FILE"), "take the nodes from this SLS node file"},
		{"nodes", Load, Count(&o.Nodes), "nodes in the cluster; generated load grows in proportion (default: the scenario's)"},
		{"reservations", Load, Count(&o.Reservations), "reservations active at once (default: the scenario's)"},
		{"duration", Load, Duration(&o.Duration), "length of the measured window (default: the scenario's; a forecast of a built-in one covers its whole cycle)"},
		{"speed", Load, factor(&o.Speed), "play the load X times faster"},
		{"workers", Load, Count(&o.Workers), "scheduler workers, at most 256 (default: the scenario's, or 1)"},
		{"preempt-on", Load, verbatim(&o.PreemptOn, "LANE"), "where preemption events are applied: dispatcher, scheduler or goroutine (default: the strategy's)"},
		{"cost-model", Load, verbatim(&o.CostModel, "NAME|FILE"), "give operations a weight: none, yarn or a cost-model file (default: the scenario's costs)"},
		{"cost", Load, list{&o.Costs, "OPERATION=COST"}, "set one operation's whole cost, such as 40us or '{cpu: 60us, under: node}'; may be repeated"},
		{"cost-under", Load, list{&o.CostUnder, "OPERATION=LOCK"}, "pay one operation's cost under this lock, or under none; may be repeated"},
		{"cost-scale", Load, list{&o.CostScale, "OPERATION=FACTOR"}, "multiply one operation's whole cost or, as all=2, every cost; may be repeated"},
		{"cost-flat", Load, list{&o.CostFlat, "OPERATION"}, "keep one operation's cost from growing with any count; may be repeated"},
		{"seed", Load, Seed(&o.Seed), "seed of the load (default: the scenario's)"},
		{"unmetered", Measured, Parsed(&o.Unmetered, "bool", strconv.ParseBool), "turn off the lock meter and lag blame, to see what they cost"},
		{"forecast-cores", Measured, Count(&o.ForecastCores), "do not measure, but forecast the run on N virtual cores; it needs costs"},
		{"profile", OneRun, verbatim(&o.Profile, "DIR"), "write cpu, mutex, block, heap and lag profiles into DIR"},
	}
}

// AddFlags adds the flags of a scope to a set, and leaves the strategy to the command.
// From then on the files that they name are read only once.
func (o *Options) AddFlags(set *pflag.FlagSet, scope Scope) {
	o.Files = cmp.Or(o.Files, new(text.Files))
	for _, f := range o.flags() {
		if f.scope <= scope {
			added := set.VarPF(f.value, f.name, "", f.usage)
			if f.value.Type() == "bool" { // it takes no argument
				added.NoOptDefVal, added.DefValue = "true", "false"
			}
		}
	}
}

// Setting is a flag that was given, without its dashes.
type Setting struct{ Name, Value string }

// Given lists the flags that were given, except the named ones.
func (o Options) Given(except ...string) []Setting {
	var given []Setting
	for _, f := range o.flags() {
		if value := f.value.String(); value != "" && !slices.Contains(except, f.name) {
			given = append(given, Setting{f.name, value})
		}
	}
	return given
}

// Args turns the options back into a command line, but for the strategy.
func (o Options) Args() []string {
	var args []string
	for _, setting := range o.Given() {
		args = append(args, "--"+setting.Name+"="+setting.Value)
	}
	return args
}
