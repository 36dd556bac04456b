package input

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/loadgen/scenario"
)

// Purpose is what a command does with a run.
type Purpose uint8

// The purposes. Timing is a measurement or a forecast.
const (
	Timing Purpose = iota
	Simulating
	Verifying
)

// idle is a setting, and why it would do nothing. The reason is empty if it has its effect.
type idle struct{ name, why string }

func when(holds bool, why string) string {
	if holds {
		return why
	}
	return ""
}

// CheckUse refuses a flag that would do nothing in a run, and warns of each such key of a user's
// scenario file. A key is never refused: one file serves every command, and older files must open.
func CheckUse(run *Run, purpose Purpose) (warnings []string, err error) {
	given := run.Options.Given()
	for _, flag := range idleFlags(run, purpose) {
		if flag.why != "" && slices.ContainsFunc(given, func(s Setting) bool { return s.Name == flag.name }) {
			return nil, Errorf("--%s would do nothing: %s", flag.name, flag.why)
		}
	}
	// Printed commands repeat a run with its seed, whatever the load, so this flag is only warned of.
	if why := whySeedIsIdle(run, purpose); why != "" && run.Options.Seed != nil {
		warnings = append(warnings, "--seed does nothing: "+why)
	}
	if run.Written == nil {
		return warnings, nil
	}
	keys := slices.DeleteFunc(idleKeys(run, purpose), func(key idle) bool { return key.why == "" || !run.Written[key.name] })
	for _, key := range slices.Concat(keys, idleLoad(run.Scenario)) {
		warnings = append(warnings, fmt.Sprintf("%s: %s does nothing: %s", run.Options.Scenario, key.name, key.why))
	}
	return warnings, nil
}

const (
	serial  = "simulate plays the load on one goroutine"
	untimed = "in simulate no operation takes time"
)

func idleFlags(run *Run, purpose Purpose) []idle {
	if purpose == Simulating {
		return notForSimulating()
	}
	sc, o := run.Scenario, run.Options
	shrinks := sc.Churn.Resizes > 0 || hasEvent(sc, func(e scenario.Event) bool { return e.Kind == scenario.Resize })
	marks := sc.Scheduler.Preemption != nil && !sc.Scheduler.Preemption.ObserveOnly
	return []idle{
		{"preempt-on", cmp.Or(when(!run.HasScheduler(), "the harness alone preempts nothing"),
			when(sc.Scheduler.Preemption == nil && !shrinks, sc.Name+" has no preemption, and shrinks no node"),
			when(!marks && !shrinks, "the preemption of "+sc.Name+" only observes"))},
		{"speed", when(purpose == Timing && isOnlyBurst(sc), "a burst is offered as fast as it is taken")},
		{"profile", when(o.ForecastCores > 0 && o.Unmetered, "a forecast has only the profiles of lag and locks, which --unmetered turns off")},
	}
}

func notForSimulating() []idle {
	flags := []idle{{"workers", serial}, {"preempt-on", serial}, {"cost-model", untimed}}
	for kind := range costKinds {
		flags = append(flags, idle{kind.Flag(), untimed})
	}
	return flags
}

// NotForSimulating names the flags that simulate refuses, whatever the load.
func NotForSimulating() (names []string) {
	for _, flag := range notForSimulating() {
		names = append(names, flag.name)
	}
	return names
}

func idleKeys(run *Run, purpose Purpose) []idle {
	sc, o := run.Scenario, run.Options
	simulating, generated := purpose == Simulating, len(sc.Workloads) > 0 || sc.Reservations != nil
	unjudged := when(purpose != Timing, "only a timed run is judged and ranked")
	submits := generated || sc.Burst != nil || len(sc.Jobs) > 0 || hasEvent(sc, func(e scenario.Event) bool { return e.Kind == scenario.Submit })
	noHosts := when(!namesHosts(sc), "no ask prefers a host")
	policy := sc.Scheduler.Preemption
	return []idle{
		{"seed", whySeedIsIdle(run, purpose)},
		{"warmup", when(!generated && sc.Churn.Rate() == 0, "only workloads, reservations and churn are played in it")},
		{"duration", when(o.Trace != "" && o.Duration == 0, "a trace is played until its jobs end, unless --duration is given")},
		{"expects", unjudged},
		{"measure", unjudged},
		{"max-lag", unjudged},
		{"workers", cmp.Or(when(simulating, serial), when(purpose == Verifying && o.Workers == 0, "verify has workers of its own, which --workers sets"))},
		{"cost-model", when(simulating, untimed)},
		{"costs", when(simulating, untimed)},
		{"cluster.callers", when(!generated && sc.Burst == nil, "only generated applications are shared among callers")},
		{"cluster.poll", when(!submits, "the scenario has no application")},
		{"scheduler.node-delay", noHosts},
		{"scheduler.rack-delay", noHosts},
		{"preemption.kill-after", when(policy != nil && policy.ObserveOnly, "observe-only marks nothing")},
		{"queues.plan.window", when(!slices.ContainsFunc(sc.Leaves(), limitsAverage), "no plan has an average-percent below 100")},
		{"readers", when(sc.Readers.Rate() == 0, "its rates are all 0")},
		{"churn", when(sc.Churn.Rate() == 0, "its rates are both 0")},
	}
}

// idleLoad finds the keys within lists, which are known to be written by their values.
func idleLoad(sc *scenario.Scenario) (found []idle) {
	for _, w := range sc.Workloads {
		if w.Strict > 0 && w.Local == 0 {
			found = append(found, idle{"strict in workload " + w.Name, "it is a fraction of local, which is 0"})
		}
		if w.Priority != 0 {
			found = append(found, idle{"priority in workload " + w.Name, "it orders the asks of one application, and these all have the same"})
		}
	}
	if closes := sc.LeadIn + sc.Duration; sc.Duration > 0 && hasEvent(sc, func(e scenario.Event) bool { return e.At > closes }) {
		found = append(found, idle{fmt.Sprintf("an event after %v", closes), "the run is over by then"})
	}
	return found
}

func whySeedIsIdle(run *Run, purpose Purpose) string {
	sc := run.Scenario
	draws := len(sc.Workloads) > 0 || sc.Reservations != nil || sc.Churn.Rate() > 0 || len(sc.Jobs) > 0
	return when(!draws && purpose != Verifying && run.Options.ForecastCores == 0, "this load draws nothing at random")
}

// isOnlyBurst reports whether nothing in a scenario goes by the clock.
func isOnlyBurst(sc *scenario.Scenario) bool {
	return sc.Burst != nil && !sc.Burst.KeepsPoll && len(sc.Events)+len(sc.Jobs)+len(sc.Workloads) == 0 &&
		sc.Reservations == nil && sc.Readers.Rate() == 0 && sc.Churn.Rate() == 0 && sc.Scheduler.Preemption == nil && sc.Scheduler.Async == nil
}

func limitsAverage(leaf scenario.Leaf) bool { return leaf.Plan != nil && leaf.Plan.AverageShare < 1 }

func hasEvent(sc *scenario.Scenario, is func(scenario.Event) bool) bool {
	return slices.ContainsFunc(sc.Events, is)
}

func namesHosts(sc *scenario.Scenario) bool {
	prefers := func(t scenario.Task) bool { return len(t.Hosts) > 0 && !t.Strict }
	return slices.ContainsFunc(sc.Workloads, func(w scenario.Workload) bool { return w.Local > 0 && w.Strict < 1 }) ||
		hasEvent(sc, func(e scenario.Event) bool { return prefers(e.Task) }) ||
		slices.ContainsFunc(sc.Jobs, func(j scenario.Job) bool { return slices.ContainsFunc(slices.Concat(j.Phases...), prefers) })
}
