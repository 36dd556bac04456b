package loadgen

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// node is a simulated machine. The dispatcher finds what has finished on it, and a worker passes that on.
type node struct {
	mu       sync.Mutex // guards the next four
	running  []task
	nextEnd  time.Duration     // no task ends sooner
	finished []*core.Container // not yet passed on
	queued   bool              // a heartbeat is waiting for the worker

	up        bool              // the dispatcher's
	reporting []*core.Container // the worker's
}

type task struct {
	container *core.Container
	ends      time.Duration
}

// turnOf spares a heartbeat the cache miss of looking its node up.
func (w *World) turnOf(e dispatch.NodeEvent) int {
	if w.order[e.Place] == e.Node {
		return int(e.Place)
	}
	return int(w.turns[e.Node])
}

// Due is the time of the next heartbeat or churn.
func (w *World) Due() time.Duration {
	if w.burst != nil && w.burst.holdsBack() {
		return dispatch.Never
	}
	return min(w.heartbeats.due, w.churn.due)
}

// Next takes that event.
func (w *World) Next() (dispatch.NodeEvent, bool) {
	if w.churn.due <= w.heartbeats.due {
		return w.churn.next()
	}
	due := w.heartbeats.due
	turn := w.heartbeats.take()
	return dispatch.NodeEvent{Due: due, Op: locking.OpHeartbeat, Node: w.order[turn], Place: int32(turn)}, w.nodes[turn].up
}

// Receive updates a node's state.
func (w *World) Receive(e dispatch.NodeEvent) (status core.NodeStatus, fresh bool) {
	n := &w.nodes[w.turnOf(e)]
	if e.Op != locking.OpHeartbeat {
		w.changes++
		n.up = e.Op == locking.OpJoin || n.up && e.Op != locking.OpRemove
		return status, true
	}
	n.mu.Lock()
	status.Containers = len(n.running)
	if n.nextEnd <= e.Due {
		n.reap(e.Due)
	}
	status.Ended = status.Containers - len(n.running)
	fresh, n.queued = !n.queued, true
	n.mu.Unlock()
	return status, fresh
}

func (n *node) reap(now time.Duration) {
	n.nextEnd = dispatch.Never
	n.running = slices.DeleteFunc(n.running, func(t task) bool {
		if t.ends <= now {
			n.finished = append(n.finished, t.container)
			return true
		}
		n.nextEnd = min(n.nextEnd, t.ends)
		return false
	})
}

// Deliver passes a node's event to the scheduler, and the answer to the node.
func (w *World) Deliver(a *kit.Actor, now time.Duration, e dispatch.NodeEvent, reply *core.Reply) {
	n := &w.nodes[w.turnOf(e)]
	switch e.Op {
	case locking.OpHeartbeat:
		n.mu.Lock()
		n.reporting, n.finished = n.finished, n.reporting[:0]
		n.queued = false
		n.mu.Unlock()
		w.scheduler.Heartbeat(a, now, e.Node, n.reporting, reply)
		clear(n.reporting)
		if len(reply.Start)+len(reply.Stop) > 0 {
			w.applyReply(n, now, reply)
		}
	case locking.OpJoin:
		w.scheduler.Join(a, e.Node, e.Size.Capacity)
	case locking.OpResize:
		w.scheduler.Resize(a, now, e.Node, e.Size.Capacity, e.Due+e.Size.Grace, reply)
	case locking.OpRemove:
		w.scheduler.Remove(a, e.Node)
		n.mu.Lock()
		n.running, n.finished = nil, nil
		n.mu.Unlock()
	}
}

// Start gives a node the containers that were placed on it between its heartbeats.
func (w *World) Start(now time.Duration, node core.NodeID, reply *core.Reply) {
	w.applyReply(&w.nodes[w.turns[node]], now, reply)
}

// applyReply starts and stops containers. The next heartbeat reports those that it stopped.
func (w *World) applyReply(n *node, now time.Duration, reply *core.Reply) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, c := range reply.Stop {
		if i := slices.IndexFunc(n.running, func(t task) bool { return t.container == c }); i >= 0 {
			n.running[i].ends, n.nextEnd = 0, 0
		}
	}
	for _, c := range reply.Start {
		t := task{c, w.endOf(c, now)}
		n.running = append(n.running, t)
		n.nextEnd = min(n.nextEnd, t.ends)
	}
}

// endOf draws a varying run time from the exponential distribution, which has no
// memory: a cluster that the warm-up filled at once does not then empty at once.
func (w *World) endOf(c *core.Container, now time.Duration) time.Duration {
	launch := c.Request().Launch
	switch {
	case launch.Run == 0:
		return dispatch.Never
	case !launch.Varies:
		return now + launch.Run
	}
	var random rand.PCG
	random.Seed(w.sc.Seed, uint64(c.ID()))
	uniform := float64(random.Uint64()>>11+1) / (1 << 53)
	return saturate(float64(now) - math.Log(uniform)*float64(launch.Run))
}
