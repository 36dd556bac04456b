package core

import (
	"time"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Async makes placement independent of heartbeats, as in YARN-7327: several goroutines call
// [Scheduler.Search] for node after node, and one calls [Scheduler.Commit] for what they find.
// A heartbeat then places containers only on a node that is held.
type Async struct {
	// Threads is how many goroutines search, each of which rests for Interval after a pass over the nodes.
	Threads  int
	Interval time.Duration
}

// Placement is an ask and a node that a search has matched. Until it is committed, no search matches that container
// of the ask again. It keeps no room, so the node or the queue may be full by then.
type Placement struct {
	// Asked is when the container was asked for.
	Asked time.Duration

	proposal
	node *node
	fits bool // or else the node is to be held
}

// HasPending reports whether any container is asked for, so that a search could find something.
func (s *Scheduler) HasPending(a *kit.Actor) (found bool) {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpPropose, func() bool { return s.HasPending(a) })
	}
	s.enter(a, locking.OpPropose)
	for _, q := range s.configured {
		q.lock.Read(a)
		found = q.pending.Load() > 0
		q.lock.Unlock(a)
		if found {
			break
		}
	}
	s.leave(a)
	return found
}

// Found is the outcome of a search.
type Found struct {
	*Placement // nil if there is none
	// NoneWaiting says that the search would have found an ask for any node, and found none.
	NoneWaiting bool
}

// Search looks for one ask that a node could take.
func (s *Scheduler) Search(a *kit.Actor, id NodeID) (found Found) {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpPropose, func() Found { return s.Search(a, id) })
	}
	s.enter(a, locking.OpPropose)
	if n := s.member(id); n != nil {
		n.lock.Read(a)
		o := offer{s: s, a: a, node: n, total: s.cluster(), capacity: n.capacity, free: n.free(), hasStrict: n.strict != nil}
		held := len(n.holds) > 0
		n.lock.Unlock(a)
		if !held && o.free.Memory > 0 {
			takesAny := o.mayHold() && s.sizes.bound().Fits(o.capacity) && s.strictAsks.Load() == 0
			o.serial = s.searches.Add(-1) // those of heartbeats are positive
			if p := o.propose(); p.ask != nil {
				found.Placement = &Placement{Asked: p.ask.Launch.Asked, proposal: p, node: n, fits: p.ask.Size.Fits(o.free)}
				p.ask.proposed.Add(1)
			} else {
				found.NoneWaiting = takesAny && !o.passedOverAsks()
			}
		}
	}
	s.leave(a)
	return found
}

// passedOverAsks reports whether a search that found nothing left an ask that another node might take:
// one that waits for a nearer node, that is held for elsewhere, or that it did not reach.
func (o *offer) passedOverAsks() bool {
	return o.delayed || o.misses > 0 || o.limitsBorrowing() || o.declines >= maxDeclines
}

// Commit grants a placement or holds its node, unless that is no longer possible, which counts as a conflict.
func (s *Scheduler) Commit(a *kit.Actor, p *Placement, reply *Reply) {
	if a.MustDelegate() {
		a.Delegate(locking.OpGrant, func() { s.Commit(a, p, reply) })
		return
	}
	reply.Reset()
	s.enter(a, locking.OpGrant)
	if p.fits {
		o := offer{s: s, a: a, node: p.node}
		o.commit(p.proposal, reply)
	} else {
		s.hold(a, p.ask, p.node)
	}
	p.ask.proposed.Add(-1)
	s.leave(a)
}
