package advise

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/capacity"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/loadgen"
)

const (
	// MostNodes bounds one forecast, and all those that are in memory at once.
	MostNodes = 100_000
	// doubling is how many rungs double a size.
	doubling = 24
	// steepness guesses the power of the size with which lag grows. A bad guess only costs runs.
	steepness = 4
)

var tooLarge = "advise forecasts at most " + words.Counted(MostNodes, "node")

// ladder has the sizes that are tried, each within the resolution of the next. All searches share it, so that equal
// schedulers get equal sizes. It passes through the target, which rounding would otherwise miss.
func ladder(start, target int) []int {
	var sizes []int
	anchor := min(cmp.Or(target, start), MostNodes)
	least := max(min(start, anchor)/capacity.ShrinkLimit, 1)
	for size := anchor; size >= least; size = min(size-1, int(math.Ceil(float64(size)/results.ForecastResolution))) {
		sizes = append(sizes, size)
	}
	slices.Reverse(sizes)
	for size := anchor; size < MostNodes; {
		size = min(max(size+1, int(float64(size)*results.ForecastResolution)), MostNodes)
		sizes = append(sizes, size)
	}
	return sizes
}

// trial is what is kept of one run.
type trial struct {
	rung int
	results.Ending
	// lag is the worst p99, as a multiple of what is allowed.
	lag     float64
	setting *setting
	// held is how long each operation held locks.
	held map[string]float64
}

func (t trial) passed() bool { return t.Limit == "" }

// seeds has first the one that sustained less, and so is likelier to end a trial.
type seeds [2]uint64

// edge is the largest size that some flags sustain with both seeds, and the run above it. A low rung of -1 is none.
type edge struct {
	flags     []string
	seeds     seeds
	low, high trial
	// noise is how many rungs further the sizes on either side of the edge pass or fail by chance.
	noise int
}

// gainRung is the first that shows a gain of the whole resolution: the true edge may lie just under the rung above low.
func (e edge) gainRung() int { return e.low.rung + 2 + e.noise }

// lossRung is the last that a change must sustain to count as no loss.
func (e edge) lossRung() int { return e.low.rung - 2 - e.noise }

// withNoise runs the unchanged scheduler where changes will be tried. Each size is another draw of the load, so one
// above the edge may pass by luck, and every change would seem to gain. The margin grows until that is over.
func (a *Adviser) withNoise(ctx context.Context, e edge) edge {
	const mostNoise = 6
	passes := func(rung int) bool { return rung < 0 || a.try(ctx, e.flags, rung, e.seeds[0]).passed() }
	for e.noise = 0; e.noise < mostNoise; e.noise++ {
		passed := inParallel([]int{e.lossRung(), e.gainRung(), e.gainRung() + 1}, passes)
		if passed[0] && !passed[1] && !passed[2] {
			break
		}
	}
	return e
}

// after is the edge with more changes, as long as nothing is known of them.
func (e edge) after(changes ...results.Change) edge {
	e.flags = with(e.flags, changes...)
	return e
}

func (a *Adviser) nodes(e edge) int {
	if e.low.rung < 0 {
		return 0
	}
	return a.sizes[e.low.rung]
}

// try takes one run.
func (a *Adviser) try(ctx context.Context, flags []string, rung int, seed uint64) trial {
	if rung >= len(a.sizes) {
		return trial{rung: len(a.sizes), Ending: results.Ending{Limit: results.SizeLimit, Reason: tooLarge}}
	}
	size := a.sizes[rung]
	ended := func(limit results.Limit, reason string) trial {
		return trial{rung: rung, Ending: results.Ending{Limit: limit, Reason: fmt.Sprintf("at %s, %s", words.Counted(size, "node"), reason)}}
	}
	options, err := Apply(a.Load.Options, flags)
	room := int64(max(size, MostNodes/max(a.Parallel, 1)))
	if err == nil {
		err = a.room.Acquire(ctx, room)
	}
	if err != nil {
		return ended(results.FailureLimit, err.Error())
	}
	defer a.room.Release(room)
	options.Nodes, options.Seed = size, &seed
	run, err := loadgen.Resolve(options)
	if err != nil {
		return ended(results.SizeLimit, err.Error())
	}
	forecast, err := a.Forecast(ctx, run)
	if err != nil {
		return ended(results.FailureLimit, err.Error())
	}
	t := trial{rung: rung}
	if fault := capacity.Fault(forecast, a.MaxLag); fault.Limit != "" {
		t = ended(fault.Limit, fault.Reason)
	}
	if t.Limit == results.SchedulerLimit {
		t.Bottleneck = results.Bottleneck(forecast, a.MaxLag.Seconds())
	}
	t.lag = forecast.Metrics[sample.P99Worst] / a.MaxLag.Seconds()
	t.setting = settingOf(run)
	t.held = map[string]float64{}
	for _, lock := range forecast.Locks {
		t.held[lock.Op] += lock.Hold
	}
	return t
}

// searchFrom is search with a first run near a size.
func (a *Adviser) searchFrom(ctx context.Context, e edge, size int) edge {
	rung, _ := slices.BinarySearch(a.sizes, min(size, MostNodes))
	return a.search(ctx, e, a.try(ctx, e.flags, rung, e.seeds[0]))
}

// search finds the edge with the first seed, from one run with it. The second seed can then only lower it.
func (a *Adviser) search(ctx context.Context, e edge, first trial) edge {
	e.low, e.high = a.bracket(ctx, e.flags, e.seeds[0], first)
	if e.low.rung < 0 {
		return e
	}
	if second := a.try(ctx, e.flags, e.low.rung, e.seeds[1]); !second.passed() {
		e.seeds = seeds{e.seeds[1], e.seeds[0]}
		e.low, e.high = a.bracket(ctx, e.flags, e.seeds[0], second)
	}
	return e
}

// bracket returns a run that passed, and the one on the next rung that did not. What has had a failed run gets no size.
func (a *Adviser) bracket(ctx context.Context, flags []string, seed uint64, last trial) (low, high trial) {
	none := trial{rung: -1}
	low, high = none, a.try(ctx, flags, len(a.sizes), seed)
	for leastStride := 1; ; leastStride = min(2*leastStride, doubling) {
		switch {
		case last.Limit == results.FailureLimit:
			return none, last
		case last.passed():
			low = last
		default:
			high = last
		}
		if high.rung-low.rung == 1 {
			return low, high
		}
		next := between(low, high)
		switch {
		case low.rung < 0:
			next = high.rung - stride(high.lag, leastStride)
		case high.rung == len(a.sizes):
			next = low.rung + stride(1/low.lag, leastStride)
		}
		last = a.try(ctx, flags, min(max(next, low.rung+1), high.rung-1), seed)
	}
}

// stride guesses how many rungs change lag by a factor.
func stride(factor float64, least int) int {
	rungs := math.Log(max(factor, 1)) / steepness / math.Log(results.ForecastResolution)
	return max(int(min(rungs, doubling)), least)
}

// between guesses where lag reaches its bound. It stays near the middle, since lag may jump.
func between(low, high trial) int {
	share := 0.5
	if low.lag > 0 && high.lag > 1 {
		share = min(max(-math.Log(low.lag)/math.Log(high.lag/low.lag), 0.25), 0.75)
	}
	return low.rung + int(math.Round(share*float64(high.rung-low.rung)))
}
