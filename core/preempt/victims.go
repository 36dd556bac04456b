package preempt

import (
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// verdict says whether a container may be a victim.
type verdict uint8

const (
	allowed verdict = iota
	// refused holds for every request.
	refused
	// refusedHere holds for requests from this part of the queue tree.
	refusedHere
)

// gather collects victims for the request, beginning with the one ranked
// anchor and adding others from its node in order until the request fits. It
// returns the room that they make, and whether it would be the same for a
// request from anywhere in the queue tree.
func (r *round) gather(s *search, anchor int) (room resource.Amount, sameForAll bool) {
	q, node := &r.Requests[r.request], r.ranked(anchor).Node
	capped, capLeft := r.planned.cappedAt(q.Queue, q.Size), r.capLeft
	first := capLeft == r.roundCap
	room, sameForAll = r.planned.free[node], capped == none
	if !sameForAll {
		room = r.planned.room(q.Queue, node)
	}
	r.victims = r.victims[:0]
	consider := func(rank int) verdict {
		c := r.ranked(rank)
		if r.isSelected(r.order[rank]) || !s.markedOnly && !c.Size.Fits(capLeft) {
			return refused
		}
		v := r.judge(c, capped)
		if v == allowed {
			r.charge(c, +1)
			r.victims = append(r.victims, int(r.order[rank].index))
			room = room.Add(c.Size)
			if !first {
				capLeft = capLeft.Sub(c.Size)
			}
		}
		return v
	}
	if v := consider(anchor); v != allowed {
		return noRoom, v == refused
	}
	for _, rank := range r.ranksOn(node) {
		if q.Size.Fits(room) || int(rank) >= max(anchor, s.joinBelow) {
			break
		}
		if int(rank) != anchor && consider(int(rank)) == refusedHere {
			sameForAll = false
		}
	}
	for _, v := range r.victims {
		r.charge(&r.Containers[v], -1)
	}
	return room, sameForAll
}

// prune spares the gathered victims that the request fits without, the last gathered first.
func (r *round) prune(room resource.Amount) {
	for i, v := range slices.Backward(r.victims) {
		if without := room.Sub(r.Containers[v].Size); r.Requests[r.request].Size.Fits(without) {
			room, r.victims = without, slices.Delete(r.victims, i, i+1)
		}
	}
}

// judge says whether c may go for the request, whose leaf is held back by the maximum of capped, or of none.
func (r *round) judge(c *Container, capped int) verdict {
	leaf, a, share := &r.Queues[c.Queue], &r.accounts[c.Queue], &r.Shares[c.Queue]
	// Damping only slows new marks. A standing one stays while its leaf is above its ideal share.
	if c.Marked && leaf.Used.Sub(a.taken).Fits(share.Ideal) || !c.Marked && !r.isDonor(c.Queue) {
		return refused
	}
	return r.judgeLoss(c, share.Take, capped)
}

// judgeLoss says whether the queues above c can spare it, for the sake of the resources that are positive in taking.
func (r *round) judgeLoss(c *Container, taking resource.Amount, capped int) verdict {
	leaf, a := &r.Queues[c.Queue], &r.accounts[c.Queue]
	if c.Master && a.masters.Sub(c.Size).Share(leaf.Guarantee) < leaf.MasterShare && !leaf.Guarantee.IsZero() {
		return refused
	}
	// Every queue that loses c must keep its guarantee in a resource that is being taken.
	inMemory, inVCores := taking.Memory > 0, taking.VCores > 0
	refusal, q := refused, c.Queue
	for ; !r.holdsRequest(q); q = r.Queues[q].Parent {
		spare := r.accounts[q].spare
		inMemory = inMemory && c.Size.Memory <= spare.Memory
		inVCores = inVCores && c.Size.VCores <= spare.VCores
		if !inMemory && !inVCores {
			return refusal
		}
		refusal = refusedHere
	}
	// q is the nearest common ancestor. If it is above capped, c makes no room under that
	// maximum. Unless it is above the guarantor, c does nothing for that guarantee.
	if q < capped || q >= r.guarantor {
		return refusedHere
	}
	return allowed
}

// holdsRequest reports whether the request's leaf is queue q or below it.
func (r *round) holdsRequest(q int) bool {
	return r.accounts[q].requester == r.Requests[r.request].Queue
}

// charge counts c against the queues that would lose it to the request, or with a sign of -1 takes that back.
func (r *round) charge(c *Container, sign int64) {
	size := c.Size.Times(sign)
	if c.Master {
		r.accounts[c.Queue].masters = r.accounts[c.Queue].masters.Sub(size)
	}
	for q := c.Queue; !r.holdsRequest(q); q = r.Queues[q].Parent {
		r.accounts[q].spare = r.accounts[q].spare.Sub(size)
	}
}
