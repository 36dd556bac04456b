package core

import (
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// A reservation is satisfied if it asks for nothing and uses no more than it has booked, as nearly all do. It can then neither
// get nor give, and counts only in its ancestors' sums. So a round copies those of one plan as a single leaf, which
// decides the same and keeps the rest of the round from growing with the number of reservations.

// newSatisfiedLeaf returns that leaf. It is in no ranking, and is touched only by the caller of Preempt.
func newSatisfiedLeaf(reservable *configuredQueue) *queue {
	return &queue{config: &QueueConfig{Max: 1, Unpreemptable: true}, parent: &reservable.queue, home: reservable, reservation: "satisfied"}
}

func (q *queue) isSatisfiedLeaf() bool {
	return q.parent != nil && q.parent.reservations != nil && q.parent.reservations.satisfied == q
}

// foldSatisfied replaces the satisfied reservations among the round's queues, from an index on, by their plan's satisfied leaf.
func (s *Scheduler) foldSatisfied(a *kit.Actor, b *reservations, from int) {
	sc := &s.scan
	var used resource.Amount
	kept := from
	for i := from; i < len(sc.queues); i++ {
		q := sc.queues[i]
		q.lock.Read(a)
		own := amountOf(&q.used)
		satisfied := q != b.fallback && q.pendingMemory.Load()|q.pendingVCores.Load() == 0 && own.Fits(resource.Unpack(q.booked.Load()))
		if satisfied {
			s.addObjectCost(a, locking.OpScan, 1)
		}
		q.lock.Unlock(a)
		if satisfied {
			used = used.Add(own)
			q.short = shortfall{}
		} else {
			sc.queues[kept] = q
			kept++
		}
	}
	kit.Guarded.Store(&b.satisfied.used, used.Pack())
	b.satisfied.booked.Store(used.Pack())
	sc.queues = append(sc.queues[:kept], b.satisfied)
}

// indexOfLeaf is -1 for a leaf that this round has not copied.
func (sc *scan) indexOfLeaf(leaf *queue) int {
	if b := leaf.parent.reservations; b != nil && leaf.scanned.round != sc.round {
		leaf = b.satisfied
	}
	if leaf.scanned.round != sc.round {
		return -1
	}
	return int(leaf.scanned.index)
}
