package core

import (
	"cmp"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// A round's amounts know nothing of nodes, so they may never make room for an ask that a guarantee covers.
// This file times such asks. The leaf is timed first, so that most rounds look at no ask for it.
// All here is touched only by the caller of Preempt.

// maxOverdue bounds the overdue containers that one round serves.
const maxOverdue = 8

// shortfall is how long a leaf has been asking while it or an ancestor is below its guarantee, and has not grown.
type shortfall struct {
	begun, long bool
	since       time.Duration
	// most is the peak of the memory that it uses and has claimed. Only a new peak is growth: containers that come and go are not.
	most int64
}

// wait is how long an ask has gone without a container.
type wait struct {
	since time.Duration
	count int64
	tried int32 // the last round in which it was overdue and had its turn
}

type overdue struct {
	waits   map[*ask]wait
	awaited []*node
}

// patience is time enough for a mark to be made, to end in a kill, and for heartbeats to hand on the room.
func (c *Config) patience() time.Duration {
	return c.Preemption.KillAfter + 2*c.Preemption.Interval + 2*c.HeartbeatInterval
}

// isOwed reports whether a leaf asks while it is below its guarantee, or may still grow under an ancestor that is.
func (sc *scan) isOwed(queue int) bool {
	q := &sc.Queues[queue]
	below := q.Used.Memory < q.Guarantee.Memory && q.Used.VCores <= q.Guarantee.VCores
	return !q.Pending.IsZero() && (below || q.Barred != q.Pending && sc.guarantees.Cover(queue, resource.Amount{Memory: 1}))
}

// timeLeaves reports whether any leaf has been short of a guarantee for long.
func (sc *scan) timeLeaves(patience time.Duration) (anyLong bool) {
	for i, leaf := range sc.queues {
		q := &sc.Queues[i]
		switch has := q.Used.Memory + q.Claimed.Memory; {
		case !sc.isOwed(i):
			leaf.short = shortfall{}
		case !leaf.short.begun, !leaf.short.long && has > leaf.short.most:
			leaf.short = shortfall{since: sc.Now, most: has, begun: true}
		case sc.Now-leaf.short.since >= patience:
			leaf.short.long, anyLong = true, true
		}
	}
	return anyLong
}

// findOverdue lists the requests that nodes are being cleared for, and then those whose turn it is.
func (sc *scan) findOverdue(patience time.Duration) {
	before, clearing := sc.overdue.waits, map[*ask]int64{}
	for _, n := range sc.overdue.awaited {
		clearing[n.awaited.Load()]++
	}
	waits := map[*ask]wait{}
	var late []int
	for i, k := range sc.asks {
		r := &sc.Requests[i]
		if k.app.gang != nil || !sc.queues[r.Queue].short.long || !sc.guarantees.Cover(r.Queue, r.Size) {
			continue
		}
		w, known := before[k]
		if !known || r.Count < w.count && clearing[k] == 0 {
			w.since = sc.Now
		}
		w.count = r.Count
		waits[k] = w
		if sc.Now-w.since >= patience {
			late = append(late, i)
		}
	}
	sc.overdue.waits = waits

	sc.overdue.awaited = slices.DeleteFunc(sc.overdue.awaited, func(n *node) bool {
		at := slices.IndexFunc(late, func(i int) bool { return sc.asks[i] == n.awaited.Load() })
		if at < 0 {
			n.awaited.Store(nil)
			return true
		}
		sc.Overdue = append(sc.Overdue, preempt.Overdue{Request: late[at]})
		return false
	})
	slices.SortStableFunc(late, func(a, b int) int { return cmp.Compare(waits[sc.asks[a]].tried, waits[sc.asks[b]].tried) })
	for _, i := range late {
		k := sc.asks[i]
		if len(sc.Overdue) == maxOverdue {
			break
		}
		w := waits[k]
		w.tried = sc.round
		waits[k] = w
		for range min(sc.Requests[i].Count-clearing[k], int64(maxOverdue-len(sc.Overdue))) {
			sc.Overdue = append(sc.Overdue, preempt.Overdue{Request: i, Node: -1})
		}
	}
}

// scanAwaited copies the nodes that are being cleared, whose requests lead the list of the overdue.
func (s *Scheduler) scanAwaited(a *kit.Actor) {
	for i, n := range s.scan.overdue.awaited {
		s.scan.Overdue[i].Node = s.scanNode(a, n)
	}
}

// await records the nodes that a round goes on clearing, and orders their holds.
func (sc *scan) await(d preempt.Decision, orders []Order) []Order {
	before := sc.overdue.awaited
	sc.overdue.awaited = nil
	for _, each := range d.Awaited {
		k, n := sc.asks[each.Request], sc.nodes[each.Node]
		sc.overdue.awaited = append(sc.overdue.awaited, n)
		n.awaited.Store(k)
		orders = append(orders, Order{Kind: HoldOverdue, claim: &claim{ask: k, node: n}})
	}
	for _, n := range before {
		if !slices.Contains(sc.overdue.awaited, n) {
			n.awaited.Store(nil)
		}
	}
	return orders
}

func (o *overdue) forget() {
	for _, n := range o.awaited {
		n.awaited.Store(nil)
	}
	*o = overdue{}
}
