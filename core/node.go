package core

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

type node struct {
	// live says that it is in the cluster. It is written under nodesLock and lock. A heartbeat reads it first, with neither.
	live atomic.Bool
	lock kit.Lock

	// Guarded by lock. Used includes dying.
	capacity, used, dying resource.Amount
	containers            []*Container
	toStop                []*Container // until the next heartbeat tells the node
	holds                 []*hold      // any number of claims, or one ordinary hold
	strict                *strictAsks  // nil if there are none
	graceEnds             time.Duration
	heartbeats            uint32
	quiet                 uint32 // heartbeats since a container left or a hold began
	warned                int32  // containers marked because the node shrank

	// Fixed by New.
	id   NodeID
	rack RackID

	scanned scanPlace           // touched only by the caller of Preempt
	awaited atomic.Pointer[ask] // the overdue ask that it is being cleared for; written only by that caller
}

// member returns a node if it is in the cluster. Nodes are numbered from 0, so no strategy needs a map for them.
func (s *Scheduler) member(id NodeID) *node {
	if uint(id) < uint(len(s.known)) && s.known[id].live.Load() {
		return &s.known[id]
	}
	return nil
}

// changeNodes runs an operation under nodesLock, and then sees to the queues that it has left stale.
func (s *Scheduler) changeNodes(a *kit.Actor, op locking.Op, change func() (stale []*configuredQueue)) {
	if a.MustDelegate() {
		a.Delegate(op, func() { s.changeNodes(a, op, change) })
		return
	}
	s.enter(a, op)
	s.nodesLock.Write(a)
	stale := change()
	s.nodesLock.Unlock(a)
	s.followCluster(a, stale)
	s.leave(a)
}

// Join adds a node to the cluster, unless it is there already.
func (s *Scheduler) Join(a *kit.Actor, id NodeID, capacity resource.Amount) {
	s.changeNodes(a, locking.OpJoin, func() []*configuredQueue {
		n := &s.known[id]
		if n.live.Load() {
			return nil
		}
		n.lock.Write(a)
		s.addCost(a, locking.OpJoin, 1)
		s.addClusterCost(a, locking.OpJoin)
		n.live.Store(true)
		n.capacity = s.counted(capacity)
		s.observeNode(Joined, n)
		n.lock.Unlock(a)
		s.nodeCount.Add(1)
		s.sizes.add(n.capacity)
		return s.growCluster(n.capacity)
	})
}

// Remove takes a node out of the cluster. Its containers are lost and its holds released.
func (s *Scheduler) Remove(a *kit.Actor, id NodeID) {
	s.changeNodes(a, locking.OpRemove, func() []*configuredQueue {
		if n := s.member(id); n != nil {
			return s.evacuate(a, n)
		}
		return nil
	})
}

// evacuate closes the node first, since its applications' locks come before its own.
func (s *Scheduler) evacuate(a *kit.Actor, n *node) (stale []*configuredQueue) {
	s.nodeCount.Add(-1)
	n.lock.Write(a)
	s.addCost(a, locking.OpRemove, len(n.containers))
	s.addClusterCost(a, locking.OpRemove)
	n.live.Store(false)
	capacity := n.capacity
	containers := slices.Clone(n.containers)
	holds := slices.Clone(n.holds)
	n.lock.Unlock(a)

	s.sizes.remove(capacity)
	stale = s.growCluster(capacity.Times(-1))
	slices.SortFunc(containers, byID)
	for _, c := range containers {
		s.stopped(a, c, Lost)
	}
	for _, h := range holds {
		s.abandon(a, h)
	}

	n.lock.Write(a)
	n.toStop = nil
	s.observeNode(Removed, n)
	n.lock.Unlock(a)
	return stale
}

func byID(a, b *Container) int { return cmp.Compare(a.id, b.id) }

// Resize changes a node's capacity. If it now runs too much, reply's orders
// warn the excess containers, or kill them once graceEnds has come.
func (s *Scheduler) Resize(a *kit.Actor, now time.Duration, id NodeID, capacity resource.Amount, graceEnds time.Duration, reply *Reply) {
	reply.Reset()
	s.changeNodes(a, locking.OpResize, func() []*configuredQueue {
		n := s.member(id)
		if n == nil {
			return nil
		}
		// A capacity changes only under nodesLock. Shrinking comes before the change is observed and
		// growth after it, so that no queue is ever charged against more than an observer knows of.
		old, capacity := n.capacity, s.counted(capacity)
		stale := s.growCluster(old.Min(capacity).Sub(old))
		n.lock.Write(a)
		s.addCost(a, locking.OpResize, len(n.containers))
		s.addClusterCost(a, locking.OpResize)
		n.capacity, n.graceEnds = capacity, graceEnds
		s.observeNode(Resized, n)
		reply.Orders = n.shedExcess(now, reply.Orders)
		n.lock.Unlock(a)
		s.sizes.add(capacity)
		s.sizes.remove(old)
		if more := s.growCluster(old.Max(capacity).Sub(old)); len(more) > len(stale) {
			return more
		}
		return stale
	})
}

// The rest of this file needs the node's lock.

func (n *node) free() resource.Amount { return n.capacity.Sub(n.used) }

// freeSoon counts dying containers as gone.
func (n *node) freeSoon() resource.Amount { return n.free().Add(n.dying) }

// unclaimed is what will be free once the dying have gone and the claims are placed.
func (n *node) unclaimed() resource.Amount {
	room := n.freeSoon()
	for _, h := range n.holds {
		if h.claim {
			room = room.Sub(h.ask.Size)
		}
	}
	return room
}

func isShort(room resource.Amount) bool { return room.Memory < 0 || room.VCores < 0 }

func (n *node) vacate(c *Container) {
	if c.state == dying {
		n.dying = n.dying.Sub(c.size())
	}
	c.state, n.used, n.quiet = gone, n.used.Sub(c.size()), 0
	last := len(n.containers) - 1
	moved := n.containers[last]
	n.containers[c.index], moved.index = moved, c.index
	n.containers[last] = nil
	n.containers = n.containers[:last]
}

// shedExcess signals the containers that an over-committed node must shed: masters
// last, newest first. It remembers nothing, so a heartbeat that overtakes a kill
// signals the same container again, as in YARN-10724. Only [Scheduler.end] counts.
func (n *node) shedExcess(now time.Duration, orders []Order) []Order {
	room := n.freeSoon()
	if !isShort(room) && n.warned == 0 {
		return orders
	}
	candidates := slices.DeleteFunc(slices.Clone(n.containers), func(c *Container) bool { return c.state != running })
	slices.SortFunc(candidates, func(a, b *Container) int {
		switch {
		case a.ask.Master == b.ask.Master:
			return byID(b, a)
		case a.ask.Master:
			return 1
		default:
			return -1
		}
	})
	for _, c := range candidates {
		order, excess := Order{container: c}, isShort(room)
		room = room.Add(c.size())
		switch {
		case excess && now >= n.graceEnds:
			order.Kind = KillExcess
		case excess && c.mark == unmarked:
			order.Kind = MarkExcess
		case !excess && c.mark == forShrinking:
			order.Kind = UnmarkExcess
		default:
			continue
		}
		orders = append(orders, order)
	}
	return orders
}
