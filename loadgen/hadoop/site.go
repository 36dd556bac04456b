package hadoop

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// ReadSite reads a yarn-site.xml, and the files that it includes.
func (f *Files) ReadSite(name string, data []byte) (err error) {
	f.site, err = f.readXML(name, data, "yarn-site.xml")
	var ofYarn, ofQueues int
	for key := range f.site.properties {
		if strings.HasPrefix(key, schedulerKeys) {
			ofQueues++
		} else if strings.HasPrefix(strings.ToLower(key), "yarn.") {
			ofYarn++
		}
	}
	switch {
	case err != nil:
	case ofYarn == 0 && f.site.properties[rootQueuesKey].value != "":
		return fmt.Errorf("%s: expected a yarn-site.xml, found a capacity-scheduler.xml, which goes to --queues", name)
	case ofYarn+ofQueues == 0 && len(f.site.properties) > 0:
		return fmt.Errorf("%s: expected a yarn-site.xml, found a Hadoop configuration with no key under yarn", name)
	}
	return err
}

// properties are those of both XML files. As in Hadoop, the queue file's value wins unless the site's is final.
func (f *Files) properties() properties {
	merged := properties{}
	for key, p := range f.site.properties {
		p.ofSite = true
		merged[key] = p
	}
	for key, p := range f.queues.properties {
		if !merged[key].hasValue || !strings.HasPrefix(key, minimumKeys) {
			merged.add(key, p)
		}
	}
	return merged
}

const planStepKey = reservationKeys + "planfollower.time-step"

// readSite reads the keys that a yarn-site.xml may set without a queue file.
func (t *tree) readSite(config *core.Config, base core.Config, hasSite bool) {
	const reservationsKey = reservationKeys + "enable"
	t.reservations = t.flag(reservationsKey, true)
	t.reservationsByDefault = hasSite && !t.has(reservationsKey)
	t.planStep = t.milliseconds(planStepKey, planStep(base), 1)
	config.Preemption = t.preemption(base.Preemption, hasSite)
	config.Async = t.async(base.Async)
	config.MinAllocation = resource.Amount{
		Memory: t.minimum("mb", defaultContainer.Memory, scenario.MaxMemory),
		VCores: t.minimum("vcores", defaultContainer.VCores, scenario.MaxVCores),
	}
}

func (t *tree) minimum(unit string, fallback, most int64) int64 {
	key := minimumKeys + unit
	if t.has(key) && !t.properties[key].ofSite {
		t.read[key] = true
		t.notes.add(key, "as in Hadoop, this is read only from yarn-site.xml, which goes to --yarn-site")
		return fallback
	}
	return t.integer(key, fallback, 1, most)
}

// replan returns a copy of a tree with the site's plan step, or with no plans if it turns them off.
func (t *tree) replan(queues []core.QueueConfig) []core.QueueConfig {
	queues = slices.Clone(queues)
	for i := range queues {
		q := &queues[i]
		q.Children = t.replan(q.Children)
		if !t.reservations {
			q.Plan = nil
		} else if q.Plan != nil && t.has(planStepKey) {
			q.Plan = new(*q.Plan)
			q.Plan.Step = t.planStep
		}
	}
	return queues
}

// planStep returns the step of the first plan in a tree, or else the default.
func planStep(config core.Config) time.Duration {
	for _, leaf := range (&scenario.Scenario{Scheduler: config}).Leaves() {
		if leaf.Reservable() {
			return leaf.Plan.Step
		}
	}
	return scenario.DefaultPlan().Step
}

func (t *tree) preemption(base *preempt.Policy, hasSite bool) *preempt.Policy {
	policy, before := scenario.DefaultPreemption(), len(t.read)
	if base != nil {
		policy = *base
	}
	policy = preempt.Policy{
		Interval:    t.milliseconds(preemptionKeys+"monitoring_interval", policy.Interval, 1),
		KillAfter:   t.milliseconds(preemptionKeys+"max_wait_before_kill", policy.KillAfter, 0),
		PerRound:    t.number(preemptionKeys+"total_preemption_per_round", policy.PerRound, 0, 1),
		DeadZone:    t.number(preemptionKeys+"max_ignored_over_capacity", policy.DeadZone, 0, 1000),
		Damping:     t.number(preemptionKeys+"natural_termination_factor", policy.Damping, 0, 1),
		ObserveOnly: t.flag(preemptionKeys+"observe_only", policy.ObserveOnly),
	}
	const key = monitorKeys + "enable"
	tuned, on := len(t.read) > before, t.flag(key, base != nil)
	switch {
	case t.has(key):
	case on && hasSite:
		t.notes.add(key, "Hadoop would not preempt, but the scenario does, because this is not set")
	case !on && tuned:
		t.notes.add(key, "preemption is tuned but off; use a scenario with preemption, or set this to true")
	}
	if !on {
		return nil
	}
	return &policy
}
