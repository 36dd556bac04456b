package core

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// PeekLeaves returns a function that takes the Guarantee, Used and Preempted of at most so many configured leaves,
// those with the largest guarantees at its first call. It takes no lock, so that drawing a chart does not disturb what is charted.
func (s *Scheduler) PeekLeaves(most int) func() (total resource.Amount, leaves []Status) {
	queues := slices.DeleteFunc(slices.Clone(s.configured), func(q *queue) bool { return len(q.below) > 0 })
	var leaves []Status
	return func() (resource.Amount, []Status) {
		total := s.cluster()
		if leaves == nil {
			slices.SortStableFunc(queues, func(a, b *queue) int {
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
