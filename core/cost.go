package core

import (
	"time"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// addCost makes the actor owe the declared cost of an operation or a step, and that of some objects that it visits.
func (s *Scheduler) addCost(a *kit.Actor, op locking.Op, objects int) {
	a.Count(op)
	if s.hooks.Costs != nil {
		s.addParts(a, op, 1, objects)
	}
}

// addObjectCost is for more objects of an operation or a step whose own cost has been added.
func (s *Scheduler) addObjectCost(a *kit.Actor, op locking.Op, objects int) {
	if s.hooks.Costs != nil {
		s.addParts(a, op, 0, objects)
	}
}

func (s *Scheduler) addParts(a *kit.Actor, op locking.Op, times time.Duration, objects int) {
	c := &s.hooks.Costs[op]
	cpu := times*c.CPU + time.Duration(objects)*c.Each
	block := times * c.Block
	if cpu > 0 || block > 0 {
		a.Owe(op, c.Under, cpu, block)
	}
}

// addCountCost adds what an operation's cost has for one of its counts.
func (s *Scheduler) addCountCost(a *kit.Actor, op locking.Op, count locking.Count, n int) {
	if s.hooks.Costs != nil {
		s.addCurveShare(a, op, count, n, 1)
	}
}

// addCountShare adds one object's part of that, so that each part is paid under its own object's lock.
func (s *Scheduler) addCountShare(a *kit.Actor, op locking.Op, count locking.Count, n int) {
	if s.hooks.Costs != nil {
		s.addCurveShare(a, op, count, n, max(n, 1))
	}
}

func (s *Scheduler) addCurveShare(a *kit.Actor, op locking.Op, count locking.Count, n, shares int) {
	c := &s.hooks.Costs[op]
	if cpu := c.By[count].At(n) / time.Duration(shares); cpu > 0 {
		a.Owe(op, c.Under, cpu, 0)
	}
}

// The rest of this file works out counts that the scheduler does not keep, and only for a cost that has them.

func (s *Scheduler) costsBy(op locking.Op, count locking.Count) bool {
	return s.hooks.Costs != nil && s.hooks.Costs[op].By[count] != nil
}

// addClusterCost is for an operation that grows with all the queues and applications. It needs no lock.
func (s *Scheduler) addClusterCost(a *kit.Actor, op locking.Op) {
	if !s.costsBy(op, locking.Queues) && !s.costsBy(op, locking.Applications) {
		return
	}
	queues := 1
	for _, q := range s.configured {
		queues += q.childCount()
	}
	s.addCountCost(a, op, locking.Queues, queues)
	s.addCountCost(a, op, locking.Applications, int(s.appCount.Load()))
}

// childCount includes the queues that a plan makes. It needs no lock.
func (q *configuredQueue) childCount() int {
	if q.reservations != nil {
		return 1 + int(q.reservations.queueCount.Load())
	}
	return len(q.below)
}

// addLeafCost is for a search that enters a leaf. It needs the leaf's lock.
func (s *Scheduler) addLeafCost(a *kit.Actor, leaf *queue) {
	s.addCountCost(a, locking.OpPropose, locking.Users, int(leaf.owners.Load()))
	if !s.costsBy(locking.OpPropose, locking.Applications) {
		return
	}
	apps := 0
	for u := range leaf.allUsers() {
		apps += u.apps.Len()
	}
	s.addCountCost(a, locking.OpPropose, locking.Applications, apps)
}

// countOwner follows the users that have applications in a leaf. It needs the membership lock of the leaf's home.
func (s *Scheduler) countOwner(leaf *queue, owner string, change int) {
	if s.hooks.Costs == nil { // not costsBy, since the costs may be set only after a warm-up
		return
	}
	if leaf.appsOfOwner == nil {
		leaf.appsOfOwner = map[string]int{}
	}
	leaf.appsOfOwner[owner] += change
	if leaf.appsOfOwner[owner] == 0 {
		delete(leaf.appsOfOwner, owner)
	}
	leaf.owners.Store(int32(len(leaf.appsOfOwner)))
}

// addHandOverCost is for the new containers among an application's notices. It needs the application's lock.
func (s *Scheduler) addHandOverCost(a *kit.Actor, app *app) {
	if !s.costsBy(locking.OpCollect, locking.Containers) {
		return
	}
	granted := 0
	for _, notice := range app.notices {
		if notice.Kind == Granted {
			granted++
		}
	}
	s.addCountCost(a, locking.OpCollect, locking.Containers, granted)
}
