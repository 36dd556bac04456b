package capacity

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/internal/study/search"
)

const (
	maxMemory = 1 << 30
	unbounded = 1 << 40
)

// machine is a scheduler whose lag jumps above a known size.
type machine struct {
	capacity, floorCapacity, largest int
	bytesPerNode                     float64
	// alter changes the nth run's outcome.
	alter func(nth int, measured *sample.Sample) error
	runs  []folder.Run
}

func newMachine(capacity int) *machine {
	return &machine{capacity: capacity, floorCapacity: unbounded, largest: 1_000_000}
}

func (m *machine) sample(_ context.Context, run folder.Run) (sample.Sample, error) {
	m.runs = append(m.runs, run)
	measured := sample.Sample{Verdict: sample.Sustained, Nodes: run.Size, Metrics: map[sample.Unit]float64{
		sample.P99Lag: 0.001, sample.PeakRSS: 20<<20 + m.bytesPerNode*float64(run.Size),
	}}
	if run.Size > m.floorCapacity || run.Strategy != sample.NoScheduler && run.Size > m.capacity {
		measured.Metrics[sample.P99Call] = 0.2
	}
	if m.alter == nil {
		return measured, nil
	}
	err := m.alter(len(m.runs), &measured)
	return measured, err
}

func (m *machine) survey() *Survey {
	return &Survey{
		Study: &folder.Study{Strategies: []string{"a"}}, Sample: m.sample,
		Save: func() error { return nil }, Progress: func(int, int, string) {},
		Rules: search.Rules{
			Vary: folder.VaryNodes, Start: 1000, MaxLag: 50 * time.Millisecond, MaxMemory: maxMemory,
			Accept: func(size int) error {
				if size > m.largest {
					return errors.New("too many nodes")
				}
				return nil
			},
		},
	}
}

func (m *machine) search(t require.TestingT) folder.Search {
	survey := m.survey()
	require.NoError(t, survey.Run(context.Background()))
	return survey.Study.Searches[0]
}

func TestBracketHoldsTheCapacityDespiteOneOddRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(rapid.IntRange(20, 500_000).Draw(t, "capacity"))
		odd := rapid.IntRange(0, 15).Draw(t, "odd run")
		m.alter = func(nth int, measured *sample.Sample) error {
			if nth == odd {
				measured.Metrics[sample.P99Call] = 0.2 - measured.Metrics[sample.P99Call]
			}
			return nil
		}
		search := m.search(t)
		assert.Equal(t, folder.SchedulerLimit, search.Limit)
		assert.LessOrEqual(t, search.Sustained, m.capacity)
		assert.Greater(t, search.Failed, m.capacity)
		assert.LessOrEqual(t, float64(search.Failed), decide.MeasuredResolution*float64(search.Sustained))
		assert.Contains(t, search.Reason, "p99 call latency reached 200 ms")
	})
}

func TestQuietSearchTakesFewRuns(t *testing.T) {
	m := newMachine(5000)
	var sizes []int
	for _, probe := range m.search(t).Probes {
		sizes = append(sizes, probe.Size)
	}
	assert.Equal(t, []int{1000, 2000, 4000, 8000, 5657, 4757, 5657, 4757}, sizes)
	assert.Equal(t, folder.Run{Strategy: "a", Size: 4757, Profile: "profiles/a"}, m.runs[len(m.runs)-1])
}

func TestNoRunStartsPastTheMemoryLimit(t *testing.T) {
	m := newMachine(unbounded)
	m.bytesPerNode = 10_000
	search := m.search(t)
	assert.Equal(t, folder.MemoryLimit, search.Limit)
	assert.Greater(t, search.Sustained, 80_000)
	for _, probe := range search.Probes {
		assert.LessOrEqual(t, probe.Peak, float64(maxMemory))
	}
}

func TestWhatEndsASearch(t *testing.T) {
	above := func(size int, change func(*sample.Sample) error) func(*machine) {
		return func(m *machine) {
			m.alter = func(_ int, measured *sample.Sample) error {
				if measured.Nodes > size {
					return change(measured)
				}
				return nil
			}
		}
	}
	for _, c := range []struct {
		prepare         func(*machine)
		limit           folder.Limit
		bracket, reason string
	}{
		{func(m *machine) { m.largest = 3000 }, folder.SizeLimit, "at least 3,000 nodes", "too many nodes"},
		{func(m *machine) { m.floorCapacity = 4000 }, folder.HarnessLimit, "at least 4,000 nodes", "even with no scheduler"},
		{func(m *machine) { m.capacity = 0 }, folder.SchedulerLimit, "under 15 nodes", "call latency"},
		{func(m *machine) { m.bytesPerNode = 2 << 20 }, folder.MemoryLimit, "no result", "over the limit of 1.0 GiB"},
		{above(4000, func(s *sample.Sample) error {
			s.Verdict, s.Reason, s.HarnessBound = sample.Overloaded, "behind", true
			return nil
		}), folder.HarnessLimit, "at least 4,000 nodes", "overloaded (behind)"},
		{above(4000, func(s *sample.Sample) error { s.Verdict = sample.Invalid; return nil }), folder.InvalidLimit, "at least 4,000 nodes", "invalid"},
		{above(4000, func(*sample.Sample) error { return errors.New("boom") }), folder.FailureLimit, "no result", "no sample"},
	} {
		m := newMachine(50_000)
		c.prepare(m)
		search := m.search(t)
		assert.Equal(t, c.limit, search.Limit)
		assert.Equal(t, c.bracket, report.Bracket(search))
		assert.Contains(t, search.Reason, c.reason)
	}
}

func TestInterruptionKeepsTheProbes(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m := newMachine(50_000)
	m.alter = func(nth int, _ *sample.Sample) error {
		if nth == 3 {
			cancel()
		}
		return nil
	}
	survey := m.survey()
	require.ErrorIs(t, survey.Run(ctx), context.Canceled)
	assert.Len(t, survey.Study.Searches[0].Probes, 3)
	assert.Empty(t, survey.Study.Searches[0].Limit)
}

func TestEveryQueueIsHeldToTheBound(t *testing.T) {
	for _, queue := range sample.Stations() {
		m := newMachine(50_000)
		m.alter = func(nth int, measured *sample.Sample) error {
			if measured.Nodes > 4000 && m.runs[nth-1].Strategy != sample.NoScheduler {
				measured.Metrics[queue.P99()] = 0.06
			}
			return nil
		}
		search := m.search(t)
		assert.Equal(t, "4,000 to 4,757 nodes", report.Bracket(search))
		assert.Contains(t, search.Reason, queue.P99().Label()+" reached 60 ms")
	}
}

func TestTheSizeReportedHasLastedTheLongWindow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lasting := rapid.IntRange(100, 100_000).Draw(t, "lasting")
		m := newMachine(lasting * rapid.IntRange(1, 5).Draw(t, "flattery of a short window"))
		m.alter = func(nth int, measured *sample.Sample) error {
			if m.runs[nth-1].Window > 0 && measured.Nodes > lasting {
				measured.Verdict = sample.Overloaded
			}
			return nil
		}
		survey := m.survey()
		survey.LongWindow = 10 * time.Second
		require.NoError(t, survey.Run(context.Background()))
		search := survey.Study.Searches[0]
		assert.LessOrEqual(t, search.Sustained, lasting)
		assert.Greater(t, search.Failed, lasting)
		assert.LessOrEqual(t, float64(search.Failed), decide.MeasuredResolution*float64(search.Sustained))
		assert.True(t, slices.ContainsFunc(search.Probes, func(p folder.Probe) bool { return p.Size == search.Sustained && p.Long && p.Passed }))
	})
}

func TestAStallDoesNotFailTheLongWindow(t *testing.T) {
	m, stalled := newMachine(5000), false
	m.alter = func(nth int, measured *sample.Sample) error {
		if m.runs[nth-1].Window > 0 && !stalled {
			measured.Metrics[sample.P99Lag], stalled = 0.2, true
		}
		return nil
	}
	survey := m.survey()
	survey.LongWindow = 10 * time.Second
	require.NoError(t, survey.Run(t.Context()))
	assert.True(t, stalled)
	assert.Equal(t, "4,757 to 5,657 nodes", report.Bracket(survey.Study.Searches[0]))
}

func TestForecastSearchesRunSideBySide(t *testing.T) {
	machines := map[string]*machine{"a": newMachine(5000), "b": newMachine(unbounded)}
	machines["b"].bytesPerNode = 100_000
	survey := machines["a"].survey()
	survey.Study.Strategies, survey.Forecast, survey.Parallel = []string{"a", "b"}, true, 2
	secondEnded, written := make(chan struct{}), map[string]int{}
	end := sync.OnceFunc(func() { close(secondEnded) })
	survey.WriteLag = func(dir string, forecast sample.Sample) error {
		written[dir] = forecast.Nodes
		end()
		return nil
	}
	survey.Sample = func(ctx context.Context, run folder.Run) (sample.Sample, error) {
		if run.Strategy == "a" {
			<-secondEnded
		}
		return machines[run.Strategy].sample(ctx, run)
	}
	require.NoError(t, survey.Run(t.Context()))

	a, b := survey.Study.Searches[0], survey.Study.Searches[1]
	assert.Equal(t, "4,968 to 5,077 nodes", report.Bracket(a))
	assert.Len(t, machines["a"].runs, 12, "a second seed at each end, one spot check, no noise floor and no run for profiles")
	assert.Equal(t, folder.MemoryLimit, b.Limit)
	assert.NotContains(t, b.Probes[0].Sample.Metrics, sample.PeakRSS)
	assert.Equal(t, map[string]int{"profiles/a": 4968, "profiles/b": b.Sustained}, written)
	assert.Equal(t, "a", survey.Study.Profiles[0].Strategy)
}

func TestAForecastResolvesToThreePercent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(rapid.IntRange(100, 500_000).Draw(t, "capacity"))
		survey := m.survey()
		survey.Forecast = true
		survey.WriteLag = func(string, sample.Sample) error { return nil }
		require.NoError(t, survey.Run(context.Background()))
		search := survey.Study.Searches[0]
		assert.LessOrEqual(t, search.Sustained, m.capacity)
		assert.Greater(t, search.Failed, m.capacity)
		assert.LessOrEqual(t, float64(search.Failed), 1.03*float64(search.Sustained))
	})
}

func TestAForecastMustLastTheLongWindowWithBothSeeds(t *testing.T) {
	for weaker := range uint64(2) {
		survey := newMachine(unbounded).survey()
		survey.Forecast, survey.LongWindow = true, time.Minute
		survey.WriteLag = func(string, sample.Sample) error { return nil }
		survey.Sample = func(ctx context.Context, run folder.Run) (sample.Sample, error) {
			assert.Equal(t, time.Minute, run.Window)
			if run.Seed == weaker {
				return newMachine(3000).sample(ctx, run)
			}
			return newMachine(5000).sample(ctx, run)
		}
		require.NoError(t, survey.Run(t.Context()))
		assert.InEpsilon(t, 3000, survey.Study.Searches[0].Sustained, 0.03)
	}
}
