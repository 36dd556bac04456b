package core

import (
	"slices"
	"sync/atomic"

	"github.com/rmbench/rmbench/locking/kit"
)

// hold keeps a node for one container of an ask that does not fit there yet.
// An ask has no more holds than containers pending.
type hold struct {
	// Fixed when it is made.
	ask   *ask
	node  *node
	claim bool // preemption made it, to keep the room that it frees

	over    bool        // written under the locks of the application and the node
	killing atomic.Bool // a claim stands, and its victims are still being killed
}

// hold commits a proposal that does not fit.
func (s *Scheduler) hold(a *kit.Actor, k *ask, n *node) {
	k.app.lock.Write(a)
	n.lock.Write(a)
	if k.app.offers(k) && int64(len(k.holds)) < k.pending && n.live.Load() && len(n.holds) == 0 {
		s.addHold(a, &hold{ask: k, node: n})
	} else {
		s.conflicts.Add(1)
	}
	n.lock.Unlock(a)
	k.app.lock.Unlock(a)
}

// addHold needs the locks of the application and the node.
func (s *Scheduler) addHold(a *kit.Actor, h *hold) {
	h.ask.holds = append(h.ask.holds, h)
	h.node.holds = append(h.node.holds, h)
	h.node.quiet = 0
	s.observePlacement(Held, h.ask, h.node, 0)
	leaf := h.ask.app.leaf.Load()
	leaf.lockPath(a)
	s.countHold(h, 1)
	leaf.unlockPath(a)
}

// abandon ends a hold, if it still stands.
func (s *Scheduler) abandon(a *kit.Actor, h *hold) {
	h.ask.app.lock.Write(a)
	if !h.over {
		s.releaseHold(a, h)
	}
	h.ask.app.lock.Unlock(a)
}

// releaseHold needs the application's lock.
func (s *Scheduler) releaseHold(a *kit.Actor, h *hold) {
	leaf := h.ask.app.leaf.Load()
	h.node.lock.Write(a)
	leaf.lockPath(a)
	s.dropHold(h)
	leaf.unlockPath(a)
	h.node.lock.Unlock(a)
}

// dropHold needs the locks of the application, the node and the queue's path.
func (s *Scheduler) dropHold(h *hold) {
	h.over = true
	h.killing.Store(false)
	h.ask.holds = without(h.ask.holds, h)
	h.node.holds = without(h.node.holds, h)
	s.observePlacement(Unheld, h.ask, h.node, 0)
	s.countHold(h, -1)
}

func (s *Scheduler) countHold(h *hold, sign int64) {
	app, size := h.ask.app, h.ask.Size.Times(sign)
	leaf := app.leaf.Load()
	s.counters.Add(&leaf.home.holds, sign)
	s.counters.Add(&leaf.held, size.Pack())
	app.held, app.holds = app.held.Add(size), app.holds+sign
	if h.claim {
		for _, q := range leaf.path {
			s.counters.Add(&q.claimed, size.Pack())
		}
		app.claimed = app.claimed.Add(size)
	}
}

// willFit reports whether a claim's node still has room coming for all its claims.
func (s *Scheduler) willFit(a *kit.Actor, h *hold) bool {
	h.node.lock.Read(a)
	fits := !isShort(h.node.unclaimed())
	h.node.lock.Unlock(a)
	return fits
}

// isAwaited reports whether preemption is clearing the hold's node for its ask.
func (h *hold) isAwaited() bool { return h.node.awaited.Load() == h.ask }

// leastUsefulHold is the newest ordinary one that is not awaited, or else the newest that is, or else the newest claim.
func (k *ask) leastUsefulHold() *hold {
	least := k.holds[len(k.holds)-1]
	for _, h := range slices.Backward(k.holds) {
		switch {
		case h.claim:
		case !h.isAwaited():
			return h
		case least.claim:
			least = h
		}
	}
	return least
}

// unclaimed is how many of the ask's containers preemption has made no room for.
func (k *ask) unclaimed() int64 {
	count := k.pending
	for _, h := range k.holds {
		if h.claim {
			count--
		}
	}
	return count
}

// ordinaryHold needs the node's lock.
func (n *node) ordinaryHold() *hold {
	if len(n.holds) > 0 && !n.holds[0].claim {
		return n.holds[0]
	}
	return nil
}
