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
	// Heartbeat is the time within which each node would be served without this.
	Heartbeat time.Duration
	// Nodes is how many there are, numbered from 0.
	Nodes int
	// Start tells a node of the containers in a reply.
	Start func(now time.Duration, node core.NodeID, reply *core.Reply)
}

// Placer is what searchers and the committer need of the core.
type Placer interface {
	HasPending(a *kit.Actor) bool
	Search(a *kit.Actor, node core.NodeID) core.Found
	Commit(a *kit.Actor, p *core.Placement, reply *core.Reply)
	Totals() core.Totals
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

// pass hands each node to take, with what was found for it, until take returns false or no ask is left for any
// node. Going on would cost a search of every node for the few asks of each rest. It reports whether anything was asked for.
func (s *searcher) pass(a *kit.Actor, take func(core.NodeID, core.Found) bool) (asked bool) {
	if s.Nodes == 0 || !s.HasPending(a) {
		return false
	}
	first := s.random.IntN(s.Nodes)
	for i := range s.Nodes {
		node := core.NodeID((first + i) % s.Nodes)
		if found := s.Search(a, node); !take(node, found) || found.NoneWaiting {
			break
		}
	}
	return true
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

	// Asks that fit and still wait are the searchers' backlog. It stands in no mailbox, but it can be dated: a node's
	// began after a search last found nothing for that node, or found no ask waiting at all. Any searcher writes these times.
	// Placement lag starts one rest after the later of that and the ask, so it can be early by one pass.
	nodeServed []atomic.Int64
	allServed  atomic.Int64
}

func (c *committer) served(node core.NodeID) time.Duration {
	return time.Duration(max(c.nodeServed[node].Load(), c.allServed.Load()))
}

func (r *run) addAsync() {
	r.committer = &committer{worker: r.addWorker(kit.RoleCommitter), nodeServed: make([]atomic.Int64, r.Async.Nodes)}
	r.committer.allServed.Store(int64(r.start))
	for i := range r.Async.Threads {
		s := newSearcher(r.Async, i)
		r.spawn(kit.RoleSearcher, func(m *goroutine) { s.serve(m, r.committer) })
	}
}

func (s *searcher) serve(m *goroutine, c *committer) {
	found := make([]event, 1)
	propose := func(node core.NodeID, f core.Found) bool {
		inWindow := m.await(0)
		switch {
		case !inWindow:
		case f.NoneWaiting:
			c.allServed.Store(int64(m.now))
		case f.Placement == nil:
			c.nodeServed[node].Store(int64(m.now))
		default:
			// The rest between passes is a setting, as the time between heartbeats is, and so is no lag.
			due := min(max(f.Asked, c.served(node))+s.Interval, m.now)
			found[0] = event{NodeEvent: NodeEvent{Due: due, Op: locking.OpGrant, Node: node}, placement: f.Placement}
			c.uncommitted.Add(1)
			c.post(m.now, found)
		}
		return inWindow
	}
	for m.await(s.due) {
		rest := uncommittedCheck
		if c.uncommitted.Load() <= maxUncommitted {
			rest = s.Interval
			if !s.pass(m.actor, propose) {
				c.allServed.Store(int64(m.now))
			}
		}
		s.due = m.group.Clock.Now() + rest
	}
}
