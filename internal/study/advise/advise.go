// Package advise forecasts what each change to a scheduler would gain, and finds a path of changes to a size.
//
// A full search for each of some seventy changes would take many minutes. So a change is first tried at the
// sizes where it would win and where it would lose, and is searched only if it does. The operations that take the
// least time are cleared together, by making them all free.
package advise

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/search"
	"github.com/rmbench/rmbench/loadgen/input"
)

// Adviser tries changes to one load.
type Adviser struct {
	// Load is the baseline, as a forecast.
	Load   *input.Run
	MaxLag time.Duration
	// CheckWindow is that of [search.Rules].
	CheckWindow time.Duration
	// Target is the size to find a path to, or zero.
	Target int
	// Forecast takes one run. Up to Parallel calls overlap.
	Forecast func(context.Context, *input.Run) (sample.Sample, error)
	Parallel int
	// Progress is told how far a stage has got. Its calls do not overlap.
	Progress func(done, total int, next string)

	rules    search.Rules
	room     *semaphore.Weighted
	baseline finding
}

// Advise ranks the changes, and finds the path. A failed run is part of the advice; only an interruption is an error,
// and the advice then has a lower bound for each search that it cut short.
func (a *Adviser) Advise(ctx context.Context) (*folder.Advice, error) {
	a.rules = search.Rules{
		Vary: folder.VaryNodes, Start: a.Load.Nodes(), Seed: a.Load.Scenario.Seed, Forecast: true,
		MaxLag: a.MaxLag, MaxMemory: math.MaxUint64, CheckWindow: a.CheckWindow,
	}
	a.room = semaphore.NewWeighted(MostNodes)
	a.Progress(0, 1, "the baseline")
	a.baseline = a.search(ctx, nil, untilDone)
	advice := &folder.Advice{
		MaxLag: a.MaxLag.Seconds(), Seeds: a.seeds(), Target: a.Target, Changes: []folder.Change{}, Path: []folder.Change{},
		Baseline: a.baseline.describe(folder.Change{Strategy: a.Load.Strategy.Name}), Remarks: a.baseline.remarks,
	}
	if advice.Baseline.Limit == folder.SchedulerLimit {
		ranked := a.rank(ctx)
		for _, o := range ranked {
			advice.Changes = append(advice.Changes, o.Change)
		}
		a.findPath(ctx, advice, ranked)
	} else if advice.Baseline.Nodes < a.Target {
		advice.Obstacle = advice.Baseline.Explanation()
	}
	return advice, ctx.Err()
}

// Reforecast searches a change again, on another number of cores. It needs Advise to have run.
func (a *Adviser) Reforecast(ctx context.Context, change folder.Change, cores int) folder.Change {
	found := a.search(ctx, with(change.Edits, coresChange(cores)), untilDone)
	found.edits = change.Edits
	change.Gain, change.Effect = 0, ""
	return found.describe(change)
}

// outcome is a change, and where it leads.
type outcome struct {
	folder.Change
	found finding
}

// rank assesses every single change to the baseline.
func (a *Adviser) rank(ctx context.Context) []outcome {
	changes := a.baseline.changes()
	// The dearest operation is never cleared, and its searches take longest, so they start at once.
	dearest := a.baseline.operations()[0].String()
	cleared := sync.OnceValue(func() []string { return a.cleared(ctx, a.baseline) })
	var mu sync.Mutex // guards done, and the calls of Progress
	done := 0
	a.Progress(done, len(changes), "changes")
	outcomes := inParallel(changes, func(change folder.Change) (o outcome) {
		if change.Operation != "" && change.Operation != dearest && slices.Contains(cleared(), change.Operation) {
			o = a.noGain(change, a.baseline)
		} else {
			o = a.assess(ctx, a.baseline, change)
		}
		mu.Lock()
		defer mu.Unlock()
		done++
		a.Progress(done, len(changes), change.String())
		return o
	})
	slices.SortStableFunc(outcomes, func(x, y outcome) int { return cmp.Compare(y.Nodes, x.Nodes) })
	return outcomes
}

// cleared returns the cheapest operations, as many as gain nothing when they are all free. No change to one of them can do better.
func (a *Adviser) cleared(ctx context.Context, from finding) []string {
	ops := from.operations()
	slices.Reverse(ops)
	var names []string
	var free input.Edits
	for _, op := range ops {
		names = append(names, op.String())
		free = append(free, input.Options{Costs: []input.CostChange{input.ScaleCost(op, 1e-6)}}) // a cost of zero would refuse the load's own --cost-flat
	}
	// The dearest is never cleared, since a forecast needs some cost.
	return names[:sort.Search(len(ops)-1, func(last int) bool {
		return a.try(ctx, from, slices.Concat(from.edits, free[:last+1]), decide.SizeToBeat(from.Search)).Limit != folder.SchedulerLimit
	})]
}

// assess finds what one more change does. It is searched only if a run shows that it might win, or might lose.
func (a *Adviser) assess(ctx context.Context, from finding, change folder.Change) outcome {
	edits := with(from.edits, change)
	mayGain := a.try(ctx, from, edits, decide.SizeToBeat(from.Search)).Limit != folder.SchedulerLimit
	// Less work is no worse, but another way of sharing it out may be.
	mayLose := !mayGain && change.Kind != folder.Faster && change.Kind != folder.Flat &&
		decide.SizeToHold(from.Search) > 0 && !a.take(ctx, edits, search.Step{Size: decide.SizeToHold(from.Search), Seed: a.rules.Seed, Window: from.window}).passed()
	if !mayGain && !mayLose {
		return a.noGain(change, from)
	}
	return a.judge(change, from, a.search(ctx, edits, decide.SizeToBeat(from.Search)))
}

// noGain gives a change the size before it.
func (a *Adviser) noGain(change folder.Change, from finding) outcome {
	from.edits, from.now = with(from.edits, change), trial{}
	change.Effect = folder.NoGain
	return a.outcome(change, from)
}

// judge gives a change its effect. One that gains nothing keeps the size before it.
func (a *Adviser) judge(change folder.Change, from, to finding) outcome {
	if change.Effect = decide.Effect(from.Search, to.Search); change.Effect == folder.NoGain {
		to.Sustained, to.Failed = from.Sustained, from.Failed
	}
	return a.outcome(change, to)
}

func (a *Adviser) outcome(change folder.Change, found finding) outcome {
	change = found.describe(change)
	change.Gain = float64(change.Nodes) / float64(cmp.Or(a.baseline.Sustained, a.baseline.Failed))
	return outcome{change, found}
}

// inParallel gives each item a goroutine. What bounds the work is the room that a forecast must take.
func inParallel[In, Out any](items []In, do func(In) Out) []Out {
	outs := make([]Out, len(items))
	var all sync.WaitGroup
	for i, item := range items {
		all.Go(func() { outs[i] = do(item) })
	}
	all.Wait()
	return outs
}
