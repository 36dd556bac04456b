package scenario

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
)

// defaultWindow is how long a scenario with no duration lasts after its last event.
const defaultWindow = 10 * time.Second

// defaultCallers does not follow the cores, so that the load is the same on every machine.
const defaultCallers = 2

// Overrides replaces parts of a file before the rest is checked against them.
type Overrides struct {
	// Nodes replaces the file's nodes, and DefaultNodes stands in when it has none.
	Nodes, DefaultNodes []Node
	// NodeCount resizes the cluster. Generated load follows any change to the file's cluster.
	NodeCount int
	// Reservations replaces the number of active reservations, if the file generates any.
	Reservations int
	// Scheduler, when not nil, replaces the file's own for a cluster of this total capacity, before the load is read.
	Scheduler func(own core.Config, total resource.Amount) (core.Config, error)
	// Written, when not nil, gains the keys that the file gives, without their places in lists, such as queues.plan.window.
	Written map[string]bool
}

// Parse reads a scenario file. The scenario is called name, less any folder and extension.
func Parse(name string, data []byte) (*Scenario, error) { return Overrides{}.Parse(name, data) }

// Parse reads a scenario file with parts of it replaced.
func (o Overrides) Parse(name string, data []byte) (*Scenario, error) {
	file, err := document(&source{name: name, written: o.Written}, data, "--scenario takes a scenario in YAML",
		"version", "description", "seed", "warmup", "lead-in", "duration", "expects", "strategies", "measure", "max-lag", "workers",
		"cost-model", "costs", "cluster", "scheduler", "queues", "preemption", "events", "workloads", "reservations", "readers", "churn", "burst")
	if err != nil {
		return nil, err
	}
	file.get("version").choice("1")
	cluster := file.get("cluster").section("heartbeat", "poll", "callers", "nodes")
	sc := &Scenario{
		Name:        strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)),
		Description: file.get("description").prose(),
		Seed:        file.get("seed").seed(1),
		Warmup:      file.get("warmup").duration(0, 0),
		LeadIn:      file.get("lead-in").duration(0, 0),
		Heartbeat:   cluster.get("heartbeat").duration(time.Second, MinPeriod),
		Scheduler:   readScheduler(file),
		Callers:     cluster.get("callers").integer(defaultCallers, 1, MaxGoroutines),
		Workers:     file.get("workers").integer(0, 1, MaxGoroutines),
		Measure:     readMeasure(file.get("measure")),
		MaxLag:      file.get("max-lag").duration(0, time.Microsecond),
		Expects:     readExpectations(file.get("expects")),
	}
	for _, name := range file.get("strategies").oneOrMore() {
		sc.Strategies = append(sc.Strategies, name.prose())
	}
	sc.CostModel = readScenarioCosts(file, sc.Name)
	sc.Poll = cluster.get("poll").duration(sc.Heartbeat, MinPeriod)
	var grown growth
	sc.Nodes, grown = o.readNodes(cluster.get("nodes"))
	if o.Scheduler != nil && !file.failed() {
		sc.Scheduler, file.source.err = o.Scheduler(sc.Scheduler, sc.Capacity())
	}
	sc.readLoad(file, cluster)
	if file.failed() {
		return nil, file.source.err
	}
	sc.grow(grown)
	if o.Reservations > 0 && sc.Reservations != nil {
		sc.Reservations.Active = o.Reservations
	}
	if err := sc.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return sc, nil
}

// readLoad reads what names the queues and the nodes, and how long it lasts.
func (sc *Scenario) readLoad(file, cluster section) {
	if len(sc.Scheduler.Queues) == 0 {
		file.get("queues").fail("expected at least one queue, such as [{name: default, capacity: 100}]")
	}
	if file.failed() {
		return
	}
	tree := newQueueTree(sc.Leaves())
	sc.readGenerated(file, cluster, tree)
	sc.readEvents(file.get("events"), tree)
	window, least := defaultWindow, time.Nanosecond
	if sc.Burst != nil {
		window, least = 0, 0
	} else if n := len(sc.Events); n > 0 {
		window += sc.Events[n-1].At
	}
	sc.Duration = file.get("duration").duration(window, least)
	if sc.Burst != nil && sc.LeadIn > 0 {
		file.get("lead-in").fail("a burst is measured from its first ask, and so has no lead-in")
	}
}

// DefaultScheduler returns the settings of a file that gives none.
func DefaultScheduler() core.Config {
	return core.Config{GrantsPerHeartbeat: 100, NodeDelay: 40, RackDelay: -1}
}

// DefaultPreemption returns Hadoop's settings of the proportional policy.
func DefaultPreemption() preempt.Policy {
	return preempt.Policy{Interval: 3 * time.Second, KillAfter: 15 * time.Second, PerRound: 0.1, DeadZone: 0.1, Damping: 0.2}
}

func readScheduler(file section) core.Config {
	s := file.get("scheduler").section("calculator", "grants-per-heartbeat", "off-switch-per-heartbeat", "node-delay", "rack-delay", "async")
	defaults := DefaultScheduler()
	return core.Config{
		MemoryOnly:            s.get("calculator").either(defaults.MemoryOnly, "dominant", "memory"),
		GrantsPerHeartbeat:    s.get("grants-per-heartbeat").integer(defaults.GrantsPerHeartbeat, 0, MaxCount),
		OffSwitchPerHeartbeat: s.get("off-switch-per-heartbeat").integer(defaults.OffSwitchPerHeartbeat, 0, MaxCount),
		NodeDelay:             s.get("node-delay").integer(defaults.NodeDelay, 0, MaxCount),
		RackDelay:             s.get("rack-delay").integer(defaults.RackDelay, -1, MaxCount),
		Async:                 readAsync(s.get("async")),
		Queues:                readQueues(file.get("queues")),
		Preemption:            readPreemption(file.get("preemption")),
	}
}

// DefaultAsync returns Hadoop's settings of asynchronous scheduling.
func DefaultAsync() core.Async { return core.Async{Threads: 1, Interval: 5 * time.Millisecond} }

func readAsync(v value) *core.Async {
	s, on := v.switched("threads", "interval")
	if !on {
		return nil
	}
	defaults := DefaultAsync()
	return &core.Async{
		Threads:  s.get("threads").integer(defaults.Threads, 1, MaxGoroutines),
		Interval: s.get("interval").duration(defaults.Interval, MinPeriod),
	}
}

func readPreemption(v value) *preempt.Policy {
	s, on := v.switched("interval", "kill-after", "per-round", "dead-zone", "damping", "observe-only")
	if !on {
		return nil
	}
	defaults := DefaultPreemption()
	return &preempt.Policy{
		Interval:    s.get("interval").duration(defaults.Interval, MinPeriod),
		KillAfter:   s.get("kill-after").duration(defaults.KillAfter, 0),
		PerRound:    s.get("per-round").fraction(defaults.PerRound),
		DeadZone:    s.get("dead-zone").fraction(defaults.DeadZone),
		Damping:     s.get("damping").fraction(defaults.Damping),
		ObserveOnly: s.get("observe-only").flag(false),
	}
}

func readMeasure(v value) sample.Unit {
	if !v.present() {
		return ""
	}
	var names []string
	for _, unit := range sample.DirectedUnits() {
		names = append(names, string(unit))
	}
	return sample.Unit(names[v.choice(names...)])
}

func readExpectations(v value) Expectations {
	var e Expectations
	flags := []*bool{&e.Grants, &e.Preemptions, &e.Reservations, &e.Reads, &e.Churn}
	for _, item := range v.oneOrMore() {
		*flags[item.choice("grants", "preemptions", "reservations", "reads", "churn")] = true
	}
	return e
}

// readSize reads the memory and vcores of a container or a node.
func readSize(s section) resource.Amount {
	return resource.Amount{Memory: s.need("memory").memory(1, 1), VCores: int64(s.get("vcores").integer(1, 1, MaxVCores))}
}

func readMaster(v value) resource.Amount {
	if !v.present() {
		return resource.Amount{}
	}
	return readSize(v.section("memory", "vcores"))
}
