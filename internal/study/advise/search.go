package advise

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/search"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/loadgen/input"
)

// MostNodes bounds one forecast, and all those that are in memory at once.
const MostNodes = 100_000

// ErrTooLarge refuses a size above MostNodes.
var ErrTooLarge = errors.New("advise forecasts at most " + words.Counted(MostNodes, "node"))

// trial is one run. Its Ending is empty if it passed.
type trial struct {
	folder.Ending
	step     search.Step
	forecast sample.Sample
	setting  *setting
}

func (t trial) passed() bool { return t.Limit == "" }

// finding is what a search found for some edits. It keeps no probes.
type finding struct {
	folder.Search
	edits input.Edits
	// now is the run at the size that was given.
	now     trial
	setting *setting
	// held is how long each operation held locks at the first size that failed.
	held map[string]float64
	// remarks say what became of the load.
	remarks []string
	// window is the one that decided the search, or zero for the load's own.
	window time.Duration
	// won says that the search stopped once it had beaten another, so luck may reach beyond Failed.
	won bool
}

// describe fills in what the search found.
func (f finding) describe(change folder.Change) folder.Change {
	change.Edits, change.Nodes, change.Ending = f.edits, f.Sustained, f.Ending
	if !f.won {
		change.Failed = f.Failed
	}
	change.OwnLocks = f.now.forecast.OwnLocks
	change.LagNow = f.now.forecast.Metrics[sample.P99Worst]
	change.OverloadedNow = f.now.forecast.Verdict == sample.Overloaded
	return change
}

// seeds are those that every size must pass with.
func (a *Adviser) seeds() (seeds []uint64) {
	for i := range uint64(search.Seeds) {
		seeds = append(seeds, a.rules.Seed+i)
	}
	return seeds
}

// resolve gives the load with some changes, at a size.
func (a *Adviser) resolve(edits input.Edits, step search.Step) (*input.Run, error) {
	if step.Size > MostNodes {
		return nil, ErrTooLarge
	}
	return input.Resolve(a.Load.Options.With(edits...).With(input.Options{Nodes: step.Size, Seed: &step.Seed, Duration: step.Window}))
}

// try runs some edits at a size with each seed, until a run does not pass. It sets them against a search that
// has ended, and so uses the window that decided that.
func (a *Adviser) try(ctx context.Context, against finding, edits input.Edits, size int) (t trial) {
	for _, seed := range a.seeds() {
		if t = a.take(ctx, edits, search.Step{Size: size, Seed: seed, Window: against.window}); !t.passed() {
			break
		}
	}
	return t
}

// take leaves out the lock meter and blame. They change nothing in virtual time, and take real time.
func (a *Adviser) take(ctx context.Context, edits input.Edits, step search.Step) trial {
	return a.forecast(ctx, edits, step, false)
}

// blame takes a run that failed again, to find what is to blame.
func (a *Adviser) blame(ctx context.Context, edits input.Edits, step search.Step) trial {
	t := a.forecast(ctx, edits, step, true)
	if t.Limit == folder.SchedulerLimit {
		t.Blame(decide.Culprit(t.forecast, a.MaxLag.Seconds()))
	}
	return t
}

func (a *Adviser) forecast(ctx context.Context, edits input.Edits, step search.Step, metered bool) trial {
	ended := func(limit folder.Limit, err error) trial {
		return trial{step: step, Ending: folder.Ending{Limit: limit, Reason: fmt.Sprintf("%s, %v", a.rules.At(step.Size), err)}}
	}
	room := int64(min(max(step.Size, MostNodes/max(a.Parallel, 1)), MostNodes))
	if err := a.room.Acquire(ctx, room); err != nil {
		return ended(folder.FailureLimit, err)
	}
	defer a.room.Release(room)
	run, err := a.resolve(edits, step)
	if err != nil {
		return ended(folder.SizeLimit, err)
	}
	run.Options.Unmetered = !metered
	forecast, err := a.Forecast(ctx, run)
	if err != nil {
		return ended(folder.FailureLimit, err)
	}
	return trial{search.Fault(forecast, a.MaxLag), step, forecast, settingOf(run)}
}

// untilDone is a size to beat that no search reaches.
const untilDone = math.MaxInt

// search makes the runs that capacity would with these edits. Once it sustains a size to beat, it leaves out
// those that could only raise the upper end of its bracket.
func (a *Adviser) search(ctx context.Context, edits input.Edits, toBeat int) finding {
	rules, found := a.rules, finding{edits: edits}
	rules.Accept = func(size int) error {
		_, err := a.resolve(edits, search.Step{Size: size, Seed: rules.Seed})
		return err
	}
	for found.Limit == "" {
		step, end := rules.Next(found.Probes)
		isTarget := func(p folder.Probe) bool { return p.Size == a.Target }
		if (step.Above || step.Size == 0) && !slices.ContainsFunc(found.Probes, isTarget) && found.Sustained < a.Target && a.Target < found.FirstFailed() {
			step, end = search.Step{Size: a.Target, Seed: rules.Seed, Window: a.CheckWindow}, folder.Ending{} // the resolution would hide that it passes
		}
		found.won = step.Above && found.Sustained >= toBeat
		if found.won {
			end = rules.Explain(found.Probes)
		}
		if found.Ending = end; end.Limit != "" {
			break
		}
		if step.Seed < rules.Seed+search.Seeds && step.Size != a.Target { // a check may be longer than the others
			found.window = step.Window
		}
		t := a.take(ctx, edits, step)
		if ctx.Err() != nil { // what has passed is a lower bound
			found.Failed = 0
			break
		}
		if t.forecast.OwnLocks != nil {
			return finding{edits: edits, Search: folder.Search{Ending: t.Ending}, now: t}
		}
		if t.setting == nil { // what is wrong gets no number
			return finding{edits: edits, Search: folder.Search{Ending: t.Ending}}
		}
		if len(found.Probes) == 0 {
			found.now, found.setting = t, t.setting
		}
		rules.Record(&found.Search, step, t.forecast)
	}
	if found.Limit == folder.SchedulerLimit {
		first := found.FirstFailed()
		failure := found.Probes[slices.IndexFunc(found.Probes, func(p folder.Probe) bool { return p.Size == first && !p.Passed })]
		blamed := a.blame(ctx, edits, search.Step{Size: failure.Size, Seed: failure.Seed, Window: failure.Window})
		found.Blame(blamed.Culprit)
		found.held = map[string]float64{}
		for _, lock := range blamed.forecast.Locks {
			found.held[lock.Op] += lock.Hold
		}
	}
	found.remarks, found.Probes = sample.Remarks(found.Reported()...), nil
	return found
}
