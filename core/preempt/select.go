package preempt

import (
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// account is what one queue may still get and give in a round.
type account struct {
	// budget is what a leaf may still be served, and starved says that it has a request within it.
	budget  resource.Amount
	starved bool
	// taken is the leaf's victims so far, and masters its masters that are not among them.
	taken, masters resource.Amount
	// spare is the usage above the guarantee, less the victims for requests from outside the queue.
	spare resource.Amount
	// requester is the last requesting leaf that was found to be in this queue.
	requester int
}

// round is the state of one call of Select.
type round struct {
	*Snapshot
	policy   Policy
	decision Decision

	accounts []account
	// guarantees counts every victim as gone and every served request as placed.
	guarantees Guarantees
	// unserved is the containers that each request still lacks.
	unserved []int64
	// request is the one being served, and guarantor the queue for whose guarantee its victims are taken.
	request, guarantor int
	commits            int

	// planned counts every victim as gone and every served request as placed.
	// settled counts only this round's claims, which must fit whatever becomes of the other marks.
	planned, settled roomLeft
	free             freeRoom
	// roomMade is the nodes where this round makes room, and claimed those where it has issued a claim.
	roomMade, claimed []bool

	// roundCap is what the round may select, and capLeft what remains of it.
	roundCap, capLeft resource.Amount
	// donors is the number of leaves that have not yet given up their Take.
	donors int
	// smallest and largest are the result of sizeUpCandidates.
	smallest, largest resource.Amount

	candidates
	// victims is the result of the last gather, as indexes into Containers.
	victims []int
}

// Select chooses victims for the snapshot's requests.
//
// Each container that a request wants is matched with a node on which free
// room and victims together fit it. All requests are tried with the cheapest
// means before any is tried with the next: free room, standing marks, standing
// marks with new ones beside them, new victims, nodes held for another starved
// leaf (free room, then victims), masters. Overdue requests and gangs come before all that.
// Within one means the search widens from hosts to racks to
// anywhere, and picks the node whose most valuable victim is the least valuable.
//
// The victims for one container are all or nothing, since part of them would
// free nothing of use. So the last such set may overshoot a leaf's Take. The
// first of a round may even exceed the round's cap, and is then marked a cap at
// a time over several rounds.
//
// Two queues cannot keep taking from each other: a leaf is served only up to
// its guarantee or an ancestor's, its victims are from outside the queue that
// has that guarantee, and no queue is taken below its own.
func Select(p Policy, s *Snapshot) Decision {
	if p.ObserveOnly {
		return Decision{}
	}
	s.Memory.reset()
	r := &round{Snapshot: s, policy: p}
	r.selected = make([]bool, len(s.Containers))
	if len(s.Requests) > 0 {
		r.setBudgets()
		r.run()
	}
	for i := range s.Containers {
		if s.Containers[i].Marked && !r.selected[i] {
			r.decision.Unmark = append(r.decision.Unmark, i)
		}
	}
	return r.decision
}

func (r *round) setBudgets() {
	r.roundCap = r.Total.Scale(r.policy.PerRound)
	r.capLeft = r.roundCap
	r.planned = newRoomLeft(r.Snapshot)
	r.settled = r.planned.clone()
	r.guarantees.Reset(r.Queues)
	r.roomMade = make([]bool, len(r.Nodes))
	r.claimed = make([]bool, len(r.Nodes))
	r.accounts = make([]account, len(r.Queues))
	for i := range r.Queues {
		q, a := &r.Queues[i], &r.accounts[i]
		a.budget = r.Shares[i].Ideal.Sub(q.Used).Sub(q.Claimed)
		a.spare = q.Max.Sub(r.planned.headroom[i]).Sub(q.Guarantee)
		a.masters, a.requester = q.Masters, none
		if !q.Used.IsZero() {
			a.spare = q.Used.Sub(q.Guarantee)
		}
		if r.isDonor(i) {
			r.donors++
		}
	}
	r.unserved = make([]int64, len(r.Requests))
	for i := range r.Requests {
		if q := &r.Requests[i]; q.Size.Memory > 0 {
			r.unserved[i] = q.Count
		}
		if r.wants(i) {
			r.accounts[r.Requests[i].Queue].starved = true
		}
	}
}

func (r *round) run() {
	r.clearRoom()
	r.indexFreeRoom()
	r.serveAll(nil)
	r.rankCandidates(true)
	marked := len(r.order)
	r.try(search{from: 0, to: marked, markedOnly: true})
	r.smallest, r.largest = r.sizeUpCandidates()
	if !r.anySeeking(&search{}) {
		r.useContestedRoom()
		return // as most rounds do while marks stand, and without sorting the other containers
	}
	workers := r.rankCandidates(false)
	r.try(search{from: 0, to: marked, joinBelow: workers})
	r.try(search{from: marked, to: workers, skipsContested: true})
	if slices.ContainsFunc(r.Nodes, r.contested) {
		r.useContestedRoom()
		r.try(search{from: marked, to: workers})
	}
	r.try(search{from: workers, to: len(r.order)})
}

// try serves all requests from one search, unless it is bound to find nothing.
func (r *round) try(s search) {
	r.Pause()
	if r.anySeeking(&s) && slices.ContainsFunc(r.order[s.from:s.to], func(c candidate) bool { return !r.isSelected(c) }) {
		r.prepare(&s)
		r.serveAll(&s)
	}
}

// serveAll gives each request the room that is free by now, and then what s finds, unless s is nil.
func (r *round) serveAll(s *search) {
	for i := range r.Requests {
		if !r.wants(i) {
			continue
		}
		r.turnTo(i)
		r.useFreeRoom()
		if s != nil {
			r.widen(s)
		}
	}
}

// turnTo makes a request the one being served.
func (r *round) turnTo(request int) {
	r.request = request
	leaf := r.Requests[request].Queue
	for q := leaf; q != none; q = r.Queues[q].Parent {
		r.accounts[q].requester = leaf
	}
}

// wants reports whether a request lacks a container that its leaf's budget allows, and that a guarantee covers.
func (r *round) wants(request int) bool {
	q := &r.Requests[request]
	return r.unserved[request] > 0 && q.Size.Fits(r.accounts[q.Queue].budget) && r.guarantees.Cover(q.Queue, q.Size)
}

func (r *round) anySeeking(s *search) bool {
	for i := range r.Requests {
		if r.seeking(s, i) {
			return true
		}
	}
	return false
}

// isDonor reports whether a leaf has not yet given up its Take.
func (r *round) isDonor(leaf int) bool { return !r.Shares[leaf].Take.Fits(r.accounts[leaf].taken) }

// contested reports whether a node is held for a starved leaf. The hold of any
// other leaf is no obstacle: a queue above its share could hold every node.
func (r *round) contested(n Node) bool { return n.HeldFor != none && r.accounts[n.HeldFor].starved }

// commit selects the gathered victims, and places one container of the request in their room.
func (r *round) commit(node int) {
	const commitsPerPause = 64
	r.commits++
	if r.commits%commitsPerPause == 0 {
		r.Pause()
	}
	markable := r.roundCap
	killable := r.selectVictims(&markable)
	r.roomMade[node] = true
	r.place(node, 1)
	if killable {
		r.claim(node, r.victims)
	}
	r.fillNode(node)
}

// selectVictims marks the gathered victims, as many as are markable, and reports whether all may be killed now.
func (r *round) selectVictims(markable *resource.Amount) bool {
	killable := true
	for _, v := range r.victims {
		c := &r.Containers[v]
		r.selected[v] = true
		r.charge(c, +1)
		r.planned.add(c.Queue, c.Node, c.Size)
		r.guarantees.use(c.Queue, c.Size.Times(-1))
		r.capLeft = r.capLeft.Sub(c.Size)
		wasDonor := r.isDonor(c.Queue)
		r.accounts[c.Queue].taken = r.accounts[c.Queue].taken.Add(c.Size)
		if wasDonor && !r.isDonor(c.Queue) {
			r.donors--
		}
		killable = killable && c.Marked && r.Now-c.MarkedAt >= r.policy.KillAfter
		if !c.Marked && c.Size.Fits(*markable) {
			*markable = markable.Sub(c.Size)
			r.decision.Mark = append(r.decision.Mark, v)
		}
	}
	return killable
}

// place counts containers of the request as served on a node.
func (r *round) place(node int, count int64) {
	r.book(node, count)
	r.free.anyone.set(node, r.unheldRoom(node))
}

// book is place before the free room has been indexed.
func (r *round) book(node int, count int64) {
	q := &r.Requests[r.request]
	r.unserved[r.request] -= count
	r.accounts[q.Queue].budget = r.accounts[q.Queue].budget.Sub(q.Size.Times(count))
	r.planned.add(q.Queue, node, q.Size.Times(-count))
	r.guarantees.use(q.Queue, q.Size.Times(count))
}

// claim issues a claim for the request, unless it counts on room from victims that cannot be killed yet.
func (r *round) claim(node int, victims []int) bool {
	q := &r.Requests[r.request]
	release := func(sign int64) {
		for _, v := range victims {
			c := &r.Containers[v]
			r.settled.add(c.Queue, c.Node, c.Size.Times(sign))
		}
	}
	release(+1)
	if !q.Size.Fits(r.settled.room(q.Queue, node)) {
		release(-1)
		return false
	}
	r.settled.add(q.Queue, node, q.Size.Times(-1))
	r.claimed[node] = true
	r.decision.Claims = append(r.decision.Claims, Claim{Request: r.request, Node: node, Victims: append([]int(nil), victims...)})
	return true
}
