package core

import (
	"time"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// OrderKind says what an order does.
type OrderKind uint8

// A round sends these.
const (
	Mark            OrderKind = iota // warn a container that it may be killed
	Unmark                           // withdraw that warning
	MakeRoom                         // kill a claim's victims
	MakeRoomForGang                  // the same for all that a gang lacks, or for none of it
	HoldOverdue                      // keep a node for an overdue ask, while its victims wait to be killed
)

// A node that has shrunk below what it runs sends these.
const (
	MarkExcess OrderKind = HoldOverdue + 1 + iota
	UnmarkExcess
	KillExcess
)

// Order is a preemption event. It may wait for any length of time,
// or be sent twice, so applying it checks everything that it was decided on.
type Order struct {
	Kind OrderKind
	// It has one of these.
	container *Container
	claim     *claim
}

// Op is the operation whose locks and cost the order takes.
func (o Order) Op() locking.Op {
	switch o.Kind {
	case Mark, MarkExcess, HoldOverdue:
		return locking.OpMark
	case Unmark, UnmarkExcess:
		return locking.OpUnmark
	default:
		return locking.OpKill
	}
}

// Apply carries out an order, or as much of it as is still right.
func (s *Scheduler) Apply(a *kit.Actor, now time.Duration, order Order) {
	if a.MustDelegate() {
		a.Delegate(order.Op(), func() { s.Apply(a, now, order) })
		return
	}
	s.enter(a, order.Op())
	switch order.Kind {
	case MakeRoom:
		s.makeRoom(a, order.claim)
	case MakeRoomForGang:
		s.makeRoomForGang(a, order.claim)
	case HoldOverdue:
		s.holdOverdue(a, order.claim)
	default:
		s.signal(a, now, order)
	}
	s.leave(a)
}

// signal applies an order for one container.
func (s *Scheduler) signal(a *kit.Actor, now time.Duration, order Order) {
	c, n, kind := order.container, order.container.node, order.Kind
	c.lock(a)
	if kind != KillExcess { // a kill is paid for each victim
		s.addCost(a, order.Op(), 1)
	}
	switch {
	case c.state != running:
	case kind == Mark && c.mark == unmarked:
		s.setMark(a, now, c, forRequest)
		s.notify(Marked, c)
	case kind == MarkExcess && c.mark == unmarked && isShort(n.freeSoon()):
		s.setMark(a, now, c, forShrinking)
		s.notify(Marked, c)
	case kind == Unmark && c.mark == forRequest, kind == UnmarkExcess && c.mark == forShrinking:
		s.clearMark(a, c)
		s.notify(Unmarked, c)
	case kind == KillExcess && now >= n.graceEnds && isShort(n.freeSoon()):
		s.end(a, c, Killed)
	}
	c.unlock(a)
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
