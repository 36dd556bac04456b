package preempt

import (
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// search is one means of making room, tried for all requests.
//
// It walks the candidates in order, and stops at the first anchor: one that,
// with the candidates before it on its node, makes room for the request. Trees
// of upper bounds on that room let it skip the rest, and each failure lowers a
// bound, so no request walks again over what another has ruled out.
type search struct {
	// The anchors are the ranks [from, to). Candidates ranked before joinBelow may join any anchor.
	from, to, joinBelow int
	// markedOnly says that it only selects marked containers again, which the round's cap does not stop.
	markedOnly bool
	// skipsContested passes over the nodes that are held for another starved leaf.
	skipsContested bool

	// bounds is, by rank, at least the room that each anchor makes.
	bounds []resource.Amount
	// anywhere and racks are the anchors by scope, and nil until needed.
	anywhere, racks map[scope]*group
	hosts           group
	cursors         []cursor
}

// scope is the nodes of a rack, or of none in particular, that only holder may use, or for none any leaf.
type scope struct{ rack, holder int32 }

// group is a set of ranks or of nodes, ascending, with the room that each offers.
type group struct {
	members []int
	rooms   roomTree
	// resume is where to go on from, when what lies before may still suit other parts of the queue tree.
	resume map[demand]int
}

// demand is what requests must share for the same victims to suit them.
type demand struct {
	parent int
	// within is the guarantor, or none if that is the request's own leaf.
	within int
	size   resource.Amount
}

// cursor is the position of a group's next possible anchor.
type cursor struct {
	*group
	at int
}

func addToGroup[K comparable](groups map[K]*group, key K, member int) *group {
	g := groups[key]
	if g == nil {
		g = &group{}
		groups[key] = g
	}
	g.members = append(g.members, member)
	return g
}

func (g *group) index(rooms []resource.Amount) {
	g.rooms.reset(len(g.members), func(at int) resource.Amount { return rooms[g.members[at]] })
}

// prepare bounds each anchor's room by supposing that every candidate that might join it does.
func (r *round) prepare(s *search) {
	s.bounds = r.Memory.amounts.take(max(s.to, s.joinBelow))
	rooms := slices.Clone(r.planned.free)
	for rank := range s.bounds {
		s.bounds[rank] = noRoom
		if c := r.ranked(rank); !r.isSelected(r.order[rank]) {
			rooms[c.Node] = rooms[c.Node].Add(c.Size)
			s.bounds[rank] = rooms[c.Node]
		}
	}
	for rank := range min(s.to, s.joinBelow) {
		s.bounds[rank] = rooms[r.order[rank].node]
	}
}

// holder returns the only leaf that s serves on a node, or none.
func (r *round) holder(s *search, node int) int {
	if s.skipsContested && r.contested(r.Nodes[node]) {
		return r.Nodes[node].HeldFor
	}
	return none
}

// partition groups the anchors by holder, and by rack if asked to.
func (r *round) partition(s *search, byRack bool) map[scope]*group {
	groups, ofNode := map[scope]*group{}, make([]*group, len(r.Nodes))
	if !byRack { // nearly all are in this one
		groups[scope{none, none}] = &group{members: r.Memory.ranks.take(s.to - s.from)[:0]}
	}
	for rank := s.from; rank < s.to; rank++ {
		node := int(r.order[rank].node)
		if g := ofNode[node]; g != nil {
			g.members = append(g.members, rank)
			continue
		}
		key := scope{none, int32(r.holder(s, node))}
		if byRack {
			key.rack = int32(r.Nodes[node].Rack)
		}
		ofNode[node] = addToGroup(groups, key, rank)
	}
	return groups
}

// widen serves the request on its hosts, then in their racks, then anywhere.
func (r *round) widen(s *search) {
	q := &r.Requests[r.request]
	if len(q.Hosts) > 0 && r.seeking(s, r.request) {
		r.indexHosts(s)
		r.addCursor(s, &s.hosts)
		r.walk(s)
	}
	if q.Strict {
		return
	}
	r.walkRacks(s, &s.racks, q.Racks)
	r.walkRacks(s, &s.anywhere, []int{none})
}

// seeking reports whether s might still find something for a request.
func (r *round) seeking(s *search, request int) bool {
	if s.markedOnly {
		return r.wants(request)
	}
	return r.wants(request) && r.donors > 0 && r.smallest.Fits(r.capLeft) && r.Requests[request].Size.Fits(r.largest)
}

func (r *round) indexHosts(s *search) {
	q := &r.Requests[r.request]
	ranks := s.hosts.members[:0]
	for _, host := range q.Hosts {
		if holder := r.holder(s, host); holder != none && holder != q.Queue {
			continue
		}
		for _, rank := range r.ranksOn(host) {
			if rank := int(rank); s.from <= rank && rank < s.to && q.Size.Fits(s.bounds[rank]) {
				ranks = append(ranks, rank)
			}
		}
	}
	slices.Sort(ranks)
	s.hosts = group{members: ranks, rooms: s.hosts.rooms[:0]}
}

func (r *round) walkRacks(s *search, groups *map[scope]*group, racks []int) {
	if len(racks) == 0 || !r.seeking(s, r.request) {
		return
	}
	if *groups == nil {
		*groups = r.partition(s, groups == &s.racks)
	}
	for _, rack := range racks {
		r.addCursor(s, (*groups)[scope{int32(rack), none}])
		r.addCursor(s, (*groups)[scope{int32(rack), int32(r.Requests[r.request].Queue)}])
	}
	r.walk(s)
}

// demand also finds the guarantor of the request's next container, which moves up the tree as guarantees are filled.
func (r *round) demand() demand {
	q := &r.Requests[r.request]
	d := demand{r.Queues[q.Queue].Parent, none, q.Size}
	r.guarantor = r.guarantees.guarantor(q.Queue, q.Size)
	if r.guarantor != q.Queue {
		d.within = r.guarantor
	}
	return d
}

// addCursor adds a group, which may be nil, to the next walk.
func (r *round) addCursor(s *search, g *group) {
	if g == nil {
		return
	}
	if len(g.rooms) == 0 {
		if g != &s.hosts { // which keeps its own from request to request
			g.rooms = r.Memory.amounts.take(2 * treeWidth(len(g.members)))
		}
		g.index(s.bounds)
	}
	d := r.demand()
	if at := g.rooms.next(g.resume[d], d.size); at != none {
		s.cursors = append(s.cursors, cursor{g, at})
	}
}

// walk serves the request from the groups that have a cursor, best anchor first.
func (r *round) walk(s *search) {
	for len(s.cursors) > 0 && r.seeking(s, r.request) {
		d, best := r.demand(), 0
		for i, c := range s.cursors {
			if c.members[c.at] < s.cursors[best].members[s.cursors[best].at] {
				best = i
			}
		}
		c := &s.cursors[best]
		anchor := c.members[c.at]
		room, sameForAll := r.gather(s, anchor)
		switch {
		case d.size.Fits(room):
			r.prune(room)
			r.commit(r.ranked(anchor).Node)
			continue
		case sameForAll:
			s.bounds[anchor] = room
			c.rooms.set(c.at, room)
		case c.resume == nil:
			c.resume = map[demand]int{d: c.at + 1}
		default:
			c.resume[d] = c.at + 1
		}
		c.at = c.rooms.next(c.at+1, d.size)
		if c.at == none {
			s.cursors = slices.Delete(s.cursors, best, best+1)
		}
	}
	s.cursors = s.cursors[:0]
}
