// Package capacity searches for the largest cluster that each strategy sustains. It takes the runs that package search asks for.
package capacity

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/search"
)

// Survey fills a study with one search for each of its strategies.
type Survey struct {
	Study *folder.Study
	search.Rules
	// Sample takes one run. For a forecast too it gives the peak of memory, which is then not stored.
	Sample func(context.Context, folder.Run) (sample.Sample, error)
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
	waiting []*folder.Search
	// ended counts the searches that have a limit.
	ended int
	// harnessFaults remembers, for each size tried without a scheduler, what gave out. Empty is nothing.
	harnessFaults map[int]folder.Ending
}

// Run lets the searches take turns, so that drift of the machine falls on all of them. A failed run ends its
// search and is recorded in the study; only an interruption or a failure to save is an error.
func (s *Survey) Run(ctx context.Context) error {
	s.harnessFaults = map[int]folder.Ending{}
	for _, strategy := range s.Study.Strategies {
		s.Study.Searches = append(s.Study.Searches,
			folder.Search{Strategy: strategy, Vary: s.Vary, MaxLag: s.MaxLag.Seconds(), MaxMemory: s.MaxMemory, LongWindow: s.LongWindow.Seconds()})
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
		found := s.waiting[0]
		s.waiting = s.waiting[1:]
		if err := s.advance(ctx, found); err != nil {
			return err
		}
		if found.Limit == "" {
			s.waiting = append(s.waiting, found)
		} else {
			s.ended++
		}
	}
	return nil
}

func (s *Survey) advance(ctx context.Context, found *folder.Search) error {
	err := s.probeNextSize(ctx, found)
	if errors.Is(err, context.Canceled) || errors.Is(err, folder.ErrNotSaved) {
		return err
	}
	if err != nil {
		found.Ending = folder.Ending{Limit: folder.FailureLimit, Reason: "it gave no sample"}
		s.Study.Failures = append(s.Study.Failures, folder.Failure{Strategy: found.Strategy, Message: err.Error()})
	}
	// Which search ends first is a matter of timing, which must not show in a forecast's files.
	place := func(strategy string) int { return slices.Index(s.Study.Strategies, strategy) }
	slices.SortFunc(s.Study.Failures, func(a, b folder.Failure) int { return place(a.Strategy) - place(b.Strategy) })
	slices.SortFunc(s.Study.Profiles, func(a, b folder.Profile) int { return place(a.Strategy) - place(b.Strategy) })
	return s.Save()
}

func (s *Survey) probeNextSize(ctx context.Context, found *folder.Search) error {
	step, end := s.Next(found.Probes)
	if step.Size == 0 {
		return s.conclude(ctx, found, end)
	}
	measured, err := s.take(ctx, folder.Run{Strategy: found.Strategy, Size: step.Size, Seed: step.Seed, Window: step.Window})
	if err != nil {
		return err
	}
	s.Record(found, step, measured)
	if measured.OwnLocks != nil { // no other size would differ
		found.Ending = search.Fault(measured, s.MaxLag)
	}
	if s.Forecast {
		delete(measured.Metrics, sample.PeakRSS)
	}
	return nil
}

func (s *Survey) take(ctx context.Context, run folder.Run) (sample.Sample, error) {
	if err := ctx.Err(); err != nil {
		return sample.Sample{}, err
	}
	next := run.Strategy + " " + s.At(run.Size)
	if run.Window > 0 {
		next += " for " + run.Window.String()
	}
	s.Progress(s.ended, len(s.Study.Searches), next)
	s.mu.Unlock()
	defer s.mu.Lock()
	return s.Sample(ctx, run)
}

func (s *Survey) conclude(ctx context.Context, found *folder.Search, end folder.Ending) error {
	if end.Limit == folder.SchedulerLimit && !s.Forecast { // a forecast has no run without a scheduler
		fault, err := s.harnessFault(ctx, found.Failed)
		if err != nil {
			return err
		}
		if fault.Limit != "" {
			end = folder.Ending{Limit: folder.HarnessLimit, Reason: s.At(found.Failed) + ", even with no scheduler, " + fault.Reason}
		}
	}
	if found.Sustained > 0 {
		profile := folder.Profile{Strategy: found.Strategy, Dir: folder.ProfileDir(found.Strategy)}
		if err := s.profile(ctx, found, profile.Dir); err != nil {
			return err
		}
		if s.Vary == folder.VaryNodes {
			profile.Point.Nodes = found.Sustained
		}
		s.Study.Profiles = append(s.Study.Profiles, profile)
	}
	found.Ending = end
	return nil
}

// profile needs no further run of a forecast, whose only profile is of the blame.
func (s *Survey) profile(ctx context.Context, found *folder.Search, dir string) error {
	if s.Forecast {
		passed := slices.IndexFunc(found.Probes, func(p folder.Probe) bool { return p.Size == found.Sustained })
		return s.WriteLag(dir, found.Probes[passed].Sample)
	}
	_, err := s.take(ctx, folder.Run{Strategy: found.Strategy, Size: found.Sustained, Seed: s.Seed, Profile: dir})
	return err
}

// harnessFault runs the harness alone. One pass clears it, since a stall can spoil a run but not improve one.
func (s *Survey) harnessFault(ctx context.Context, size int) (folder.Ending, error) {
	fault, known := s.harnessFaults[size]
	for repeat := uint64(0); !known && repeat < search.Quorum; repeat++ {
		measured, err := s.take(ctx, folder.Run{Strategy: sample.NoScheduler, Size: size, Seed: s.Seed + repeat})
		if err != nil {
			return folder.Ending{}, err
		}
		if measured.Verdict == sample.Invalid {
			measured.Verdict = sample.Sustained // nothing is scheduled without a scheduler
		}
		fault = search.Fault(measured, s.MaxLag)
		known = fault.Limit == ""
	}
	s.harnessFaults[size] = fault
	return fault, nil
}
