package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// Audit recounts nodes, applications and queues against each other. It must be called at rest.
func (s *Scheduler) Audit() error {
	au := &audit{s: s}
	fromNodes := au.nodes()
	fromQueues := au.queue(s.root)
	agree(au, "containers on nodes and in applications", fromNodes.running, fromQueues.running)
	agree(au, "resources on nodes and in queues", fromNodes.used, fromQueues.used)
	agree(au, "holds on nodes and in applications", fromNodes.holds, fromQueues.holds)
	agree(au, "applications in queues and submitted", int64(au.apps), s.appCount.Load())
	mapped := 0
	for range s.apps.Values() {
		mapped++
	}
	agree(au, "applications in queues and in the map of applications", au.apps, mapped)
	return errors.Join(au.faults...)
}

type audit struct {
	s      *Scheduler
	apps   int
	faults []error
}

// tally is a recount of some part of the cluster.
type tally struct {
	used, wanted, held, claimed resource.Amount
	running, pending, holds     int64
}

func (t *tally) add(o tally) {
	t.used, t.wanted = t.used.Add(o.used), t.wanted.Add(o.wanted)
	t.held, t.claimed = t.held.Add(o.held), t.claimed.Add(o.claimed)
	t.running += o.running
	t.pending += o.pending
	t.holds += o.holds
}

func (au *audit) fail(format string, args ...any) {
	const enough = 10
	if len(au.faults) < enough {
		au.faults = append(au.faults, fmt.Errorf(format, args...))
	}
}

func agree[T comparable](au *audit, what string, recounted, recorded T) {
	if recounted != recorded {
		au.fail("%s: %+v against %+v", what, recounted, recorded)
	}
}

func (au *audit) nodes() (all tally) {
	var total resource.Amount
	var live, marked int64
	for i := range au.s.known {
		n := &au.s.known[i]
		if n.live.Load() {
			total, live = total.Add(n.capacity), live+1
		} else if len(n.containers)+len(n.holds) > 0 {
			au.fail("node %d has left, but has containers or holds", n.id)
		}
		own, marks := au.node(n)
		all.add(own)
		marked += marks
	}
	agree(au, "the cluster's capacity", total, au.s.cluster())
	agree(au, "the number of nodes", live, au.s.nodeCount.Load())
	agree(au, "marked containers and the map of marks", marked, int64(len(slices.Collect(au.s.marks.Values()))))
	return all
}

func (au *audit) node(n *node) (own tally, marked int64) {
	var killed resource.Amount
	var warned int32
	for i, c := range n.containers {
		switch {
		case c.node != n || int(c.index) != i || c.state == gone:
			au.fail("node %d lists container %d, which is not there", n.id, c.id)
		case c.state == dying:
			killed = killed.Add(c.size())
		default:
			own.add(tally{used: c.size(), running: 1})
		}
		switch c.mark {
		case forRequest:
			marked++
		case forShrinking:
			warned++
		}
	}
	if own.used.Add(killed) != n.used || killed != n.dying || warned != n.warned {
		au.fail("node %d runs %v and is stopping %v, but records %v in all and %v stopping", n.id, own.used, killed, n.used, n.dying)
	}
	for _, h := range n.holds {
		own.holds++
		if h.over || !slices.Contains(h.ask.holds, h) {
			au.fail("node %d has a hold that application %d does not", n.id, h.ask.app.id)
		}
	}
	return own, marked
}

func (au *audit) queue(q *queue) (all tally) {
	name := "queue " + q.home.name + " " + string(q.reservation)
	var booked resource.Amount
	for child := range q.children.All() {
		all.add(au.queue(child))
		booked = booked.Add(resource.Unpack(child.booked.Load()))
	}
	if q.isLeaf() {
		all = au.leaf(q, name)
	}
	agree(au, name+": resources used", all.used, amountOf(&q.used))
	agree(au, name+": resources claimed", all.claimed, amountOf(&q.claimed))
	if q.isConfigured() && len(q.config.Children) == 0 {
		agree(au, name+": containers running, pending and held",
			[3]int64{all.running, all.pending, all.holds}, [3]int64{q.home.running.Load(), q.home.pending.Load(), q.home.holds.Load()})
	}
	if q.reservations != nil {
		agree(au, name+": resources booked", booked, resource.Unpack(q.booked.Load()))
		if err := q.reservations.plan.Audit(); err != nil {
			au.fail("%s: %w", name, err)
		}
	}
	// A rank may lag a small change of the cluster's size, but never whether the queue wants anything.
	if q.parent != nil && !q.slot.Shows(q.demand(au.s.cluster()).Smallest) {
		au.fail("%s: its parent's ranking is stale", name)
	}
	return all
}

func (au *audit) leaf(q *queue, name string) (all tally) {
	var activeUsers int64
	for u := range q.allUsers() {
		var own tally
		var asking int64
		for app := range u.apps.All() {
			own.add(au.app(app))
			asking += app.ifAdmitted(app.pending)
		}
		if q.limitsUsers() {
			agree(au, name+": resources of user "+u.name, own.used, amountOf(&u.used))
			activeUsers += min(asking, 1)
		}
		if q.limitsUsers() && (!u.slot.Shows(u.apps.Top().Smallest) || !u.slot.ShowsUse(u.rankedUse())) {
			au.fail("%s: its ranking of users is stale", name)
		}
		all.add(own)
	}
	agree(au, name+": users who are asking", activeUsers, q.activeUsers.Load())
	agree(au, name+": resources pending", all.wanted, resource.Amount{Memory: q.pendingMemory.Load(), VCores: q.pendingVCores.Load()})
	agree(au, name+": resources held", all.held, amountOf(&q.held))
	return all
}

func (au *audit) app(app *app) (own tally) {
	au.apps++
	if au.s.apps.Load(app.id) != app {
		au.fail("application %d is in a queue, but not in the map of applications", app.id)
	}
	for c := app.newest; c != nil; c = c.older {
		own.add(tally{used: c.size(), running: 1})
		if on := c.node.containers; c.state != running || int(c.index) >= len(on) || on[c.index] != c {
			au.fail("application %d lists container %d, which node %d does not run", app.id, c.id, c.node.id)
		}
	}
	for k := app.newestAsk; k != nil; k = k.older {
		holds := int64(len(k.holds))
		own.add(tally{
			wanted: k.Size.Times(k.pending), pending: k.pending,
			held: k.Size.Times(holds), claimed: k.Size.Times(k.pending - k.unclaimed()), holds: holds,
		})
		misplaced := func(p listing) bool {
			return (p.group == nil) != (app.master != nil) || p.group != nil && p.group.user != app.user
		}
		if k.Strict != (len(k.listings) > 0) || slices.ContainsFunc(k.listings, misplaced) {
			au.fail("application %d has an ask that its hosts do not list as they should", app.id)
		}
		if k.pending <= 0 || holds > k.pending {
			au.fail("application %d has an ask with %d pending and %d holds", app.id, k.pending, holds)
		}
	}
	if recorded := (tally{app.used, app.wanted, app.held, app.claimed, app.running, app.pending, app.holds}); own != recorded {
		au.fail("application %d: %+v against %+v", app.id, own, recorded)
	}
	if !app.slot.Shows(app.demand().Smallest) {
		au.fail("application %d: its queue's ranking is stale", app.id)
	}
	return own
}
