package core

import (
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Container is one grant. Nodes and applications keep it as a handle.
type Container struct {
	// Fixed by the grant. The application and size repeat the ask's, to spare a scan a cache miss.
	id     ContainerID
	ask    *ask
	app    *app
	node   *node
	packed int64

	// Guarded by the application's lock.
	older, newer *Container

	// Guarded by the node's lock.
	markedAt time.Duration
	index    int32
	state    containerState
	mark     mark

	// spared is set as soon as a round withdraws the mark, ahead of any kill still in a queue.
	spared atomic.Bool
	// released says that its application gave it back, so that its node's report of it needs no lock.
	released atomic.Bool
}

type containerState uint8

const (
	running containerState = iota
	dying                  // killed, and taking room on its node until the node confirms
	gone
)

type mark uint8

const (
	unmarked     mark = iota
	forRequest        // by a preemption round; it is in the scheduler's marks
	forShrinking      // by its own node, which is over-committed
)

// ID returns the container's number.
func (c *Container) ID() ContainerID { return c.id }

// Node returns where it was placed.
func (c *Container) Node() NodeID { return c.node.id }

// Request returns what it was granted for. It must not be changed.
func (c *Container) Request() *Request { return &c.ask.Request }

func (c *Container) size() resource.Amount { return resource.Unpack(c.packed) }

// newContainer needs the application's lock. It allocates several at once, which are then collected and released
// from one page of memory. Any of them keeps the rest alive, so they are few.
func (app *app) newContainer() *Container {
	const together = 8
	if len(app.spare) == 0 {
		app.spare = make([]Container, min(app.pending, together))
	}
	c := &app.spare[0]
	app.spare = app.spare[1:]
	return c
}

func (c *Container) lock(a *kit.Actor) {
	c.app.lock.Write(a)
	c.node.lock.Write(a)
}

func (c *Container) unlock(a *kit.Actor) {
	c.node.lock.Unlock(a)
	c.app.lock.Unlock(a)
}

// notify needs the locks of the container's application and node.
func (s *Scheduler) notify(kind EventKind, c *Container) {
	s.observePlacement(kind, c.ask, c.node, c.id)
	if kind != Released && kind != Confirmed {
		c.app.notices = append(c.app.notices, Notice{kind, c})
	}
}

// complete takes a node's word that a container has stopped.
func (s *Scheduler) complete(a *kit.Actor, c *Container) {
	if !c.released.Load() {
		s.stopped(a, c, Completed)
	}
}

// stopped ends a container that no longer runs on its node, or confirms its kill.
func (s *Scheduler) stopped(a *kit.Actor, c *Container, how EventKind) {
	c.lock(a)
	switch c.state {
	case running:
		s.end(a, c, how)
	case dying:
		s.notify(Confirmed, c)
		c.node.vacate(c)
	}
	c.unlock(a)
}

// release needs the application's lock.
func (s *Scheduler) release(a *kit.Actor, c *Container) {
	c.node.lock.Write(a)
	s.end(a, c, Released)
	c.released.Store(true)
	c.node.lock.Unlock(a)
}

// end is the one way out of the live set, so however many parties signal a
// container, it is released and counted once. The caller has the locks of its
// application and node, and has seen that it is running.
func (s *Scheduler) end(a *kit.Actor, c *Container, how EventKind) {
	app, n, leaf := c.app, c.node, c.app.leaf.Load()
	if how == Killed {
		s.addCost(a, locking.OpKill, len(leaf.path))
	} else {
		s.addCost(a, locking.OpComplete, len(leaf.path))
	}
	s.notify(how, c)
	s.clearMark(a, c)

	if c.older != nil {
		c.older.newer = c.newer
	}
	if c.newer != nil {
		c.newer.older = c.older
	} else {
		app.newest = c.older
	}
	c.older, c.newer = nil, nil

	if how == Killed || how == Released {
		n.toStop = append(n.toStop, c)
	}
	if how == Killed {
		c.state, n.dying = dying, n.dying.Add(c.size())
	} else {
		n.vacate(c)
	}

	leaf.lockPath(a)
	s.discharge(app, c.size())
	if how == Killed {
		s.countPreempted(app, c.size())
	}
	if !app.finished { // or it is about to be detached, which ranks its queues once for all its containers
		s.rerank(app)
	}
	leaf.unlockPath(a)
}
