package core

import (
	"iter"

	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// user is one user's applications in one leaf. A leaf with no user limit keeps all of its own as one.
type user struct {
	// Guarded by the leaf's lock.
	apps          ranking.Tree[app]
	used, pending kit.Word

	// Fixed when it is made.
	name string
	slot ranking.Slot[user]
}

// rankedUse is absent for a user who wants nothing, and so never leads a search to users who are at their limit.
func (u *user) rankedUse() int64 {
	if u.apps.Top().Rank == ranking.Absent {
		return ranking.Absent
	}
	return u.used.Load()
}

func (q *queue) sharesAmongUsers() bool {
	return q.config.MinUserShare > 0 && q.config.MinUserShare < 1
}

func (q *queue) limitsUsers() bool { return q.users.TracksUse }

// allUsers needs the leaf's lock.
func (q *queue) allUsers() iter.Seq[*user] {
	return func(yield func(*user) bool) {
		if q.limitsUsers() {
			q.users.All()(yield)
		} else {
			yield(&q.anyone)
		}
	}
}

// userFor needs the membership lock of the leaf's home, and the leaf's own lock.
func (s *Scheduler) userFor(leaf *queue, name string) *user {
	if !leaf.limitsUsers() {
		return &leaf.anyone
	}
	u := leaf.userNamed[name]
	if u == nil {
		u = &user{name: name}
		u.slot = leaf.users.Add(s.counters, u)
		if leaf.userNamed == nil {
			leaf.userNamed = map[string]*user{}
		}
		leaf.userNamed[name] = u
	}
	return u
}

// ifAdmitted leaves out what an application asks for while the master limit keeps it
// waiting. Its user could take nothing, and must not shrink the shares of those who can.
func (app *app) ifAdmitted(pending int64) int64 {
	if app.waiting {
		return 0
	}
	return pending
}

func (s *Scheduler) countUser(leaf *queue, u *user, packed, pending int64) {
	if !leaf.limitsUsers() {
		return
	}
	if packed != 0 {
		s.counters.Add(&u.used, packed)
	}
	if pending == 0 {
		return
	}
	switch s.counters.Add(&u.pending, pending) {
	case 0:
		s.counters.Add(&leaf.activeUsers, -1)
	case pending:
		s.counters.Add(&leaf.activeUsers, 1)
	}
}

// userMayGrow refuses only a user who is already above the limit, as YARN does.
func (q *queue) userMayGrow(u *user, size, total resource.Amount) bool {
	return !q.limitsUsers() || amountOf(&u.used).Fits(q.userLimit(size, total))
}

// chargeUser adds a container to an application's user, unless that user is above the limit. It needs the leaf's lock.
func (s *Scheduler) chargeUser(a *kit.Actor, app *app, size, total resource.Amount) bool {
	leaf, u := app.leaf.Load(), app.user
	if !leaf.limitsUsers() {
		return true
	}
	for {
		used := u.used.Load()
		if !resource.Unpack(used).Fits(leaf.userLimit(size, total)) {
			return false
		}
		a.MayYield()
		if s.counters.Replace(&u.used, used, used+size.Pack()) {
			return true
		}
	}
}

// attach puts an application in a leaf. The caller has the queue's membership lock and the application's.
func (s *Scheduler) attach(a *kit.Actor, app *app, leaf *queue) {
	leaf.lockPath(a)
	u := s.userFor(leaf, app.owner)
	app.leaf.Store(leaf)
	app.user, app.slot = u, u.apps.Add(s.counters, app)
	s.countApp(app, 1)
	s.countOwner(leaf, app.owner, 1)
	s.rerank(app)
	leaf.unlockPath(a)
}

// detach is the reverse of attach.
func (s *Scheduler) detach(a *kit.Actor, app *app) {
	leaf, u := app.leaf.Load(), app.user
	leaf.lockPath(a)
	s.countApp(app, -1)
	s.countOwner(leaf, app.owner, -1)
	app.detached = true
	s.rerank(app)
	app.detached = false
	u.apps.Remove(s.counters, app.slot)
	switch {
	case u.apps.Len() > 0:
	case u == &leaf.anyone:
		u.apps.Reset()
	default:
		leaf.users.Remove(s.counters, u.slot)
		delete(leaf.userNamed, u.name)
	}
	leaf.unlockPath(a)
}

// admitMasters starts waiting applications while the master limit allows. A leaf
// with no master always admits one. The caller has the queue's membership lock.
func (s *Scheduler) admitMasters(a *kit.Actor, leaf *queue) {
	for ; len(leaf.waiting) > 0; leaf.waiting = leaf.waiting[1:] {
		app := leaf.waiting[0]
		if app.finished {
			continue
		}
		masters, limit := resource.Unpack(leaf.masters.Load()), leaf.masterLimit(s.cluster())
		if !masters.IsZero() && !masters.Add(app.masterSize).Fits(limit) {
			return
		}
		leaf.masters.Add(app.masterSize.Pack())
		app.lock.Write(a)
		leaf.lockPath(a)
		app.waiting = false
		s.countUser(leaf, app.user, 0, app.pending)
		s.rerank(app)
		leaf.unlockPath(a)
		app.lock.Unlock(a)
	}
}
