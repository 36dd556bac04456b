package preempt

import "github.com/rmbench/rmbench/core/resource"

// Memory is the lists with an entry for each container, which one round leaves to the next. They hold nothing
// that it needs. In a large cluster they are megabytes, and making them anew kept the collector busy.
type Memory struct {
	amounts    arena[resource.Amount]
	candidates arena[candidate]
	ranks      arena[int]
}

func (m *Memory) reset() {
	m.amounts.used = 0
	m.candidates.used = 0
	m.ranks.used = 0
}

type arena[T any] struct {
	all  []T
	used int
}

// take returns n elements with whatever they held before.
func (a *arena[T]) take(n int) []T {
	if a.used+n > len(a.all) { // the old ones stay with those who took them
		a.all = make([]T, max(a.used+n, len(a.all)*3/2))
	}
	a.used += n
	return a.all[a.used-n : a.used : a.used]
}
