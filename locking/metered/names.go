package metered

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
)

// lock is the classes that are one field or variable, as far as can be told.
type lock struct {
	name string
	Class
}

// locks joins the classes that have one declared name. It joins the others if they are taken on one line, and names
// them by the line that holds them longest. The stacks are the recording's, without their wrappers and helpers.
func (r *Recording) locks(stacks [][]Frame, declared func(Frame) string) []*lock {
	names := make([]string, len(r.Classes))
	sets := make(unions, len(r.Classes))
	byName, byLine := map[string]int{}, map[Frame]int{}
	for i, c := range r.Classes {
		sets[i] = i
		if names[i] = r.declaredName(c, stacks, declared); names[i] != "" {
			join(sets, byName, names[i], i)
			continue
		}
		for _, e := range c.Entries {
			if line := stacks[e.Stack][0]; line.Function != Unknown {
				join(sets, byLine, line, i)
			}
		}
	}
	locks := map[int]*lock{}
	for i, c := range r.Classes {
		l := locks[sets.find(i)]
		if l == nil {
			l = &lock{name: names[i]}
			locks[sets.find(i)] = l
		}
		l.Instances += c.Instances
		l.Busiest = max(l.Busiest, c.Busiest)
		l.LongestHeld = max(l.LongestHeld, c.LongestHeld)
		l.Entries = append(l.Entries, c.Entries...)
	}
	for _, l := range locks {
		if l.name == "" {
			l.name = l.nameByLine(stacks)
		}
	}
	return slices.SortedFunc(maps.Values(locks), func(a, b *lock) int { return cmp.Compare(a.name, b.name) })
}

// declaredName asks the call site, then the wrappers inside it, and then its nearest callers, which may have passed it the lock.
func (r *Recording) declaredName(c Class, stacks [][]Frame, declared func(Frame) string) string {
	if declared == nil {
		return ""
	}
	votes := map[string]float64{}
	for _, e := range c.Entries {
		whole := r.Stacks[e.Stack]
		site := len(whole) - len(stacks[e.Stack])
		asked := slices.Clone(whole[:site+1])
		slices.Reverse(asked)
		for _, frame := range append(asked, whole[site+1:min(site+3, len(whole))]...) {
			if name := declared(frame); name != "" {
				votes[name] += e.Acquisitions + e.Contentions + e.FailedTries
				break
			}
		}
	}
	return largest(votes)
}

func (l *lock) nameByLine(stacks [][]Frame) string {
	held := map[string]float64{}
	for _, e := range l.Entries {
		if at := stacks[e.Stack][0]; at.Function != Unknown {
			held[fmt.Sprintf("%s at %s:%d", at.Function, path.Base(at.File), at.Line)] += e.Hold
		}
	}
	return cmp.Or(largest(held), Unknown)
}

// largest is the first key in order among those with the largest value, or "" if there is none.
func largest(values map[string]float64) (best string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if best == "" || values[key] > values[best] {
			best = key
		}
	}
	return best
}

// unions is disjoint sets of numbers. Each number has another of its set, and one has itself.
type unions []int

func (u unions) find(i int) int {
	for u[i] != i {
		u[i] = u[u[i]]
		i = u[i]
	}
	return i
}

// join puts i in one set with the others that have the key.
func join[K comparable](u unions, seen map[K]int, key K, i int) {
	if other, found := seen[key]; found {
		u[u.find(i)] = u.find(other)
	}
	seen[key] = i
}
