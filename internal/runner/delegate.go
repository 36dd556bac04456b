package runner

import (
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
)

// delegating hands each operation to the strategy's combiner. It stands outside
// the core, so that the other strategies pay nothing for its closures.
type delegating struct {
	*core.Scheduler
	kit *locking.Kit
}

func (d delegating) Apply(a *locking.Actor, now time.Duration, order core.Order) {
	d.kit.Delegate(a, order.Op, func() { d.Scheduler.Apply(a, now, order) })
}

func (d delegating) FollowPlans(a *locking.Actor, now time.Duration) (active int) {
	d.kit.Delegate(a, locking.OpPlanStep, func() { active = d.Scheduler.FollowPlans(a, now) })
	return active
}

func (d delegating) Join(a *locking.Actor, id core.NodeID, capacity resource.Amount) {
	d.kit.Delegate(a, locking.OpJoin, func() { d.Scheduler.Join(a, id, capacity) })
}

func (d delegating) Remove(a *locking.Actor, id core.NodeID) {
	d.kit.Delegate(a, locking.OpRemove, func() { d.Scheduler.Remove(a, id) })
}

func (d delegating) Resize(a *locking.Actor, now time.Duration, id core.NodeID, capacity resource.Amount, graceEnds time.Duration, reply *core.Reply) {
	d.kit.Delegate(a, locking.OpResize, func() { d.Scheduler.Resize(a, now, id, capacity, graceEnds, reply) })
}

func (d delegating) Heartbeat(a *locking.Actor, now time.Duration, id core.NodeID, finished []*core.Container, reply *core.Reply) {
	d.kit.Delegate(a, locking.OpHeartbeat, func() { d.Scheduler.Heartbeat(a, now, id, finished, reply) })
}

func (d delegating) HasPending(a *locking.Actor) (found bool) {
	d.kit.Delegate(a, locking.OpSearch, func() { found = d.Scheduler.HasPending(a) })
	return found
}

func (d delegating) Search(a *locking.Actor, id core.NodeID) (found *core.Placement) {
	d.kit.Delegate(a, locking.OpSearch, func() { found = d.Scheduler.Search(a, id) })
	return found
}

func (d delegating) Commit(a *locking.Actor, p *core.Placement, reply *core.Reply) {
	d.kit.Delegate(a, locking.OpCommit, func() { d.Scheduler.Commit(a, p, reply) })
}

func (d delegating) Submit(a *locking.Actor, now time.Duration, sub core.Submission) (err error) {
	d.kit.Delegate(a, locking.OpSubmit, func() { err = d.Scheduler.Submit(a, now, sub) })
	return err
}

func (d delegating) Ask(a *locking.Actor, id core.AppID, requests []core.Request) (err error) {
	d.kit.Delegate(a, locking.OpAsk, func() { err = d.Scheduler.Ask(a, id, requests) })
	return err
}

func (d delegating) Collect(a *locking.Actor, id core.AppID, notices []core.Notice) (all []core.Notice, err error) {
	d.kit.Delegate(a, locking.OpCollect, func() { all, err = d.Scheduler.Collect(a, id, notices) })
	return all, err
}

func (d delegating) Withdraw(a *locking.Actor, id core.AppID) (err error) {
	d.kit.Delegate(a, locking.OpWithdraw, func() { err = d.Scheduler.Withdraw(a, id) })
	return err
}

func (d delegating) Release(a *locking.Actor, id core.AppID, count int64) (err error) {
	d.kit.Delegate(a, locking.OpRelease, func() { err = d.Scheduler.Release(a, id, count) })
	return err
}

func (d delegating) Finish(a *locking.Actor, id core.AppID) (err error) {
	d.kit.Delegate(a, locking.OpFinish, func() { err = d.Scheduler.Finish(a, id) })
	return err
}

func (d delegating) Reserve(a *locking.Actor, now time.Duration, queue string, booking plan.Definition) (err error) {
	d.kit.Delegate(a, locking.OpReserve, func() { err = d.Scheduler.Reserve(a, now, queue, booking) })
	return err
}

func (d delegating) Rebook(a *locking.Actor, now time.Duration, queue string, booking plan.Definition) (err error) {
	d.kit.Delegate(a, locking.OpReserve, func() { err = d.Scheduler.Rebook(a, now, queue, booking) })
	return err
}

func (d delegating) Unreserve(a *locking.Actor, queue string, id plan.ID) (err error) {
	d.kit.Delegate(a, locking.OpReserve, func() { err = d.Scheduler.Unreserve(a, queue, id) })
	return err
}

func (d delegating) QueueReport(a *locking.Actor, now time.Duration, path string, r *core.Report) {
	if !d.SharedReport(now, path, r) {
		d.kit.Delegate(a, locking.OpQueueReport, func() { d.Scheduler.QueueReport(a, now, path, r) })
	}
}

func (d delegating) ClusterReport(a *locking.Actor, now time.Duration, r *core.Report) {
	if !d.SharedReport(now, "", r) {
		d.kit.Delegate(a, locking.OpClusterReport, func() { d.Scheduler.ClusterReport(a, now, r) })
	}
}
