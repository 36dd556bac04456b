package preempt

import (
	"math"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// candidates is the containers that a round may select. A container's rank is its position in order.
type candidates struct {
	// order is the marked ones, then the other workers, then the other masters.
	order []candidate
	// byNode is the ranks on each node, ascending, and nodeStart where each node's begin.
	byNode, nodeStart []int32
	// selected is indexed like Containers.
	selected []bool
}

// candidate is an index into Containers, with what sorting and grouping need kept close at hand.
type candidate struct {
	index, node int32
	key         int64
}

// rankCandidates ranks the donors' marked or unmarked containers after those ranked
// already. It returns the rank of the first master among them, or the end.
func (r *round) rankCandidates(marked bool) int {
	start, masters := len(r.order), 0
	if !marked {
		r.order = append(r.Memory.candidates.take(len(r.Containers))[:0], r.order...)
	}
	for i := range r.Containers {
		if c := &r.Containers[i]; c.Marked == marked && r.isDonor(c.Queue) {
			r.order = append(r.order, candidate{index: int32(i), node: int32(c.Node)})
			if c.Master {
				masters++
			}
		}
	}
	// The least significant key comes first. Complementing one puts its largest value first.
	added, scratch := r.order[start:], r.Memory.candidates.take(len(r.order)-start)
	r.sortBy(added, scratch, func(c *Container) int64 { return ^c.ID })
	r.sortBy(added, scratch, func(c *Container) int64 { return ^int64(c.Priority) })
	r.sortBy(added, scratch, func(c *Container) int64 { return ^c.App })
	if marked {
		r.sortBy(added, scratch, func(c *Container) int64 { return int64(c.MarkedAt) })
	}
	if masters > 0 {
		r.sortBy(added, scratch, func(c *Container) int64 {
			if c.Master {
				return 1
			}
			return 0
		})
	}
	r.groupByNode()
	return len(r.order) - masters
}

// sortBy is a stable radix sort. Sorting by comparison took as long as all the rest of a round.
func (r *round) sortBy(list, scratch []candidate, key func(*Container) int64) {
	const digitBits = 10
	if len(list) < 2 {
		return
	}
	var least, most int64 = math.MaxInt64, math.MinInt64
	for i := range list {
		k := key(&r.Containers[list[i].index])
		list[i].key = k
		least = min(least, k)
		most = max(most, k)
	}
	from, to := list, scratch
	for shift := 0; uint64(most-least)>>shift > 0; shift += digitBits {
		digit := func(c candidate) uint64 { return uint64(c.key-least) >> shift % (1 << digitBits) }
		var next [1<<digitBits + 1]int32
		for _, c := range from {
			next[digit(c)+1]++
		}
		for d := range 1 << digitBits {
			next[d+1] += next[d]
		}
		for _, c := range from {
			to[next[digit(c)]] = c
			next[digit(c)]++
		}
		from, to = to, from
	}
	copy(list, from)
}

func (r *round) groupByNode() {
	r.byNode = make([]int32, len(r.order))
	r.nodeStart = make([]int32, len(r.Nodes)+1)
	for _, c := range r.order {
		r.nodeStart[c.node]++
	}
	for node := range r.Nodes {
		r.nodeStart[node+1] += r.nodeStart[node]
	}
	for rank, c := range slices.Backward(r.order) {
		r.nodeStart[c.node]--
		r.byNode[r.nodeStart[c.node]] = int32(rank)
	}
}

// sizeUpCandidates returns the least of each resource in any container that might still
// be marked, and the most that such containers could make free on any node.
func (r *round) sizeUpCandidates() (smallest, largest resource.Amount) {
	smallest = resource.Unlimited
	rooms := slices.Clone(r.planned.free)
	for i := range r.Containers {
		if c := &r.Containers[i]; !r.selected[i] && (c.Marked || r.isDonor(c.Queue)) {
			rooms[c.Node] = rooms[c.Node].Add(c.Size)
			smallest = smallest.Min(c.Size)
			largest = largest.Max(rooms[c.Node])
		}
	}
	return smallest, largest
}

func (r *round) ranked(rank int) *Container { return &r.Containers[r.order[rank].index] }

func (r *round) isSelected(c candidate) bool { return r.selected[c.index] }

func (r *round) ranksOn(node int) []int32 { return r.byNode[r.nodeStart[node]:r.nodeStart[node+1]] }
