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

// clearing is the search for the victims of overdue requests and gangs. It ignores the ideal shares and the damping, which may
// take nothing when the free room is in pieces, or take it from the wrong leaf. All other rules for victims hold.
type clearing struct {
	*round
	// all is the containers that might go, the least valuable first, and onNode the same by node.
	all    []int
	onNode [][]int
	// taken is the nodes that serve an overdue request, and served what each leaf has got so.
	taken  map[int]bool
	served map[int]resource.Amount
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
	cl := clearing{round: r, taken: map[int]bool{}, served: map[int]resource.Amount{}, markable: r.roundCap, deadZone: r.policy.DeadZone}
	cl.list()
	if r.policy.Damping > 0 {
		cl.serveOverdue()
	}
	cl.serveGangs()
}

// withinGuarantee reports whether a leaf may be served an amount more.
func (cl *clearing) withinGuarantee(queue int, more resource.Amount) bool {
	leaf := &cl.Queues[queue]
	return leaf.Used.Add(leaf.Claimed).Add(cl.served[queue]).Add(more).Fits(leaf.Guarantee.Min(leaf.Max))
}

// serveOverdue clears a node for each overdue request for which that can be done.
func (cl *clearing) serveOverdue() {
	failed := none
	for _, o := range cl.Overdue {
		q := &cl.Requests[o.Request]
		if o.Node == none && o.Request == failed || cl.unserved[o.Request] == 0 || !cl.withinGuarantee(q.Queue, q.Size) {
			continue
		}
		cl.Pause()
		cl.turnTo(o.Request)
		if node := cl.choose(o.Node); node != none {
			cl.serve(node)
		} else {
			failed = o.Request
		}
	}
}

func (cl *clearing) list() {
	for i := range cl.Containers {
		if c := &cl.Containers[i]; cl.policy.Damping > 0 && !cl.Queues[c.Queue].Unpreemptable && c.Size.Fits(cl.roundCap) {
			cl.all = append(cl.all, i)
		}
	}
	slices.SortFunc(cl.all, func(i, j int) int {
		a, b := &cl.Containers[i], &cl.Containers[j]
		return cmp.Or(cmp.Compare(a.loss(), b.loss()), cmp.Compare(b.App, a.App), cmp.Compare(b.Priority, a.Priority), cmp.Compare(b.ID, a.ID))
	})
	cl.onNode = make([][]int, len(cl.Nodes))
	for _, i := range cl.all {
		node := cl.Containers[i].Node
		cl.onNode[node] = append(cl.onNode[node], i)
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
func (cl *clearing) choose(before int) int {
	q := &cl.Requests[cl.request]
	cl.elsewhere = cl.elsewhere[:0]
	if cl.planned.cappedAt(q.Queue, q.Size) != none {
		for _, i := range cl.all {
			if c := &cl.Containers[i]; cl.mayTake(c, cl.lackAbove(c)) {
				cl.elsewhere = append(cl.elsewhere, i)
			}
		}
	}
	if before != none && cl.clears(before) {
		return before
	}
	best, least, found, steps := none, int64(0), 0, 0
	try := func(node int) {
		if found == enoughNodes || steps > maxSteps {
			return
		}
		cleared := cl.clears(node)
		steps += cl.steps
		if !cleared {
			return
		}
		var loss int64
		for _, v := range cl.victims {
			loss += cl.Containers[v].loss()
		}
		found++
		if best == none || loss < least {
			best, least = node, loss
		}
	}
	for _, host := range q.Hosts {
		try(host)
	}
	for node := 0; node < len(cl.Nodes) && !q.Strict; node++ {
		try(node)
	}
	if best != none {
		cl.clears(best)
	}
	return best
}

// clears reports whether room can be made on a node, and gathers the victims.
func (cl *clearing) clears(node int) bool {
	q := &cl.Requests[cl.request]
	cl.node, cl.steps, cl.victims = node, 0, cl.victims[:0]
	most := cl.planned.free[node]
	for _, v := range cl.onNode[node] {
		most = most.Add(cl.Containers[v].Size)
	}
	others := func(o Overdue) bool { return o.Node == node && o.Request != cl.request }
	if cl.taken[node] || !q.Size.Fits(most) || slices.ContainsFunc(cl.Overdue, others) || !cl.extend(cl.onNode[node], cl.elsewhere) {
		return false
	}
	for i, v := range slices.Backward(cl.victims) {
		cl.count(v, -1)
		if cl.fits() {
			cl.victims = slices.Delete(cl.victims, i, i+1)
		} else {
			cl.count(v, +1)
		}
	}
	for _, v := range cl.victims {
		cl.count(v, -1)
	}
	return true
}

func (cl *clearing) fits() bool {
	q := &cl.Requests[cl.request]
	return q.Size.Fits(cl.planned.room(q.Queue, cl.node))
}

// extend adds victims until the request fits: from here while the node lacks room, then from elsewhere.
// It backtracks, since a small victim may use up what a queue could have spared for the large one that is needed.
func (cl *clearing) extend(here, elsewhere []int) bool {
	if cl.fits() {
		return true
	}
	onNode := positive(cl.Requests[cl.request].Size.Sub(cl.planned.free[cl.node]))
	from := &here
	if onNode.IsZero() {
		from = &elsewhere
	}
	var failed *Container
	for ; len(*from) > 0 && cl.steps < maxStepsPerNode; cl.steps++ {
		v := (*from)[0]
		c := &cl.Containers[v]
		*from = (*from)[1:]
		alike := failed != nil && c.Queue == failed.Queue && c.Size == failed.Size && c.Master == failed.Master
		if cl.selected[v] || alike || !cl.mayTake(c, onNode.Max(cl.lackAbove(c))) {
			continue
		}
		cl.count(v, +1)
		cl.victims = append(cl.victims, v)
		if cl.extend(here, elsewhere) {
			return true
		}
		cl.count(v, -1)
		cl.victims, failed = cl.victims[:len(cl.victims)-1], c
	}
	return false
}

// count takes a victim on trial, or with a sign of -1 puts it back.
func (cl *clearing) count(victim int, sign int64) {
	c := &cl.Containers[victim]
	cl.selected[victim] = sign > 0
	cl.charge(c, sign)
	cl.planned.add(c.Queue, c.Node, c.Size.Times(sign))
}

// lackAbove is what the request lacks under the maximums that it shares with c.
func (cl *clearing) lackAbove(c *Container) (lack resource.Amount) {
	for q := cl.Queues[c.Queue].Parent; q > 0; q = cl.Queues[q].Parent {
		if cl.holdsRequest(q) {
			lack = lack.Max(cl.Requests[cl.request].Size.Sub(cl.planned.headroom[q]))
		}
	}
	return lack
}

// mayTake reports whether c has a resource that is lacking, and that its queues can spare.
func (cl *clearing) mayTake(c *Container, lack resource.Amount) bool {
	leaf := &cl.Queues[c.Queue]
	lack = lack.Min(c.Size)
	if leavesAlone(cl.deadZone, leaf.Used.Memory, leaf.Guarantee.Memory) {
		lack.Memory = 0
	}
	if leavesAlone(cl.deadZone, leaf.Used.VCores, leaf.Guarantee.VCores) {
		lack.VCores = 0
	}
	return !lack.IsZero() && cl.judgeLoss(c, lack, none) == allowed
}

// serve selects the gathered victims, and claims the node or awaits them. The rest of the round leaves the node alone.
func (cl *clearing) serve(node int) {
	q := &cl.Requests[cl.request]
	ripe := cl.selectVictims(&cl.markable)
	cl.book(node, 1)
	if !ripe || !cl.claim(node, cl.victims) {
		cl.decision.Awaited = append(cl.decision.Awaited, Overdue{cl.request, node})
	}
	cl.taken[node], cl.served[q.Queue] = true, cl.served[q.Queue].Add(q.Size)
	cl.planned.free[node] = cl.Total.Times(-1)
}

// HoldPatience is, without preemption, the heartbeats for which a held node may free nothing before its hold is questioned.
const HoldPatience = 30
