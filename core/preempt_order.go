package core

import (
	"time"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Order is a preemption event. It may wait in a queue for any length of time,
// or be sent twice, so applying it checks everything that it was decided on.
type Order struct {
	// Op is OpMark, OpUnmark or OpKill.
	Op locking.Op

	shrinking bool // an over-committed node sent it, not a round
	container *Container
	claim     *claim // in place of a container: a round's kill, or with OpMark the hold for an overdue ask
}

// Apply carries out an order, or as much of it as is still right.
func (s *Scheduler) Apply(a *kit.Actor, now time.Duration, order Order) {
	if a.MustDelegate() {
		a.Delegate(order.Op, func() { s.Apply(a, now, order) })
		return
	}
	s.enter(a, order.Op)
	if c := order.container; c != nil {
		c.lock(a)
		if order.Op != locking.OpKill { // a kill is paid for each victim
			s.addCost(a, order.Op, 1)
		}
		if c.state == running {
			s.signal(a, now, order)
		}
		c.unlock(a)
	} else if order.Op == locking.OpMark {
		s.holdOverdue(a, order.claim)
	} else if order.claim.parts != nil {
		s.makeRoomForGang(a, order.claim)
	} else {
		s.makeRoom(a, order.claim)
	}
	s.leave(a)
}

func (s *Scheduler) signal(a *kit.Actor, now time.Duration, order Order) {
	c, n := order.container, order.container.node
	why, needed := forRequest, true
	if order.shrinking {
		why, needed = forShrinking, isShort(n.freeSoon())
	}
	switch {
	case order.Op == locking.OpMark && needed && c.mark == unmarked:
		s.setMark(a, now, c, why)
		s.notify(Marked, c)
	case order.Op == locking.OpUnmark && c.mark == why:
		s.clearMark(a, c)
		s.notify(Unmarked, c)
	case order.Op == locking.OpKill && needed && now >= n.graceEnds:
		s.end(a, c, Killed)
	}
}

func (s *Scheduler) setMark(a *kit.Actor, now time.Duration, c *Container, why mark) {
	c.mark, c.markedAt = why, now
	if why == forShrinking {
		c.node.warned++
		return
	}
	c.spared.Store(false)
	s.marksLock.Write(a)
	s.marks.Store(c.id, c)
	s.marksLock.Unlock(a)
}

func (s *Scheduler) clearMark(a *kit.Actor, c *Container) {
	switch c.mark {
	case forShrinking:
		c.node.warned--
	case forRequest:
		s.marksLock.Write(a)
		s.marks.Delete(c.id)
		s.marksLock.Unlock(a)
	}
	c.mark = unmarked
}
