package dispatch

import (
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Async is what a run needs to place containers without waiting for heartbeats.
type Async struct {
	core.Async
	Placer
	// Nodes is how many there are, numbered from 0.
	Nodes int
	// Start tells a node of the containers in a reply.
	Start func(now time.Duration, node core.NodeID, reply *core.Reply)
}

// Placer is what searchers and the committer need of the core.
type Placer interface {
	HasPending(a *kit.Actor) bool
	Search(a *kit.Actor, node core.NodeID) *core.Placement
	Commit(a *kit.Actor, p *core.Placement, reply *core.Reply)
}

// As in Hadoop, a searcher begins no pass while the committer has this many placements waiting.
const (
	maxUncommitted   = 100
	uncommittedCheck = time.Millisecond
)

// searcher passes over the nodes. Each pass starts at a random one, so that searchers seldom want the same node.
type searcher struct {
	*Async
	random *rand.Rand
	due    time.Duration // of its next pass
}

func newSearcher(async *Async, index int) *searcher {
	if async == nil {
		return &searcher{due: Never}
	}
	return &searcher{Async: async, random: rand.New(rand.NewPCG(uint64(index), 0))}
}

// pass hands each node to visit, with its placement or nil, until visit returns false.
func (s *searcher) pass(a *kit.Actor, visit func(core.NodeID, *core.Placement) bool) {
	if s.Nodes == 0 || !s.HasPending(a) {
		return
	}
	first := s.random.IntN(s.Nodes)
	for i := range s.Nodes {
		if node := core.NodeID((first + i) % s.Nodes); !visit(node, s.Search(a, node)) {
			return
		}
	}
}

func (c *Async) commit(a *kit.Actor, now time.Duration, node core.NodeID, p *core.Placement, reply *core.Reply) {
	c.Commit(a, p, reply)
	if len(reply.Start) > 0 {
		c.Start(now, node, reply)
	}
}

// committer is the one worker that commits what the searchers find.
type committer struct {
	*worker
	uncommitted atomic.Int64
}

func (r *run) addAsync() {
	r.committer = &committer{worker: r.addWorker(kit.RoleCommitter)}
	for i := range r.config.Async.Threads {
		t, s := r.newTimedLoop(kit.RoleSearcher), newSearcher(r.config.Async, i)
		t.work = func() error { return r.serveSearcher(t, s) }
	}
}

func (r *run) serveSearcher(t timedLoop, s *searcher) error {
	found := make([]event, 1)
	propose := func(node core.NodeID, p *core.Placement) bool {
		now, open := t.idle(0)
		if p != nil && open {
			found[0] = event{NodeEvent: NodeEvent{Due: now, Op: locking.OpGrant, Node: node}, placement: p}
			r.committer.uncommitted.Add(1)
			r.post(r.committer.eventLoop, now, found)
		}
		return open
	}
	for {
		if _, open := t.idle(s.due); !open {
			return nil
		}
		rest := uncommittedCheck
		if r.committer.uncommitted.Load() <= maxUncommitted {
			s.pass(t.actor, propose)
			rest = s.Interval
		}
		s.due = r.config.Clock.Now() + rest
	}
}
