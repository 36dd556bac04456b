package dispatch

import (
	"errors"
	"math"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Never is the due time of something that will not happen.
const Never = time.Duration(math.MaxInt64)

// NodeEvent is a node's heartbeat, arrival, departure or change of size.
type NodeEvent struct {
	Due  time.Duration
	Op   locking.Op
	Node core.NodeID
	// Size is set for OpJoin and OpResize.
	Size *NodeSize
	// Place is where the load keeps the node, if it cares to say. It is passed back untouched.
	Place int32
}

// NodeSize is a node's new capacity, and how long containers that exceed it may go on.
type NodeSize struct {
	Capacity resource.Amount
	Grace    time.Duration
}

// Load is the world around the scheduler.
type Load interface {
	// Build adds one more piece of the cluster, or reports false if it is whole. No event comes before that.
	// It goes by pieces so that a large cluster does not look hung, and can be interrupted.
	Build(a *kit.Actor) bool
	// Clients are the callers that bypass the dispatcher. Each gets a goroutine.
	Clients() []Client

	// Due is the time of the next node event. It and the next two belong to the dispatcher.
	Due() time.Duration
	// Next takes that event. It reports false if nothing is sent after all, as by a node that is down.
	Next() (NodeEvent, bool)
	// Receive updates the node's state. It is not fresh if it is a heartbeat that coalesces with one still queued.
	Receive(e NodeEvent) (status core.NodeStatus, fresh bool)

	// Deliver passes an event to the scheduler. One node's events all come from one worker.
	Deliver(a *kit.Actor, now time.Duration, e NodeEvent, reply *core.Reply)
}

// Client makes calls at times of its own.
type Client interface {
	Role() kit.Role
	// Next moves to the next call, whether or not the last was made, and returns its due time.
	Next() time.Duration
	// Call makes it. Node events that it passes to send go through the dispatcher.
	Call(a *kit.Actor, now time.Duration, send func(NodeEvent)) error
}

// ErrDone is returned by a client to end the run early and well.
var ErrDone = errors.New("the load is done")

// Scheduler is what the dispatcher, the monitor, the follower and the preemption lane need of the core.
type Scheduler interface {
	Dispatch(a *kit.Actor, status core.NodeStatus) (paid bool)
	Accept(a *kit.Actor)
	Preempt(a *kit.Actor, now time.Duration, orders []core.Order) []core.Order
	Apply(a *kit.Actor, now time.Duration, order core.Order)
	FollowPlans(a *kit.Actor, now time.Duration) (active int)
	// PlanStep is how long the follower rests after each step, or zero if there is no plan.
	PlanStep() time.Duration
}
