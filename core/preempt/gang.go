package preempt

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// maxGangSteps bounds one round's search for all its gangs.
const maxGangSteps = 1 << 22

// gangSearch finds room for every container of a gang, or for none: part of a gang can do no work.
type gangSearch struct {
	*roomSearch
	// nodes is every node, those that need the fewest new victims first.
	nodes []int
	rooms gangRooms
	spent int
	// underSharedParent has the list for elsewhere of each guarantor that has had a gang.
	underSharedParent map[int][]int
	// places is the room found so far for the gang being served.
	places []Claim
}

// serveGangs serves each gang that a guarantee covers, and for all of which room can be made.
func (rs *roomSearch) serveGangs() {
	if len(rs.Gangs) == 0 {
		return
	}
	g := gangSearch{roomSearch: rs, nodes: rs.nodesByVictim(), underSharedParent: map[int][]int{}}
	g.indexRooms()
	// The last containers of a gang are worth as much as all the others, so they are not given up for a dead zone.
	rs.deadZone = 0
	for i, gang := range rs.Gangs {
		if !rs.findGuarantor(rs.Requests[gang.From].Queue, gang.Size) {
			continue
		}
		rs.Pause()
		found := g.find(gang)
		g.putBack()
		if found {
			g.serve()
			for _, place := range g.places {
				g.reindex(place)
			}
			rs.decision.Served = append(rs.decision.Served, i)
		}
	}
	for _, gang := range rs.Gangs {
		clear(rs.unserved[gang.From:gang.To])
	}
}

// nodesByVictim puts the nodes with the most free or marked room first, and among equals those with the least valuable victims.
// Queues can spare only so much, and the free room makes it go further.
func (rs *roomSearch) nodesByVictim() []int {
	nodes, listed := make([]int, 0, len(rs.Nodes)), make([]bool, len(rs.Nodes))
	for _, v := range rs.all {
		if node := rs.Containers[v].Node; !listed[node] {
			listed[node] = true
			nodes = append(nodes, node)
		}
	}
	for node := range rs.Nodes {
		if !listed[node] {
			nodes = append(nodes, node)
		}
	}
	rooms := slices.Clone(rs.planned.free)
	for _, v := range rs.all {
		if c := &rs.Containers[v]; c.Marked && !rs.selected[v] {
			rooms[c.Node] = rooms[c.Node].Add(c.Size)
		}
	}
	slices.SortStableFunc(nodes, func(a, b int) int { return cmp.Compare(rooms[b].Memory, rooms[a].Memory) })
	return nodes
}

// find places the gang on trial. The requests with the least choice go first: the strict, then the large.
func (g *gangSearch) find(gang Gang) bool {
	var order []int
	for request := gang.From; request < gang.To; request++ {
		order = append(order, request)
	}
	difficulty := func(request int) int64 {
		if g.Requests[request].Strict {
			return resource.MaxMemory
		}
		return g.Requests[request].Size.Memory
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(difficulty(b), difficulty(a)) })

	g.places = nil
	g.turnTo(gang.From)
	g.listUnderSharedParent()
	for _, request := range order {
		g.turnTo(request)
		if !g.findRequest() {
			return false
		}
	}
	return true
}

// listUnderSharedParent lists the containers that could make room under a maximum, which the gang may reach as it is placed.
func (g *gangSearch) listUnderSharedParent() {
	var listed bool
	if g.elsewhere, listed = g.underSharedParent[g.guarantor]; listed {
		return
	}
	for _, v := range g.all {
		c := &g.Containers[v]
		shared := c.Queue
		for !g.holdsRequest(shared) {
			shared = g.Queues[shared].Parent
		}
		if shared > 0 && shared != c.Queue && g.mayTake(c, c.Size) {
			g.elsewhere = append(g.elsewhere, v)
		}
	}
	g.underSharedParent[g.guarantor] = g.elsewhere
}

// findRequest tries every node with one means before it tries any with the next.
func (g *gangSearch) findRequest() bool {
	left := g.Requests[g.request].Count
	for i, means := range allMeans {
		for node := range g.nodesFor(i) {
			for left > 0 && g.makesRoom(node, means) {
				g.places = append(g.places, Claim{g.request, node, slices.Clone(g.victims)})
				g.try(g.places[len(g.places)-1], +1)
				left--
			}
			if left == 0 {
				return true
			}
		}
	}
	return left == 0
}

// makesRoom reports whether one more container fits a node by the given means or a cheaper one, and gathers the victims.
func (g *gangSearch) makesRoom(node int, means int64) bool {
	if means < markedLoss {
		g.node, g.victims = node, g.victims[:0]
		return (means == byHeldRoom || g.Nodes[node].HeldFor == none) && g.fits()
	}
	if g.spent > maxGangSteps {
		return false
	}
	for len(g.elsewhere) > 0 && g.selected[g.elsewhere[0]] {
		g.elsewhere = g.elsewhere[1:]
	}
	cleared := g.clears(node)
	g.spent += g.steps
	return cleared && !slices.ContainsFunc(g.victims, func(v int) bool { return g.Containers[v].loss() > means })
}

// try takes a place and its victims on trial, or with a sign of -1 puts them back.
func (g *gangSearch) try(place Claim, sign int64) {
	for _, v := range place.Victims {
		g.count(v, sign)
	}
	q := &g.Requests[place.Request]
	g.planned.add(q.Queue, place.Node, q.Size.Times(-sign))
	g.reindex(place)
}

func (g *gangSearch) putBack() {
	for _, place := range g.places {
		g.try(place, -1)
	}
}

// serve selects the victims of all the places, and claims them together once the last victim may be killed.
// Where there is no victim and no hold in the way, heartbeats will hand the room over without a claim.
func (g *gangSearch) serve() {
	killable, obstructed := true, false
	for _, place := range g.places {
		g.request = place.Request
		g.victims = append(g.victims[:0], place.Victims...)
		killable = g.selectVictims(&g.markable) && killable
		g.book(place.Node, 1)
		if len(place.Victims) > 0 || g.Nodes[place.Node].HeldFor != none {
			obstructed, g.roomMade[place.Node] = true, true
		}
	}
	switch {
	case !killable:
		g.await()
	case obstructed:
		g.claimAll()
	}
}

// await holds the nodes on which victims are marked. Otherwise a victim that ends early would be
// replaced by a new container with a new mark, and the last of the marks might never be old enough.
func (g *gangSearch) await() {
	for _, place := range g.places {
		if len(place.Victims) > 0 && !g.taken[place.Node] {
			g.taken[place.Node] = true
			g.decision.Awaited = append(g.decision.Awaited, Overdue{place.Request, place.Node})
		}
	}
}

// claimAll claims nothing if any place counts on room from others' victims, which cannot be killed yet.
func (g *gangSearch) claimAll() {
	for i, place := range g.places {
		if !g.settle(place, +1) {
			for _, undone := range g.places[:i+1] {
				g.settle(undone, -1)
			}
			return
		}
	}
	for _, place := range g.places {
		g.claimed[place.Node] = true
	}
	g.decision.GangClaims = append(g.decision.GangClaims, g.places)
}

// settle counts a place's victims as killed and its container as placed, or with a sign of -1 undoes that. It reports whether there was room.
func (g *gangSearch) settle(place Claim, sign int64) bool {
	for _, v := range place.Victims {
		c := &g.Containers[v]
		g.settled.add(c.Queue, c.Node, c.Size.Times(sign))
	}
	q := &g.Requests[place.Request]
	fits := q.Size.Fits(g.settled.room(q.Queue, place.Node))
	g.settled.add(q.Queue, place.Node, q.Size.Times(-sign))
	return fits
}
