package loadgen

import (
	"math/rand/v2"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
)

// churn removes nodes, or shrinks them to half, and restores each after a while. It belongs to the dispatcher.
type churn struct {
	due               time.Duration
	removals, resizes fixedRate
	restorations      fifo[dispatch.NodeEvent]
	downtime          time.Duration

	nodes  []scenario.Node
	calm   []core.NodeID // those that it may disturb
	random *rand.Rand
}

func newChurn(w *World) churn {
	settings := w.sc.Churn
	if settings.Rate() == 0 {
		return churn{due: dispatch.Never}
	}
	c := churn{
		removals: newFixedRate(settings.Removals), resizes: newFixedRate(settings.Resizes), downtime: settings.Downtime,
		nodes: w.sc.Nodes, random: w.random(churnStream),
	}
	for _, id := range w.ids {
		if !c.nodes[id].Absent {
			c.calm = append(c.calm, id)
		}
	}
	c.due = min(c.removals.due, c.resizes.due)
	return c
}

func (c *churn) next() (e dispatch.NodeEvent, sent bool) {
	switch c.due {
	case c.restorations.due():
		e, sent = c.restorations.pop(), true
		c.calm = append(c.calm, e.Node)
	case c.removals.due:
		e, sent = c.disturb(c.removals.take(), locking.OpRemove, locking.OpJoin)
	default:
		e, sent = c.disturb(c.resizes.take(), locking.OpResize, locking.OpResize)
	}
	c.due = min(c.restorations.due(), c.removals.due, c.resizes.due)
	return e, sent
}

func (c *churn) disturb(due time.Duration, op, undo locking.Op) (dispatch.NodeEvent, bool) {
	if len(c.calm) == 0 {
		return dispatch.NodeEvent{}, false
	}
	i, last := c.random.IntN(len(c.calm)), len(c.calm)-1
	id := c.calm[i]
	c.calm[i], c.calm = c.calm[last], c.calm[:last]

	whole, back := c.nodes[id].Capacity, due+c.downtime
	c.restorations.push(back, dispatch.NodeEvent{Due: back, Op: undo, Node: id, Size: &dispatch.NodeSize{Capacity: whole}})
	e := dispatch.NodeEvent{Due: due, Op: op, Node: id}
	if op == locking.OpResize {
		// Half of the resizes kill at once, and half warn first.
		e.Size = &dispatch.NodeSize{
			Capacity: whole.Scale(0.5).Max(resource.Amount{Memory: 1, VCores: 1}),
			Grace:    time.Duration(c.resizes.count%2) * c.downtime / 2,
		}
	}
	return e, true
}
