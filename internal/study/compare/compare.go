// Package compare takes the samples of a comparison in an order that favours no strategy.
// It leaves the measuring to its caller, and the statistics to package results.
package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

// The noise floor is shown and not tested, so a few samples do.
const floorSamples = 3

// A quick comparison gives its samples quickBudget, and the noise floor and each profile one run of quickWindow.
// With setUp for each run, that is under a minute.
const (
	quickBudget = 54 * time.Second
	quickWindow = 800 * time.Millisecond
	setUp       = 250 * time.Millisecond
)

// Run is one measured run to take.
type Run struct {
	Strategy string
	Point    results.Point
	Seed     uint64
	// Profile is the folder for profiles, relative to the result folder. It is empty in a measured timing run.
	Profile string
	// Window replaces the study's, unless it is zero.
	Window time.Duration
}

// Comparison fills a study with samples.
type Comparison struct {
	// Study has its Count, Axes and Parameters set, and Labels(Strategies) as its Strategies.
	Study      *results.Study
	Strategies []string
	Sample     func(context.Context, Run) (sample.Sample, error)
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
func DefaultCount(strategies int, axes results.Axes) int { return LeastCount(strategies, axes) + 2 }

// QuickCount is as many samples as fit a quick comparison, but no fewer than a finding needs, and no more than the default.
func QuickCount(strategies int, window time.Duration) int {
	fit := int(quickBudget / (time.Duration(strategies) * (window + setUp)))
	return min(max(fit, results.SamplesNeeded(1)), DefaultCount(strategies, results.Axes{}))
}

// LeastCount is the fewest samples that give intervals and leave a finding possible.
func LeastCount(strategies int, axes results.Axes) int {
	return max(results.IntervalSamples, results.SamplesNeeded((strategies-1)*len(axes.Points())))
}

type step struct {
	Run
	label string
	// profileOnly says that profiling spoils the run's timings.
	profileOnly bool
}

type outcome struct {
	sample sample.Sample
	err    error
}

// Run takes every sample, and stores them in the planned order however many run at once. A failed run is recorded
// in the study and retires its strategy at that point; only an interruption or a failure to save is an error.
func (c *Comparison) Run(ctx context.Context) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	steps := c.plan()
	outcomes := make([]chan outcome, 0, len(steps))
	for done, next := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		c.Progress(done, len(steps), next.label)
		for _, ahead := range steps[len(outcomes):min(done+max(c.Parallel, 1), len(steps))] {
			outcomes = append(outcomes, c.start(ctx, ahead, &running))
		}
		taken := <-outcomes[done]
		if c.Study.HasFailed(next.label, next.Point) {
			continue
		}
		if err := c.record(next, taken); err != nil {
			return err
		}
		if err := c.Save(); err != nil {
			return err
		}
	}
	c.Study.Complete = true
	return c.Save()
}

func (c *Comparison) start(ctx context.Context, next step, running *sync.WaitGroup) chan outcome {
	taken := make(chan outcome, 1)
	if c.Study.HasFailed(next.label, next.Point) {
		close(taken)
		return taken
	}
	running.Go(func() {
		measured, err := c.Sample(ctx, next.Run)
		taken <- outcome{measured, err}
	})
	return taken
}

// plan starts each round one strategy later, so that drift and position are shared out evenly.
func (c *Comparison) plan() []step {
	var steps []step
	study, points := c.Study, c.Study.Axes.Points()
	last, forecast := points[len(points)-1], study.IsForecast()
	floorEvery := max(study.Count/floorSamples, 1)
	var asideWindow time.Duration
	if c.Quick {
		floorEvery, asideWindow = study.Count, quickWindow
	}
	for round := range study.Count {
		seed := study.Parameters.Seed + uint64(round)
		for _, point := range points {
			for i := range c.Strategies {
				at := (round + i) % len(c.Strategies)
				next := step{Run: Run{Strategy: c.Strategies[at], Point: point, Seed: seed}, label: study.Strategies[at]}
				if forecast && round == 0 && point == last { // its only profile is of the blame, which costs no virtual time
					next.Profile = results.ProfileDir(next.label)
				}
				steps = append(steps, next)
			}
			// A closed loop has no due times, and so no lag to put a floor under. A forecast has no noise.
			if round%floorEvery == 0 && !study.Parameters.ClosedLoop && !forecast {
				steps = append(steps, step{Run: Run{Strategy: sample.NoScheduler, Point: point, Seed: seed, Window: asideWindow}, label: sample.NoScheduler})
			}
		}
	}
	if !forecast {
		for i, label := range study.Strategies {
			steps = append(steps, step{Run{c.Strategies[i], last, study.Parameters.Seed, results.ProfileDir(label), asideWindow}, label, true})
		}
	}
	return steps
}

func (c *Comparison) record(next step, taken outcome) error {
	study := c.Study
	switch err := taken.err; {
	case errors.Is(err, context.Canceled), errors.Is(err, results.ErrNotSaved):
		return err
	case err != nil:
		study.Failures = append(study.Failures, results.Failure{Strategy: next.label, Point: next.Point, Message: err.Error()})
	default:
		if next.Profile != "" {
			study.Profiles = append(study.Profiles, results.Profile{Strategy: next.label, Point: next.Point, Dir: next.Profile})
		}
		if !next.profileOnly {
			taken.sample.Strategy = next.label
			study.Samples = append(study.Samples, taken.sample)
		}
	}
	return nil
}
