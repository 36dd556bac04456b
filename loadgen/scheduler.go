package loadgen

import (
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
)

// Scheduler is what the load calls: a [*core.Scheduler], or [NoScheduler].
type Scheduler interface {
	dispatch.Scheduler

	Join(*locking.Actor, core.NodeID, resource.Amount)
	Remove(*locking.Actor, core.NodeID)
	Resize(*locking.Actor, time.Duration, core.NodeID, resource.Amount, time.Duration, *core.Reply)
	Heartbeat(*locking.Actor, time.Duration, core.NodeID, []*core.Container, *core.Reply)

	Submit(*locking.Actor, time.Duration, core.Submission) error
	Ask(*locking.Actor, core.AppID, []core.Request) error
	Collect(*locking.Actor, core.AppID, []core.Notice) ([]core.Notice, error)
	Withdraw(*locking.Actor, core.AppID) error
	Release(*locking.Actor, core.AppID, int64) error
	Finish(*locking.Actor, core.AppID) error

	Reserve(*locking.Actor, time.Duration, string, plan.Definition) error
	Rebook(*locking.Actor, time.Duration, string, plan.Definition) error
	Unreserve(*locking.Actor, string, plan.ID) error

	QueueReport(*locking.Actor, time.Duration, string, *core.Report)
	ClusterReport(*locking.Actor, time.Duration, *core.Report)
}

// NoScheduler accepts every call and does nothing, so that a run measures the harness alone.
func NoScheduler() Scheduler { return nothing{} }

type nothing struct{}

func (nothing) Preempt(*locking.Actor, time.Duration, []core.Order) []core.Order { return nil }
func (nothing) Apply(*locking.Actor, time.Duration, core.Order)                  {}
func (nothing) FollowPlans(*locking.Actor, time.Duration) int                    { return 0 }
func (nothing) PlanStep() time.Duration                                          { return 0 }

func (nothing) Join(*locking.Actor, core.NodeID, resource.Amount) {}
func (nothing) Remove(*locking.Actor, core.NodeID)                {}
func (nothing) Resize(*locking.Actor, time.Duration, core.NodeID, resource.Amount, time.Duration, *core.Reply) {
}
func (nothing) Heartbeat(*locking.Actor, time.Duration, core.NodeID, []*core.Container, *core.Reply) {
}

func (nothing) Submit(*locking.Actor, time.Duration, core.Submission) error { return nil }
func (nothing) Ask(*locking.Actor, core.AppID, []core.Request) error        { return nil }
func (nothing) Withdraw(*locking.Actor, core.AppID) error                   { return nil }
func (nothing) Release(*locking.Actor, core.AppID, int64) error             { return nil }
func (nothing) Finish(*locking.Actor, core.AppID) error                     { return nil }
func (nothing) Collect(*locking.Actor, core.AppID, []core.Notice) ([]core.Notice, error) {
	return nil, nil
}

func (nothing) Reserve(*locking.Actor, time.Duration, string, plan.Definition) error { return nil }
func (nothing) Rebook(*locking.Actor, time.Duration, string, plan.Definition) error  { return nil }
func (nothing) Unreserve(*locking.Actor, string, plan.ID) error                      { return nil }

func (nothing) QueueReport(*locking.Actor, time.Duration, string, *core.Report) {}
func (nothing) ClusterReport(*locking.Actor, time.Duration, *core.Report)       {}
