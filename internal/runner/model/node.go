package model

import (
	"slices"

	"github.com/rmbench/rmbench/core"
)

type node struct {
	live bool
	// Dying containers have been killed, and take room until the node confirms.
	capacity, running, dying amount
	containers               int
	holds                    []*ask
	unheld                   *ask  // whose hold ended last, unless a grant has followed
	offered                  int64 // the clock at its last heartbeat
}

func (n *node) overCommitted() bool { return n.running.exceeds(n.capacity) }

func (m *Model) changeNode(e *core.Event) error {
	n := m.nodes[e.Node]
	if n == nil {
		n = &node{}
		m.nodes[e.Node] = n
	}
	capacity := amountOf(e.Amount)
	switch {
	case e.Kind == core.Offered: // even after it has left: a heartbeat may have found it just before
		n.offered = m.clock
		return nil
	case e.Kind == core.Joined && n.live:
		return broken(ruleLifecycle, "node %d joins twice", e.Node)
	case e.Kind != core.Joined && !n.live:
		return broken(ruleLifecycle, "node %d changes, but is not in the cluster", e.Node)
	case e.Kind == core.Removed && n.containers+len(n.holds) > 0:
		return broken(ruleLifecycle, "node %d leaves with %d containers and %d holds", e.Node, n.containers, len(n.holds))
	case e.Kind == core.Removed:
		capacity = amount{}
	}
	m.cluster.set(m.clock, m.cluster.now.minus(n.capacity).plus(capacity))
	n.live, n.capacity = e.Kind != core.Removed, capacity
	return nil
}

// placement finds the pending ask and the node of a grant or a hold.
func (m *Model) placement(e *core.Event, rule string) (*ask, *node, error) {
	k, n := m.askOf(e), m.nodes[e.Node]
	switch {
	case k == nil || k.pending == 0:
		return nil, nil, broken(rule, "ask %d of application %d has nothing pending, but gets node %d", e.Ask, e.App, e.Node)
	case n == nil || !n.live:
		return nil, nil, broken(ruleLifecycle, "ask %d of application %d gets node %d, which is not in the cluster", e.Ask, e.App, e.Node)
	case len(k.only) > 0 && !slices.Contains(k.only, e.Node):
		return nil, nil, broken(ruleStrict, "ask %d of application %d names nodes %v, but gets node %d", e.Ask, e.App, k.only, e.Node)
	}
	return k, n, nil
}

func (m *Model) hold(e *core.Event) error {
	k, n, err := m.placement(e, ruleHolds)
	if err != nil {
		return err
	}
	if k.holds >= k.pending {
		return broken(ruleHolds, "ask %d of application %d has %d holds for %d pending, and holds node %d too", e.Ask, e.App, k.holds, k.pending, e.Node)
	}
	n.holds = append(n.holds, k)
	k.holds++
	k.app.queue.holds++
	return nil
}

func (m *Model) unhold(e *core.Event) error {
	k, n := m.askOf(e), m.nodes[e.Node]
	if n == nil || !slices.Contains(n.holds, k) {
		return broken(ruleHolds, "ask %d of application %d lets go of node %d, which it does not hold", e.Ask, e.App, e.Node)
	}
	i := slices.Index(n.holds, k)
	n.holds = slices.Delete(n.holds, i, i+1)
	n.unheld = k
	k.holds--
	k.app.queue.holds--
	k.forgetIfDone()
	return nil
}
