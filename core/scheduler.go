package core

import (
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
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
	kit        *kit.Kit
	counters   kit.Counters
	root       *queue
	configured []*configuredQueue // parents before children
	byPath     map[string]*configuredQueue
	bounded    []*configuredQueue // those with a limit that moves with the cluster's size
	reservable []*configuredQueue
	known      []node // every node that may ever join, by NodeID
	overview   *kit.View[Status]

	entrances [locking.OpCount]kit.Entrance // to the scheduler's lock

	// Written under the scheduler's lock and a queue's membership lock, and read under the first.
	// A strategy that lets those overlap supplies a concurrent map.
	apps kit.Table[AppID, app]

	// Written under nodesLock, which is the membership lock of the set of nodes.
	nodesLock kit.Lock
	total     atomic.Int64 // a packed Amount
	nodeCount atomic.Int64
	sizes     nodeSizes
	rankedAt  resource.Amount // the total when every queue was last ranked; read under nodesLock too

	// Changes to different queues add to these at once.
	appCount, submitted atomic.Int64
	queuesMade          atomic.Uint64

	// Guarded by marksLock.
	marksLock kit.Lock
	marks     kit.Table[ContainerID, Container]

	granted    kit.Word // guarded by root's lock
	conflicts  atomic.Int64
	capped     atomic.Int64 // heartbeats
	rounds     atomic.Int32 // of preemption, that have ended
	searches   atomic.Int64 // counts down
	strictAsks atomic.Int64 // that are pending
	scan       scan         // touched only by the caller of Preempt
}

// New returns a scheduler with no nodes. Racks holds the rack of each node that may join.
func New(config Config, racks []RackID, k *kit.Kit, hooks Hooks) *Scheduler {
	s := &Scheduler{
		config: config, hooks: hooks, kit: k, counters: k.Counters(),
		byPath:    map[string]*configuredQueue{},
		known:     make([]node, len(racks)),
		overview:  kit.NewView[Status](k),
		entrances: k.Entrances(),
		apps:      kit.NewTable[AppID, app](k),
		marks:     kit.NewTable[ContainerID, Container](k),
	}
	k.Init(&s.nodesLock, locking.Object{Class: locking.Membership})
	k.Init(&s.marksLock, locking.Object{Class: locking.Marks})
	const usualContainers = 8 // on a node; room for them is made now, in one piece, and not grant by grant
	lists := make([]*Container, usualContainers*len(racks))
	for id, rack := range racks {
		n := &s.known[id]
		n.containers, lists = lists[:0:usualContainers], lists[usualContainers:]
		n.id, n.rack = NodeID(id), rack
		k.Init(&n.lock, locking.Object{Class: locking.Node, ID: uint64(id)})
	}
	s.scan.OnPause = hooks.Pause
	s.root = &s.configure(nil, QueueConfig{Name: "root", Share: 1, Max: 1, Children: config.Queues}).queue
	return s
}

// enter begins an operation, and takes the scheduler's lock as the strategy says that it should.
func (s *Scheduler) enter(a *kit.Actor, op locking.Op) {
	a.Begin(op)
	s.entrances[op].Request(a)
}

func (s *Scheduler) leave(a *kit.Actor) { s.entrances[a.Op()].Unlock(a) }

func (s *Scheduler) cluster() resource.Amount { return resource.Unpack(s.total.Load()) }

// counted drops vcores at the door when they do not count, so that nothing inside has two cases.
func (s *Scheduler) counted(amount resource.Amount) resource.Amount {
	if s.config.MemoryOnly {
		amount.VCores = 0
	}
	return amount
}

func amountOf(w *kit.Word) resource.Amount { return resource.Unpack(w.Load()) }
