package core

import (
	"slices"
	"unsafe"

	"github.com/rmbench/rmbench/locking/prefetch"
)

// Nothing here takes a lock or changes anything. A caller that knows its next few operations
// prefetches for all of them at once, so that their cache misses overlap, under every strategy alike.

// PrefetchNodes readies the heartbeats of some nodes.
func (s *Scheduler) PrefetchNodes(ids []NodeID) {
	for _, id := range ids {
		prefetch.Object(&s.known[id])
	}
	for _, id := range ids {
		s.known[id].prefetchForHeartbeat()
	}
	for _, id := range ids {
		s.known[id].lock.PrefetchLocker()
	}
}

func (n *node) prefetchParts() {
	n.lock.Prefetch()
	prefetch.Array(&n.containers)
	prefetch.Array(&n.toStop)
}

// prefetchForHeartbeat leaves out the lists of a node that has nothing to start or stop, as most have not.
//
//go:norace
func (n *node) prefetchForHeartbeat() {
	if len(n.toStop) > 0 || n.used.VCores < n.capacity.VCores || n.capacity.VCores == 0 {
		n.prefetchParts()
	} else {
		n.lock.Prefetch()
	}
}

// PrefetchContainers readies the heartbeats that will report some containers. It overwrites the slice.
func PrefetchContainers(containers []*Container) {
	for _, c := range containers {
		prefetch.Object(c)
	}
	containers = slices.DeleteFunc(containers, func(c *Container) bool { return c.released.Load() })
	for _, c := range containers {
		prefetch.Object(c.app)
		c.prefetchNeighbours()
		prefetch.Array(&c.node.containers)
	}
	for _, c := range containers {
		c.app.prefetchParts()
	}
	for _, c := range containers {
		c.app.lock.PrefetchLocker()
	}
}

//go:norace
func (c *Container) prefetchNeighbours() {
	prefetch.Object(c.older)
	prefetch.Object(c.newer)
}

// AppHint is where an application lies in memory, or nowhere. It is good only for [PrefetchApps].
type AppHint struct{ app *app }

// PrefetchApps readies the calls of some applications.
func PrefetchApps(hints []AppHint) {
	for _, hint := range hints {
		prefetch.Head(hint.app, unsafe.Offsetof(app{}.running))
	}
	for _, hint := range hints {
		if hint.app != nil {
			hint.app.prefetchForPoll()
		}
	}
	for _, hint := range hints {
		if hint.app != nil {
			hint.app.lock.PrefetchLocker()
		}
	}
}

// prefetchForPoll goes further only if the application has news, and so may ask again.
//
//go:norace
func (app *app) prefetchForPoll() {
	if len(app.notices) == 0 {
		app.lock.Prefetch()
		return
	}
	prefetch.Object(app)
	prefetch.Object(app.leaf.Load())
	app.prefetchParts()
}

func (app *app) prefetchParts() {
	app.lock.Prefetch()
	prefetch.Array(&app.notices)
}

// prefetchNodes readies the release of all of an application's containers. It needs the application's lock.
func (app *app) prefetchNodes() {
	for c := app.newest; c != nil; c = c.older {
		prefetch.Object(c.node)
	}
	for c := app.newest; c != nil; c = c.older {
		c.node.prefetchParts()
	}
	for c := app.newest; c != nil; c = c.older {
		c.node.lock.PrefetchLocker()
	}
}

// These two are called with each index of a pass over a round's queues.

func (sc *scan) prefetchQueues(at int) { sc.prefetchHeads(at, unsafe.Offsetof(queue{}.children)) }

func (sc *scan) prefetchResting(at int) { sc.prefetchHeads(at, unsafe.Offsetof(queue{}.short)+1) }

func (sc *scan) prefetchHeads(at int, size uintptr) {
	const queuesAhead, locksAhead, lockersAhead = 32, 16, 8
	if at+queuesAhead < len(sc.queues) {
		prefetch.Head(sc.queues[at+queuesAhead], size)
		sc.queues[at+locksAhead].lock.Prefetch()
		sc.queues[at+lockersAhead].lock.PrefetchLocker()
	}
}
