package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
)

const (
	mostSteps = 20
	// mostRepeats keeps a path from making an operation ever faster, which nobody could do.
	mostRepeats = 3
	// smallGain is a ratio of sizes beside which a pair of changes is worth looking for.
	smallGain = 1.15
)

// findPath takes the best step again and again, until the target is reached. It starts from the ranked changes.
func (a *Adviser) findPath(ctx context.Context, advice *folder.Advice, ranked []outcome) {
	at, best := a.baseline, ranked[0]
	for at.Sustained < a.Target {
		switch {
		case at.Limit != folder.SchedulerLimit:
			advice.Obstacle = advice.Reached().Explanation()
		case len(advice.Path) >= mostSteps:
			advice.Obstacle = fmt.Sprintf("%s, after the %d steps that a path may have", at.Culprit, mostSteps)
		}
		if advice.Obstacle != "" {
			return
		}
		a.Progress(at.Sustained, a.Target, fmt.Sprintf("nodes, step %d", len(advice.Path)+1))
		changes := slices.DeleteFunc(at.changes(), func(c folder.Change) bool { return repeats(advice.Path, c) >= mostRepeats })
		if len(advice.Path) > 0 {
			best = a.bestOf(ctx, at, changes)
		}
		var steps []outcome
		steps, advice.Obstacle = a.nextSteps(ctx, at, best, changes, advice.Path)
		if ctx.Err() != nil { // the step was chosen from runs that were cut short
			advice.Obstacle = folder.Ending{}.EndedBy()
			return
		}
		for i, step := range steps {
			step.WithNext = i < len(steps)-1
			advice.Path = append(advice.Path, step.Change)
			at = step.found
		}
	}
}

func repeats(path []folder.Change, change folder.Change) (n int) {
	for _, step := range path {
		if step.Kind == change.Kind && step.Operation == change.Operation {
			n++
		}
	}
	return n
}

// nextSteps is the best single change, unless that gains little and a pair gains more. With no steps, it says why.
func (a *Adviser) nextSteps(ctx context.Context, from finding, best outcome, changes, taken []folder.Change) (steps []outcome, obstacle string) {
	least := min(decide.SizeToBeat(from.Search), a.Target)
	gains, aim := best.Nodes >= least, max(int(smallGain*float64(from.Sustained)), least)
	if gains && best.Nodes >= min(aim, a.Target) {
		return []outcome{best}, ""
	}
	set, _ := a.together(ctx, from, changes, aim)
	if gains && len(set) != 2 {
		return []outcome{best}, ""
	}
	if len(set) == 0 {
		set, obstacle = a.together(ctx, from, withRepeats(changes, taken), least)
	}
	for _, change := range set {
		steps = append(steps, a.judge(change, from, a.search(ctx, with(from.edits, change), decide.SizeToBeat(from.Search))))
		from = steps[len(steps)-1].found
		if from.Limit != folder.SchedulerLimit {
			break
		}
	}
	return steps, obstacle
}

// withRepeats halves each cost as often as a path still may, since once may not be enough to show a gain.
func withRepeats(changes, taken []folder.Change) (all []folder.Change) {
	for _, change := range changes {
		times := 1
		if change.Kind == folder.Faster {
			times = mostRepeats - repeats(taken, change)
		}
		all = append(all, slices.Repeat([]folder.Change{change}, times)...)
	}
	return all
}

// contender is a change that has passed a run.
type contender struct {
	change folder.Change
	size   int
	run    trial
}

// bestOf finds only the change that gains most: it searches the most promising, and then asks the others to beat that.
func (a *Adviser) bestOf(ctx context.Context, from finding, changes []folder.Change) (best outcome) {
	cleared := a.cleared(ctx, from)
	var field []contender
	for _, change := range changes {
		if !slices.Contains(cleared, change.Operation) {
			field = append(field, contender{change: change})
		}
	}
	for bar := min(decide.SizeToBeat(from.Search), a.Target); len(field) > 0; field = field[1:] {
		field = inParallel(field, func(c contender) contender {
			if c.size != bar {
				c.size, c.run = bar, a.try(ctx, from, with(from.edits, c.change), bar)
			}
			return c
		})
		field = slices.DeleteFunc(field, func(c contender) bool { return !c.run.passed() })
		if len(field) == 0 {
			break
		}
		slices.SortStableFunc(field, func(x, y contender) int {
			return cmp.Compare(a.rules.Strain(x.run.forecast), a.rules.Strain(y.run.forecast))
		})
		first := field[0]
		if to := a.search(ctx, with(from.edits, first.change), bar); to.Sustained >= bar {
			best = a.judge(first.change, from, to)
			bar = int(decide.ForecastResolution*float64(to.Sustained)) + 1
		}
	}
	return best
}

// together finds a few changes that sustain a size, none of which can be left out. Trying every pair would take
// thousands of runs, so it makes all the changes at once and bisects for those that matter. With none, it says why.
func (a *Adviser) together(ctx context.Context, from finding, changes []folder.Change, size int) (needed []folder.Change, obstacle string) {
	attempt := func(set []folder.Change) trial { return a.try(ctx, from, with(from.edits, set...), size) }
	// A scheduler has one strategy and one lane, so each of those makes a set of its own.
	excludes := func(c folder.Change) bool { return c.Kind == folder.OtherStrategy || c.Kind == folder.OtherLane }
	common := slices.DeleteFunc(slices.Clone(changes), excludes)
	sets := [][]folder.Change{common}
	for _, change := range changes {
		if excludes(change) {
			sets = append(sets, append([]folder.Change{change}, common...))
		}
	}
	trials := inParallel(sets, attempt)
	best := -1
	for i, t := range trials {
		if t.passed() && (best < 0 || a.rules.Strain(t.forecast) < a.rules.Strain(trials[best].forecast)) {
			best = i
		}
	}
	if best < 0 {
		return nil, a.blame(ctx, with(from.edits, sets[0]...), trials[0].step).Explanation() + ", even with every change that is left"
	}
	// The needed changes and the rest pass together, so the first of the rest that tips the balance is needed.
	for rest := sets[best]; len(rest) > 0 && (len(needed) == 0 || !attempt(needed).passed()); {
		i := sort.Search(len(rest)-1, func(i int) bool { return attempt(slices.Concat(rest[:i+1], needed)).passed() })
		needed = slices.Insert(needed, 0, rest[i])
		rest = rest[:i]
	}
	return needed, ""
}
