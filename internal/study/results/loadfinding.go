package results

import (
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// remarks say what became of the load.
func (s *Study) remarks() []string {
	if s.Advice != nil {
		return s.Advice.Remarks
	}
	if len(s.Searches) == 0 {
		return sample.Remarks(s.Runs()...)
	}
	var runs []*sample.Sample
	for _, search := range s.Searches {
		runs = append(runs, search.Reported()...)
	}
	return sample.Remarks(runs...)
}

// noteOwnLocks says why a forecast has no verdict on some strategies, and puts first the command that measures them.
func (s *Study) noteOwnLocks(f *Finding, at Point) {
	var strategies, locks []string
	for _, run := range s.Runs() {
		if run.OwnLocks != nil && !slices.Contains(strategies, run.Strategy) {
			strategies = append(strategies, run.Strategy)
			locks = append(locks, run.OwnLocks...)
		}
	}
	if strategies == nil {
		return
	}
	measured := s.asMeasured()
	at.ForecastCores = 0
	switch {
	case len(s.Searches) > 0:
		f.Next = measured.command("capacity", at, "--strategies", s.names(s.Strategies...), "--vary", string(s.Searches[0].Vary), "--max-lag", sample.Exact(s.Searches[0].MaxLag))
	case s.Count > 0:
		f.Next = measured.command("compare", at, "--strategies", s.names(s.Strategies...), "--metric", string(s.Parameters.Headline()))
	default:
		f.Next = measured.command("run", at, "--strategy", s.Strategies[0])
		return // its answer is the reason
	}
	f.warn("There is no verdict on %s. A forecast does not run the code of %s, so it cannot tell how long that lock makes a goroutine wait. Measure it.",
		words.List(strategies), words.List(slices.Compact(slices.Sorted(slices.Values(locks)))))
}

// asMeasured is a copy from which to make commands that measure.
func (s *Study) asMeasured() *Study {
	measured := *s
	measured.Parameters.ForecastCores = 0
	measured.Load = slices.DeleteFunc(slices.Clone(s.Load), func(flag string) bool { return strings.HasPrefix(flag, "--forecast-cores=") })
	return &measured
}
