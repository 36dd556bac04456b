package input

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/scenarios"
)

// adapt gives a scenario the settings of Hadoop's files, and moves its load to their queues if they have any.
func (l *loader) adapt(sc *scenario.Scenario) (err error) {
	borrowed, written, offers := borrowersGuarantee(sc), outline(sc), offersToFill(sc)
	if l.Queues == "" && l.Trace != "" {
		sc.Scheduler.Queues = nil
	}
	if sc.Scheduler, err = l.scheduler(sc.Scheduler, sc.Capacity()); err != nil {
		return err
	}
	fitWarmup(sc, offers)
	l.adaptDefault(sc)
	if source := cmp.Or(l.Queues, l.Trace); source != "" {
		if err := spread(sc, borrowed); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		if (sc.Expects.Preemptions || sc.Name == scenarios.Default) && sc.Scheduler.Preemption != nil {
			provokePreemption(sc)
		}
	} else if sc.Reservations != nil && !slices.ContainsFunc(sc.Leaves(), scenario.Leaf.Reservable) {
		return fmt.Errorf("%s: reservations are turned off, and %s needs them; choose another scenario", l.YarnSite, sc.Name)
	}
	if err := sc.Check(); err != nil {
		return fmt.Errorf("%s with %s: %w", sc.Name, cmp.Or(l.Queues, l.Trace, l.YarnSite), err)
	}
	l.adapted = written.changesTo(outline(sc))
	return nil
}

// adaptDefault fits the default scenario to Hadoop's files, since a user who gave only those did not ask for reservations.
func (l *loader) adaptDefault(sc *scenario.Scenario) {
	if p := sc.Scheduler.Preemption; p != nil && sc.Name == scenarios.Default {
		fitWaves(sc, p, l.Queues != "")
	}
	if l.Scenario == "" && l.Reservations == 0 && !slices.ContainsFunc(sc.RunnableLeaves(), scenario.Leaf.Reservable) {
		l.warn("%s: no queue is reservable, so %s runs without its reservations", cmp.Or(l.Queues, l.YarnSite), sc.Name)
		sc.Reservations, sc.Expects.Reservations = nil, false
	}
}

// fitWaves makes the default's waves outlast a slower kill. Other queues do not keep the teams' room apart,
// so there the waves come together, and the window opens just before the second round that can kill.
func fitWaves(sc *scenario.Scenario, policy *preempt.Policy, onOtherQueues bool) {
	const justBefore = 100 * time.Millisecond
	usual := scenario.DefaultPreemption()
	killsBy := (policy.KillAfter+policy.Interval-1)/policy.Interval*policy.Interval + policy.Interval
	longer := max(killsBy-usual.KillAfter-usual.Interval, 0)
	for i := range sc.Workloads {
		if w := &sc.Workloads[i]; w.ComesInWaves() {
			w.Lifetime += longer
			w.Every += longer
			w.Stagger = !onOtherQueues
		}
	}
	sc.LeadIn += longer
	if onOtherQueues {
		sc.LeadIn, sc.FixedRounds = max(killsBy-justBefore, 0), true
	}
}
