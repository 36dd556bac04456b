package core

import (
	"time"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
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
	shared *locking.Snapshot[Status]
}

// ClusterReport lists every configured queue, root first.
func (s *Scheduler) ClusterReport(a *locking.Actor, now time.Duration, r *Report) {
	s.report(a, now, locking.OpClusterReport, s.overview, r, func() {
		for _, q := range s.configured {
			r.own = append(r.own, s.status(a, q))
		}
	})
}

// QueueReport lists a configured queue, then its children or else, unless the report
// is a summary, its applications. It is empty for an unknown path.
func (s *Scheduler) QueueReport(a *locking.Actor, now time.Duration, path string, r *Report) {
	q := s.byPath[path]
	if q == nil {
		r.Rows = nil
		return
	}
	s.report(a, now, locking.OpQueueReport, r.viewOf(q), r, func() {
		r.own = append(r.own, s.status(a, q))
		for _, child := range q.below {
			r.own = append(r.own, s.status(a, child))
		}
		if r.Summary {
			r.own[0].Apps = int64(q.allApps.len())
			for i, child := range q.below {
				r.own[1+i].Apps = int64(child.allApps.len())
			}
			return
		}
		for app := range q.allApps.all() {
			app.lock.Read(a)
			s.visit(a, cost.Point(locking.OpQueueReport), 1)
			r.own = append(r.own, Status{App: app.id, Used: app.used, Running: app.running, Pending: app.pending, Holds: app.holds})
			app.lock.Unlock(a)
		}
	})
}

// SharedReport gives the report of a queue, or for an empty path the cluster's, if that needs no work: a fresh one is published.
func (s *Scheduler) SharedReport(now time.Duration, path string, r *Report) bool {
	if q := s.byPath[path]; q != nil {
		return r.share(r.viewOf(q), now)
	}
	return path == "" && r.share(s.overview, now)
}

func (r *Report) viewOf(q *queue) *locking.View[Status] {
	if r.Summary {
		return q.summary
	}
	return q.view
}

func (r *Report) share(view *locking.View[Status], now time.Duration) bool {
	r.shared.Release()
	if r.shared = view.Fresh(now); r.shared != nil {
		r.Rows = r.shared.Rows
	}
	return r.shared != nil
}

func (s *Scheduler) report(a *locking.Actor, now time.Duration, op locking.Op, view *locking.View[Status], r *Report, build func()) {
	if r.share(view, now) {
		return
	}
	r.own = r.own[:0]
	s.enter(a, op)
	s.work(a, op, 0)
	build()
	s.leave(a)
	r.Rows = r.own
	if view.IsShared() && s.hooks.Now != nil {
		now = s.hooks.Now() // or a slow report would be too old before anyone could share it
	}
	view.Publish(now, r.own)
}

func (s *Scheduler) status(a *locking.Actor, q *queue) Status {
	q.lock.Read(a)
	s.visit(a, cost.Point(a.Op()), 1)
	status := q.status(s.cluster())
	q.lock.Unlock(a)
	return status
}

func (q *queue) status(total resource.Amount) Status {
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
	// Queues are the configured ones, root first.
	Queues []Status
}

// Totals must be called at rest. It is never a published snapshot.
func (s *Scheduler) Totals() Totals {
	t := Totals{Grants: s.granted.Load(), Conflicts: s.conflicts.Load()}
	for _, q := range s.configured {
		t.Queues = append(t.Queues, q.status(s.cluster()))
	}
	return t
}
