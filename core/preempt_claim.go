package core

import (
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// claim is room for one container of an ask, and the victims that make it.
type claim struct {
	ask      *ask
	node     *node
	victims  []*Container  // one on another node makes room under a maximum
	markedBy time.Duration // a mark made after this is not the one that the round saw
	// parts, in place of a node, are the claims for all that a gang lacks. Victims are then those of them all.
	parts []*claim
}

// newHold returns the hold that keeps a claim's room.
func (cl *claim) newHold() *hold {
	h := &hold{ask: cl.ask, node: cl.node, claim: true}
	h.killing.Store(true)
	return h
}

// makeRoom keeps the node for the ask, if it will fit there and under every maximum, and then kills. Who may
// be killed is settled once, before the first kill: part of a set frees nothing of use.
func (s *Scheduler) makeRoom(a *kit.Actor, cl *claim) {
	k, h, victims := cl.ask, cl.newHold(), s.killable(a, cl)
	wanted := func() bool {
		return k.unclaimed() > 0 && k.Size.Fits(roomOnNode(cl.node, victims).Min(s.roomUnderMaximums(a, k, victims)))
	}
	if s.replaceHold(a, h, wanted) {
		s.killFor(a, k, []*hold{h}, victims)
	}
}

// killFor kills victims for as long as the new claims of an ask, or of its gang, stand and lack room.
// Whatever ends the need also ends the claim, under the node's lock, so no kill there can follow it.
func (s *Scheduler) killFor(a *kit.Actor, k *ask, holds []*hold, victims []*Container) {
	stillKilling := func(h *hold) bool { return h.ask.app == k.app && h.killing.Load() }
	isNeeded := func(c *Container) bool {
		return slices.ContainsFunc(c.node.holds, stillKilling) && isShort(c.node.unclaimed()) ||
			slices.ContainsFunc(holds, stillKilling) && s.sharesFullQueue(a, c, k)
	}
	for _, c := range victims {
		c.lock(a)
		if c.state == running && c.mark == forRequest && isNeeded(c) {
			if k.app.gang != nil {
				k.app.gang.killedFor.Store(true)
			}
			s.end(a, c, Killed)
		}
		c.unlock(a)
	}
	for _, h := range holds {
		h.killing.Store(false)
	}
}

// holdOverdue gives an overdue ask an ordinary hold, so that what its victims free by ending early is not taken again.
func (s *Scheduler) holdOverdue(a *kit.Actor, cl *claim) {
	k, n := cl.ask, cl.node
	h := &hold{ask: k, node: n}
	s.replaceHold(a, h, func() bool {
		if old := n.ordinaryHold(); !h.isAwaited() || len(n.holds) > 0 && (old == nil || old.ask == k) {
			return false
		}
		if int64(len(k.holds)) < k.pending {
			return true
		}
		least := k.leastUsefulHold()
		return !least.claim && !least.isAwaited()
	})
}

// replaceHold adds h if it is wanted, which is asked under the locks of the application and the node. It first
// ends the node's ordinary hold, and one of the ask's own if it has no container left to hold a node for.
func (s *Scheduler) replaceHold(a *kit.Actor, h *hold, wanted func() bool) (added bool) {
	const tries = 4 // a heartbeat may hold the node again while its lock is let go
	k, n := h.ask, h.node
	for range tries {
		var old *hold
		k.app.lock.Write(a)
		n.lock.Write(a)
		if (k.app.offers(k) || k.followsMaster()) && n.live.Load() && wanted() {
			old = n.ordinaryHold()
			if old == nil && int64(len(k.holds)) >= k.pending {
				old = k.leastUsefulHold()
			}
			added = old == nil
			if added {
				s.addHold(a, h)
			}
		}
		n.lock.Unlock(a)
		k.app.lock.Unlock(a)
		if old == nil {
			break
		}
		s.abandon(a, old)
	}
	return added
}

// killable returns the victims whose marks stand, as far as their leaves can spare them all. A leaf must keep its
// guarantee in a resource of which it has too much. A stricter rule than the policy's would leave marks standing for ever.
func (s *Scheduler) killable(a *kit.Actor, cl *claim) []*Container {
	var victims []*Container
	lost := map[*queue]resource.Amount{}
	for _, c := range cl.victims {
		c.node.lock.Read(a)
		marked := c.state == running && c.mark == forRequest && c.markedAt <= cl.markedBy && !c.spared.Load()
		c.node.lock.Unlock(a)
		if !marked {
			continue
		}
		leaf, size := c.app.leaf.Load(), c.size()
		leaf.lock.Read(a)
		spare := amountOf(&leaf.used).Sub(leaf.guarantee(s.cluster())).Sub(lost[leaf])
		leaf.lock.Unlock(a)
		if spare.Memory >= max(size.Memory, 1) || spare.VCores >= max(size.VCores, 1) {
			victims = append(victims, c)
			lost[leaf] = lost[leaf].Add(size)
		}
	}
	return victims
}

// roomOnNode is what a node has unclaimed once the victims have gone. It needs the node's lock.
func roomOnNode(n *node, victims []*Container) resource.Amount {
	room := n.unclaimed()
	for _, c := range victims {
		if c.node == n && c.state == running {
			room = room.Add(c.size())
		}
	}
	return room
}

// roomUnderMaximums is the least that is unclaimed under any maximum above an ask, once the victims have gone.
func (s *Scheduler) roomUnderMaximums(a *kit.Actor, k *ask, victims []*Container) resource.Amount {
	room := resource.Unlimited
	for depth, q := range k.app.leaf.Load().path {
		if !q.capped {
			continue
		}
		headroom := q.headroom(a, s.cluster())
		for _, c := range victims {
			if theirs := c.app.leaf.Load().path; depth < len(theirs) && theirs[depth] == q {
				headroom = headroom.Add(c.size())
			}
		}
		room = room.Min(headroom)
	}
	return room
}

// sharesFullQueue reports whether a container and an ask share a queue whose maximum leaves no room for its claims.
func (s *Scheduler) sharesFullQueue(a *kit.Actor, c *Container, k *ask) bool {
	theirs := c.app.leaf.Load().path
	for depth, q := range k.app.leaf.Load().path {
		if q != theirs[depth] {
			break
		}
		if q.capped && isShort(q.headroom(a, s.cluster())) {
			return true
		}
	}
	return false
}
