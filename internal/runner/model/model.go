// Package model replays a scheduler's events, one at a time, and says which
// rule an event breaks. It is the core's naive twin: it shares the core's types
// but none of its arithmetic, so a fault there cannot hide here.
//
// The events are those of [core.Hooks.Observe], in the order of its calls.
package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core"
)

// The rules. Every error begins with one.
const (
	ruleNodeMax   = "no node is over-filled"
	ruleQueueMax  = "no queue passes its maximum"
	ruleUserMax   = "no user passes the limit"
	ruleServed    = "no ask is over-served"
	ruleStrict    = "a strict ask stays on its hosts"
	ruleOnce      = "each container starts once and ends once"
	ruleKill      = "a kill follows a standing mark or an over-committed node"
	ruleMarks     = "marks add up"
	ruleHolds     = "holds add up"
	rulePlan      = "the plan is never overbooked"
	ruleCounters  = "the counters match"
	ruleLifecycle = "nodes and applications come and go in order"
)

func broken(rule, format string, args ...any) error {
	return fmt.Errorf("broken rule %q: %s", rule, fmt.Sprintf(format, args...))
}

// Model is what the events so far add up to. It keeps nothing that has ended.
// It is for one goroutine, and means nothing after its first error.
type Model struct {
	minAllocation amount

	clock      int64 // events applied
	cluster    limit
	queues     []*queue // root first
	byPath     map[string]*queue
	nodes      map[core.NodeID]*node
	apps       map[core.AppID]*app
	containers map[core.ContainerID]container

	// Workers may be observed in another order than they drew their numbers:
	// every container up to numbered has been granted, and so have those in early.
	numbered core.ContainerID
	early    map[core.ContainerID]bool
	grants   int64
}

// New returns the model of a scheduler that has seen nothing yet.
func New(config core.Config) *Model {
	m := &Model{
		byPath: map[string]*queue{}, nodes: map[core.NodeID]*node{}, apps: map[core.AppID]*app{},
		containers: map[core.ContainerID]container{}, early: map[core.ContainerID]bool{},
	}
	m.minAllocation = amountOf(config.MinAllocation)
	if config.MemoryOnly {
		m.minAllocation.vcores = 0
	}
	m.addQueue(nil, core.QueueConfig{Name: "root", Share: 1, Max: 1, Children: config.Queues}, config.MemoryOnly)
	return m
}

// Apply takes the next event. An error names the rule that it breaks.
func (m *Model) Apply(e core.Event) error {
	m.clock++
	if err := m.apply(&e); err != nil {
		return fmt.Errorf("event %d: %w", m.clock, err)
	}
	return nil
}

func (m *Model) apply(e *core.Event) error {
	switch e.Kind {
	case core.Granted:
		return m.grant(e)
	case core.Completed, core.Released, core.Killed, core.Lost:
		return m.end(e)
	case core.Confirmed:
		return m.confirm(e)
	case core.Marked, core.Unmarked:
		return m.mark(e)
	case core.Held:
		return m.hold(e)
	case core.Unheld:
		return m.unhold(e)
	case core.Submitted:
		return m.submit(e)
	case core.Moved, core.Finished, core.Asked, core.Withdrawn:
		return m.changeApp(e)
	case core.Joined, core.Resized, core.Removed, core.Offered:
		return m.changeNode(e)
	case core.Stepping, core.Admitted, core.Booked, core.Expired, core.Dropped:
		return m.changePlan(e)
	case core.Rejected:
		return nil
	}
	return fmt.Errorf("the model does not know events of kind %d", e.Kind)
}

// Check compares the scheduler's counters with the model's. The scheduler must
// be at rest, and all its events applied.
func (m *Model) Check(totals core.Totals) error {
	if len(totals.Queues) != len(m.queues) {
		return broken(ruleCounters, "the scheduler has %d queues, and its configuration %d", len(totals.Queues), len(m.queues))
	}
	var faults []error
	if totals.Grants != m.grants {
		faults = append(faults, broken(ruleCounters, "the scheduler counts %d grants, and its events %d", totals.Grants, m.grants))
	}
	if len(m.early) > 0 {
		faults = append(faults, broken(ruleOnce, "container %d was never granted, but later ones were", m.numbered+1))
	}
	for i, q := range m.queues {
		faults = append(faults, q.compare(totals.Queues[i], m.cluster.now))
	}
	for _, id := range slices.Sorted(maps.Keys(m.apps)) {
		for serial, k := range m.apps[id].asks {
			if k.holds > k.pending {
				faults = append(faults, broken(ruleHolds, "ask %d of application %d has %d holds for %d pending", serial, id, k.holds, k.pending))
			}
		}
	}
	return errors.Join(faults...)
}
