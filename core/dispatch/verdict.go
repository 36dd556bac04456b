package dispatch

import (
	"cmp"
	"fmt"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
)

// judge gives a sample its verdict.
func (r *run) judge(s *sample.Sample) {
	s.Verdict, s.Metrics[sample.Overload] = sample.Sustained, 0
	s.Behind, s.Reason = r.overload()
	if s.Reason != "" {
		s.Verdict, s.Metrics[sample.Overload] = sample.Overloaded, 1
		s.HarnessBound = r.dispatcher.isBehind() && ownShare(s.DispatcherLag) > 0.5
	}
	s.Derive()
}

// overload names the queue that ended furthest behind, or has no reason. Every queue
// counts, since a strategy can flatter the dispatcher by piling work up behind it.
// They are ranked by their own waits, or a worker would be named for a late dispatcher.
func (r *run) overload() (behind sample.Queue, reason string) {
	if overflow := r.overflow.Load(); overflow != nil {
		role := roles[*overflow]
		return role.queue, fmt.Sprintf("the backlog of %s passed %d events, so the run was cut short", role.name, r.limits.backlog)
	}
	if r.InFlight > 0 {
		return "", ""
	}
	var worst *queue
	for _, q := range r.queues {
		if q.isBehind() && (worst == nil || q.longestQueued > worst.longestQueued) {
			worst = q
		}
	}
	if worst != nil {
		role := roles[worst.role]
		reason = fmt.Sprintf("%s ended %s behind, with %d waiting", role.name, sample.Seconds(worst.oldestLeft.Seconds()), worst.left)
		if worst.left >= r.limits.left {
			reason += ", and more that were not counted"
		}
		return role.queue, reason
	}
	if reason := r.searchersBehind(); reason != "" {
		return sample.Placements, reason
	}
	// Coalescing bounds a worker's backlog, so with short heartbeats it can drown and still look punctual.
	if d := r.dispatcher; float64(d.coalesced) > sample.MostCoalesced*float64(d.heartbeats) {
		return sample.Scheduler, fmt.Sprintf("the scheduler workers missed %d of %d heartbeats", d.coalesced, d.heartbeats)
	}
	return "", cmp.Or(r.plansBehind(), r.monitor.shortfall(r.end))
}

// searchersBehind is empty unless some node has gone unserved for long, and that has left asks waiting. The first alone is
// no proof, since a slow pass may meet every ask on other nodes. Nor is the second, since those asks may fit nowhere.
func (r *run) searchersBehind() string {
	async, window := r.Async, r.end-r.start
	if async == nil {
		return ""
	}
	allowed := async.Interval + max(window/4, min(async.Heartbeat, window/2))
	var unserved time.Duration
	for node := range core.NodeID(async.Nodes) {
		unserved = max(unserved, r.end-r.committer.served(node))
	}
	var waiting int64
	for _, q := range async.Totals().Queues {
		waiting += q.Pending
	}
	placedSoon := float64(r.committer.handled) * float64(allowed/10) / float64(window)
	if unserved <= allowed || float64(waiting) <= placedSoon {
		return ""
	}
	return fmt.Sprintf("the searchers fell behind, with %d containers asked for: for the last %s, a node had room for them whenever they came to it",
		waiting, sample.Seconds(unserved.Seconds()))
}

// shortfall is empty unless over a quarter of the ticks were skipped. Such a run keeps up by leaving work undone.
func (t *ticker) shortfall(end time.Duration) string {
	if skipped := t.skippedBy(end); 4*skipped > skipped+t.done {
		return fmt.Sprintf("%d of %d preemption rounds were skipped", skipped, skipped+t.done)
	}
	return ""
}

// ownShare is the part of the dispatcher's lag that it spent on simulated nodes, where no scheduler is involved.
func ownShare(blame sample.Blame) (share float64) {
	for _, part := range blame.Parts {
		if part.Cause == (sample.Cause{Activity: sample.Handling, Op: locking.OpHeartbeat.String()}) {
			share += blame.Share(part)
		}
	}
	return share
}
