// Package compare takes the samples of a comparison in an order that favours no strategy.
// It leaves the measuring to its caller, and the statistics to package decide.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// The noise floor is shown and not tested, so a few samples do.
const floorSamples = 3

// A quick comparison gives its samples quickBudget, each profile one run of quickProfile, and the noise floor one of quickFloor.
// With setUp for each run, that is under a minute.
const (
	quickBudget  = 53 * time.Second
	quickProfile = 800 * time.Millisecond
	quickFloor   = 300 * time.Millisecond
	setUp        = 250 * time.Millisecond
)

// Comparison fills a study with samples.
type Comparison struct {
	// Study has its Count, Axes and Parameters set, and Labels(Strategies) as its Strategies.
	Study      *folder.Study
	Strategies []string
	Sample     func(context.Context, folder.Run) (sample.Sample, error)
	// Quick cuts down the runs that are no samples of a strategy.
	Quick bool
	// Parallel is how many runs may be taken at once. Only forecasts do not disturb each other.
	Parallel int
	// Save is called after each run.
	Save func() error
	// Progress is called before each run.
	Progress func(done, total int, next string)
}

// Labels names the rows for a list of strategies, in which a name may be repeated: global, global.2.
func Labels(strategies []string) []string {
	var labels []string
	for _, name := range strategies {
		label := name
		for n := 2; slices.Contains(labels, label); n++ {
			label = fmt.Sprintf("%s.%d", name, n)
		}
		labels = append(labels, label)
	}
	return labels
}

// DefaultCount has two samples to spare, so that one outlier does not hide a difference.
func DefaultCount(strategies int, axes folder.Axes) int { return LeastCount(strategies, axes) + 2 }

// QuickCount is as many samples as fit a quick comparison, but no fewer than a finding needs, and no more than the default.
func QuickCount(strategies int, window time.Duration) int {
	fit := int(quickBudget / (time.Duration(strategies) * (window + setUp)))
	return min(max(fit, decide.LeastSamples), DefaultCount(strategies, folder.Axes{}))
}

// LeastCount is the fewest samples that give intervals and leave a finding possible.
func LeastCount(strategies int, axes folder.Axes) int {
	return max(decide.IntervalSamples, decide.SamplesNeeded((strategies-1)*len(axes.Points())))
}

// planned is a run, and the row that it is for.
type planned struct {
	folder.Run
	label string
	// profileOnly says that profiling spoils the run's timings.
	profileOnly bool
}

// Run takes every sample, and stores them in the planned order however many run at once. A failed run is recorded
// in the study and retires its strategy at that point; only an interruption or a failure to save is an error.
func (c *Comparison) Run(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	plan := c.plan()
	takes := make([]func() (sample.Sample, error), len(plan))
	for i, next := range plan {
		takes[i] = sync.OnceValues(func() (sample.Sample, error) { return c.Sample(ctx, next.Run) })
	}
	// stop keeps the runs that were started ahead of their turn, and have finished.
	started := make([]bool, len(plan))
	stop := func(from int, err error) error {
		cancel()
		for i := from; i < len(plan) && errors.Is(err, context.Canceled); i++ {
			if !started[i] {
				continue
			}
			if measured, unfinished := takes[i](); unfinished == nil {
				err = cmp.Or(c.record(plan[i], measured, nil), err)
			}
		}
		return err
	}
	for done, next := range plan {
		if err := ctx.Err(); err != nil {
			return stop(done, err)
		}
		c.Progress(done, len(plan), next.label)
		if c.Study.HasFailed(next.label, next.Point) {
			continue
		}
		for ahead := done + 1; ahead < min(done+c.Parallel, len(plan)); ahead++ {
			if !c.Study.HasFailed(plan[ahead].label, plan[ahead].Point) {
				started[ahead] = true
				running.Go(func() { _, _ = takes[ahead]() }) // it keeps its result
			}
		}
		measured, err := takes[done]()
		if err := c.record(next, measured, err); err != nil {
			return stop(done+1, err)
		}
	}
	c.Study.Complete = true
	return c.Save()
}

// plan starts each round one strategy later, so that drift and position are shared out evenly.
func (c *Comparison) plan() (plan []planned) {
	study, points := c.Study, c.Study.Axes.Points()
	last, forecast := points[len(points)-1], study.IsForecast()
	floorEvery := max(study.Count/floorSamples, 1)
	var floorWindow, profileWindow time.Duration
	if c.Quick {
		floorEvery, floorWindow, profileWindow = study.Count, quickFloor, quickProfile
	}
	for round := range study.Count {
		seed := study.Parameters.Seed + uint64(round)
		for _, point := range points {
			for i := range c.Strategies {
				at := (round + i) % len(c.Strategies)
				next := planned{Run: folder.Run{Strategy: c.Strategies[at], Point: point, Seed: seed}, label: study.Strategies[at]}
				if forecast && round == 0 && point == last { // its only profile is of the blame, which costs no virtual time
					next.Profile = folder.ProfileDir(next.label)
				}
				plan = append(plan, next)
			}
			// A closed loop has no due times, and so no lag to put a floor under. A forecast has no noise.
			if round%floorEvery == 0 && !study.Parameters.ClosedLoop && !forecast {
				plan = append(plan, planned{Run: folder.Run{Strategy: sample.NoScheduler, Point: point, Seed: seed, Window: floorWindow}, label: sample.NoScheduler})
			}
		}
	}
	if !forecast {
		for i, label := range study.Strategies {
			run := folder.Run{Strategy: c.Strategies[i], Point: last, Seed: study.Parameters.Seed, Window: profileWindow, Profile: folder.ProfileDir(label)}
			plan = append(plan, planned{Run: run, label: label, profileOnly: true})
		}
	}
	return plan
}

// record saves the study with the outcome of a run.
func (c *Comparison) record(next planned, measured sample.Sample, err error) error {
	study := c.Study
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, folder.ErrNotSaved):
		return err
	case err != nil:
		study.Failures = append(study.Failures, folder.Failure{Strategy: next.label, Point: next.Point, Message: err.Error()})
		return c.Save()
	case next.Profile != "":
		study.Profiles = append(study.Profiles, folder.Profile{Strategy: next.label, Point: next.Point, Dir: next.Profile})
	}
	if !next.profileOnly {
		measured.Strategy = next.label
		study.Samples = append(study.Samples, measured)
	}
	return c.Save()
}
