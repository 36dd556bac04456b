package core

import (
	"slices"
	"sync/atomic"

	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// queue is a configured queue, or a child that a reservable one has for a
// reservation or for its other applications. Applications live in the leaves.
type queue struct {
	// Guarded by lock. Used is packed. What is asked for, at a leaf, can be far more than a cluster, and so does not pack.
	used, pendingMemory, pendingVCores kit.Word
	// booked is a reservation's amount, or their sum on a reservable queue. It is packed, and written under its home's membership lock.
	booked atomic.Int64
	// short is touched only by the caller of Preempt, which reads all of these for every reservation in every round.
	short shortfall
	lock  kit.Lock

	// Guarded by lock, and packed. Only leaves count what is held.
	claimed, held kit.Word

	// Written under its home's membership lock.
	masters atomic.Int64 // packed
	fixed   atomic.Bool  // booked is its maximum too
	owners  atomic.Int32 // the length of appsOfOwner

	// Fixed when it is made.
	capped       bool // it has a configured maximum of its own
	underCap     bool // an ancestor has one
	nested       bool // it has grandchildren
	config       *QueueConfig
	parent       *queue
	home         *configuredQueue // itself, or its reservable parent
	reservations *reservations    // nil unless it is reservable
	fraction     float64          // of the cluster, or 0 if no one fraction gives its guarantee
	reservation  plan.ID
	path         []*queue // from root to itself
	slot         ranking.Slot[queue]

	// Guarded by lock.
	children    ranking.Tree[queue]
	anyone      user               // has all the applications, where users have no limit
	users       ranking.Tree[user] // otherwise
	activeUsers kit.Word
	// largestOfSmallest is the most that any user's smallest ask has been, where users have a limit.
	largestOfSmallest kit.Word

	// Guarded by its home's membership lock.
	userNamed   map[string]*user
	appsOfOwner map[string]int // only in a run with costs
	waiting     []*app         // for the master limit, oldest first

	scanned scanPlace // touched only by the caller of Preempt
}

// configuredQueue is what only the queues of the configuration need, and the many that plans make do not.
type configuredQueue struct {
	queue

	// membership belongs to a leaf. It guards which applications it has, and which queues for reservations.
	membership kit.Lock
	// allApps is written under that lock, and always atomically. It spares a report a visit to each reservation's queue.
	allApps ranking.Tree[app]

	// Guarded by lock. A leaf counts containers, and every queue what was preempted below it.
	running, pending, holds          kit.Word
	preemptedMemory, preemptedVCores kit.Word

	// Atomic under every strategy, so that a chart can read them without a lock.
	charted   atomic.Int64 // what a leaf uses, packed
	preempted atomic.Int64 // containers

	// Fixed when it is made.
	name          string // the full path
	below         []*configuredQueue
	absolutes     resource.Amount // the sum of its children's absolute guarantees
	minAllocation resource.Amount // or zero
	view, summary *kit.View[Status]

	// gangAsks counts the pending asks of a leaf's gangs. It is a hint for preemption rounds, and no lock guards it.
	gangAsks atomic.Int32
	// strictDue is a strict ask that this queue's maximum has kept waiting. It is a hint: any heartbeat writes it, and its readers check it.
	strictDue atomic.Pointer[ask]
}

// newChild makes a queue for a reservation, or for the applications that have none.
func (s *Scheduler) newChild(reservable *queue, config *QueueConfig) *queue {
	q := &queue{config: config, parent: reservable, home: reservable.home}
	s.initQueue(q)
	return q
}

// initQueue works out what follows from a queue's configuration and its parent.
func (s *Scheduler) initQueue(q *queue) {
	if parent := q.parent; parent != nil {
		q.path = slices.Clip(parent.path)
		q.underCap = parent.capped || parent.underCap
		if above := parent.parent; above != nil && !above.nested { // only New gets past this
			above.nested = true
		}
	}
	s.kit.Init(&q.lock, locking.Object{Class: locking.Queue, ID: s.queuesMade.Add(1) - 1, Depth: len(q.path)})
	q.path = append(q.path, q)
	q.users.TracksUse = q.sharesAmongUsers() || q.config.UserFactor > 0
}

// configure makes a queue and its subtree. Root has no parent.
func (s *Scheduler) configure(parent *queue, config QueueConfig) *configuredQueue {
	config.Absolute = s.counted(config.Absolute)
	config.AbsoluteMax = s.counted(config.AbsoluteMax)
	q := &configuredQueue{
		queue: queue{config: &config, parent: parent, fraction: 1},
		name:  config.Name, minAllocation: s.counted(s.config.MinAllocation),
		view: kit.NewView[Status](s.kit), summary: kit.NewView[Status](s.kit),
	}
	q.home = q
	s.initQueue(&q.queue)
	if parent != nil {
		q.name = parent.home.name + "." + config.Name
		q.slot = parent.children.Add(s.counters, &q.queue)
		q.capped = config.Max < 1 || !config.AbsoluteMax.IsZero() || config.VCores != nil && config.VCores.Max < 1
		q.fraction = parent.fraction * config.Share
		if config.VCores != nil || !config.Absolute.IsZero() {
			q.fraction = 0
		}
		parent.home.absolutes = parent.home.absolutes.Add(config.Absolute)
	}
	s.configured = append(s.configured, q)
	s.byPath[q.name] = q
	if len(config.Children) == 0 {
		s.kit.Init(&q.membership, locking.Object{Class: locking.Membership, ID: uint64(len(s.configured))})
	}
	if q.capped || config.MasterShare > 0 {
		s.bounded = append(s.bounded, q)
	}
	if config.Plan != nil {
		s.makeReservable(q)
	}
	for _, child := range config.Children {
		q.below = append(q.below, s.configure(&q.queue, child))
	}
	return q
}

func (q *queue) isConfigured() bool { return q == &q.home.queue }

func (q *queue) isLeaf() bool { return len(q.config.Children) == 0 && q.reservations == nil }

// guarantee is worked out when it is needed, so a node's arrival need not visit every queue.
func (q *queue) guarantee(total resource.Amount) resource.Amount {
	switch {
	case q.fraction > 0:
		return total.Scale(q.fraction)
	case q.reservation != "":
		return resource.Unpack(q.booked.Load())
	}
	whole := q.parent.guarantee(total)
	if !q.isConfigured() {
		return whole.Sub(resource.Unpack(q.parent.booked.Load())).Max(resource.Amount{})
	}
	own, absolute := whole.Scale(q.config.Share), q.config.Absolute
	if !absolute.IsZero() {
		own = absolute.Scale(1 / max(1, q.parent.home.absolutes.Share(whole))).Min(whole)
	}
	switch {
	case absolute.VCores > 0:
	case q.config.VCores != nil:
		own.VCores = whole.Scale(q.config.VCores.Share).VCores
	case absolute.Memory > 0:
		own.VCores = whole.Scale(resource.Amount{Memory: own.Memory}.Share(whole)).VCores
	}
	return own
}

// isCapped is false for a queue that only its ancestors' maximums bound.
func (q *queue) isCapped() bool { return q.capped || q.fixed.Load() }

func (q *queue) maximum(total resource.Amount) resource.Amount {
	if q.parent == nil {
		return total
	}
	if q.fixed.Load() {
		// Its ancestors keep their own maximums. This one must not move with the cluster, or a node's arrival would have to rank it again.
		return resource.Unpack(q.booked.Load())
	}
	whole := q.parent.maximum(total)
	if !q.capped {
		return whole
	}
	return q.config.Maximum(whole)
}

// underMaximum returns what is left of headroom below q's own maximum. Claims count as used, or
// a victim's queue could take the freed room back on another node. The caller has q's lock.
func (q *queue) underMaximum(headroom, total resource.Amount) resource.Amount {
	if !q.isCapped() {
		return headroom
	}
	return headroom.Min(q.maximum(total).Sub(amountOf(&q.used)).Sub(amountOf(&q.claimed)))
}

// fullRank is the rank of a queue that uses just its guarantee.
const fullRank = 1 << 24

// rank orders siblings by how much of their guarantee they use. Those with no
// guarantee come after all others, by their share of the cluster. Ranks are
// integers, so the order is total. The caller has q's lock.
func (q *queue) rank(total resource.Amount) int64 {
	const precision, lastGuaranteed = fullRank, ranking.MaxRank / 2
	used, guarantee := amountOf(&q.used), q.guarantee(total)
	if guarantee.IsZero() {
		return lastGuaranteed + 1 + int64(min(used.Share(total)*precision, lastGuaranteed-1))
	}
	return int64(min(used.Share(guarantee)*precision, lastGuaranteed))
}

// demand leaves out a queue that is at its maximum, so that searches do not visit it.
func (q *queue) demand(total resource.Amount) ranking.Demand {
	var best ranking.Demand
	switch {
	case !q.isLeaf():
		best = q.children.Top()
	case q.limitsUsers():
		best = q.users.Top()
	default:
		best = q.anyone.apps.Top()
	}
	if best.Rank == ranking.Absent || q.isCapped() && !amountOf(&q.used).Add(resource.Unpack(best.Smallest)).Fits(q.maximum(total)) {
		return ranking.NoDemand
	}
	return ranking.Demand{Rank: q.rank(total), Smallest: best.Smallest}
}

func (q *queue) lockPath(a *kit.Actor) {
	for _, each := range q.path {
		each.lock.Write(a)
	}
}

func (q *queue) unlockPath(a *kit.Actor) {
	for ; q != nil; q = q.parent {
		q.lock.Unlock(a)
	}
}
