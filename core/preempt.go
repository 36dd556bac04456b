package core

import (
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// scan is a preemption round's snapshot, and the objects that its indexes stand for.
type scan struct {
	preempt.Snapshot
	guarantees preempt.Guarantees
	round      int32
	cursor     int // the next node to look at; it goes round the cluster
	queues     []*queue
	asks       []*ask
	nodes      []*node
	containers []*Container
	marked     []*Container
	leaves     []scannedLeaf   // of one node's containers
	offered    resource.Amount // the sum of the containers that might be taken
	// overHolds says that a leaf holds nodes beyond its guarantee. Holds are not charged, so no amount shows that they keep room from others.
	overHolds bool
	overdue   overdue
}

// scanPlace is an object's index in the snapshot of one round.
type scanPlace struct{ round, index int32 }

// A round looks at every node of a small cluster. In a large one it goes on
// only until it has a good choice of victims, and the next round starts there.
const (
	minScannedNodes = 1024
	choiceFactor    = 4
	maxScannedAsks  = 4096 // of one leaf
)

// Preempt runs one round of the preemption policy and appends its orders.
// It holds locks while it copies and none while it decides. Calls must not overlap.
func (s *Scheduler) Preempt(a *kit.Actor, now time.Duration, orders []Order) []Order {
	policy, sc := *s.config.Preemption, &s.scan
	sc.reset(now)
	defer s.rounds.Store(sc.round)

	s.enter(a, locking.OpScan)
	s.addCost(a, locking.OpScan, 0)
	s.addClusterCost(a, locking.OpScan)
	s.scanQueues(a)
	s.marksLock.Read(a)
	sc.marked = slices.AppendSeq(sc.marked, s.marks.Values())
	s.marksLock.Unlock(a)
	s.leave(a)
	sc.Pause()

	sc.Shares = preempt.Amounts(policy, sc.Total, sc.Queues, sc.Shares)
	sc.guarantees.Reset(sc.Queues)
	var take resource.Amount
	for _, share := range sc.Shares {
		take = take.Add(share.Take)
	}
	needed := !take.IsZero() || sc.overHolds && sc.anyQueue(sc.isStarved)
	waiting := sc.timeLeaves(s.config.patience())
	if policy.ObserveOnly || !needed && !waiting && !sc.anyQueue(sc.mayServeGang) && len(sc.marked) == 0 {
		sc.overdue.forget()
		return orders
	}
	slices.SortFunc(sc.marked, byID)

	s.enter(a, locking.OpScan)
	for _, c := range sc.marked {
		sc.offered = sc.offered.Add(c.size())
	}
	s.scanRequests(a, needed)
	sc.findOverdue(s.config.patience())
	s.scanHosts(a, needed)
	s.scanAwaited(a)
	if len(sc.Gangs) > 0 {
		s.scanCluster(a, resource.Unlimited) // the room that it counts on must be the same from round to round
	} else if needed || len(sc.Overdue) > 0 {
		s.scanCluster(a, take.Times(choiceFactor))
	}
	// Last, or another request would be given the free room beside a mark, and the mark withdrawn and made again for ever.
	for _, c := range sc.marked {
		s.scanNode(a, c.node)
	}
	s.addCountCost(a, locking.OpScan, locking.Containers, len(sc.containers))
	s.leave(a)
	sc.Pause()

	return sc.orders(preempt.Select(policy, &sc.Snapshot), now-policy.KillAfter, orders)
}

// reset begins a round, and keeps the memory of the last.
func (sc *scan) reset(now time.Duration) {
	*sc = scan{
		Snapshot: preempt.Snapshot{
			Now: now, OnPause: sc.OnPause, Shares: sc.Shares, Memory: sc.Memory,
			Queues: sc.Queues[:0], Requests: sc.Requests[:0], Nodes: sc.Nodes[:0], Containers: sc.Containers[:0],
		},
		queues: sc.queues[:0], asks: sc.asks[:0], nodes: sc.nodes[:0], containers: sc.containers[:0], marked: sc.marked[:0],
		leaves: sc.leaves, round: sc.round + 1, cursor: sc.cursor, overdue: sc.overdue, guarantees: sc.guarantees,
	}
}

func (s *Scheduler) scanQueues(a *kit.Actor) {
	sc := &s.scan
	sc.Total = s.cluster()
	sc.queues = append(sc.queues, s.root)
	for i := 0; i < len(sc.queues); i++ {
		q := sc.queues[i]
		q.scanned = scanPlace{sc.round, int32(i)}
		copied := preempt.Queue{Parent: -1, Guarantee: q.guarantee(sc.Total), Max: q.maximum(sc.Total)}
		if q.parent != nil {
			copied.Parent = int(q.parent.scanned.index)
		}
		q.lock.Read(a)
		if !q.isSatisfiedLeaf() {
			s.addObjectCost(a, locking.OpScan, 1)
		}
		children := len(sc.queues)
		if q.isLeaf() {
			copied.Used = amountOf(&q.used)
			copied.Claimed = amountOf(&q.claimed)
			copied.Pending = resource.Amount{Memory: q.pendingMemory.Load(), VCores: q.pendingVCores.Load()}.Min(sc.Total)
			copied.Barred = q.barred(copied.Pending, sc.Total)
			if held := amountOf(&q.held); held != copied.Claimed && !copied.Used.Add(held).Fits(copied.Guarantee) {
				sc.overHolds = true
			}
			copied.Unpreemptable = q.config.Unpreemptable
			copied.MasterShare = q.config.MasterShare
			copied.Masters = resource.Unpack(q.masters.Load())
		} else {
			sc.queues = slices.AppendSeq(sc.queues, q.children.All())
		}
		q.lock.Unlock(a)
		sc.Queues = append(sc.Queues, copied)
		if q.reservations != nil {
			s.foldSatisfied(a, q.reservations, children)
		}
	}
}

func (sc *scan) isStarved(queue int) bool {
	q := &sc.Queues[queue]
	return !q.Pending.IsZero() && !sc.Shares[queue].Ideal.Fits(q.Used.Add(q.Claimed))
}

func (sc *scan) anyQueue(is func(queue int) bool) bool {
	for i := range sc.Queues {
		if is(i) {
			return true
		}
	}
	return false
}

func (s *Scheduler) scanCluster(a *kit.Actor, enough resource.Amount) {
	sc := &s.scan
	for seen := 0; seen < len(s.known) && (seen < minScannedNodes || !enough.Fits(sc.offered)); seen++ {
		s.scanNode(a, &s.known[sc.cursor])
		sc.cursor = (sc.cursor + 1) % len(s.known)
	}
}

// scanNode copies a node once a round, and returns its index, or -1 if it is not in the cluster.
func (s *Scheduler) scanNode(a *kit.Actor, n *node) int {
	sc := &s.scan
	if n.scanned.round == sc.round {
		return int(n.scanned.index)
	}
	n.scanned = scanPlace{sc.round, -1}
	n.lock.Read(a)
	if n.live.Load() {
		s.addObjectCost(a, locking.OpScan, 1+len(n.containers))
		n.scanned.index = int32(len(sc.nodes))
		copied := preempt.Node{Rack: int(n.rack), Free: n.unclaimed(), HeldFor: -1}
		if h := n.ordinaryHold(); h != nil {
			copied.HeldFor = sc.indexOfLeaf(h.ask.app.leaf.Load())
		}
		sc.nodes = append(sc.nodes, n)
		sc.Nodes = append(sc.Nodes, copied)
		sc.addContainers(n.containers)
	}
	n.lock.Unlock(a)
	return int(n.scanned.index)
}

// mayGive reports whether a leaf has an amount to give up, or more than its guarantee while an ask is overdue or a gang waits.
func (sc *scan) mayGive(queue int) bool {
	q := &sc.Queues[queue]
	return !sc.Shares[queue].Take.IsZero() || len(sc.Overdue)+len(sc.Gangs) > 0 && !q.Unpreemptable && !q.Used.Fits(q.Guarantee)
}

// addContainers finds all their leaves first. In a large cluster each step from a container to its
// leaf misses the cache, and a processor overlaps those misses only within a short loop.
func (sc *scan) addContainers(containers []*Container) {
	leaves := sc.leaves[:0]
	for _, c := range containers {
		leaves = append(leaves, scannedLeaf{queue: c.app.leaf.Load()})
	}
	for i := range leaves {
		leaves[i].index = sc.indexOfLeaf(leaves[i].queue)
	}
	for i, c := range containers {
		sc.addContainer(c, leaves[i].index)
	}
	sc.leaves = leaves
}

type scannedLeaf struct {
	queue *queue
	index int
}

func (sc *scan) addContainer(c *Container, queue int) {
	marked := c.mark == forRequest
	if c.state != running || c.mark == forShrinking || queue < 0 || !marked && !sc.mayGive(queue) {
		return
	}
	if !marked && !sc.Shares[queue].Take.IsZero() {
		sc.offered = sc.offered.Add(c.size())
	}
	sc.containers = append(sc.containers, c)
	sc.Containers = append(sc.Containers, preempt.Container{
		Queue: queue, Node: int(c.node.scanned.index), Size: c.size(), App: c.app.serial, ID: int64(c.id),
		Priority: c.ask.Priority, Master: c.ask.Master, Marked: marked, MarkedAt: c.markedAt,
	})
}

func (sc *scan) orders(d preempt.Decision, markedBy time.Duration, orders []Order) []Order {
	for _, i := range d.Unmark {
		sc.containers[i].spared.Store(true)
		orders = append(orders, Order{Kind: Unmark, container: sc.containers[i]})
	}
	orders = sc.await(d, orders)
	for _, i := range d.Mark {
		orders = append(orders, Order{Kind: Mark, container: sc.containers[i]})
	}
	newClaim := func(decided preempt.Claim) *claim {
		cl := &claim{ask: sc.asks[decided.Request], node: sc.nodes[decided.Node], markedBy: markedBy}
		for _, i := range decided.Victims {
			cl.victims = append(cl.victims, sc.containers[i])
		}
		return cl
	}
	orders = sc.gangOrders(d, newClaim, orders)
	for _, decided := range d.Claims {
		orders = append(orders, Order{Kind: MakeRoom, claim: newClaim(decided)})
	}
	return orders
}
