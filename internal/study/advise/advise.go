// Package advise forecasts what each change to a scheduler would gain, and finds a path of changes to a size.
//
// A full search for each of some seventy changes would take many minutes. So a change is first tried once, just
// above the size that is sustained without it, and is searched only if that passes. The operations that take the
// least time are cleared together, by making them all free.
package advise

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/loadgen/input"
)

// Adviser tries changes to one load.
type Adviser struct {
	// Load is the baseline, as a forecast.
	Load   *input.Run
	MaxLag time.Duration
	// Target is the size to find a path to, or zero.
	Target int
	// Forecast takes one run. Up to Parallel calls overlap.
	Forecast func(context.Context, *input.Run) (sample.Sample, error)
	Parallel int
	// Progress is told how far a stage has got. Its calls do not overlap.
	Progress func(done, total int, next string)

	sizes    []int // the ladder
	room     *semaphore.Weighted
	baseline edge
}

// Advise ranks the changes, and finds the path. A failed run is part of the advice; only an interruption is an error.
func (a *Adviser) Advise(ctx context.Context) (*results.Advice, error) {
	a.sizes = ladder(a.Load.Nodes(), a.Target)
	a.room = semaphore.NewWeighted(MostNodes)
	seeds := seeds{a.Load.Scenario.Seed, a.Load.Scenario.Seed + 1}
	a.Progress(0, 1, "the baseline")
	a.baseline = a.searchFrom(ctx, edge{seeds: seeds}, a.Load.Nodes())
	advice := &results.Advice{
		MaxLag: a.MaxLag.Seconds(), Seeds: seeds[:], Target: a.Target, Changes: []results.Change{}, Path: []results.Change{},
		Baseline: a.describe(results.Change{Strategy: a.Load.Strategy.Name}, a.baseline),
	}
	if advice.Baseline.Limit == results.SchedulerLimit {
		a.baseline = a.withNoise(ctx, a.baseline)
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
func (a *Adviser) Reforecast(ctx context.Context, change results.Change, cores int) results.Change {
	found := a.searchFrom(ctx, edge{flags: with(change.Flags, coresChange(cores)), seeds: a.baseline.seeds}, change.Nodes)
	found.flags = change.Flags
	change.Gain, change.Effect = 0, ""
	return a.describe(change, found)
}

// outcome is a change, and where it leads.
type outcome struct {
	results.Change
	edge edge
}

// rank assesses every single change to the baseline.
func (a *Adviser) rank(ctx context.Context) []outcome {
	changes := a.baseline.changes()
	cleared := sync.OnceValue(func() []string { return a.cleared(ctx, a.baseline) })
	var mu sync.Mutex // guards done, and the calls of Progress
	done := 0
	a.Progress(done, len(changes), "changes")
	outcomes := inParallel(changes, func(change results.Change) (o outcome) {
		if change.Operation != "" && slices.Contains(cleared(), change.Operation) {
			o = a.judge(change, a.baseline, a.baseline.after(change))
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
func (a *Adviser) cleared(ctx context.Context, from edge) []string {
	ops := from.operations()
	slices.Reverse(ops)
	var names, free []string
	for _, op := range ops {
		names = append(names, op.String())
		free = append(free, "--cost-scale", op.String()+"=1e-6") // a cost of zero would refuse the load's own --cost-flat
	}
	// The dearest is never cleared, since a forecast needs some cost.
	return names[:sort.Search(len(ops)-1, func(last int) bool {
		return a.try(ctx, slices.Concat(from.flags, free[:2*(last+1)]), from.gainRung(), from.seeds[0]).Limit != results.SchedulerLimit
	})]
}

// assess finds what one more change does.
func (a *Adviser) assess(ctx context.Context, from edge, change results.Change) outcome {
	to := from.after(change)
	first := a.try(ctx, to.flags, from.gainRung(), to.seeds[0])
	if first.Limit != results.SchedulerLimit {
		return a.judge(change, from, a.search(ctx, to, first))
	}
	to.high = first
	// Less work is no worse, but another way of sharing it out may be.
	if change.Kind != results.Faster && change.Kind != results.Flat && from.lossRung() >= 0 {
		if below := a.try(ctx, to.flags, from.lossRung(), to.seeds[0]); !below.passed() {
			to = a.search(ctx, to, below)
		}
	}
	return a.judge(change, from, to)
}

// judge sets the edge after a change against the one before it.
func (a *Adviser) judge(change results.Change, from, to edge) outcome {
	switch {
	case to.high.Limit != results.SchedulerLimit:
		change.Effect = results.Unranked
	case to.low.rung >= from.gainRung():
		change.Effect = results.Gains
	case to.low.rung < from.lossRung():
		change.Effect = results.Loses
	default:
		change.Effect, to.low = results.NoGain, from.low
	}
	change = a.describe(change, to)
	change.Gain = float64(change.Nodes) / float64(a.sizes[max(a.baseline.low.rung, 0)])
	return outcome{change, to}
}

// describe fills in the size and the limit that a search has found.
func (a *Adviser) describe(change results.Change, found edge) results.Change {
	change.Flags, change.Nodes = found.flags, a.nodes(found)
	change.Ending = found.high.Ending
	return change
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
