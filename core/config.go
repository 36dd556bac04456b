package core

import (
	"math"
	"time"

	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
)

// MaxPriority is the least important priority of a request; 0 is the most important.
const MaxPriority = 10000

// Config is the scheduler's policy. Its readers validate it and resolve
// inheritance, so the core takes every field as it stands.
type Config struct {
	// Queues are the children of root.
	Queues []QueueConfig
	// MemoryOnly ignores vcores, as Hadoop's default calculator does.
	MemoryOnly bool
	// MinAllocation, when not zero, makes user and master limits Hadoop's: they
	// round up to a multiple of it, and a user is compared by dominant share.
	MinAllocation resource.Amount
	// GrantsPerHeartbeat bounds the containers placed in one heartbeat; 0 is no bound.
	GrantsPerHeartbeat int
	// OffSwitchPerHeartbeat bounds those of them that are local to neither host nor rack; 0 is no bound.
	OffSwitchPerHeartbeat int
	// NodeDelay is how many offers an application declines before it takes the rack for the host.
	NodeDelay int
	// RackDelay is how many more it declines before it takes any node; -1 repeats NodeDelay.
	RackDelay int
	// Async is nil when heartbeats place containers.
	Async *Async
	// HeartbeatInterval is the time between a node's reports. Preemption allows for it before it calls an ask overdue.
	HeartbeatInterval time.Duration
	// Preemption is nil when preemption is off.
	Preemption *preempt.Policy
}

// QueueConfig is one queue and its subtree.
type QueueConfig struct {
	Name string
	// Alias is another name by which files may refer to it, or empty. It may be a secret, and is never printed or stored.
	Alias string
	// Share is the guaranteed fraction of the parent's guarantee.
	Share float64
	// Absolute replaces Share when it is not zero. Zero vcores follow the memory's share.
	Absolute resource.Amount
	// Max is the fraction of the parent's maximum that the queue may use; 1 is all of it.
	Max float64
	// AbsoluteMax replaces Max when it is not zero. Zero vcores are no bound.
	AbsoluteMax resource.Amount
	// VCores, when not nil, decides the vcores that Absolute and AbsoluteMax leave at zero.
	VCores *VCoreShares
	// Unpreemptable keeps a leaf's containers from being preempted.
	Unpreemptable bool
	// Stopped refuses new applications to a leaf.
	Stopped bool
	// Fair serves a leaf's smallest application first, not its oldest.
	Fair bool
	// MinUserShare is the fraction of a leaf that each of several users may count on; 0 or 1 is no limit.
	MinUserShare float64
	// UserFactor bounds one user to this multiple of a leaf's guarantee, if it has one; 0 is no limit.
	UserFactor float64
	// MasterShare bounds the masters of a leaf to this fraction of it; 0 is no limit.
	MasterShare float64
	// Plan makes a leaf reservable.
	Plan     *plan.Policy
	Children []QueueConfig
}

// Maximum is the most that the queue may use, given the whole of its parent's maximum.
func (c *QueueConfig) Maximum(whole resource.Amount) resource.Amount {
	bound := c.AbsoluteMax
	own := whole.Min(bound)
	if bound.IsZero() {
		own = resource.Amount{Memory: fractionOf(whole.Memory, c.Max), VCores: fractionOf(whole.VCores, c.Max)}
	}
	switch {
	case bound.VCores > 0:
	case c.VCores != nil:
		own.VCores = fractionOf(whole.VCores, c.VCores.Max)
	case bound.Memory > 0:
		own.VCores = whole.VCores
	}
	return own
}

// fractionOf rounds down, but not for the error in a fraction such as 0.29.
func fractionOf(n int64, fraction float64) int64 {
	return int64(math.Floor(float64(n)*fraction + 1e-6))
}

// VCoreShares are a queue's Share and Max for vcores, where they are not those of memory.
type VCoreShares struct{ Share, Max float64 }

// NodeID is a node's index among all that may ever join.
type NodeID int32

// RackID is a rack's index.
type RackID int32

// AppID names an application. Its client chooses it and never uses it twice.
type AppID int64

// ContainerID counts grants, from 1.
type ContainerID int64
