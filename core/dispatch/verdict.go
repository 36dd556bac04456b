package dispatch

import (
	"cmp"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
)

// judge gives a sample its verdict.
func (r *run) judge(s *sample.Sample) {
	behind, why := r.overload()
	s.Conclude(why)
	s.Behind, s.Metrics[sample.Overload] = behind, 0
	if s.Verdict == sample.Overloaded {
		s.Metrics[sample.Overload] = 1
		s.HarnessBound = r.dispatcher.isBehind() && ownShare(s.Of(sample.Dispatcher).Blame) > 0.5
	}
	s.Derive()
}

// overload names the station that ended furthest behind, or has no reason. Every station
// counts, since a strategy can flatter the dispatcher by piling work up behind it.
// They are ranked by their own waits, or a worker would be named for a late dispatcher.
func (r *run) overload() (behind sample.Station, why sample.Why) {
	if role := r.overflow.Load(); role != nil {
		return roles[*role].station, sample.Why{Kind: sample.Overflow, Role: role.String(), Of: int64(r.limits.backlog)}
	}
	if r.InFlight > 0 {
		return "", sample.Why{}
	}
	var worst *station
	for _, st := range r.stations {
		if st.isBehind() && (worst == nil || st.longestQueued > worst.longestQueued) {
			worst = st
		}
	}
	if worst != nil {
		return roles[worst.role].station, sample.Why{
			Kind: sample.EndedBehind, Role: worst.role.String(), Lag: worst.oldestLeft.Seconds(), Count: worst.left, Of: r.limits.left,
		}
	}
	if why := r.searchersBehind(); why.Kind != "" {
		return sample.Placements, why
	}
	// Coalescing bounds a worker's backlog, so with short heartbeats it can drown and still look punctual.
	if d := r.dispatcher; float64(d.coalesced) > sample.MostCoalesced*float64(d.heartbeats) {
		return sample.Scheduler, sample.Why{Kind: sample.MissedHeartbeats, Count: d.coalesced, Of: d.heartbeats}
	}
	return "", cmp.Or(r.plansBehind(), r.monitor.shortfall(r.end))
}

// searchersBehind is zero unless some node has gone unserved for long, and that has left asks waiting. The first alone is
// no proof, since a slow pass may meet every ask on other nodes. Nor is the second, since those asks may fit nowhere.
// Long is a rest and a heartbeat, the latter kept within a quarter and a half of the window. Asks count as left
// waiting if there are more than the searchers place in a tenth of that time.
func (r *run) searchersBehind() sample.Why {
	async, window := r.Async, r.end-r.start
	if async == nil {
		return sample.Why{}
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
		return sample.Why{}
	}
	why := sample.Why{Kind: sample.SearchersBehind, Count: waiting, Lag: unserved.Seconds()}
	if async.Interval >= async.Heartbeat {
		why.Limit = async.Interval.Seconds()
	}
	return why
}

// shortfall is zero unless over a quarter of the ticks were skipped. Such a run keeps up by leaving work undone.
func (t *ticker) shortfall(end time.Duration) sample.Why {
	if skipped := t.skippedBy(end); 4*skipped > skipped+t.done {
		return sample.Why{Kind: sample.SkippedPreemption, Count: skipped, Of: skipped + t.done}
	}
	return sample.Why{}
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
