package preempt

import (
	"cmp"
	"slices"
	"time"

	"github.com/rmbench/rmbench/internal/resource"
)

// candidates is the containers that a round may select. A container's rank is its position in order.
type candidates struct {
	// order is indexes into Containers: the marked ones, then the other workers, then the other masters.
	order []int
	// byNode is the ranks on each node, ascending, and nodeStart where each node's begin.
	byNode, nodeStart []int
	// smallest is the least of each resource among the unmarked ones, or zero before they are enlisted.
	smallest resource.Amount
	// selected is indexed like Containers.
	selected []bool
}

// sortKey is a container's place in the order of victims, kept apart from it so that sorting stays in the cache.
type sortKey struct {
	markedAt        time.Duration
	app, id         int64
	priority, index int32
}

func compareVictims(a, b sortKey) int {
	switch {
	case a.markedAt != b.markedAt:
		return cmp.Compare(a.markedAt, b.markedAt)
	case a.app != b.app:
		return cmp.Compare(b.app, a.app)
	case a.priority != b.priority:
		return cmp.Compare(b.priority, a.priority)
	}
	return cmp.Compare(b.id, a.id)
}

// enlist ranks the donors' marked or unmarked containers after those ranked
// already. It returns the rank of the first unmarked master, or the end.
func (r *round) enlist(marked bool) int {
	var workers, masters []sortKey
	if !marked {
		workers = make([]sortKey, 0, len(r.Containers)-len(r.order))
		r.smallest = resource.Unlimited
	}
	for i := range r.Containers {
		c := &r.Containers[i]
		if c.Marked != marked || !r.isDonor(c.Queue) {
			continue
		}
		key := sortKey{app: c.App, id: c.ID, priority: int32(c.Priority), index: int32(i)}
		if marked {
			key.markedAt = c.MarkedAt
		} else {
			r.smallest = r.smallest.Min(c.Size)
		}
		if c.Master {
			masters = append(masters, key)
		} else {
			workers = append(workers, key)
		}
	}
	r.order = slices.Grow(r.order, len(workers)+len(masters))
	for _, keys := range [][]sortKey{workers, masters} {
		slices.SortFunc(keys, compareVictims)
		for _, key := range keys {
			r.order = append(r.order, int(key.index))
		}
	}
	r.groupByNode()
	if marked {
		return len(r.order)
	}
	return len(r.order) - len(masters)
}

func (r *round) groupByNode() {
	r.byNode, r.nodeStart = make([]int, len(r.order)), make([]int, len(r.Nodes)+1)
	for rank := range r.order {
		r.nodeStart[r.ranked(rank).Node]++
	}
	for node := range r.Nodes {
		r.nodeStart[node+1] += r.nodeStart[node]
	}
	for rank := range slices.Backward(r.order) {
		start := &r.nodeStart[r.ranked(rank).Node]
		*start--
		r.byNode[*start] = rank
	}
}

func (r *round) ranked(rank int) *Container { return &r.Containers[r.order[rank]] }

func (r *round) ranksOn(node int) []int { return r.byNode[r.nodeStart[node]:r.nodeStart[node+1]] }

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
func (r *round) gather(s *search, anchor int) (room resource.Amount, general bool) {
	q, node := &r.Requests[r.request], r.ranked(anchor).Node
	capped, capLeft := r.planned.cappedAt(q.Queue, q.Size), r.capLeft
	first := capLeft == r.roundCap
	room, general = r.planned.free[node], capped == none
	if !general {
		room = r.planned.room(q.Queue, node)
	}
	r.victims = r.victims[:0]
	consider := func(rank int) verdict {
		c := r.ranked(rank)
		if r.selected[r.order[rank]] || !s.standing && !c.Size.Fits(capLeft) {
			return refused
		}
		v := r.judge(c, capped)
		if v == allowed {
			r.charge(c, +1)
			r.victims, room = append(r.victims, r.order[rank]), room.Add(c.Size)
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
		if q.Size.Fits(room) || rank >= max(anchor, s.reach) {
			break
		}
		if rank != anchor && consider(rank) == refusedHere {
			general = false
		}
	}
	for _, v := range r.victims {
		r.charge(&r.Containers[v], -1)
	}
	return room, general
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
	if c.Master && a.masters.Fits(leaf.Guarantee.Scale(leaf.MasterShare)) {
		return refused
	}
	// Every queue that loses c must keep its guarantee in a resource that is being taken.
	inMemory, inVCores := share.Take.Memory > 0, share.Take.VCores > 0
	refusal, q := refused, c.Queue
	for ; !r.holdsRequest(q); q = r.Queues[q].Parent {
		spare := r.accounts[q].spare
		inMemory, inVCores = inMemory && c.Size.Memory <= spare.Memory, inVCores && c.Size.VCores <= spare.VCores
		if !inMemory && !inVCores {
			return refusal
		}
		refusal = refusedHere
	}
	// q is the nearest common ancestor. If it is above capped, c makes no room under that maximum.
	if q < capped {
		return refusedHere
	}
	return allowed
}

// holdsRequest reports whether the request's leaf is queue q or below it.
func (r *round) holdsRequest(q int) bool { return r.accounts[q].above == r.Requests[r.request].Queue }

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
