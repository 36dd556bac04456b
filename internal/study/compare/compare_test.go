package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// rig records a comparison's runs, and how many samples its last save held.
type rig struct {
	Comparison
	runs  []folder.Run
	saved int
}

func newRig(count int, outcome func(nth int, run folder.Run) error, strategies ...string) *rig {
	r := &rig{}
	study := &folder.Study{Strategies: Labels(strategies), Count: count, Parameters: folder.Parameters{Seed: 7}}
	r.Comparison = Comparison{
		Study: study, Strategies: strategies, Progress: func(int, int, string) {},
		Save: func() error { r.saved = len(study.Samples); return nil },
		Sample: func(_ context.Context, run folder.Run) (sample.Sample, error) {
			r.runs = append(r.runs, run)
			measured := sample.Sample{Strategy: run.Strategy, Nodes: run.Point.Nodes, Procs: run.Point.Procs}
			return measured, outcome(len(r.runs), run)
		},
	}
	return r
}

func succeed(int, folder.Run) error { return nil }

func TestRoundsRotateAndShareASeed(t *testing.T) {
	r := newRig(3, succeed, "a", "b", "c")
	require.NoError(t, r.Run(t.Context()))
	var order []string
	for _, run := range r.runs {
		order = append(order, fmt.Sprintf("%.1s%d%s", run.Strategy, run.Seed, run.Profile))
	}
	assert.Equal(t, []string{
		"a7", "b7", "c7", "n7", "b8", "c8", "a8", "n8", "c9", "a9", "b9", "n9", "a7profiles/a", "b7profiles/b", "c7profiles/c",
	}, order)
	assert.Equal(t, 12, r.saved, "a profiled run is no sample")
	assert.Len(t, r.Study.Profiles, 3)
	assert.True(t, r.Study.Complete)
}

func TestRepeatedStrategyGetsItsOwnRow(t *testing.T) {
	r := newRig(6, succeed, "a", "a", "a")
	require.NoError(t, r.Run(t.Context()))
	for _, label := range []string{"a", "a.2", "a.3"} {
		assert.Len(t, r.Study.SamplesOf(label, folder.Point{}), 6, label)
	}
	for _, run := range r.runs {
		assert.Contains(t, []string{"a", sample.NoScheduler}, run.Strategy)
	}
}

func TestSweepSamplesEveryCombination(t *testing.T) {
	r := newRig(2, succeed, "a", "b")
	r.Study.Axes = folder.Axes{Nodes: []int{10, 20}, Procs: []int{1, 2, 4}}
	require.NoError(t, r.Run(t.Context()))
	tables := decide.Of(r.Study).Tables
	require.Len(t, tables, 6)
	for _, table := range tables {
		assert.Len(t, table.Rows[1].Samples, 2)
	}
	assert.Equal(t, folder.Point{Nodes: 20, Procs: 4}, r.Study.Profiles[0].Point)
}

func TestCrashRetiresOneStrategy(t *testing.T) {
	r := newRig(6, func(_ int, run folder.Run) error {
		if run.Strategy == "b" && run.Seed > 7 {
			return errors.New("boom")
		}
		return nil
	}, "a", "b")
	require.NoError(t, r.Run(t.Context()))
	assert.Equal(t, []folder.Failure{{Strategy: "b", Message: "boom"}}, r.Study.Failures)
	assert.Len(t, r.Study.SamplesOf("a", folder.Point{}), 6)
	assert.Equal(t, decide.Failed, decide.Of(r.Study).Tables[0].Rows[1].Standing())
}

func TestInterruptionKeepsFinishedSamples(t *testing.T) {
	r := newRig(6, func(nth int, _ folder.Run) error {
		if nth == 5 {
			return context.Canceled
		}
		return nil
	}, "a", "b")
	require.ErrorIs(t, r.Run(t.Context()), context.Canceled)
	assert.Equal(t, 4, r.saved)
	assert.Empty(t, r.Study.Failures)
	assert.False(t, r.Study.Complete)
}

func TestDefaultCountLeavesAFindingPossible(t *testing.T) {
	assert.Equal(t, 8, DefaultCount(6, folder.Axes{}))
	assert.Equal(t, 7, LeastCount(6, folder.Axes{Nodes: []int{1, 2, 3}, Procs: []int{1, 2}}))
}

func TestForecastsRunSideBySideAndAreStoredInOrder(t *testing.T) {
	r := newRig(2, succeed, "a", "b")
	r.Study.Parameters.ForecastCores, r.Parallel = 8, 2
	var runs atomic.Int32
	secondEnded := make(chan struct{})
	r.Sample = func(_ context.Context, run folder.Run) (sample.Sample, error) {
		runs.Add(1)
		if run.Seed == 7 && run.Strategy == "a" {
			<-secondEnded
		} else if run.Seed == 7 {
			defer close(secondEnded)
		}
		return sample.Sample{Seed: run.Seed}, nil
	}
	require.NoError(t, r.Run(t.Context()))
	assert.Equal(t, []sample.Sample{{Strategy: "a", Seed: 7}, {Strategy: "b", Seed: 7}, {Strategy: "b", Seed: 8}, {Strategy: "a", Seed: 8}}, r.Study.Samples)
	assert.EqualValues(t, 4, runs.Load(), "there is no noise floor, and no run for profiles")
	assert.Equal(t, []folder.Profile{{Strategy: "a", Dir: "profiles/a"}, {Strategy: "b", Dir: "profiles/b"}}, r.Study.Profiles)
}

func TestAFailedWriteIsNoFaultOfAStrategy(t *testing.T) {
	r := newRig(6, func(int, folder.Run) error { return folder.ErrNotSaved }, "a", "b")
	require.ErrorIs(t, r.Run(t.Context()), folder.ErrNotSaved)
	assert.Empty(t, r.Study.Failures)
	assert.Len(t, r.runs, 1)
}

func TestAQuickComparisonPlansUnderAMinute(t *testing.T) {
	const window = 3 * time.Second
	for _, strategies := range [][]string{{"a", "b", "c", "d"}, {"a", "b", "c"}, {"a", "a"}} {
		r := newRig(QuickCount(len(strategies), window), succeed, strategies...)
		r.Quick = true
		require.NoError(t, r.Run(t.Context()))
		var planned time.Duration
		for _, run := range r.runs {
			planned += cmp.Or(run.Window, window) + 250*time.Millisecond
		}
		assert.Less(t, planned, time.Minute)
		assert.GreaterOrEqual(t, r.Study.Count, 4)
		assert.Len(t, r.Study.Profiles, len(strategies))
		assert.NotNil(t, decide.Of(r.Study).Tables[0].Floor)
	}
}

func TestAnInterruptionKeepsAForecastThatEndedAheadOfItsTurn(t *testing.T) {
	r := newRig(2, succeed, "a", "b")
	r.Study.Parameters.ForecastCores, r.Parallel = 8, 2
	r.Sample = func(_ context.Context, run folder.Run) (sample.Sample, error) {
		if run.Strategy == "a" {
			return sample.Sample{}, context.Canceled
		}
		return sample.Sample{Seed: run.Seed}, nil
	}
	require.ErrorIs(t, r.Run(t.Context()), context.Canceled)
	assert.Equal(t, []sample.Sample{{Strategy: "b", Seed: 7}}, r.Study.Samples)
}
