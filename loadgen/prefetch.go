package loadgen

import (
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking/prefetch"
)

const (
	// prefetchBatch is how many heartbeats or polls are prefetched at once. A goroutine may change cores at
	// each yield, and so loses what it asks for further ahead.
	prefetchBatch = 16
	// prefetchFrom is the number of nodes from which a cluster no longer fits the caches.
	prefetchFrom = 4096
)

type nodePrefetcher interface{ PrefetchNodes([]core.NodeID) }

// prefetcherFor is nil for a small cluster.
func (w *World) prefetcherFor(scheduler Scheduler) nodePrefetcher {
	if len(w.nodes) < prefetchFrom {
		return nil
	}
	prefetcher, _ := scheduler.(nodePrefetcher)
	return prefetcher
}

// batchFrom returns the bounds of the batch that turn begins, or an empty range.
func batchFrom(turn, size int) (from, to int) {
	if turn%prefetchBatch != 0 {
		return 0, 0
	}
	return turn, min(turn+prefetchBatch, size)
}

func (w *World) prefetchHeartbeats(turn int, now time.Duration) {
	from, to := batchFrom(turn, len(w.nodes))
	if from == to {
		return
	}
	for i := from; i < to; i++ {
		prefetch.Object(&w.nodes[i])
	}
	ending := make([]*core.Container, 0, 4*prefetchBatch)
	for i := from; i < to; i++ {
		n := &w.nodes[i]
		n.mu.Lock()
		prefetch.Array(&n.running)
		ending = append(ending, n.finished...)
		for j := 0; n.nextEnd <= now && j < len(n.running); j++ {
			if t := n.running[j]; t.ends <= now {
				ending = append(ending, t.container)
			}
		}
		n.mu.Unlock()
	}
	w.prefetcher.PrefetchNodes(w.order[from:to])
	core.PrefetchContainers(ending)
}

func (p *workloadClient) prefetchPolls() {
	if from, to := batchFrom(p.turns.turn, len(p.slots)); from < to {
		hints := make([]core.AppHint, 0, prefetchBatch)
		for i := from; i < to; i++ {
			hints = append(hints, p.slots[i].hint)
		}
		core.PrefetchApps(hints)
	}
}
