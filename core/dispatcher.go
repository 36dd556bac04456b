package core

import (
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// These two operations are the central dispatcher's own work. They change nothing here, and exist for their costs and locks.

// NodeStatus counts the containers in a heartbeat, and those of them that have ended.
type NodeStatus struct{ Containers, Ended int }

// Dispatch pays for reading a heartbeat. It reports false if that is free.
func (s *Scheduler) Dispatch(a *kit.Actor, status NodeStatus) bool {
	if s.hooks.Costs == nil || s.hooks.Costs[locking.OpDispatch].IsZero() {
		return false
	}
	s.enter(a, locking.OpDispatch)
	s.addCost(a, locking.OpDispatch, status.Containers)
	s.addCountCost(a, locking.OpDispatch, locking.Ends, status.Ended)
	s.leave(a)
	return true
}

// Accept pays for taking note of a submission.
func (s *Scheduler) Accept(a *kit.Actor) {
	s.enter(a, locking.OpAccept)
	s.addCost(a, locking.OpAccept, 1)
	s.leave(a)
}
