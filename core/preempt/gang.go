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
	spent int
	// places is the room found so far for the gang being served.
	places []Claim
}

// serveGangs serves each gang that fits its leaf's guarantee, and for all of which room can be made.
func (rs *roomSearch) serveGangs() {
	if len(rs.Gangs) == 0 {
		return
	}
	g := gangSearch{roomSearch: rs, nodes: rs.nodesByVictim()}
	// The last containers of a gang are worth as much as all the others, so they are not given up for a dead zone.
	rs.deadZone = 0
	for i, gang := range rs.Gangs {
		queue := rs.Requests[gang.From].Queue
		if !rs.withinGuarantee(queue, gang.Size) {
			continue
		}
		rs.Pause()
		found := g.find(gang)
		g.putBack()
		if found {
			g.serve()
			rs.served[queue] = rs.served[queue].Add(gang.Size)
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
	g.elsewhere = g.elsewhere[:0]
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
}

// The means of making room that cost less than any victim. The others are the values of [Container.loss].
const (
	byFreeRoom = -2
	byHeldRoom = -1
)

// findRequest tries every node with one means before it tries any with the next.
func (g *gangSearch) findRequest() bool {
	q := &g.Requests[g.request]
	scopes := [][]int{q.Hosts, g.nodes}
	if q.Strict {
		scopes = scopes[:1]
	}
	left := q.Count
	for _, means := range []int64{byFreeRoom, byHeldRoom, markedLoss, workerLoss, masterLoss} {
		for _, nodes := range scopes {
			for _, node := range nodes {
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
	}
	return false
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
	settled := g.settled.clone()
	for _, place := range g.places {
		for _, v := range place.Victims {
			c := &g.Containers[v]
			settled.add(c.Queue, c.Node, c.Size)
		}
		q := &g.Requests[place.Request]
		if !q.Size.Fits(settled.room(q.Queue, place.Node)) {
			return
		}
		settled.add(q.Queue, place.Node, q.Size.Times(-1))
	}
	g.settled = settled
	for _, place := range g.places {
		g.claimed[place.Node] = true
	}
	g.decision.GangClaims = append(g.decision.GangClaims, g.places)
}
