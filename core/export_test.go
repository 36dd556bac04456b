package core

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Propose is the first half of a heartbeat. It returns the second, or nil if nothing was proposed.
func (s *Scheduler) Propose(a *kit.Actor, id NodeID) (commit func() bool) {
	s.enter(a, locking.OpHeartbeat)
	defer s.leave(a)
	o := s.updateNode(a, 0, &s.known[id], new(Reply))
	p := o.propose()
	if p.ask == nil {
		return nil
	}
	return func() bool {
		s.enter(a, locking.OpHeartbeat)
		defer s.leave(a)
		if !p.ask.Size.Fits(o.free) {
			s.hold(a, p.ask, o.node)
			return false
		}
		return o.commit(p, new(Reply))
	}
}

// Overlooked looks at every ask, without the rankings, and describes one that a node could run now.
// It leaves out applications that may be waiting for a better node, users at their limit, and asks that would borrow room from a due one.
func (s *Scheduler) Overlooked(id NodeID) string {
	n, total := &s.known[id], s.cluster()
	if !n.live.Load() || len(n.holds) > 0 {
		return ""
	}
	for app := range s.apps.Values() {
		leaf, room := app.leaf.Load(), n.free()
		if len(app.onHost) > 0 || !leaf.userMayGrow(app.user, resource.Amount{}, total) {
			continue
		}
		for _, q := range leaf.path {
			room = q.underMaximum(room, total)
		}
		for k := app.newestAsk; k != nil; k = k.older {
			allowed := !k.Strict
			for _, host := range k.Hosts {
				allowed = allowed || host == id
			}
			if allowed && app.offers(k) && k.Size.Fits(room) && !s.borrowsFromDue(k) {
				return fmt.Sprintf("ask %d of application %d, for %v, fits %v on node %d", k.serial, app.id, k.Size, room, id)
			}
		}
	}
	return ""
}

func (s *Scheduler) borrowsFromDue(k *ask) bool {
	leaf, total := k.app.leaf.Load(), s.cluster()
	if leaf.rank(total) < fullRank && k.Size.Fits(leaf.unusedGuarantee(total)) {
		return false
	}
	for app := range s.apps.Values() {
		theirs := app.leaf.Load()
		for due := app.newestAsk; due != nil; due = due.older {
			if app.offers(due) && due.Size.Fits(theirs.unusedGuarantee(total)) && slices.ContainsFunc(leaf.path, func(q *queue) bool {
				return slices.Contains(theirs.path, q) && !due.Size.Add(k.Size).Fits(q.underMaximum(resource.Unlimited, total))
			}) {
				return true
			}
		}
	}
	return false
}
