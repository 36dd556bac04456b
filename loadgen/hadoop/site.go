package hadoop

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// Site is a yarn-site.xml.
type Site struct {
	file       string
	properties properties
	warnings   []string
}

// ReadSite reads a yarn-site.xml, and the files that it includes.
func ReadSite(name string, data []byte) (*Site, error) {
	properties, warnings, err := readProperties(name, data, "yarn-site.xml")
	if err != nil {
		return nil, err
	}
	var ofYarn, ofQueues int
	for key, p := range properties {
		p.ofSite = true
		properties[key] = p
		if strings.HasPrefix(key, schedulerKeys) {
			ofQueues++
		} else if strings.HasPrefix(strings.ToLower(key), "yarn.") {
			ofYarn++
		}
	}
	switch {
	case ofYarn == 0 && properties[rootQueuesKey].value != "":
		return nil, fmt.Errorf("%s: expected a yarn-site.xml, found a capacity-scheduler.xml, which goes to --queues", name)
	case ofYarn+ofQueues == 0 && len(properties) > 0:
		return nil, fmt.Errorf("%s: expected a yarn-site.xml, found a Hadoop configuration with no key under yarn", name)
	}
	return &Site{name, properties, warnings}, nil
}

// With returns queues with the site's settings too. As in Hadoop, the queue file's value wins unless the site's is final.
func (s *Site) With(queues *Queues) *Queues {
	merged := maps.Clone(s.properties)
	for key, p := range queues.properties {
		if !merged[key].hasValue || !strings.HasPrefix(key, minimumKeys) {
			merged.add(key, p)
		}
	}
	return &Queues{queues.file, merged, s.file, slices.Concat(queues.warnings, s.warnings)}
}

// Configure returns base with the site's settings, for queues that do not come from a capacity-scheduler.xml.
func (s *Site) Configure(base core.Config) (config core.Config, warnings []string, err error) {
	t := newTree(s.file, s.properties)
	config = base
	t.readSite(&config, base, true)
	if t.err != nil {
		return core.Config{}, nil, t.err
	}
	if !t.reservations || t.has(planStepKey) {
		config.Queues = t.replan(base.Queues)
	}
	t.noteUnread(true, &t.ignored)
	return config, slices.Concat(s.warnings, t.ignored.warnings(s.file), t.notes.warnings(s.file)), nil
}

const planStepKey = reservationKeys + "planfollower.time-step"

// readSite reads the keys that a yarn-site.xml may set without a queue file.
func (t *tree) readSite(config *core.Config, base core.Config, hasSite bool) {
	const reservationsKey = reservationKeys + "enable"
	t.reservations = t.flag(reservationsKey, true)
	t.reservationsByDefault = hasSite && !t.has(reservationsKey)
	t.planStep = t.milliseconds(planStepKey, cmp.Or(planStep(base.Queues), scenario.DefaultPlan().Step), 1)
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
		} else if q.Plan != nil {
			q.Plan = new(*q.Plan)
			q.Plan.Step = t.planStep
		}
	}
	return queues
}

// planStep returns the step of the first plan in a tree, or zero.
func planStep(queues []core.QueueConfig) time.Duration {
	for _, queue := range queues {
		if queue.Plan != nil {
			return queue.Plan.Step
		}
		if step := planStep(queue.Children); step > 0 {
			return step
		}
	}
	return 0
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
