// Package capacity searches for the largest cluster that each strategy sustains.
//
// One run can be spoiled by a stall of the machine, and a short one can end before a backlog shows, but long or
// repeated runs of every size would take many times longer. So the search moves on single short runs. Then the
// size that failed must lose a best of three, and the size that passed must last a long window.
package capacity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

// Survey fills a study with one search for each of its strategies.
type Survey struct {
	Study     *results.Study
	Vary      results.Dimension
	Start     int
	MaxLag    time.Duration
	MaxMemory uint64
	// LongWindow confirms the size that passed. At zero, a best of three in the study's own window does.
	LongWindow time.Duration
	// Accept says why a size cannot be run, or returns nil.
	Accept func(size int) error
	// Sample takes one run. For a forecast too it gives the peak of memory, which is then not stored.
	Sample func(context.Context, results.Run) (sample.Sample, error)
	// Parallel is how many searches may have a run at once. Only forecasts do not disturb each other.
	Parallel int
	// WriteLag stores a forecast's blame as a profile, in a folder relative to the result folder.
	WriteLag func(dir string, forecast sample.Sample) error
	// Save is called after each run.
	Save func() error
	// Progress is called before each run, with the number of searches that have ended.
	Progress func(done, total int, next string)

	// mu guards Study, the fields below and the calls of every function but Sample.
	mu sync.Mutex
	// waiting are the searches that have no run under way, in the order of their turns.
	waiting []*results.Search
	// ended counts the searches that have a limit.
	ended int
	// harnessFaults remembers, for each size tried without a scheduler, what gave out. Empty is nothing.
	harnessFaults map[int]string
}

// Run lets the searches take turns, so that drift of the machine falls on all of them. A failed run ends its
// search and is recorded in the study; only an interruption or a failure to save is an error.
func (s *Survey) Run(ctx context.Context) error {
	s.harnessFaults = map[int]string{}
	for _, strategy := range s.Study.Strategies {
		s.Study.Searches = append(s.Study.Searches,
			results.Search{Strategy: strategy, Vary: s.Vary, MaxLag: s.MaxLag.Seconds(), MaxMemory: s.MaxMemory, LongWindow: s.LongWindow.Seconds()})
	}
	if err := s.Save(); err != nil {
		return err
	}
	for i := range s.Study.Searches {
		s.waiting = append(s.waiting, &s.Study.Searches[i])
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range max(s.Parallel, 1) {
		workers.Go(func() error { return s.takeTurns(ctx) })
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	s.Study.Complete = true
	return s.Save()
}

// takeTurns returns when every search that is left has a worker.
func (s *Survey) takeTurns(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.waiting) > 0 {
		search := s.waiting[0]
		s.waiting = s.waiting[1:]
		if err := s.advance(ctx, search); err != nil {
			return err
		}
		if search.Limit == "" {
			s.waiting = append(s.waiting, search)
		} else {
			s.ended++
		}
	}
	return nil
}

func (s *Survey) advance(ctx context.Context, search *results.Search) error {
	err := s.probeNextSize(ctx, search)
	if errors.Is(err, context.Canceled) || errors.Is(err, results.ErrNotSaved) {
		return err
	}
	if err != nil {
		search.Ending = results.Ending{Limit: results.FailureLimit, Reason: "it gave no sample"}
		s.Study.Failures = append(s.Study.Failures, results.Failure{Strategy: search.Strategy, Message: err.Error()})
	}
	// Which search ends first is a matter of timing, which must not show in a forecast's files.
	place := func(strategy string) int { return slices.Index(s.Study.Strategies, strategy) }
	slices.SortFunc(s.Study.Failures, func(a, b results.Failure) int { return place(a.Strategy) - place(b.Strategy) })
	slices.SortFunc(s.Study.Profiles, func(a, b results.Profile) int { return place(a.Strategy) - place(b.Strategy) })
	return s.Save()
}

func (s *Survey) probeNextSize(ctx context.Context, search *results.Search) error {
	known := s.tally(search.Probes)
	size, end := s.next(known)
	if size == 0 {
		return s.conclude(ctx, search, known, end)
	}
	run := results.Run{Strategy: search.Strategy, Size: size}
	if s.wantsLongWindow(known, size) {
		run.Window = s.LongWindow
	}
	measured, err := s.take(ctx, run, len(known[size].probes))
	if err != nil {
		return err
	}
	probe := results.Probe{Size: size, Long: run.Window > 0, Sample: measured, Peak: measured.Metrics[sample.PeakRSS]}
	probe.Passed = Fault(measured, s.MaxLag).Limit == "" && probe.Peak <= float64(s.MaxMemory)
	if s.Study.IsForecast() {
		delete(measured.Metrics, sample.PeakRSS)
	}
	search.Probes = append(search.Probes, probe)
	search.Sustained, search.Failed = s.tally(search.Probes).edge()
	return nil
}

// take gives each repeat of a size another seed, the same for every strategy.
func (s *Survey) take(ctx context.Context, run results.Run, repeat int) (sample.Sample, error) {
	if err := ctx.Err(); err != nil {
		return sample.Sample{}, err
	}
	run.Seed = s.Study.Parameters.Seed + uint64(repeat)
	next := fmt.Sprintf("%s at %d %s", run.Strategy, run.Size, s.Vary)
	if run.Window > 0 {
		next += " for " + run.Window.String()
	}
	s.Progress(s.ended, len(s.Study.Searches), next)
	s.mu.Unlock()
	defer s.mu.Lock()
	return s.Sample(ctx, run)
}

func (s *Survey) conclude(ctx context.Context, search *results.Search, known tallies, end results.Ending) error {
	if end.Limit == "" {
		var err error
		end, err = s.explain(ctx, search.Failed, known[search.Failed])
		if err != nil {
			return err
		}
	}
	if search.Sustained > 0 {
		run := results.Run{Strategy: search.Strategy, Size: search.Sustained, Profile: results.ProfileDir(search.Strategy)}
		if err := s.profile(ctx, run, known[run.Size]); err != nil {
			return err
		}
		profile := results.Profile{Strategy: search.Strategy, Dir: run.Profile}
		if s.Vary == results.VaryNodes {
			profile.Point.Nodes = run.Size
		}
		s.Study.Profiles = append(s.Study.Profiles, profile)
	}
	search.Ending = end
	return nil
}

// profile needs no further run of a forecast, whose only profile is of the blame.
func (s *Survey) profile(ctx context.Context, run results.Run, passed tally) error {
	if s.Study.IsForecast() {
		return s.WriteLag(run.Profile, passed.probes[len(passed.probes)-1].Sample)
	}
	_, err := s.take(ctx, run, 0)
	return err
}
