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
		s.owe(a, op, 1, objects)
	}
}

// addObjectCost is for more objects of an operation or a step whose own cost has been added.
func (s *Scheduler) addObjectCost(a *kit.Actor, op locking.Op, objects int) {
	if s.hooks.Costs != nil {
		s.owe(a, op, 0, objects)
	}
}

func (s *Scheduler) owe(a *kit.Actor, op locking.Op, times time.Duration, objects int) {
	c := &s.hooks.Costs[op]
	cpu := times*c.CPU + time.Duration(objects)*c.Each
	block := times * c.Block
	if cpu > 0 || block > 0 {
		a.Owe(op, c.Under, cpu, block)
	}
}
