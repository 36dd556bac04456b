package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/rmbench/rmbench/internal/study/results"
)

const (
	mostSteps = 20
	// mostRepeats keeps a path from making an operation ever faster, which nobody could do.
	mostRepeats = 3
	// smallGain, in rungs, is a gain beside which a pair of changes is worth looking for.
	smallGain = 4
)

// findPath takes the best step again and again, until the target is reached. It starts from the ranked changes.
func (a *Adviser) findPath(ctx context.Context, advice *results.Advice, ranked []outcome) {
	at, best := a.baseline, ranked[0]
	for a.nodes(at) < a.Target {
		switch {
		case a.Target > MostNodes:
			advice.Obstacle = tooLarge
		case at.high.Limit != results.SchedulerLimit:
			advice.Obstacle = advice.Reached().Explanation()
		case len(advice.Path) >= mostSteps:
			advice.Obstacle = fmt.Sprintf("%s, after the %d steps that a path may have", at.high.Bottleneck, mostSteps)
		}
		if advice.Obstacle != "" {
			return
		}
		a.Progress(a.nodes(at), a.Target, fmt.Sprintf("nodes, step %d", len(advice.Path)+1))
		changes := slices.DeleteFunc(at.changes(), func(c results.Change) bool { return repeats(advice.Path, c) >= mostRepeats })
		if len(advice.Path) > 0 {
			at = a.withNoise(ctx, at)
			best = a.bestOf(ctx, at, changes)
		}
		var steps []outcome
		steps, advice.Obstacle = a.nextSteps(ctx, at, best, changes)
		for i, step := range steps {
			step.WithNext = i < len(steps)-1
			advice.Path = append(advice.Path, step.Change)
			at = step.edge
		}
	}
}

func repeats(path []results.Change, change results.Change) (n int) {
	for _, step := range path {
		if step.Kind == change.Kind && step.Operation == change.Operation {
			n++
		}
	}
	return n
}

// nextSteps is the best single change, unless that gains little and a pair gains more. With no steps, it says why.
func (a *Adviser) nextSteps(ctx context.Context, from edge, best outcome, changes []results.Change) (steps []outcome, obstacle string) {
	gains := best.Nodes > 0 && best.edge.low.rung >= from.gainRung()
	if gains && (best.Nodes >= a.Target || best.edge.low.rung >= from.low.rung+smallGain) {
		return []outcome{best}, ""
	}
	aim := max(from.low.rung+smallGain, from.gainRung())
	set, _ := a.together(ctx, from, changes, aim)
	switch {
	case gains && len(set) != 2:
		return []outcome{best}, ""
	case len(set) == 0:
		aim = from.gainRung()
		set, obstacle = a.together(ctx, from, changes, aim)
	}
	for i, change := range set {
		if i == len(set)-1 { // the search starts where the set is known to pass
			to := from.after(change)
			return append(steps, a.judge(change, from, a.search(ctx, to, a.try(ctx, to.flags, aim, to.seeds[0])))), ""
		}
		steps = append(steps, a.assess(ctx, from, change))
		from = steps[i].edge
	}
	return nil, obstacle
}

// contender is a change that has passed a run.
type contender struct {
	change results.Change
	run    trial
}

// bestOf finds only the change that gains most: it searches the most promising, and then asks the others to beat that.
func (a *Adviser) bestOf(ctx context.Context, from edge, changes []results.Change) (best outcome) {
	cleared := a.cleared(ctx, from)
	var field []contender
	for _, change := range changes {
		if !slices.Contains(cleared, change.Operation) {
			field = append(field, contender{change: change})
		}
	}
	for bar := from.gainRung(); len(field) > 0; field = field[1:] {
		field = inParallel(field, func(c contender) contender {
			if c.run.rung != bar {
				c.run = a.try(ctx, from.after(c.change).flags, bar, from.seeds[0])
			}
			return c
		})
		field = slices.DeleteFunc(field, func(c contender) bool { return !c.run.passed() })
		if len(field) == 0 {
			break
		}
		slices.SortStableFunc(field, func(x, y contender) int { return cmp.Compare(x.run.lag, y.run.lag) })
		first := field[0]
		if to := a.search(ctx, from.after(first.change), first.run); to.low.rung >= bar {
			best = a.judge(first.change, from, to)
			bar = to.low.rung + 1
		}
	}
	return best
}

// together finds a few changes that sustain a rung, none of which can be left out. Trying every pair would take
// thousands of runs, so it makes all the changes at once and bisects for those that matter. With none, it says why.
func (a *Adviser) together(ctx context.Context, from edge, changes []results.Change, rung int) (needed []results.Change, obstacle string) {
	attempt := func(set []results.Change) trial {
		flags := from.after(set...).flags
		if t := a.try(ctx, flags, rung, from.seeds[0]); !t.passed() {
			return t
		}
		return a.try(ctx, flags, rung, from.seeds[1])
	}
	// A scheduler has one strategy and one lane, so each of those makes a set of its own.
	excludes := func(c results.Change) bool { return c.Kind == results.OtherStrategy || c.Kind == results.OtherLane }
	common := slices.DeleteFunc(slices.Clone(changes), excludes)
	sets := [][]results.Change{common}
	for _, change := range changes {
		if excludes(change) {
			sets = append(sets, append([]results.Change{change}, common...))
		}
	}
	trials := inParallel(sets, attempt)
	best := -1
	for i, t := range trials {
		if t.passed() && (best < 0 || t.lag < trials[best].lag) {
			best = i
		}
	}
	if best < 0 {
		return nil, trials[0].Explanation() + ", even with every change that is left"
	}
	// The needed changes and the rest pass together, so the first of the rest that tips the balance is needed.
	for rest := sets[best]; len(rest) > 0 && (len(needed) == 0 || !attempt(needed).passed()); {
		i := sort.Search(len(rest)-1, func(i int) bool { return attempt(slices.Concat(rest[:i+1], needed)).passed() })
		needed = slices.Insert(needed, 0, rest[i])
		rest = rest[:i]
	}
	return needed, ""
}
