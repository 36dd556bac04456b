package core

import (
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
)

// EventKind is what changed.
type EventKind uint8

// The kinds of event, and the fields of [Event] that each sets.
const (
	// These set Container, Ask, Node, Amount, App, User, Queue and Reservation, and the first also Cluster.
	Granted   EventKind = iota
	Completed           // its node reported its end
	Released            // its application gave it back, or finished
	Marked
	Unmarked
	Killed    // it leaves its queue now, and its node when Confirmed
	Confirmed // its node reported that a killed container has stopped
	Lost      // its node left

	// These set Ask, Node, Amount, App, User, Queue and Reservation.
	Held
	Unheld

	// These set App, User, Queue and Reservation, and the last two also Ask, Amount, Count and Only.
	Submitted
	Moved // to its plan's default queue
	Finished
	Asked
	Withdrawn

	// These set Node, and Amount to its capacity.
	Joined
	Resized
	Removed
	Offered // a heartbeat starts to place containers

	// These set Queue and Reservation.
	Admitted
	Rejected // Reason
	Booked   // Amount is what it is now guaranteed, Fixed whether that is also its maximum, and Cluster
	Expired  // Reason, if it was deleted
	Dropped  // Reason
	Stepping // a plan step begins; it sets only Queue
)

// Event is one change of the scheduler's state.
type Event struct {
	Kind      EventKind
	Container ContainerID
	App       AppID
	// Ask counts an application's requests.
	Ask  int64
	Node NodeID
	// Queue is the path of a configured leaf.
	Queue       string
	Reservation plan.ID
	Amount      resource.Amount
	Count       int64
	// Only lists the hosts of a strict request.
	Only   []NodeID
	Fixed  bool
	Reason string
	User   string
	// Cluster is the total from which the limits of a grant or a booking were worked out.
	Cluster resource.Amount
}

func (s *Scheduler) observe(e Event) {
	if s.hooks.Observe != nil {
		s.hooks.Observe(e)
	}
}

func (app *app) event(kind EventKind) Event {
	leaf := app.leaf.Load()
	return Event{Kind: kind, App: app.id, User: app.owner, Queue: leaf.home.name, Reservation: leaf.reservation}
}

func (k *ask) event(kind EventKind) Event {
	e := k.app.event(kind)
	e.Ask, e.Amount = k.serial, k.Size
	return e
}

func (s *Scheduler) observeAsk(kind EventKind, k *ask) {
	if s.hooks.Observe == nil {
		return
	}
	e := k.event(kind)
	e.Count = k.pending
	if k.Strict {
		e.Only = k.Hosts
	}
	s.hooks.Observe(e)
}

func (s *Scheduler) observePlacement(kind EventKind, k *ask, n *node, id ContainerID) {
	if s.hooks.Observe == nil {
		return
	}
	e := k.event(kind)
	e.Node, e.Container = n.id, id
	s.hooks.Observe(e)
}

func (s *Scheduler) observeGrant(c *Container, total resource.Amount) {
	if s.hooks.Observe == nil {
		return
	}
	e := c.ask.event(Granted)
	e.Node, e.Container, e.Cluster = c.node.id, c.id, total
	s.hooks.Observe(e)
}

func (s *Scheduler) observeNode(kind EventKind, n *node) {
	if s.hooks.Observe != nil {
		s.hooks.Observe(Event{Kind: kind, Node: n.id, Amount: n.capacity})
	}
}
