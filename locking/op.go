package locking

import "slices"

// Op is an operation of the scheduler, or a step of one. Costs are declared for it, and lag is blamed on it.
type Op uint8

// The operations. Each has a row in the table below, and a method in package core.
const (
	OpHeartbeat Op = iota
	OpPropose
	OpGrant
	OpComplete
	OpJoin
	OpRemove
	OpResize
	OpSubmit
	OpAsk
	OpWithdraw
	OpRelease
	OpCollect
	OpFinish
	OpScan
	OpMark
	OpUnmark
	OpKill
	OpReserve
	OpPlanStep
	OpQueueReport
	OpClusterReport
	OpDispatch
	OpAccept
	OpCount // of the above
)

// OpInfo is all that rmbench knows of an operation, other than its code.
type OpInfo struct {
	// Name is what flags and files call it.
	Name string
	// Doing and Holder word it for blame: "DOING, waiting for the scheduler lock, held by HOLDER".
	Doing, Holder string
	// Locks are the classes that it requests. Its cost is paid under the first, unless the cost names another.
	Locks []Class
	// Each is what the "each" part of its cost counts.
	Each string
	// Counts are what else its cost may grow with.
	Counts []Count
}

var ops = [OpCount]OpInfo{
	OpHeartbeat: {
		Name: "heartbeat", Doing: "handling a heartbeat", Holder: "a heartbeat",
		Locks: []Class{Node, Scheduler, Application, Queue}, Each: "the node's containers",
		Counts: []Count{Containers},
	},
	OpPropose: {
		Name: "propose", Doing: "searching for an ask", Holder: "a heartbeat's search for an ask",
		Locks: []Class{Queue, Scheduler, Application}, Each: "the children of the parents passed, and the applications tried",
		Counts: []Count{Queues, Applications, Users},
	},
	OpGrant: {
		Name: "grant", Doing: "granting a container", Holder: "a container's grant",
		Locks: []Class{Queue, Scheduler, Application, Node}, Each: "the queues from root to its leaf",
		Counts: []Count{Requests},
	},
	OpComplete: {
		Name: "complete", Doing: "ending a container", Holder: "a container's completion",
		Locks: []Class{Queue, Scheduler, Application, Node}, Each: "the queues from root to its leaf",
	},
	OpJoin: {
		Name: "join", Doing: "adding a node", Holder: "a node joining",
		Locks: []Class{Node, Scheduler, Membership, Queue}, Each: "the node",
		Counts: []Count{Queues, Applications},
	},
	OpRemove: {
		Name: "remove", Doing: "removing a node", Holder: "a node's removal",
		Locks: []Class{Node, Scheduler, Membership, Application, Queue}, Each: "the node's containers",
		Counts: []Count{Queues, Applications},
	},
	OpResize: {
		Name: "resize", Doing: "resizing a node", Holder: "a node's resize",
		Locks: []Class{Node, Scheduler, Membership, Queue}, Each: "the node's containers",
		Counts: []Count{Queues, Applications},
	},
	OpSubmit: {
		Name: "submit", Doing: "submitting an application", Holder: "a submission",
		Locks: []Class{Application, Scheduler, Membership, Plan, Queue}, Each: "the queues from root to its leaf",
		Counts: []Count{Queues, Applications},
	},
	OpAsk: {
		Name: "ask", Doing: "recording an ask", Holder: "an ask",
		Locks: []Class{Application, Scheduler, Queue}, Each: "the requests",
		Counts: []Count{Requests},
	},
	OpWithdraw: {
		Name: "withdraw", Doing: "withdrawing an ask", Holder: "a withdrawal",
		Locks: []Class{Application, Scheduler, Queue}, Each: "the requests",
		Counts: []Count{Requests},
	},
	OpRelease: {
		Name: "release", Doing: "releasing a container", Holder: "a release",
		Locks: []Class{Application, Scheduler, Node, Queue}, Each: "the containers",
		Counts: []Count{Requests},
	},
	OpCollect: {
		Name: "collect", Doing: "collecting grants", Holder: "a collection of grants",
		Locks: []Class{Application, Scheduler}, Each: "the grants and other notices that it gets",
		Counts: []Count{Requests, Containers},
	},
	OpFinish: {
		Name: "finish", Doing: "finishing an application", Holder: "an application's finish",
		Locks: []Class{Application, Scheduler, Membership, Node, Queue}, Each: "its containers",
		Counts: []Count{Queues, Applications},
	},
	OpScan: {
		Name: "scan", Doing: "scanning for victims", Holder: "the preemption scan",
		Locks: []Class{Scheduler, Application, Node, Queue, Marks}, Each: "the queues, applications, nodes and containers copied",
		Counts: []Count{Queues, Applications, Containers},
	},
	OpMark: {
		Name: "mark", Doing: "applying a mark", Holder: "a mark",
		Locks: []Class{Node, Scheduler, Application, Marks}, Each: "the victim",
	},
	OpUnmark: {
		Name: "unmark", Doing: "withdrawing a mark", Holder: "an unmark",
		Locks: []Class{Node, Scheduler, Application, Marks}, Each: "the victim",
	},
	OpKill: {
		Name: "kill", Doing: "applying a kill", Holder: "a kill",
		Locks: []Class{Node, Scheduler, Application, Queue, Marks}, Each: "the queues from root to its leaf",
	},
	OpReserve: {
		Name: "reserve", Doing: "admitting a reservation", Holder: "a reservation's admission",
		Locks: []Class{Plan, Scheduler}, Each: "the reservations in force",
		Counts: []Count{Reservations, Breakpoints},
	},
	OpPlanStep: {
		Name: "plan-step", Doing: "following the plan", Holder: "a plan step",
		Locks: []Class{Plan, Scheduler, Membership, Queue}, Each: "the reservations in force",
		Counts: []Count{Reservations, Starts, Ends},
	},
	OpQueueReport: {
		Name: "queue-report", Doing: "making a queue report", Holder: "a queue report",
		Locks: []Class{Scheduler, Application, Queue}, Each: "the rows",
		Counts: []Count{Queues, Applications},
	},
	OpClusterReport: {
		Name: "cluster-report", Doing: "making a cluster report", Holder: "a cluster report",
		Locks: []Class{Scheduler, Queue}, Each: "the configured queues",
		Counts: []Count{Queues, Applications},
	},
	OpDispatch: {
		Name: "dispatch", Doing: "reading a node's status", Holder: "the reading of a node's status",
		Locks: []Class{Scheduler}, Each: "the containers in it",
		Counts: []Count{Ends},
	},
	OpAccept: {
		Name: "accept", Doing: "accepting a submission", Holder: "a submission's acceptance",
		Locks: []Class{Scheduler}, Each: "the application",
	},
}

// Info returns the operation's row.
func (o Op) Info() OpInfo { return ops[o] }

func (o Op) String() string { return ops[o].Name }

// OpNames lists the operations in order.
func OpNames() []string {
	names := make([]string, OpCount)
	for op := range OpCount {
		names[op] = op.String()
	}
	return names
}

// OpNamed returns the operation with this name, in any letter case.
func OpNamed(name string) (Op, error) { return parse[Op]("operation", name, OpNames()) }

// Access is how an operation takes the scheduler's lock.
type Access uint8

// The kinds of access, weakest first.
const (
	Unlocked Access = iota
	Shared
	Exclusive
)

// Access is what the operation asks for. It is exclusive where nodes, applications or queues come and go.
// The central dispatcher's own work asks for nothing.
func (o Op) Access() Access {
	switch {
	case o == OpDispatch || o == OpAccept:
		return Unlocked
	case slices.Contains(ops[o].Locks, Membership):
		return Exclusive
	}
	return Shared
}
