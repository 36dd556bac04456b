package preempt

import (
	"iter"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// The means of making room that cost less than any victim. The others are the values of [Container.loss].
const (
	byFreeRoom = -2
	byHeldRoom = -1
)

// allMeans are in order of cost.
var allMeans = [...]int64{byFreeRoom, byHeldRoom, markedLoss, workerLoss, masterLoss}

// gangRooms bounds the room that each means could make on each node, so that a gang does not walk over the nodes
// that those before it have filled. Its positions are those of [gangSearch.nodes].
type gangRooms struct {
	byMeans    [len(allMeans)]roomTree
	positionOf []int // by node
}

func (g *gangSearch) indexRooms() {
	g.rooms.positionOf = make([]int, len(g.nodes))
	for at, node := range g.nodes {
		g.rooms.positionOf[node] = at
	}
	for i, means := range allMeans {
		g.rooms.byMeans[i].reset(len(g.nodes), func(at int) resource.Amount { return g.mostRoom(g.nodes[at], means) })
	}
}

// reindex follows a change to a place's node, and to those of its victims.
func (g *gangSearch) reindex(place Claim) {
	update := func(node int) {
		for i, means := range allMeans {
			g.rooms.byMeans[i].set(g.rooms.positionOf[node], g.mostRoom(node, means))
		}
	}
	update(place.Node)
	for _, v := range place.Victims {
		if node := g.Containers[v].Node; node != place.Node {
			update(node)
		}
	}
}

func (g *gangSearch) mostRoom(node int, means int64) resource.Amount {
	if means == byFreeRoom && g.Nodes[node].HeldFor != none || means >= markedLoss && g.taken[node] {
		return noRoom
	}
	room := g.planned.free[node]
	for _, v := range g.onNode[node] {
		if c := &g.Containers[v]; !g.selected[v] && c.loss() <= means {
			room = room.Add(c.Size)
		}
	}
	return room
}

// nodesFor yields the request's hosts and then, unless it is strict, the nodes on which the ith means might make room for it.
func (g *gangSearch) nodesFor(i int) iter.Seq[int] {
	q, rooms := &g.Requests[g.request], g.rooms.byMeans[i]
	if q.Strict {
		return slices.Values(q.Hosts)
	}
	isHopeless := func() bool {
		if allMeans[i] < markedLoss {
			return g.planned.cappedAt(q.Queue, q.Size) != none
		}
		return g.spent > maxGangSteps
	}
	return func(yield func(int) bool) {
		for _, host := range q.Hosts {
			if !yield(host) {
				return
			}
		}
		for at := rooms.next(0, q.Size); at != none && !isHopeless() && yield(g.nodes[at]); {
			at = rooms.next(at+1, q.Size)
		}
	}
}
