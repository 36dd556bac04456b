// Package core is a capacity scheduler in the manner of YARN's: a tree of
// queues, nodes in racks, and applications that ask for containers.
//
// It has no goroutines and no clock, and does not know its strategy. Each
// operation requests a lock for everything that it touches, in the order of
// [locking.Class], on behalf of the calling goroutine's [locking.Actor].
// Placement is a proposal made under read locks, then a commit that checks it again.
package core

import (
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
)

// Hooks connect a scheduler to what surrounds it. Any may be nil.
type Hooks struct {
	// Observe hears of each change from inside its critical section, so the
	// order of its calls is an order in which the changes could have run alone.
	Observe func(Event)
	// Costs are owed by the actor of each operation. They may change only while none is under way.
	Costs *cost.Table
	// Now tells when a report was finished. Without it a report takes no time.
	Now func() time.Duration
	// Pause is called now and then in long work that holds no lock, so that the caller can yield its core.
	Pause func()
}

// Scheduler is the whole state of one cluster.
type Scheduler struct {
	// Fixed by New.
	config     Config
	hooks      Hooks
	kit        *locking.Kit
	counters   locking.Counters
	root       *queue
	configured []*queue // parents before children
	byPath     map[string]*queue
	bounded    []*queue // those with a limit that moves with the cluster's size
	reservable []*queue
	known      []node // every node that may ever join, by NodeID
	overview   *locking.View[Status]

	lock       locking.Lock
	membership locking.Lock

	// Written under lock and membership, and read under lock.
	apps      locking.Table[AppID, app]
	total     atomic.Int64 // a packed Amount
	nodeCount atomic.Int64
	sizes     nodeSizes

	// Guarded by lock and membership.
	appCount   int
	submitted  int64
	queuesMade uint64
	rankedAt   resource.Amount // the total when every queue was last ranked

	// Guarded by marksLock.
	marksLock locking.Lock
	marks     locking.Table[ContainerID, Container]

	granted   locking.Word // guarded by root's lock
	conflicts atomic.Int64
	searches  atomic.Int64 // counts down
	scan      scan         // touched only by the caller of Preempt
}

// New returns a scheduler with no nodes. Racks holds the rack of each node that may join.
func New(config Config, racks []RackID, kit *locking.Kit, hooks Hooks) *Scheduler {
	s := &Scheduler{
		config: config, hooks: hooks, kit: kit, counters: kit.Counters(),
		byPath:     map[string]*queue{},
		known:      make([]node, len(racks)),
		overview:   locking.NewView[Status](kit),
		lock:       kit.LockFor(locking.Object{Class: locking.Scheduler}),
		membership: kit.LockFor(locking.Object{Class: locking.Membership}),
		apps:       locking.NewTable[AppID, app](kit),
		marksLock:  kit.LockFor(locking.Object{Class: locking.Marks}),
		marks:      locking.NewTable[ContainerID, Container](kit),
	}
	const usualContainers = 8 // on a node; room for them is made now, in one piece, and not grant by grant
	lists := make([]*Container, usualContainers*len(racks))
	for id, rack := range racks {
		n := &s.known[id]
		n.containers, lists = lists[:0:usualContainers], lists[usualContainers:]
		n.id, n.rack, n.lock = NodeID(id), rack, kit.LockFor(locking.Object{Class: locking.Node, ID: uint64(id)})
	}
	s.scan.OnPause = hooks.Pause
	s.root = s.configure(nil, QueueConfig{Name: "root", Share: 1, Max: 1, Children: config.Queues})
	return s
}

// enter begins an operation that leaves the sets of nodes, applications and queues as they are.
func (s *Scheduler) enter(a *locking.Actor, op locking.Op) {
	a.Begin(op)
	s.lock.Read(a)
}

func (s *Scheduler) leave(a *locking.Actor) { s.lock.Unlock(a) }

// enterMembership begins an operation that changes those sets.
func (s *Scheduler) enterMembership(a *locking.Actor, op locking.Op) {
	a.Begin(op)
	s.lock.Write(a)
	s.membership.Write(a)
}

func (s *Scheduler) leaveMembership(a *locking.Actor) {
	s.membership.Unlock(a)
	s.lock.Unlock(a)
}

func (s *Scheduler) cluster() resource.Amount { return resource.Unpack(s.total.Load()) }

// counted drops vcores at the door when they do not count, so that nothing inside has two cases.
func (s *Scheduler) counted(amount resource.Amount) resource.Amount {
	if s.config.MemoryOnly {
		amount.VCores = 0
	}
	return amount
}

func amountOf(w *locking.Word) resource.Amount { return resource.Unpack(w.Load()) }
