package loadgen

import (
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// Scheduler is what the load calls: a [*core.Scheduler], or [NoScheduler].
type Scheduler interface {
	dispatch.Scheduler

	Join(*kit.Actor, core.NodeID, resource.Amount)
	Remove(*kit.Actor, core.NodeID)
	Resize(*kit.Actor, time.Duration, core.NodeID, resource.Amount, time.Duration, *core.Reply)
	Heartbeat(*kit.Actor, time.Duration, core.NodeID, []*core.Container, *core.Reply)

	Submit(*kit.Actor, time.Duration, core.Submission) error
	Ask(*kit.Actor, core.AppID, []core.Request) error
	Collect(*kit.Actor, core.AppID, *[]core.Notice) error
	Withdraw(*kit.Actor, core.AppID) error
	Yield(*kit.Actor, core.AppID) (core.Yielded, error)
	Release(*kit.Actor, core.AppID, int64) error
	Finish(*kit.Actor, core.AppID) error

	Reserve(*kit.Actor, time.Duration, string, plan.Definition) error
	Rebook(*kit.Actor, time.Duration, string, plan.Definition) error
	Unreserve(*kit.Actor, string, plan.ID) error

	QueueReport(*kit.Actor, time.Duration, string, *core.Report)
	ClusterReport(*kit.Actor, time.Duration, *core.Report)
}

// NoScheduler accepts every call and does nothing, so that a run measures the harness alone.
func NoScheduler() Scheduler { return nothing{} }

type nothing struct{}

func (nothing) Dispatch(*kit.Actor, core.NodeStatus) bool                    { return false }
func (nothing) Accept(*kit.Actor)                                            {}
func (nothing) Preempt(*kit.Actor, time.Duration, []core.Order) []core.Order { return nil }
func (nothing) Apply(*kit.Actor, time.Duration, core.Order)                  {}
func (nothing) FollowPlans(*kit.Actor, time.Duration) int                    { return 0 }
func (nothing) PlanStep() time.Duration                                      { return 0 }

func (nothing) Join(*kit.Actor, core.NodeID, resource.Amount) {}
func (nothing) Remove(*kit.Actor, core.NodeID)                {}
func (nothing) Resize(*kit.Actor, time.Duration, core.NodeID, resource.Amount, time.Duration, *core.Reply) {
}
func (nothing) Heartbeat(*kit.Actor, time.Duration, core.NodeID, []*core.Container, *core.Reply) {
}

func (nothing) Submit(*kit.Actor, time.Duration, core.Submission) error { return nil }
func (nothing) Ask(*kit.Actor, core.AppID, []core.Request) error        { return nil }
func (nothing) Withdraw(*kit.Actor, core.AppID) error                   { return nil }
func (nothing) Yield(*kit.Actor, core.AppID) (core.Yielded, error)      { return core.Kept, nil }
func (nothing) Release(*kit.Actor, core.AppID, int64) error             { return nil }
func (nothing) Finish(*kit.Actor, core.AppID) error                     { return nil }
func (nothing) Collect(*kit.Actor, core.AppID, *[]core.Notice) error    { return nil }

func (nothing) Reserve(*kit.Actor, time.Duration, string, plan.Definition) error { return nil }
func (nothing) Rebook(*kit.Actor, time.Duration, string, plan.Definition) error  { return nil }
func (nothing) Unreserve(*kit.Actor, string, plan.ID) error                      { return nil }

func (nothing) QueueReport(*kit.Actor, time.Duration, string, *core.Report) {}
func (nothing) ClusterReport(*kit.Actor, time.Duration, *core.Report)       {}
