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

// pass hands each node to visit, with what was found for it, until visit returns false. It reports whether anything was asked for.
func (s *searcher) pass(a *kit.Actor, visit func(core.NodeID, core.Found) bool) (asked bool) {
	if s.Nodes == 0 || !s.HasPending(a) {
		return false
	}
	first := s.random.IntN(s.Nodes)
	for i := range s.Nodes {
		if node := core.NodeID((first + i) % s.Nodes); !visit(node, s.Search(a, node)) {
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

	// Asks that fit and still wait are the searchers' backlog. It stands in no queue, but it can be dated: a node's
	// began after a search last found nothing for that node, or found no ask waiting at all. Any searcher writes these times.
	nodeServed []atomic.Int64
	allServed  atomic.Int64
}

func (c *committer) served(node core.NodeID) time.Duration {
	return time.Duration(max(c.nodeServed[node].Load(), c.allServed.Load()))
}

// longestUnserved is how long before the end some node was last seen with no ask waiting for it.
func (c *committer) longestUnserved(end time.Duration) (longest time.Duration) {
	for node := range c.nodeServed {
		longest = max(longest, end-c.served(core.NodeID(node)))
	}
	return longest
}

func (r *run) addAsync() {
	r.committer = &committer{worker: r.addWorker(kit.RoleCommitter), nodeServed: make([]atomic.Int64, r.config.Async.Nodes)}
	r.committer.before = account(locking.OpPropose)
	r.committer.allServed.Store(int64(r.start))
	for i := range r.config.Async.Threads {
		t, s := r.newTimedLoop(kit.RoleSearcher), newSearcher(r.config.Async, i)
		t.body = func() error { return r.serveSearcher(t, s) }
	}
}

func (r *run) serveSearcher(t timedLoop, s *searcher) error {
	c, found := r.committer, make([]event, 1)
	propose := func(node core.NodeID, f core.Found) bool {
		p := f.Placement
		now, inWindow := t.idle(0)
		switch {
		case !inWindow:
		case f.NoneWaiting:
			c.allServed.Store(int64(now))
		case p == nil:
			c.nodeServed[node].Store(int64(now))
		default:
			// The rest between passes is a setting, as the time between heartbeats is, and so is no lag.
			due := min(max(p.Asked, c.served(node))+s.Interval, now)
			found[0] = event{NodeEvent: NodeEvent{Due: due, Op: locking.OpGrant, Node: node}, placement: p}
			c.uncommitted.Add(1)
			r.post(c.eventLoop, now, found)
		}
		return inWindow
	}
	for {
		now, inWindow := t.idle(s.due)
		if !inWindow {
			return nil
		}
		rest := uncommittedCheck
		if c.uncommitted.Load() <= maxUncommitted {
			rest = s.Interval
			if !s.pass(t.actor, propose) {
				c.allServed.Store(int64(now))
			}
		}
		s.due = r.config.Clock.Now() + rest
	}
}
