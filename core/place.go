package core

import (
	"time"

	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Reply is the scheduler's answer to a node. Its caller reuses it, so that a heartbeat allocates nothing.
type Reply struct {
	// Start are new containers. Stop are those that were killed or released; the node reports them once they have stopped.
	Start, Stop []*Container
	// Orders go to the preemption lane.
	Orders []Order

	holds       []*hold
	kept        []keptRoom
	userCursors []userCursor
}

// Reset empties the reply.
func (r *Reply) Reset() {
	r.Start = r.Start[:0]
	r.Stop = r.Stop[:0]
	r.Orders = r.Orders[:0]
	r.holds = r.holds[:0]
}

// maxConflicts bounds the refused commits of one heartbeat. The node's next one tries again.
const maxConflicts = 3

// Heartbeat takes a node's finished containers and fills the room that it has.
func (s *Scheduler) Heartbeat(a *kit.Actor, now time.Duration, id NodeID, finished []*Container, reply *Reply) {
	if a.MustDelegate() {
		a.Delegate(locking.OpHeartbeat, func() { s.Heartbeat(a, now, id, finished, reply) })
		return
	}
	reply.Reset()
	s.enter(a, locking.OpHeartbeat)
	held := &s.entrances[locking.OpHeartbeat]
	if n := s.member(id); n != nil {
		for _, c := range finished {
			s.complete(a, c)
		}
		o := s.updateNode(a, now, n, reply)
		if s.config.Async == nil || len(reply.holds) > 0 {
			held = o.place(held, reply)
		}
		reply.kept, reply.userCursors = o.kept, o.userCursors
	}
	held.Unlock(a)
}

// updateNode does a heartbeat's bookkeeping, and notes what the node has to offer.
func (s *Scheduler) updateNode(a *kit.Actor, now time.Duration, n *node, reply *Reply) offer {
	n.lock.Write(a)
	s.addCost(a, locking.OpHeartbeat, len(n.containers))
	s.addCountCost(a, locking.OpHeartbeat, locking.Containers, len(n.containers))
	s.observeNode(Offered, n)
	if len(n.toStop) > 0 {
		reply.Stop = append(reply.Stop, n.toStop...)
		clear(n.toStop)
		n.toStop = n.toStop[:0]
	}
	reply.Orders = n.shedExcess(now, reply.Orders)
	reply.holds = append(reply.holds, n.holds...)
	n.heartbeats++
	n.quiet++
	o := offer{
		s: s, a: a, node: n, serial: int64(n.id)<<32 | int64(n.heartbeats),
		total: s.cluster(), capacity: n.capacity, free: n.free(), hasStrict: n.strict != nil,
		stalled: n.quiet%preempt.HoldPatience == 0, kept: reply.kept[:0], userCursors: reply.userCursors,
	}
	n.lock.Unlock(a)
	return o
}

// place is a heartbeat's second half, which takes the scheduler's lock as a grant does, but still in the heartbeat's
// name. It is given the way in which the lock is held, and returns the way in which it is held afterwards.
func (o *offer) place(held *kit.Entrance, reply *Reply) *kit.Entrance {
	wanted := &o.s.entrances[locking.OpGrant]
	if *wanted != *held {
		held.Unlock(o.a)
		wanted.Request(o.a)
	}
	if o.fillHolds(reply) {
		o.fill(reply)
	}
	return wanted
}

// fillHolds serves the node's holds, and reports whether none is left: until then nobody else may have it.
func (o *offer) fillHolds(reply *Reply) (unheld bool) {
	unheld = true
	for _, h := range reply.holds {
		size := h.ask.Size
		switch {
		case size.Fits(o.free):
			switch {
			case h.waitsForMaster(o.a):
				unheld = false
			case (h.claim || o.maximumsAllow(h.ask)) && o.commit(proposal{ask: h.ask, fills: h}, reply):
			case !h.claim && h.isAwaited(): // victims elsewhere have yet to make room under a maximum
				unheld = false
			default:
				o.s.abandon(o.a, h)
			}
		case !size.Fits(o.capacity), h.claim && !h.killing.Load() && !o.s.willFit(o.a, h):
			o.s.abandon(o.a, h)
		case o.stalled && o.givesWay(h):
			o.s.abandon(o.a, h)
		default:
			unheld = false
		}
	}
	return unheld
}

// givesWay reports whether a hold beyond its leaf's guarantee keeps free room from an ask within its own. If so the
// rest of the heartbeat serves only such asks. Where preemption is on, its rounds settle this instead.
func (o *offer) givesWay(h *hold) bool {
	if o.s.preempts() {
		return false
	}
	leaf := h.ask.app.leaf.Load()
	leaf.lock.Read(o.a)
	within := amountOf(&leaf.held).Fits(leaf.unusedGuarantee(o.total))
	leaf.lock.Unlock(o.a)
	if within {
		return false
	}
	o.capacity = o.free
	o.guaranteedOnly = true
	return o.propose().ask != nil
}

func (o *offer) fill(reply *Reply) {
	config := &o.s.config
	for conflicts, offSwitch := 0, 0; o.free.Memory > 0 && conflicts < maxConflicts; {
		if atBound(len(reply.Start), config.GrantsPerHeartbeat) || atBound(offSwitch, config.OffSwitchPerHeartbeat) {
			o.s.capped.Add(1)
			return
		}
		if o.a.IsCutShort() { // more grants would count in the window without having cost anything
			return
		}
		p := o.propose()
		switch {
		case p.ask == nil:
			return
		case !p.ask.Size.Fits(o.free):
			o.s.hold(o.a, p.ask, o.node)
			return
		case !o.commit(p, reply):
			conflicts++
		case !p.local:
			offSwitch++
		}
	}
}

func atBound(count, bound int) bool { return bound > 0 && count >= bound }
