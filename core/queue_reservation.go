package core

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// reservations is what makes a queue reservable: its plan, and a child queue for each reservation in use.
type reservations struct {
	// Fixed by New.
	fallback  *queue       // for applications with no reservation; it is guaranteed what is not booked
	template  *QueueConfig // of a reservation's queue
	satisfied *queue       // stands for most reservations in a preemption round

	// Guarded by lock.
	lock kit.Lock
	plan *plan.Plan

	step planStep // touched only by the caller of FollowPlans

	// Guarded by its home's membership lock.
	queues  map[plan.ID]*queue
	active  int
	cluster resource.Amount // as the latest plan step found it; nodes may come and go during one

	queueCount atomic.Int64 // len(queues), for those without that lock
}

func (s *Scheduler) makeReservable(q *configuredQueue) {
	q.reservations = &reservations{
		fallback:  s.newChild(&q.queue, q.config),
		template:  &QueueConfig{Max: 1, Fair: q.config.Fair, Unpreemptable: q.config.Unpreemptable},
		satisfied: newSatisfiedLeaf(q),
		plan:      plan.New(*q.config.Plan),
		queues:    map[plan.ID]*queue{},
	}
	s.kit.Init(&q.reservations.lock, locking.Object{Class: locking.Plan, ID: uint64(len(s.reservable))})
	q.reservations.fallback.slot = q.children.Add(s.counters, q.reservations.fallback)
	s.reservable = append(s.reservable, q)
}

// Reserve books capacity in a reservable queue. An error is the reason for a rejection.
func (s *Scheduler) Reserve(a *kit.Actor, now time.Duration, queue string, d plan.Definition) error {
	return s.submitBooking(a, now, queue, d, (*plan.Plan).Admit)
}

// Rebook replaces a reservation. If that is rejected, the old booking stands.
func (s *Scheduler) Rebook(a *kit.Actor, now time.Duration, queue string, d plan.Definition) error {
	return s.submitBooking(a, now, queue, d, (*plan.Plan).Update)
}

func (s *Scheduler) submitBooking(a *kit.Actor, now time.Duration, queue string, d plan.Definition,
	place func(*plan.Plan, time.Duration, plan.Definition) error,
) error {
	if s.config.MemoryOnly {
		d.Stages = slices.Clone(d.Stages)
		for i := range d.Stages {
			d.Stages[i].Size.VCores = 0
		}
	}
	return s.editPlan(a, queue, d.ID, func(p *plan.Plan) error {
		err := place(p, now, d)
		if err == nil {
			s.observe(Event{Kind: Admitted, Queue: queue, Reservation: d.ID})
		}
		return err
	})
}

// Unreserve gives a reservation up. Its queue goes at the next plan step.
func (s *Scheduler) Unreserve(a *kit.Actor, queue string, id plan.ID) error {
	return s.editPlan(a, queue, id, func(p *plan.Plan) error {
		if !p.Delete(id) {
			return errors.New("the plan has no such reservation to delete")
		}
		return nil
	})
}

func (s *Scheduler) editPlan(a *kit.Actor, queue string, id plan.ID, edit func(*plan.Plan) error) (err error) {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpReserve, func() error { return s.editPlan(a, queue, id, edit) })
	}
	if q := s.byPath[queue]; q != nil && q.reservations != nil {
		s.enter(a, locking.OpReserve)
		q.reservations.lock.Write(a)
		inForce := int(q.reservations.queueCount.Load())
		s.addCost(a, locking.OpReserve, inForce)
		s.addCountCost(a, locking.OpReserve, locking.Reservations, inForce)
		s.addCountCost(a, locking.OpReserve, locking.Breakpoints, q.reservations.plan.Breakpoints())
		q.reservations.plan.SetCapacity(q.guarantee(s.cluster()))
		err = edit(q.reservations.plan)
		q.reservations.lock.Unlock(a)
		s.leave(a)
	} else {
		err = fmt.Errorf("queue %s is not reservable", queue)
	}
	if err != nil {
		s.observe(Event{Kind: Rejected, Queue: queue, Reservation: id, Reason: err.Error()})
	}
	return err
}

// The rest of this file needs the queue's membership lock.

// leafFor returns where an application of a configured leaf runs.
func (s *Scheduler) leafFor(a *kit.Actor, home *queue, id plan.ID) *queue {
	b := home.reservations
	if b == nil {
		return home
	}
	b.lock.Read(a)
	fixed, booked := b.plan.Has(id)
	b.lock.Unlock(a)
	if !booked {
		return b.fallback
	}
	fresh := b.queues[id] == nil
	q := s.reservationQueue(a, home, id)
	if fresh {
		s.rebookQueue(a, q, plan.Change{Fixed: fixed})
	}
	return q
}

func (s *Scheduler) reservationQueue(a *kit.Actor, reservable *queue, id plan.ID) *queue {
	q := reservable.reservations.queues[id]
	if q == nil {
		q = s.newChild(reservable, reservable.reservations.template)
		q.reservation, reservable.reservations.queues[id] = id, q
		reservable.reservations.queueCount.Add(1)
		reservable.lockPath(a)
		q.slot = reservable.children.Add(s.counters, q)
		reservable.unlockPath(a)
	}
	return q
}

func (s *Scheduler) rebookQueue(a *kit.Actor, q *queue, to plan.Change) {
	// As in Resize, a limit tightens before the change is observed and loosens after it.
	old := resource.Unpack(q.booked.Load())
	q.booked.Store(old.Min(to.Amount).Pack())
	q.fixed.Store(q.fixed.Load() || to.Fixed)
	s.observe(Event{
		Kind: Booked, Queue: q.home.name, Reservation: q.reservation,
		Amount: to.Amount, Fixed: to.Fixed, Cluster: q.parent.reservations.cluster,
	})
	q.booked.Store(to.Amount.Pack())
	q.fixed.Store(to.Fixed)

	q.parent.booked.Add(to.Amount.Pack() - old.Pack())
	if !old.IsZero() {
		q.parent.reservations.active--
	}
	if !to.Amount.IsZero() {
		q.parent.reservations.active++
	}
	s.refresh(a, q)
}

// retire ends a reservation. Its applications run on in the default queue, without its guarantee.
func (s *Scheduler) retire(a *kit.Actor, reservable *queue, change plan.Change) {
	b := reservable.reservations
	if q := b.queues[change.ID]; q != nil {
		for _, app := range q.listApps(a, nil) {
			app.lock.Write(a)
			// Observed first, like any change that makes room under a maximum.
			s.observe(Event{Kind: Moved, App: app.id, Queue: reservable.home.name})
			s.detach(a, app)
			s.attach(a, app, b.fallback)
			s.relistStrict(a, app)
			app.lock.Unlock(a)
		}
		s.rebookQueue(a, q, plan.Change{})
		delete(b.queues, change.ID)
		b.queueCount.Add(-1)
		reservable.lockPath(a)
		reservable.children.Remove(s.counters, q.slot)
		reservable.unlockPath(a)
	}
	end := Event{Kind: Expired, Queue: reservable.home.name, Reservation: change.ID}
	switch change.Kind {
	case plan.Deleted:
		end.Reason = "deleted"
	case plan.Dropped:
		end.Kind, end.Reason = Dropped, "the plan shrank and no longer holds it"
	}
	s.observe(end)
}
