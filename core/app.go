package core

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Submission describes a new application.
type Submission struct {
	ID          AppID
	Queue, User string
	// Reservation is optional. If the plan does not have it, the application runs without.
	Reservation plan.ID
	// Master, when it is not zero, is asked for at once and placed before any other container.
	Master resource.Amount
	// Gang says that it can do no work until all its asks are met, so preemption makes room for all or for none.
	Gang bool
}

// Notice tells an application what became of a container: it was Granted,
// Completed, Marked, Unmarked, Killed or Lost.
type Notice struct {
	Kind      EventKind
	Container *Container
}

type app struct {
	lock kit.Lock
	id   AppID

	// What a poll with no news reads comes first. Finished is written under the queue's membership lock too, and so read under either.
	notices  []Notice // guarded by lock
	finished bool

	// Guarded by lock. What a report reads comes first.
	running, pending, holds int64
	used, wanted            resource.Amount
	asks                    ranking.Tree[ask] // those that any node may serve
	master                  *ask              // while it is pending
	newestAsk               *ask              // the end of a list of all that are pending
	requests                int               // the length of that list
	asked                   int64
	onHost                  map[NodeID][]*ask // relaxed asks by where they would rather be, oldest first
	onRack                  map[RackID][]*ask
	newest                  *Container  // the end of a list of all that are running
	spare                   []Container // allocated for its next grants
	held, claimed           resource.Amount

	// Written under lock and its home's membership lock, so read under either.
	user              *user
	slot              ranking.Slot[app]
	waiting, detached bool
	leaf              atomic.Pointer[queue] // a scan reads it with neither

	// Delay scheduling counts offers, which are made under a read lock.
	declined, lastOffer atomic.Int64
	// committing counts the commits that have or want lock. It is a hint for other workers' searches.
	committing atomic.Int32

	// Fixed by Submit.
	listed     ranking.Slot[app] // in its configured leaf's allApps
	serial     int64
	owner      string
	masterSize resource.Amount
	gang       *gang // nil unless it is one
}

// Submit adds an application. An error says why its queue refused it.
func (s *Scheduler) Submit(a *kit.Actor, now time.Duration, sub Submission) error {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpSubmit, func() error { return s.Submit(a, now, sub) })
	}
	home := s.byPath[sub.Queue]
	switch {
	case home == nil || len(home.below) > 0:
		return fmt.Errorf("%s is not a leaf queue", sub.Queue)
	case home.config.Stopped:
		return fmt.Errorf("queue %s is stopped", sub.Queue)
	}
	app := &app{id: sub.ID, owner: sub.User, masterSize: s.counted(sub.Master)}
	s.kit.Init(&app.lock, locking.Object{Class: locking.Application, ID: uint64(sub.ID)})
	if sub.Gang {
		app.gang = new(gang)
	}

	s.enter(a, locking.OpSubmit)
	home.membership.Write(a)
	s.addCost(a, locking.OpSubmit, len(home.path))
	s.addClusterCost(a, locking.OpSubmit)
	leaf := s.leafFor(a, &home.queue, sub.Reservation)
	s.appCount.Add(1)
	app.serial = s.submitted.Add(1)
	app.waiting = leaf.config.MasterShare > 0 && !app.masterSize.IsZero()
	app.lock.Write(a)
	s.attach(a, app, leaf)
	s.observe(app.event(Submitted))
	if !app.masterSize.IsZero() {
		s.addAsks(a, app, Request{Count: 1, Size: app.masterSize, Master: true, Launch: Launch{Asked: now}})
	}
	app.lock.Unlock(a)
	s.apps.Store(app.id, app)
	app.listed = home.allApps.Add(kit.Atomic, app)
	if app.waiting {
		leaf.waiting = append(leaf.waiting, app)
		s.admitMasters(a, leaf)
	}
	home.membership.Unlock(a)
	s.leave(a)
	return nil
}

// Finish ends an application, with its asks and its containers.
func (s *Scheduler) Finish(a *kit.Actor, id AppID) error {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpFinish, func() error { return s.Finish(a, id) })
	}
	s.enter(a, locking.OpFinish)
	found := false
	if app := s.apps.Load(id); app != nil {
		home := app.leaf.Load().home
		home.membership.Write(a)
		found = !app.finished // or another call has come first
		if found {
			s.finish(a, app)
		}
		home.membership.Unlock(a)
	}
	s.leave(a)
	if !found {
		return unknownApp(id)
	}
	return nil
}

// finish needs the queue's membership lock.
func (s *Scheduler) finish(a *kit.Actor, app *app) {
	s.apps.Delete(app.id)
	s.appCount.Add(-1)
	app.leaf.Load().home.allApps.Remove(kit.Atomic, app.listed)
	app.lock.Write(a)
	s.addCost(a, locking.OpFinish, int(app.running))
	s.addClusterCost(a, locking.OpFinish)
	for app.newestAsk != nil {
		s.withdraw(a, app.newestAsk)
	}
	app.finished = true
	for app.newest != nil {
		s.release(a, app.newest)
	}
	s.observe(app.event(Finished))
	s.detach(a, app)
	app.notices, app.spare = nil, nil
	app.lock.Unlock(a)
	s.admitMasters(a, app.leaf.Load())
}

// Collect appends an application's notices since its last call.
func (s *Scheduler) Collect(a *kit.Actor, id AppID, notices *[]Notice) error {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpCollect, func() error { return s.Collect(a, id, notices) })
	}
	return s.call(a, locking.OpCollect, id, func(app *app) {
		s.addObjectCost(a, locking.OpCollect, len(app.notices))
		s.addHandOverCost(a, app)
		*notices = append(*notices, app.notices...)
		clear(app.notices)
		app.notices = app.notices[:0]
	})
}

// Release gives back an application's newest containers, but never its master.
func (s *Scheduler) Release(a *kit.Actor, id AppID, count int64) error {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpRelease, func() error { return s.Release(a, id, count) })
	}
	return s.call(a, locking.OpRelease, id, func(app *app) {
		for c, left := app.newest, count; c != nil && left > 0; {
			older := c.older
			if !c.ask.Master {
				s.addObjectCost(a, locking.OpRelease, 1)
				s.release(a, c)
				left--
			}
			c = older
		}
	})
}

// call runs an application's own call under its lock.
func (s *Scheduler) call(a *kit.Actor, op locking.Op, id AppID, do func(*app)) (err error) {
	s.enter(a, op)
	app := s.apps.Load(id)
	if app == nil {
		s.leave(a)
		return unknownApp(id)
	}
	app.lock.Write(a)
	s.addCost(a, op, 0)
	s.addCountCost(a, op, locking.Requests, app.requests)
	if app.finished { // since it was looked up, which only a scheduler lock would prevent
		err = unknownApp(id)
	} else {
		do(app)
	}
	app.lock.Unlock(a)
	s.leave(a)
	return err
}

func unknownApp(id AppID) error {
	return fmt.Errorf("the map of applications has no application %d", id)
}

// offers reports whether an ask may be placed now. The caller has the application's lock.
func (app *app) offers(k *ask) bool {
	return k.pending > 0 && !app.waiting && (app.master == nil || app.master == k)
}

func (app *app) demand() ranking.Demand {
	best := app.asks.Top()
	if app.master != nil {
		best = ranking.Demand{Smallest: app.master.Size.Pack()}
	}
	if best.Rank == ranking.Absent || app.waiting || app.detached {
		return ranking.NoDemand
	}
	return ranking.Demand{Rank: app.rank(), Smallest: best.Smallest}
}

func (app *app) rank() int64 {
	if app.leaf.Load().config.Fair {
		return app.used.Memory
	}
	return app.serial
}
