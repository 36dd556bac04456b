// Package preempt decides which containers to take back. [Amounts] works out
// what each queue should have, as YARN's proportional policy does. [Select]
// then picks victims for particular requests, so that what is freed fits.
// Both are pure: all that lasts between rounds is in the snapshot.
package preempt

import (
	"time"

	"github.com/rmbench/rmbench/core/resource"
)

// Policy is the settings of the proportional policy.
type Policy struct {
	// Interval is the time between rounds, and KillAfter the time from a mark to its kill.
	Interval, KillAfter time.Duration
	// PerRound is the fraction of the cluster that one round may select.
	PerRound float64
	// DeadZone is the fraction above its guarantee within which a queue is left alone.
	DeadZone float64
	// Damping is the fraction of a queue's excess that is selected.
	Damping float64
	// ObserveOnly computes the amounts and does nothing with them.
	ObserveOnly bool
}

// Queue is one queue of a snapshot. Root comes first and parents come before
// their children. Used, Pending, Claimed and Barred are given for leaves only.
type Queue struct {
	// Parent is an index into the same slice, and -1 for root.
	Parent         int
	Guarantee, Max resource.Amount
	Used, Pending  resource.Amount
	// Claimed is the part of Pending for which containers have already been killed.
	Claimed resource.Amount
	// Barred is the part of Pending that is beyond the guarantee, and that the leaf may not have from an ancestor's either.
	Barred        resource.Amount
	Unpreemptable bool
	// MasterShare is the fraction of Guarantee that the leaf's masters keep, of the Masters that they use.
	MasterShare float64
	Masters     resource.Amount
}

// Share is what one queue should have, and what a leaf is to give up in this round.
type Share struct {
	Ideal, Take resource.Amount
}

// Request is containers that a leaf below its ideal share waits for, less
// those already claimed. A leaf's requests are listed in scheduling order.
type Request struct {
	Queue int
	Size  resource.Amount
	Count int64
	// Hosts are the nodes it names, as indexes into Snapshot.Nodes, and Racks their racks.
	Hosts, Racks []int
	// Strict allows Hosts only, even when none of them is in the snapshot.
	Strict bool
}

// Overdue is one container of a request that a guarantee covers, and for which the amounts have long made no room.
type Overdue struct {
	// Node is the one that is being cleared for it, or -1.
	Request, Node int
}

// Gang is the requests [From, To) of one application, which are served all together or not at all. Size is their sum.
type Gang struct {
	From, To int
	Size     resource.Amount
}

// Node is one node on which room might be made.
type Node struct {
	Rack int
	// Free counts dying containers as gone and earlier claims as placed. It is negative on an over-committed node.
	Free resource.Amount
	// HeldFor is the leaf that has an ordinary hold on the node, or -1.
	HeldFor int
}

// Container is a live container of a leaf with something to give up, or any marked one.
// While a request is overdue or a gang waits, so is any of a preemptable leaf above its guarantee.
type Container struct {
	Queue, Node int
	Size        resource.Amount
	// App and ID grow with age of submission and of grant: larger is younger.
	App, ID  int64
	Priority int
	Master   bool
	Marked   bool
	MarkedAt time.Duration
}

// Snapshot is all that one round knows. Its parts refer to each other by index.
type Snapshot struct {
	Now        time.Duration
	Total      resource.Amount
	Queues     []Queue
	Shares     []Share
	Requests   []Request
	Overdue    []Overdue
	Gangs      []Gang
	Nodes      []Node
	Containers []Container
	// OnPause, if it is not nil, lets the caller yield its core in the course of a round.
	OnPause func()
	// Memory may be that of an earlier round.
	Memory Memory
}

// Pause calls OnPause.
func (s *Snapshot) Pause() {
	if s.OnPause != nil {
		s.OnPause()
	}
}

// Claim keeps room on Node for one container of Request, and kills Victims to make it.
// A victim on another node makes room under a maximum.
type Claim struct {
	Request, Node int
	Victims       []int
}

// Decision is the outcome of a round, as indexes into its snapshot.
type Decision struct {
	Mark, Unmark []int
	Claims       []Claim
	// Awaited are the nodes to hold for overdue requests and gangs until their victims may be killed.
	Awaited []Overdue
	// Served are the gangs for which the round has found room. GangClaims are the claims of each whose victims may all be killed now.
	Served     []int
	GangClaims [][]Claim
}
