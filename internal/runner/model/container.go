package model

import "github.com/rmbench/rmbench/core"

type container struct {
	app           *app
	node          *node
	size          amount
	marked, dying bool
}

func (m *Model) grant(e *core.Event) error {
	k, n, err := m.placement(e, ruleServed)
	if err != nil {
		return err
	}
	switch used := n.running.plus(n.dying).plus(k.size); {
	case !m.number(e.Container):
		return broken(ruleOnce, "container %d is granted twice, now to application %d on node %d", e.Container, e.App, e.Node)
	case amountOf(e.Amount) != k.size:
		return broken(ruleServed, "container %d has %v, but ask %d of application %d is for %v", e.Container, e.Amount, e.Ask, e.App, k.size)
	case used.exceeds(n.capacity):
		return broken(ruleNodeMax, "container %d brings node %d to %v, of %v", e.Container, e.Node, used, n.capacity)
	case len(n.holds) > 0 && n.unheld != k:
		return broken(ruleHolds, "container %d of application %d takes node %d, but fills none of its holds", e.Container, e.App, e.Node)
	}
	m.containers[e.Container] = container{app: k.app, node: n, size: k.size}
	m.grants++
	n.running = n.running.plus(k.size)
	n.containers++
	n.unheld = nil
	k.pending--
	k.app.queue.pending--
	k.forgetIfDone()
	k.app.count(1, k.size)
	return m.checkMaximums(e, k.app, n)
}

// number reports whether a container's number is new.
func (m *Model) number(id core.ContainerID) bool {
	if id <= m.numbered || m.early[id] {
		return false
	}
	if id > m.numbered+1 {
		m.early[id] = true
		return true
	}
	for m.numbered++; m.early[m.numbered+1]; m.numbered++ {
		delete(m.early, m.numbered+1)
	}
	return true
}

func (m *Model) checkMaximums(e *core.Event, a *app, n *node) error {
	if r := a.reservation; r != nil {
		if most := r.maximum.forGrant(n.offered, m.clock); r.used.exceeds(most) {
			return broken(ruleQueueMax, "container %d brings reservation %s of queue %s to %v, of %v", e.Container, e.Reservation, a.queue.path, r.used, most)
		}
	}
	cluster := m.cluster.forGrant(n.offered, m.clock)
	for q := a.queue; q != nil; q = q.parent {
		if q.hasMaximum() && q.used.exceeds(q.maximum(cluster)) {
			return broken(ruleQueueMax, "container %d brings queue %s to %v, of %v", e.Container, q.path, q.used, q.maximum(cluster))
		}
	}
	return m.checkUser(e, a, n, cluster)
}

func (m *Model) running(e *core.Event) (container, error) {
	c, known := m.containers[e.Container]
	switch {
	case !known || c.dying:
		return c, broken(ruleOnce, "container %d of application %d on node %d has ended already, or was never granted", e.Container, e.App, e.Node)
	case c.app != m.apps[e.App] || c.node != m.nodes[e.Node]:
		return c, broken(ruleOnce, "container %d was not granted to application %d on node %d", e.Container, e.App, e.Node)
	}
	return c, nil
}

// end frees the queue at once. After a kill, the node is freed by confirm.
func (m *Model) end(e *core.Event) error {
	c, err := m.running(e)
	if err != nil {
		return err
	}
	n := c.node
	if e.Kind == core.Killed && !c.marked && !n.overCommitted() {
		return broken(ruleKill, "container %d has no mark, and node %d runs %v, of %v", e.Container, e.Node, n.running, n.capacity)
	}
	c.app.count(-1, amount{}.minus(c.size))
	n.running = n.running.minus(c.size)
	if e.Kind != core.Killed {
		n.containers--
		delete(m.containers, e.Container)
		return nil
	}
	for q := c.app.queue; q != nil; q = q.parent {
		q.preempted++
		q.preemptedAmount = q.preemptedAmount.plus(c.size)
	}
	c.dying = true
	n.dying = n.dying.plus(c.size)
	m.containers[e.Container] = c
	return nil
}

func (m *Model) confirm(e *core.Event) error {
	c := m.containers[e.Container]
	if !c.dying {
		return broken(ruleOnce, "node %d confirms a kill of container %d, which awaits none", e.Node, e.Container)
	}
	c.node.dying = c.node.dying.minus(c.size)
	c.node.containers--
	delete(m.containers, e.Container)
	return nil
}

func (m *Model) mark(e *core.Event) error {
	c, err := m.running(e)
	marks := e.Kind == core.Marked
	switch {
	case err != nil:
		return err
	case marks && c.marked:
		return broken(ruleMarks, "container %d is marked twice", e.Container)
	case !marks && !c.marked:
		return broken(ruleMarks, "container %d is unmarked, but has no mark", e.Container)
	case marks && c.app.queue.config.Unpreemptable && !c.node.overCommitted():
		return broken(ruleMarks, "container %d is marked in queue %s, which is unpreemptable", e.Container, c.app.queue.path)
	}
	c.marked = marks
	m.containers[e.Container] = c
	return nil
}
