package preempt

import "github.com/rmbench/rmbench/core/resource"

// freeRoom finds the nodes on which a request fits with no further victim.
type freeRoom struct {
	// anyone has one position for each node.
	anyone roomTree
	// held is the nodes that each starved leaf holds, where there is any room. Under none are those that other leaves hold.
	held map[int]*group
}

func (r *round) indexFreeRoom() {
	r.free.anyone.reset(len(r.Nodes), r.unheldRoom)
	r.free.held = map[int]*group{}
	for i, n := range r.Nodes {
		switch {
		case n.HeldFor == none || n.Free.Memory <= 0:
		case r.contested(n):
			addToGroup(r.free.held, n.HeldFor, i)
		default:
			addToGroup(r.free.held, none, i)
		}
	}
	for _, g := range r.free.held {
		g.index(r.planned.free)
	}
}

// unheldRoom returns the room on a node that any leaf may count on.
func (r *round) unheldRoom(node int) resource.Amount {
	if r.Nodes[node].HeldFor != none && !r.roomMade[node] {
		return noRoom
	}
	return r.planned.free[node]
}

// useFreeRoom serves the request from room that is free already, or left over from earlier victims.
func (r *round) useFreeRoom() {
	q := &r.Requests[r.request]
	for _, host := range q.Hosts {
		if n := r.Nodes[host]; n.HeldFor == q.Queue || !r.contested(n) || q.Size.Fits(r.unheldRoom(host)) {
			r.fillNode(host)
		}
	}
	if q.Strict {
		return
	}
	r.fillGroup(r.free.held[q.Queue])
	for node := r.nextRoom(r.free.anyone, 0); node != none; node = r.nextRoom(r.free.anyone, node+1) {
		r.fillNode(node)
	}
	r.fillGroup(r.free.held[none])
}

// useContestedRoom serves all that overdue requests want from the free room on nodes that are held for
// a starved leaf, but on which the round has made no room for it. Such a hold may never be filled.
func (r *round) useContestedRoom() {
	if len(r.Overdue) == 0 {
		return
	}
	var idle group
	for i, n := range r.Nodes {
		if r.contested(n) && !r.roomMade[i] && r.planned.free[i].Memory > 0 {
			idle.members = append(idle.members, i)
		}
	}
	if len(idle.members) == 0 {
		return
	}
	idle.index(r.planned.free)
	for _, o := range r.Overdue {
		q := &r.Requests[o.Request]
		r.request = o.Request
		for _, host := range q.Hosts {
			if r.wants(o.Request) && r.contested(r.Nodes[host]) && !r.roomMade[host] {
				r.fillNode(host)
			}
		}
		if !q.Strict {
			r.fillGroup(&idle)
		}
	}
}

// nextRoom returns the next position in which the request fits, or none if it needs no more or a maximum is in its way.
func (r *round) nextRoom(rooms roomTree, from int) int {
	q := &r.Requests[r.request]
	if !r.wants(r.request) || r.planned.cappedAt(q.Queue, q.Size) != none {
		return none
	}
	return rooms.next(from, q.Size)
}

// fillGroup serves the request from a group of nodes, which may be nil.
func (r *round) fillGroup(g *group) {
	if g == nil {
		return
	}
	for at := r.nextRoom(g.rooms, 0); at != none; at = r.nextRoom(g.rooms, at+1) {
		r.fillNode(g.members[at])
		g.rooms.set(at, r.planned.free[g.members[at]])
	}
}

// fillNode serves the request from one node's room. Ordinary scheduling will
// hand that room to the starved leaf, so it is claimed only where it is left
// over from a claim and could go back to the queue that it was taken from, or
// where a hold, perhaps for a larger request that cannot be met, would keep it idle.
func (r *round) fillNode(node int) {
	q := &r.Requests[r.request]
	room := r.planned.room(q.Queue, node).Min(r.accounts[q.Queue].budget)
	if !q.Size.Fits(room) {
		return
	}
	count := min(r.unserved[r.request], q.Size.TimesIn(room))
	r.place(node, count)
	for count > 0 && (r.claimed[node] || r.Nodes[node].HeldFor != none) && r.claim(node, nil) {
		count--
	}
}
