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
// # Files
//
// Files are named by topic: app, node and queue for the state, place for placing containers, and preempt for taking
// them back. The parts that need no scheduler are packages of their own: resource, ranking, plan, preempt and cost.
package core
