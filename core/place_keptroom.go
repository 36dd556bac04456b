package core

import (
	"slices"

	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// An ask is due if it fits a node and what its leaf has left of its guarantee. Under a parent's maximum, small
// asks would take each piece of room as it came free, and a large one that is due would never start (YARN-4280).
// So before a leaf borrows, which is to pass its guarantee, the heartbeat looks for due asks and keeps room for them.

// keptRoom is room under a queue's maximum that no leaf may borrow until the heartbeat's next grant.
type keptRoom struct {
	queue *queue
	size  resource.Amount
}

// maxDueLooks bounds the queues, applications and asks that one search for due asks looks at.
const maxDueLooks = 64

// headroom is what is left under q's own maximum.
func (q *queue) headroom(a *kit.Actor, total resource.Amount) resource.Amount {
	q.lock.Read(a)
	room := q.underMaximum(resource.Unlimited, total)
	q.lock.Unlock(a)
	return room
}

// unusedGuarantee needs the queue's lock. It is negative in a resource that the queue has borrowed.
func (q *queue) unusedGuarantee(total resource.Amount) resource.Amount {
	return q.guarantee(total).Sub(amountOf(&q.used))
}

// guaranteedRoom is what a leaf may have without borrowing.
func (o *offer) guaranteedRoom(leaf *queue) (unused resource.Amount) {
	leaf.lock.Read(o.a)
	if leaf.rank(o.total) < fullRank {
		unused = leaf.unusedGuarantee(o.total).Max(unused)
	}
	leaf.lock.Unlock(o.a)
	return unused
}

func (o *offer) limitsBorrowing() bool { return o.guaranteedOnly || len(o.kept) > 0 }

// borrowable is the room that is not kept, under the maximums of q and its ancestors.
func (o *offer) borrowable(q *queue) resource.Amount {
	if o.guaranteedOnly {
		return resource.Amount{}
	}
	room := resource.Unlimited
	for _, kept := range o.kept {
		if depth := len(kept.queue.path) - 1; depth < len(q.path) && q.path[depth] == kept.queue {
			room = room.Min(kept.queue.headroom(o.a, o.total).Min(o.total).Sub(kept.size))
		}
	}
	return room.Max(resource.Amount{})
}

// unkept is the most that kept room leaves for a leaf.
func (o *offer) unkept(leaf *queue) resource.Amount {
	return o.borrowable(leaf).Max(o.guaranteedRoom(leaf))
}

// keepRoomFrom keeps the room that k would borrow from a due ask, and reports whether there was any.
// Each queue keeps room once, so a search is not repeated for ever.
func (o *offer) keepRoomFrom(k *ask) (kept bool) {
	leaf, largest := k.app.leaf.Load(), o.s.sizes.bound()
	for q := leaf.parent; q != nil; q = q.parent {
		if !q.capped || slices.ContainsFunc(o.kept, func(r keptRoom) bool { return r.queue == q }) {
			continue
		}
		left := q.headroom(o.a, o.total).Sub(k.Size)
		if largest.Fits(left) || k.Size.Fits(o.guaranteedRoom(leaf)) {
			continue
		}
		search := dueSearch{offer: o, atMost: largest, largest: o.strictDue(q)}
		search.queue(q)
		if !search.largest.IsZero() && !search.largest.Fits(left) {
			o.kept = append(o.kept, keptRoom{q, search.largest})
			kept = true
		}
	}
	return kept
}

// maximumsAllow reports whether an ordinary hold may be filled. A commit would overlook claimed and kept room.
func (o *offer) maximumsAllow(k *ask) bool {
	if !k.app.leaf.Load().underCap {
		return true
	}
	o.keepRoomFrom(k)
	k.app.lock.Read(o.a)
	allowed := k.Size.Fits(o.limitsOf(k).grant)
	k.app.lock.Unlock(o.a)
	return allowed
}

// isDue needs the application's lock.
func (o *offer) isDue(k *ask) bool {
	leaf := k.app.leaf.Load()
	if !k.app.offers(k) || k.unclaimed() == 0 || !o.s.sizes.anyFits(k.Size) || !k.Size.Fits(o.guaranteedRoom(leaf)) {
		return false
	}
	leaf.lock.Read(o.a)
	allowed := leaf.userMayGrow(k.app.user, k.Size, o.total)
	leaf.lock.Unlock(o.a)
	return allowed
}

// noteStrict tells the queues above a strict ask that it is due, since their rankings do not list it. The caller has the application's lock.
func (o *offer) noteStrict(k *ask) {
	if !o.isDue(k) {
		return
	}
	for q := k.app.leaf.Load().parent; q != nil; q = q.parent {
		if old := q.home.strictDue.Load(); q.capped && (old == nil || !k.Size.Fits(old.Size)) {
			q.home.strictDue.Store(k)
		}
	}
}

// strictDue returns the size of q's strict ask, or forgets it if it is no longer due.
func (o *offer) strictDue(q *queue) resource.Amount {
	k := q.home.strictDue.Load()
	if k == nil {
		return resource.Amount{}
	}
	k.app.lock.Read(o.a)
	due := o.isDue(k)
	k.app.lock.Unlock(o.a)
	if due && slices.ContainsFunc(k.Hosts, func(host NodeID) bool {
		n := &o.s.known[host]
		n.lock.Read(o.a)
		fits := n.live.Load() && k.Size.Fits(n.capacity)
		n.lock.Unlock(o.a)
		return fits
	}) {
		return k.Size
	}
	q.home.strictDue.CompareAndSwap(k, nil)
	return resource.Amount{}
}

// dueSearch finds the most of each resource that a due ask of a subtree needs.
type dueSearch struct {
	*offer
	atMost, largest resource.Amount
	looks           int
}

func (d *dueSearch) goesOn() bool {
	d.looks++
	return d.looks <= maxDueLooks
}

func (d *dueSearch) queue(q *queue) {
	if q.isLeaf() {
		d.leaf(q)
		return
	}
	for child, key := (*queue)(nil), int64(ranking.First); d.goesOn(); {
		q.lock.Read(d.a)
		child, key = q.children.Next(key, d.atMost)
		if child != nil {
			d.s.addObjectCost(d.a, locking.OpPropose, 1)
		}
		q.lock.Unlock(d.a)
		if child == nil || !q.nested && ranking.RankOf(key) >= fullRank {
			return
		}
		d.queue(child)
	}
}

func (d *dueSearch) leaf(leaf *queue) {
	atMost := d.atMost.Min(d.guaranteedRoom(leaf))
	for t := (appCursor{key: ranking.First}); d.goesOn(); {
		leaf.lock.Read(d.a)
		candidate := d.nextApp(leaf, &t, atMost)
		leaf.lock.Unlock(d.a)
		if candidate == nil {
			return
		}
		candidate.lock.Read(d.a)
		if candidate.master != nil {
			d.ask(candidate.master)
		}
		for k, key := candidate.asks.Next(ranking.First, atMost); k != nil && d.goesOn(); k, key = candidate.asks.Next(key, atMost) {
			d.ask(k)
		}
		candidate.lock.Unlock(d.a)
	}
}

func (d *dueSearch) ask(k *ask) {
	if !k.Size.Fits(d.largest) && d.isDue(k) {
		d.largest = d.largest.Max(k.Size)
	}
}
