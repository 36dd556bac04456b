package preempt

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// The bounds on the search for one overdue container.
const (
	maxStepsPerNode = 4096
	maxSteps        = 1 << 18
	enoughNodes     = 16 // on which room can be made, to choose the cheapest from
)

// roomSearch is the search for the victims of overdue requests and gangs. It ignores the ideal shares and the damping, which may
// take nothing when the free room is in pieces, or take it from the wrong leaf. All other rules for victims hold.
type roomSearch struct {
	*round
	// all is the containers that might go, the least valuable first, and onNode the same by node.
	all    []int
	onNode [][]int
	// taken is the nodes that serve an overdue request.
	taken map[int]bool
	// markable is what is left of the round's cap for new marks.
	markable resource.Amount
	deadZone float64

	node, steps int
	// elsewhere is those of all that are under a maximum which is in the request's way.
	elsewhere []int
}

// clearRoom serves the requests that the amounts do not.
func (r *round) clearRoom() {
	if len(r.Overdue)+len(r.Gangs) == 0 {
		return
	}
	rs := roomSearch{round: r, taken: map[int]bool{}, markable: r.roundCap, deadZone: r.policy.DeadZone}
	rs.list()
	if r.policy.Damping > 0 {
		rs.serveOverdue()
	}
	rs.serveGangs()
}

// findGuarantor reports whether a leaf may be served an amount more, and notes for whose guarantee.
func (rs *roomSearch) findGuarantor(leaf int, more resource.Amount) bool {
	rs.guarantor = rs.guarantees.guarantor(leaf, more)
	return rs.guarantor != none
}

// serveOverdue clears a node for each overdue request for which that can be done.
func (rs *roomSearch) serveOverdue() {
	failed := none
	for _, o := range rs.Overdue {
		q := &rs.Requests[o.Request]
		if o.Node == none && o.Request == failed || rs.unserved[o.Request] == 0 || !rs.findGuarantor(q.Queue, q.Size) {
			continue
		}
		rs.Pause()
		rs.turnTo(o.Request)
		if node := rs.choose(o.Node); node != none {
			rs.serve(node)
		} else {
			failed = o.Request
		}
	}
}

func (rs *roomSearch) list() {
	for i := range rs.Containers {
		if c := &rs.Containers[i]; rs.policy.Damping > 0 && !rs.Queues[c.Queue].Unpreemptable && c.Size.Fits(rs.roundCap) {
			rs.all = append(rs.all, i)
		}
	}
	slices.SortFunc(rs.all, func(i, j int) int {
		a, b := &rs.Containers[i], &rs.Containers[j]
		return cmp.Or(cmp.Compare(a.loss(), b.loss()), cmp.Compare(b.App, a.App), cmp.Compare(b.Priority, a.Priority), cmp.Compare(b.ID, a.ID))
	})
	rs.onNode = make([][]int, len(rs.Nodes))
	for _, i := range rs.all {
		node := rs.Containers[i].Node
		rs.onNode[node] = append(rs.onNode[node], i)
	}
}

// What choosing a victim costs: nothing if it is marked already, and for a master more than for any set of workers.
const (
	markedLoss = 0
	workerLoss = 1
	masterLoss = 1 << 32
)

func (c *Container) loss() int64 {
	switch {
	case c.Marked:
		return markedLoss
	case c.Master:
		return masterLoss
	}
	return workerLoss
}

// choose returns the node to clear, or none, and gathers its victims. It stays with the node of earlier rounds if it can.
func (rs *roomSearch) choose(before int) int {
	q := &rs.Requests[rs.request]
	rs.elsewhere = rs.elsewhere[:0]
	if rs.planned.cappedAt(q.Queue, q.Size) != none {
		for _, i := range rs.all {
			if c := &rs.Containers[i]; rs.mayTake(c, rs.lackAbove(c)) {
				rs.elsewhere = append(rs.elsewhere, i)
			}
		}
	}
	if before != none && rs.clears(before) {
		return before
	}
	best, least, found, steps := none, int64(0), 0, 0
	try := func(node int) {
		if found == enoughNodes || steps > maxSteps {
			return
		}
		cleared := rs.clears(node)
		steps += rs.steps
		if !cleared {
			return
		}
		var loss int64
		for _, v := range rs.victims {
			loss += rs.Containers[v].loss()
		}
		found++
		if best == none || loss < least {
			best, least = node, loss
		}
	}
	for _, host := range q.Hosts {
		try(host)
	}
	for node := 0; node < len(rs.Nodes) && !q.Strict; node++ {
		try(node)
	}
	if best != none {
		rs.clears(best)
	}
	return best
}

// clears reports whether room can be made on a node, and gathers the victims.
func (rs *roomSearch) clears(node int) bool {
	q := &rs.Requests[rs.request]
	rs.node, rs.steps, rs.victims = node, 0, rs.victims[:0]
	most := rs.planned.free[node]
	for _, v := range rs.onNode[node] {
		most = most.Add(rs.Containers[v].Size)
	}
	others := func(o Overdue) bool { return o.Node == node && o.Request != rs.request }
	if rs.taken[node] || !q.Size.Fits(most) || slices.ContainsFunc(rs.Overdue, others) || !rs.extend(rs.onNode[node], rs.elsewhere) {
		return false
	}
	for i, v := range slices.Backward(rs.victims) {
		rs.count(v, -1)
		if rs.fits() {
			rs.victims = slices.Delete(rs.victims, i, i+1)
		} else {
			rs.count(v, +1)
		}
	}
	for _, v := range rs.victims {
		rs.count(v, -1)
	}
	return true
}

func (rs *roomSearch) fits() bool {
	q := &rs.Requests[rs.request]
	return q.Size.Fits(rs.planned.room(q.Queue, rs.node))
}

// extend adds victims until the request fits: from here while the node lacks room, then from elsewhere.
// It backtracks, since a small victim may use up what a queue could have spared for the large one that is needed.
func (rs *roomSearch) extend(here, elsewhere []int) bool {
	if rs.fits() {
		return true
	}
	onNode := positive(rs.Requests[rs.request].Size.Sub(rs.planned.free[rs.node]))
	from := &here
	if onNode.IsZero() {
		from = &elsewhere
	}
	var failed *Container
	for ; len(*from) > 0 && rs.steps < maxStepsPerNode; rs.steps++ {
		v := (*from)[0]
		c := &rs.Containers[v]
		*from = (*from)[1:]
		alike := failed != nil && c.Queue == failed.Queue && c.Size == failed.Size && c.Master == failed.Master
		if rs.selected[v] || alike || !rs.mayTake(c, onNode.Max(rs.lackAbove(c))) {
			continue
		}
		rs.count(v, +1)
		rs.victims = append(rs.victims, v)
		if rs.extend(here, elsewhere) {
			return true
		}
		rs.count(v, -1)
		rs.victims, failed = rs.victims[:len(rs.victims)-1], c
	}
	return false
}

// count takes a victim on trial, or with a sign of -1 puts it back.
func (rs *roomSearch) count(victim int, sign int64) {
	c := &rs.Containers[victim]
	rs.selected[victim] = sign > 0
	rs.charge(c, sign)
	rs.planned.add(c.Queue, c.Node, c.Size.Times(sign))
}

// lackAbove is what the request lacks under the maximums that it shares with c.
func (rs *roomSearch) lackAbove(c *Container) (lack resource.Amount) {
	for q := rs.Queues[c.Queue].Parent; q > 0; q = rs.Queues[q].Parent {
		if rs.holdsRequest(q) {
			lack = lack.Max(rs.Requests[rs.request].Size.Sub(rs.planned.headroom[q]))
		}
	}
	return lack
}

// mayTake reports whether c has a resource that is lacking, and that its queues can spare.
func (rs *roomSearch) mayTake(c *Container, lack resource.Amount) bool {
	leaf := &rs.Queues[c.Queue]
	lack = lack.Min(c.Size)
	if leavesAlone(rs.deadZone, leaf.Used.Memory, leaf.Guarantee.Memory) {
		lack.Memory = 0
	}
	if leavesAlone(rs.deadZone, leaf.Used.VCores, leaf.Guarantee.VCores) {
		lack.VCores = 0
	}
	return !lack.IsZero() && rs.judgeLoss(c, lack, none) == allowed
}

// serve selects the gathered victims, and claims the node or awaits them. The rest of the round leaves the node alone.
func (rs *roomSearch) serve(node int) {
	killable := rs.selectVictims(&rs.markable)
	rs.book(node, 1)
	if !killable || !rs.claim(node, rs.victims) {
		rs.decision.Awaited = append(rs.decision.Awaited, Overdue{rs.request, node})
	}
	rs.taken[node] = true
	rs.planned.free[node] = rs.Total.Times(-1)
}

// HoldPatience is, without preemption, the heartbeats for which a held node may free nothing before its hold is questioned.
const HoldPatience = 30
