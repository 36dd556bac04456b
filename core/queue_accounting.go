package core

import (
	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// But for the last three, a function of this file needs the locks of the
// application and of its queue's path.

// charge adds one container to its user and every queue of the path, or to none if that would pass a limit.
func (s *Scheduler) charge(a *kit.Actor, app *app, size, total resource.Amount) bool {
	leaf := app.leaf.Load()
	if !s.chargeUser(a, app, size, total) {
		return false
	}
	for q := leaf; q != nil; q = q.parent {
		if !s.chargeQueue(a, q, size, total) {
			for charged := leaf; charged != q; charged = charged.parent {
				s.counters.Add(&charged.used, -size.Pack())
			}
			s.countUser(leaf, app.user, -size.Pack(), 0)
			return false
		}
	}
	s.countRunning(app, size, 1)
	return true
}

func (s *Scheduler) chargeQueue(a *kit.Actor, q *queue, size, total resource.Amount) bool {
	if !q.isCapped() {
		s.counters.Add(&q.used, size.Pack())
		return true
	}
	for maximum := q.maximum(total); ; {
		used := q.used.Load()
		if !resource.Unpack(used).Add(size).Fits(maximum) {
			return false
		}
		a.MayYield()
		if s.counters.Replace(&q.used, used, used+size.Pack()) {
			return true
		}
	}
}

func (s *Scheduler) discharge(app *app, size resource.Amount) {
	for q := app.leaf.Load(); q != nil; q = q.parent {
		s.counters.Add(&q.used, -size.Pack())
	}
	s.countUser(app.leaf.Load(), app.user, -size.Pack(), 0)
	s.countRunning(app, size, -1)
}

func (s *Scheduler) countRunning(app *app, size resource.Amount, n int64) {
	leaf := app.leaf.Load()
	app.used = app.used.Add(size.Times(n))
	app.running += n
	s.counters.Add(&leaf.home.running, n)
	leaf.home.charted.Add(n * size.Pack())
}

func (s *Scheduler) countPending(app *app, amount resource.Amount, n int64) {
	leaf := app.leaf.Load()
	app.wanted, app.pending = app.wanted.Add(amount), app.pending+n
	s.counters.Add(&leaf.pendingMemory, amount.Memory)
	s.counters.Add(&leaf.pendingVCores, amount.VCores)
	s.counters.Add(&leaf.home.pending, n)
	s.countUser(leaf, app.user, 0, app.ifAdmitted(n))
}

func (s *Scheduler) countPreempted(app *app, size resource.Amount) {
	for _, q := range app.leaf.Load().home.path {
		q.home.preempted.Add(1)
		s.counters.Add(&q.home.preemptedMemory, size.Memory)
		s.counters.Add(&q.home.preemptedVCores, size.VCores)
	}
}

// countApp adds all of an application to its leaf, or with sign -1 takes it
// away. Ancestors are left alone: an application moves only between siblings.
func (s *Scheduler) countApp(app *app, sign int64) {
	leaf := app.leaf.Load()
	s.counters.Add(&leaf.used, sign*app.used.Pack())
	s.counters.Add(&leaf.pendingMemory, sign*app.wanted.Memory)
	s.counters.Add(&leaf.pendingVCores, sign*app.wanted.VCores)
	s.counters.Add(&leaf.held, sign*app.held.Pack())
	s.counters.Add(&leaf.claimed, sign*app.claimed.Pack())
	s.countUser(leaf, app.user, sign*app.used.Pack(), sign*app.ifAdmitted(app.pending))
	if !app.waiting {
		leaf.masters.Add(sign * app.masterSize.Pack())
	}
}

// rerank brings the rankings above an application up to date. Each loop repeats
// for the reason given at ranking's promote.
func (s *Scheduler) rerank(app *app) {
	leaf, changed := app.leaf.Load(), app.slot.Set(s.counters, app.demand())
	if u := app.user; leaf.limitsUsers() {
		for again := changed; again; {
			again = u.slot.Set(s.counters, u.apps.Top()) && s.counters == kit.Atomic
		}
		s.rerankUse(leaf, u)
	}
	s.rerankPath(leaf)
}

func (s *Scheduler) rerankUse(leaf *queue, u *user) {
	for smallest := u.apps.Top().Smallest; smallest != ranking.Absent; {
		old := leaf.largestOfSmallest.Load()
		if larger := resource.Unpack(old).Max(resource.Unpack(smallest)).Pack(); larger == old || s.counters.Replace(&leaf.largestOfSmallest, old, larger) {
			break
		}
	}
	for again := true; again; {
		again = u.slot.SetUse(s.counters, u.rankedUse()) && s.counters == kit.Atomic
	}
}

func (s *Scheduler) rerankPath(q *queue) {
	for ; q.parent != nil; q = q.parent {
		for again := true; again; {
			again = q.slot.Set(s.counters, q.demand(s.cluster())) && s.counters == kit.Atomic
		}
	}
}

func (s *Scheduler) refresh(a *kit.Actor, q *queue) {
	q.lockPath(a)
	s.rerankPath(q)
	q.unlockPath(a)
}

// growCluster changes the total, and needs nodesLock. Maximums take effect at once. Ranks are relative, so all of them are
// redone only once the total has drifted. It returns the queues that [Scheduler.followCluster] has to see to.
func (s *Scheduler) growCluster(by resource.Amount) (stale []*configuredQueue) {
	const tolerance = 0.01
	total := resource.Unpack(s.total.Add(by.Pack()))
	drift := total.Max(s.rankedAt).Sub(total.Min(s.rankedAt))
	if s.rankedAt.IsZero() || drift.Share(s.rankedAt) > tolerance {
		s.rankedAt = total
		return s.configured
	}
	return s.bounded
}

// followCluster brings queues up to date with the cluster's size. Its caller has let go of
// nodesLock, since a strategy may give that and the queues' membership one and the same lock.
func (s *Scheduler) followCluster(a *kit.Actor, stale []*configuredQueue) {
	if s.appCount.Load() == 0 {
		return
	}
	for _, home := range stale {
		q := &home.queue
		if q.reservations != nil {
			q = q.reservations.fallback
		}
		if q.isLeaf() && q.config.MasterShare > 0 {
			home.membership.Write(a)
			s.admitMasters(a, q)
			home.membership.Unlock(a)
		}
		s.refresh(a, q)
	}
}
