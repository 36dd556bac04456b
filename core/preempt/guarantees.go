package preempt

import (
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// Guarantees is what each queue has left of its guarantee. Claims count as used.
type Guarantees struct {
	queues []Queue
	unused []resource.Amount
}

// Reset works that out for a snapshot's queues, and keeps the memory of the last.
func (g *Guarantees) Reset(queues []Queue) {
	g.queues = queues
	g.unused = slices.Grow(g.unused[:0], len(queues))[:len(queues)]
	clear(g.unused)
	for i := len(queues) - 1; i > 0; i-- {
		q := &queues[i]
		// So far, unused[i] is minus what the children of i use.
		left := g.unused[i].Sub(q.Used).Sub(q.Claimed)
		g.unused[q.Parent] = g.unused[q.Parent].Add(left)
		g.unused[i] = q.Guarantee.Add(left)
	}
}

// Cover reports whether a leaf may have an amount more on the strength of a guarantee: its own, or an ancestor's.
func (g *Guarantees) Cover(leaf int, more resource.Amount) bool {
	return g.guarantor(leaf, more) != none
}

// guarantor returns the nearest queue from a leaf up whose guarantee has room for an amount more, or none if a maximum
// comes first. Victims must be from outside it. So root, which has no outside, is never one.
func (g *Guarantees) guarantor(leaf int, more resource.Amount) int {
	for i := leaf; i > 0; i = g.queues[i].Parent {
		q := &g.queues[i]
		used := q.Guarantee.Sub(g.unused[i]).Add(more)
		if !used.Fits(q.Max) {
			break
		}
		if used.Fits(q.Guarantee) {
			return i
		}
	}
	return none
}

// use counts an amount as given to a leaf, or for a negative one as taken from it.
func (g *Guarantees) use(leaf int, amount resource.Amount) {
	for q := leaf; q > 0; q = g.queues[q].Parent {
		g.unused[q] = g.unused[q].Sub(amount)
	}
}
