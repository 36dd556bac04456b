package core

import (
	"cmp"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Status is one row of a report: a queue, or an application if Queue is empty.
type Status struct {
	Queue           string
	App             AppID
	Guarantee, Used resource.Amount
	// Apps is how many applications a configured leaf has. Only a summary says.
	Apps int64
	// Running, Pending and Holds are counted for applications and configured leaves.
	Running, Pending, Holds int64
	// Preempted and PreemptedAmount are a queue's, with all below it, since the start.
	Preempted       int64
	PreemptedAmount resource.Amount
}

// Report is what a reader is told. Its reader reuses it. Under a strategy with
// finer locks than the scheduler's, rows may be of different instants.
type Report struct {
	// Summary is set by the reader. A report of a leaf then counts its applications
	// and does not list them, so that it costs the same however many there are.
	Summary bool
	// Rows must not be changed: other readers may share them. They last until the Report's next use.
	Rows []Status

	own    []Status
	shared *kit.Snapshot[Status]
}

// ClusterReport lists every configured queue, root first.
func (s *Scheduler) ClusterReport(a *kit.Actor, now time.Duration, r *Report) {
	if !r.share(s.overview, now) {
		s.listCluster(a, r)
		s.publish(s.overview, now, r)
	}
}

func (s *Scheduler) listCluster(a *kit.Actor, r *Report) {
	if a.MustDelegate() {
		a.Delegate(locking.OpClusterReport, func() { s.listCluster(a, r) })
		return
	}
	r.own = r.own[:0]
	s.enter(a, locking.OpClusterReport)
	s.addCost(a, locking.OpClusterReport, 0)
	s.addClusterCost(a, locking.OpClusterReport)
	for _, q := range s.configured {
		r.own = append(r.own, s.status(a, q))
	}
	s.leave(a)
}

// QueueReport lists a configured queue, then its children or else, unless the report
// is a summary, its applications. It is empty for an unknown path.
func (s *Scheduler) QueueReport(a *kit.Actor, now time.Duration, path string, r *Report) {
	switch q := s.byPath[path]; {
	case q == nil:
		r.Rows = nil
	case !r.share(r.viewOf(q), now):
		s.listQueue(a, q, r)
		s.publish(r.viewOf(q), now, r)
	}
}

func (s *Scheduler) listQueue(a *kit.Actor, q *configuredQueue, r *Report) {
	if a.MustDelegate() {
		a.Delegate(locking.OpQueueReport, func() { s.listQueue(a, q, r) })
		return
	}
	s.enter(a, locking.OpQueueReport)
	s.addCost(a, locking.OpQueueReport, 0)
	s.addCountCost(a, locking.OpQueueReport, locking.Queues, 1+q.childCount())
	r.own = append(r.own[:0], s.status(a, q))
	for _, child := range q.below {
		r.own = append(r.own, s.status(a, child))
	}
	if r.Summary {
		r.own[0].Apps = int64(q.allApps.Len())
		for i, child := range q.below {
			r.own[1+i].Apps = int64(child.allApps.Len())
		}
	} else {
		for app := range q.allApps.All() {
			app.lock.Read(a)
			s.addObjectCost(a, locking.OpQueueReport, 1)
			s.addCountShare(a, locking.OpQueueReport, locking.Applications, q.allApps.Len())
			r.own = append(r.own, Status{App: app.id, Used: app.used, Running: app.running, Pending: app.pending, Holds: app.holds})
			app.lock.Unlock(a)
		}
	}
	s.leave(a)
}

func (r *Report) viewOf(q *configuredQueue) *kit.View[Status] {
	if r.Summary {
		return q.summary
	}
	return q.view
}

func (r *Report) share(view *kit.View[Status], now time.Duration) bool {
	r.shared.Release()
	r.shared = view.Fresh(now)
	if r.shared != nil {
		r.Rows = r.shared.Rows
	}
	return r.shared != nil
}

func (s *Scheduler) publish(view *kit.View[Status], now time.Duration, r *Report) {
	r.Rows = r.own
	if view.IsShared() && s.hooks.Now != nil {
		now = s.hooks.Now() // or a slow report would be too old before anyone could share it
	}
	view.Publish(now, r.own)
}

func (s *Scheduler) status(a *kit.Actor, q *configuredQueue) Status {
	q.lock.Read(a)
	s.addObjectCost(a, a.Op(), 1)
	status := q.status(s.cluster())
	q.lock.Unlock(a)
	return status
}

func (q *configuredQueue) status(total resource.Amount) Status {
	return Status{
		Queue: q.name, Guarantee: q.guarantee(total), Used: amountOf(&q.used),
		Running: q.running.Load(), Pending: q.pending.Load(), Holds: q.holds.Load(),
		Preempted:       q.preempted.Load(),
		PreemptedAmount: resource.Amount{Memory: q.preemptedMemory.Load(), VCores: q.preemptedVCores.Load()},
	}
}

// Totals is the scheduler's own counters.
type Totals struct {
	// Conflicts are proposals that the commit refused. They are not grants.
	Grants, Conflicts int64
	// Capped are the heartbeats that a bound on their grants ended while the node still had room.
	Capped int64
	// Queues are the configured ones, root first.
	Queues []Status
}

// Totals must be called at rest. It is never a published snapshot.
func (s *Scheduler) Totals() Totals {
	t := Totals{Grants: s.granted.Load(), Conflicts: s.conflicts.Load(), Capped: s.capped.Load()}
	for _, q := range s.configured {
		t.Queues = append(t.Queues, q.status(s.cluster()))
	}
	return t
}

// PeekLeaves returns a function that takes the Guarantee, Used and Preempted of at most so many configured leaves,
// those with the largest guarantees at its first call. It takes no lock, so that drawing a chart does not disturb what is charted.
func (s *Scheduler) PeekLeaves(most int) func() (total resource.Amount, leaves []Status) {
	queues := slices.DeleteFunc(slices.Clone(s.configured), func(q *configuredQueue) bool { return len(q.below) > 0 })
	var leaves []Status
	return func() (resource.Amount, []Status) {
		total := s.cluster()
		if leaves == nil {
			slices.SortStableFunc(queues, func(a, b *configuredQueue) int {
				return cmp.Compare(b.guarantee(total).Share(total), a.guarantee(total).Share(total))
			})
			leaves = make([]Status, min(most, len(queues)))
		}
		for i, q := range queues[:len(leaves)] {
			leaves[i] = Status{Queue: q.name, Guarantee: q.guarantee(total), Used: resource.Unpack(q.charted.Load()), Preempted: q.preempted.Load()}
		}
		return total, leaves
	}
}
