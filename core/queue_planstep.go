package core

import (
	"time"

	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// A plan step goes as Hadoop's does. It reads the plan, and then takes its locks anew for each reservation, so that others
// get a turn in between. Bookings end and shrink before any grows, so the plan is not overbooked between two holds.

// planStep is what one step of one plan has to do.
type planStep struct {
	changes               []plan.Change
	inForce, starts, ends int
	// visitsAll says that the step's cost grows with the reservations, as Hadoop's does, which sets each one in every step.
	// Otherwise only those that changed get a hold.
	visitsAll bool
}

// PlanStep is how often FollowPlans has something to do, or zero if no queue is reservable.
func (s *Scheduler) PlanStep() (step time.Duration) {
	for _, q := range s.reservable {
		if own := q.config.Plan.Step; step == 0 || own < step {
			step = own
		}
	}
	return step
}

// FollowPlans makes the queues match the plans, and returns how many reservations are active. Its calls must not overlap.
func (s *Scheduler) FollowPlans(a *kit.Actor, now time.Duration) (active int) {
	for _, q := range s.reservable {
		b := q.reservations
		s.holdPlan(a, q, func() { s.readPlan(a, q, now) })
		if b.step.visitsAll {
			for range b.step.inForce {
				s.holdPlan(a, q, func() { s.visitReservation(a, q) })
			}
		}
		for _, change := range b.step.changes {
			s.holdPlan(a, q, func() { s.applyChange(a, q, change) })
		}
		s.holdPlan(a, q, func() {
			s.admitMasters(a, b.fallback)
			s.refresh(a, b.fallback)
			active += b.active
		})
	}
	return active
}

// holdPlan does one part of a step, as an operation of its own.
func (s *Scheduler) holdPlan(a *kit.Actor, q *configuredQueue, part func()) {
	if a.MustDelegate() {
		a.Delegate(locking.OpPlanStep, func() { s.holdPlan(a, q, part) })
		return
	}
	s.enter(a, locking.OpPlanStep)
	q.membership.Write(a)
	q.reservations.lock.Write(a)
	part()
	q.reservations.lock.Unlock(a)
	q.membership.Unlock(a)
	s.leave(a)
}

func (s *Scheduler) readPlan(a *kit.Actor, q *configuredQueue, now time.Duration) {
	b := q.reservations
	s.observe(Event{Kind: Stepping, Queue: q.name})
	b.cluster = s.cluster()
	b.plan.SetCapacity(q.guarantee(b.cluster))
	b.step = planStep{changes: b.plan.Advance(now, b.step.changes[:0]), inForce: len(b.queues)}
	for _, change := range b.step.changes {
		if b.isStart(change) {
			b.step.starts++
		} else if b.isEnd(change) {
			b.step.ends++
		}
	}
	b.step.visitsAll = s.growsWithReservations(b.step.inForce)
	s.addCost(a, locking.OpPlanStep, 0)
	if !b.step.visitsAll {
		s.addCountCost(a, locking.OpPlanStep, locking.Reservations, b.step.inForce)
	}
	s.shrinkFirst(a, b)
}

func (s *Scheduler) growsWithReservations(inForce int) bool {
	if s.hooks.Costs == nil {
		return false
	}
	c := &s.hooks.Costs[locking.OpPlanStep]
	return c.Each > 0 || c.By[locking.Reservations].At(inForce) > c.By[locking.Reservations].At(1)
}

func (b *reservations) isStart(change plan.Change) bool {
	q := b.queues[change.ID]
	return change.Kind == plan.Resized && (q == nil || q.booked.Load() == 0)
}

func (b *reservations) isEnd(change plan.Change) bool {
	return change.Kind != plan.Resized && b.queues[change.ID] != nil
}

// shrinkFirst lowers each booking that trades one resource for the other. The plan
// lists those among the growing, so another might grow into room that they still have.
func (s *Scheduler) shrinkFirst(a *kit.Actor, b *reservations) {
	for _, change := range b.step.changes {
		if q := b.queues[change.ID]; q != nil {
			if old := resource.Unpack(q.booked.Load()); !old.Fits(change.Amount) && !change.Amount.Fits(old) {
				s.rebookQueue(a, q, plan.Change{Amount: old.Min(change.Amount), Fixed: q.fixed.Load()})
			}
		}
	}
}

// visitReservation changes nothing. It pays for one reservation, with the locks that Hadoop holds to set one.
func (s *Scheduler) visitReservation(a *kit.Actor, q *configuredQueue) {
	q.lock.Write(a)
	s.addObjectCost(a, locking.OpPlanStep, 1)
	s.addCountShare(a, locking.OpPlanStep, locking.Reservations, q.reservations.step.inForce)
	q.lock.Unlock(a)
}

func (s *Scheduler) applyChange(a *kit.Actor, q *configuredQueue, change plan.Change) {
	b := q.reservations
	if b.isStart(change) {
		s.addCountShare(a, locking.OpPlanStep, locking.Starts, b.step.starts)
	} else if b.isEnd(change) {
		s.addCountShare(a, locking.OpPlanStep, locking.Ends, b.step.ends)
	}
	if change.Kind == plan.Resized {
		s.rebookQueue(a, s.reservationQueue(a, &q.queue, change.ID), change)
	} else {
		s.retire(a, &q.queue, change)
	}
}
