// Package core is a capacity scheduler in the manner of YARN's: a tree of queues, nodes in racks, and
// applications that ask for containers.
//
// It has no goroutines and no clock, and does not know its strategy. Each operation requests a lock for everything
// that it touches, in the order of [locking.Class], on behalf of the calling goroutine's [kit.Actor].
//
// # One heartbeat, from arrival to grant
//
//  1. A worker calls [Scheduler.Heartbeat] (place.go), which takes the scheduler's lock as the strategy says.
//  2. Each container that the node reports as finished is ended under the locks of its application, its node and
//     its queues (app_container.go).
//  3. updateNode notes, under the node's lock, how much room there is. That makes an offer.
//  4. If the node is held for an ask that did not fit before, that ask is served first (place_hold.go).
//  5. propose walks from the root queue to the most under-served leaf, to its first application, and to the first
//     ask that fits (place_propose.go). It holds one read lock at a time, so what it finds may be stale.
//  6. commit locks the application, the node and the leaf's path, and checks it all again (place_commit.go). It then
//     charges the queues and ranks them anew (queue_accounting.go).
//  7. The new container goes into the node's [Reply], and into the notices that the application will [Scheduler.Collect].
//
// Steps 5 to 7 repeat until the node is full or nothing fits.
//
// # Words
//
//   - A queue is a tenant's, and a leaf borrows when it passes its guarantee.
//   - A hold is a node that is kept for an ask which does not fit there yet. A reservation is capacity booked over time.
//   - A claim is room for one container of an ask, and the victims that make it. Once they are to be killed it stands
//     as a hold on the node, and counts against every maximum, so that nobody else gets the room (preempt_claim.go).
//   - An ask is due if it fits a node and what its leaf has left of its guarantee. Kept room is room under a parent's
//     maximum that no leaf may borrow, since a due ask needs it. It lasts until the heartbeat's next grant (place_keptroom.go).
//   - An ask is overdue if a guarantee covers it and it has had no container for as long as preemption should take.
//     A round then clears a node for it, whatever the proportional amounts say (preempt_overdue.go).
//   - A reservation is satisfied if it asks for nothing and uses no more than it has booked. A round takes all those of
//     one plan as a single leaf (preempt_satisfied.go).
//   - A gang is an application that can do no work until it has all its containers (preempt_gang.go). The containers that a
//     reservation books for the same moment, which its file also calls a gang, are a group.
//
// # Files
//
// Files are named by topic: app, node and queue for the state, place for placing containers, and preempt for taking
// them back. The parts that need no scheduler are packages of their own: resource, ranking, plan, preempt and cost.
package core
