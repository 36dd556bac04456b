package input

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// Scope says which commands take a flag.
type Scope uint8

// The scopes. Each includes those before it.
const (
	Load     Scope = iota // every command that plays load
	Measured              // those that time it, and go test -bench
	OneRun                // run alone
)

// Record says where a result keeps a setting.
type Record uint8

// The ways.
const (
	AsGiven  Record = iota // under the flag's name, if it was given
	Resolved               // under the flag's name, with the value that the run had, given or not
	Apart                  // in a benchmark's name, under another key, or not at all
)

// Flag describes one of the options.
type Flag struct {
	Name   string
	scope  Scope
	Record Record
	value  pflag.Value
	usage  string
}

// NamesFile reports whether the flag's value may be a file, whose digest is then kept with a result.
func (f Flag) NamesFile() bool { return strings.Contains(f.value.Type(), "FILE") }

func (f Flag) isSwitch() bool { return f.value.Type() == "bool" }

// Flags describes all the options but the strategy.
func Flags() []Flag { return new(Options).flags() }

// flags is the one list of flags. A row here reaches every command of its scope,
// the processes that take samples, go test -bench, and the settings stored with results.
func (o *Options) flags() []Flag {
	return []Flag{
		{"scenario", Load, Apart, verbatim(&o.Scenario, "NAME|FILE"), "a built-in scenario or a scenario file (default large-cluster, unless there is a trace)"},
		{"queues", Load, AsGiven, verbatim(&o.Queues, "FILE"), "take the queues from this capacity-scheduler.xml"},
		{"yarn-site", Load, AsGiven, verbatim(&o.YarnSite, "FILE"), "take preemption, allocation and reservation settings from this yarn-site.xml"},
		{"trace", Load, AsGiven, verbatim(&o.Trace, "FILE"), "play this SLS or SYNTH trace, until its jobs end unless --duration is given"},
		{"topology", Load, AsGiven, verbatim(&o.Topology, "FILE"), "take the nodes from this SLS node file"},
		{"nodes", Load, Apart, Count(&o.Nodes), "nodes in the cluster; generated load grows in proportion (default: the scenario's)"},
		{"reservations", Load, Resolved, Count(&o.Reservations), "reservations active at once (default: the scenario's)"},
		{"duration", Load, Resolved, Duration(&o.Duration), "length of the measured window (default: the scenario's; a forecast of a built-in one covers its whole cycle)"},
		{"speed", Load, AsGiven, factor(&o.Speed), "play the load X times faster"},
		{"workers", Load, Resolved, Count(&o.Workers), "scheduler workers, at most 256 (default: the scenario's, or 1)"},
		{"preempt-on", Load, AsGiven, optional(&o.PreemptOn, "LANE", locking.ParseLane), "where preemption events are applied: dispatcher, scheduler or goroutine (default: the strategy's)"},
		{"cost-model", Load, Resolved, verbatim(&o.CostModel, "NAME|FILE"), "give operations a weight: none, yarn, yarn-jvm or a cost-model file (default: the scenario's costs)"},
		{"cost", Load, Apart, costList{&o.Costs, CostSet, "OPERATION=COST"}, "set one operation's whole cost, such as 40us or '{cpu: 60us, under: node}'; may be repeated"},
		{"cost-under", Load, AsGiven, costList{&o.Costs, CostUnder, "OPERATION=LOCK"}, "pay one operation's cost under this lock, or under none; may be repeated"},
		{"cost-scale", Load, AsGiven, costList{&o.Costs, CostScale, "OPERATION=FACTOR"}, "multiply one operation's whole cost or, as all=2, every cost; may be repeated"},
		{"cost-flat", Load, AsGiven, costList{&o.Costs, CostFlat, "OPERATION"}, "keep one operation's cost from growing with any count; may be repeated"},
		{"seed", Load, Apart, Seed(&o.Seed), "seed of the load (default: the scenario's)"},
		{"unmetered", Measured, AsGiven, Parsed(&o.Unmetered, "bool", strconv.ParseBool), "turn off the lock meter and lag blame, to see what they cost"},
		{"forecast-cores", Measured, Apart, Count(&o.ForecastCores), "do not measure, but forecast the run on N virtual cores; it needs costs"},
		{"profile", OneRun, Apart, verbatim(&o.Profile, "DIR"), "write cpu, mutex, block, heap, lag and locks profiles into DIR"},
	}
}

// AddFlags adds the flags of a scope to a set, and leaves the strategy to the command.
// From then on the files that they name are read only once.
func (o *Options) AddFlags(set *pflag.FlagSet, scope Scope) {
	o.Files = cmp.Or(o.Files, new(text.Files))
	o.addFlags(set, scope)
}

func (o *Options) addFlags(set *pflag.FlagSet, scope Scope) {
	for _, f := range o.flags() {
		if f.scope <= scope {
			added := set.VarPF(f.value, f.Name, "", f.usage)
			if f.isSwitch() {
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
		if value := f.value.String(); value != "" && !slices.Contains(except, f.Name) {
			given = append(given, Setting{f.Name, value})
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

// Flags is a command line for people, with the strategy if it is set: --strategy rwlock --nodes 500.
func (o Options) Flags() (args []string) {
	if o.Strategy != "" {
		args = append(args, "--strategy", o.Strategy)
	}
	for _, f := range o.flags() {
		switch value := f.value.String(); {
		case value == "":
		case f.isSwitch():
			args = append(args, "--"+f.Name)
		default:
			args = append(args, "--"+f.Name, value)
		}
	}
	return args
}

// Parse reads what [Options.Args] or [Options.Flags] wrote. It reads no file.
func Parse(args []string) (o Options, err error) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	o.addFlags(set, OneRun)
	set.StringVar(&o.Strategy, "strategy", "", "")
	if err := set.Parse(args); err != nil {
		return Options{}, Error{err}
	}
	if set.NArg() > 0 {
		return Options{}, Errorf("expected only flags, found %q", set.Arg(0))
	}
	return o, nil
}
