package core

import (
	"time"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/locking"
)

// work is where an operation's declared cost falls due, with that of the objects that it is about to visit.
func (s *Scheduler) work(a *locking.Actor, op locking.Op, visits int) {
	s.step(a, cost.Point(op), visits)
}

// step is the same for a part of an operation.
func (s *Scheduler) step(a *locking.Actor, at cost.Point, visits int) {
	if s.hooks.Costs != nil {
		owe(a, &s.hooks.Costs[at], 1, visits)
	}
}

// visit adds objects to an operation or a step that has begun.
func (s *Scheduler) visit(a *locking.Actor, at cost.Point, visits int) {
	if s.hooks.Costs != nil {
		owe(a, &s.hooks.Costs[at], 0, visits)
	}
}

func owe(a *locking.Actor, c *cost.Cost, times time.Duration, visits int) {
	if cpu, block := times*c.CPU+time.Duration(visits)*c.Each, times*c.Block; cpu > 0 || block > 0 {
		a.Owe(c.Under, cpu, block)
	}
}
