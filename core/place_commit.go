package core

import (
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// commit grants a proposal, unless the world has moved since it was made: the
// ask was met or withdrawn, the node left, filled or was claimed, or a limit was reached.
func (o *offer) commit(p proposal, reply *Reply) bool {
	s, a, k, n := o.s, o.a, p.ask, o.node
	k.app.countCommit(1)
	k.app.lock.Write(a)
	n.lock.Write(a)
	var c *Container
	if k.app.offers(k) && n.live.Load() && k.Size.Fits(n.free()) && n.isOpenTo(p.fills) {
		c = s.grant(a, p, n)
	}
	o.free = n.free()
	n.lock.Unlock(a)
	if c != nil {
		s.dropSurplus(a, k)
		reply.Start = append(reply.Start, c)
		o.kept = o.kept[:0] // the grant may have met the due ask
	} else if p.fills == nil {
		s.conflicts.Add(1)
	}
	k.app.lock.Unlock(a)
	k.app.countCommit(-1)
	return c != nil
}

// countCommit counts a commit in or out. Nobody can queue behind an application that has no lock of its own.
func (app *app) countCommit(n int32) {
	if !app.lock.IsNothing() {
		app.committing.Add(n)
	}
}

func (n *node) isOpenTo(h *hold) bool {
	if h != nil {
		return !h.over
	}
	return len(n.holds) == 0
}

// grant needs the locks of the application and the node. It returns nil at a queue's or a user's limit.
func (s *Scheduler) grant(a *kit.Actor, p proposal, n *node) *Container {
	k, app := p.ask, p.ask.app
	c := app.newContainer()
	*c = Container{ask: k, app: app, node: n, packed: k.Size.Pack(), older: app.newest, index: int32(len(n.containers))}
	leaf := app.leaf.Load()
	leaf.lockPath(a)
	total := s.cluster()
	charged := s.charge(a, app, k.Size, total)
	if charged {
		s.addCost(a, locking.OpGrant, len(leaf.path))
		s.addCountCost(a, locking.OpGrant, locking.Requests, app.requests)
		c.id = ContainerID(s.counters.Add(&s.granted, 1))
		if p.fills != nil {
			s.dropHold(p.fills)
		}
		s.observeGrant(c, total)
		app.notices = append(app.notices, Notice{Granted, c})
		s.countPending(app, k.Size.Times(-1), -1)
		k.pending--
		if k.pending == 0 {
			s.unlist(k)
		}
	}
	// Even after a refusal: another goroutine may have ranked a queue by a charge that was then undone.
	s.rerank(app)
	leaf.unlockPath(a)
	if !charged {
		return nil
	}

	if c.older != nil {
		c.older.newer = c
	}
	app.newest = c
	n.containers = append(n.containers, c)
	n.used = n.used.Add(k.Size)
	if p.local {
		app.declined.Store(0)
	}
	return c
}
