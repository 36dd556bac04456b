package advise

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
	_ "github.com/rmbench/rmbench/strategies"
)

const cores = 4

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // as the command does: forecasts make much garbage beside a small heap
	m.Run()
}

func newAdviser(t *testing.T, load input.Options) *Adviser {
	load.ForecastCores, load.Files = cores, new(text.Files)
	run, err := input.Resolve(load)
	require.NoError(t, err)
	return &Adviser{Load: run, MaxLag: run.Scenario.MaxLag, Forecast: runner.Measure, Parallel: 2, Progress: func(int, int, string) {}}
}

// invented is a scheduler whose capacity is a formula. Each of three operations costs a millisecond.
type invented struct {
	capacity func(run *input.Run) float64
	// spoil may change a sample, or fail its run.
	spoil func(run *input.Run, s *sample.Sample) error
	runs  atomic.Int64
}

func setCosts(t *testing.T, costs ...string) []input.CostChange {
	changes, err := input.CostSet.Parse(costs...)
	require.NoError(t, err)
	return changes
}

func (i *invented) adviser(t *testing.T, target int) *Adviser {
	a := newAdviser(t, input.Options{Scenario: "testdata/bare.yaml", Costs: setCosts(t, "propose=1ms", "grant=1ms", "kill=1ms")})
	a.Target = target
	a.Forecast = func(ctx context.Context, run *input.Run) (sample.Sample, error) {
		i.runs.Add(1)
		lag := a.MaxLag.Seconds() * float64(run.Nodes()) / i.capacity(run)
		s := sample.Sample{Verdict: sample.Sustained, Metrics: map[sample.Unit]float64{sample.P99SchedLag: lag}}
		s.Nodes = MostNodes // a formula has none of the luck that a small cluster is checked for
		s.Set(sample.Scheduler, sample.Lag{Blame: sample.Blame{Total: 1, Parts: []sample.Part{{Cause: sample.Cause{Activity: sample.Waiting, Class: "queue", HolderOp: "grant"}, Lag: 1}}}})
		s.Derive()
		if i.spoil != nil {
			err := i.spoil(run, &s)
			return s, err
		}
		return s, ctx.Err()
	}
	return a
}

func (i *invented) advise(t *testing.T, target int) *folder.Advice {
	advice, err := i.adviser(t, target).Advise(t.Context())
	require.NoError(t, err)
	return advice
}

// speed is 1 for an operation of an invented scheduler that has not been changed.
func speed(run *input.Run, op locking.Op) float64 {
	return float64(time.Millisecond) / float64(run.Scenario.CostModel.Table[op].CPU)
}

func names(changes []folder.Change) (all []string) {
	for _, c := range changes {
		all = append(all, c.String())
	}
	return all
}

func TestChangesAreRankedByWhatTheyGain(t *testing.T) {
	factors := map[string]float64{"lockfree": 3, "rwlock": 1.1, "fair": 1.029, "combining": 0.5}
	scheduler := invented{capacity: func(run *input.Run) float64 {
		capacity := 300 * speed(run, locking.OpPropose)
		if factor, ok := factors[run.Strategy.Name]; ok {
			return factor * capacity
		}
		return capacity
	}}
	advice := scheduler.advise(t, 0)

	assert.InEpsilon(t, 300, advice.Baseline.Nodes, 0.03)
	assert.Equal(t, "grant (queue lock)", advice.Baseline.Bottleneck)
	gains := advice.With(folder.Gains)
	require.Equal(t, []string{"lockfree", "propose twice as fast", "rwlock"}, names(gains), "a gain under the resolution is not ranked")
	for i, want := range []float64{3, 2, 1.1} {
		assert.InEpsilon(t, want, gains[i].Gain, 0.03)
	}
	assert.Equal(t, []string{"--cost-scale", "propose=0.5"}, gains[1].Edits.Flags())
	last := advice.Changes[len(advice.Changes)-1]
	assert.Equal(t, folder.Loses, last.Effect)
	assert.InEpsilon(t, 150, last.Nodes, 0.03)
	assert.Subset(t, names(advice.With(folder.NoGain)), []string{"fair", "kill out of its lock", "preemption on a goroutine", "4 workers", "8 cores"})
	assert.Less(t, scheduler.runs.Load(), int64(5*len(advice.Changes)), "a change that gains nothing is not searched, which takes ten runs")
	assert.Equal(t, advice, scheduler.advise(t, 0))
}

func TestAGainMustHoldWithBothSeeds(t *testing.T) {
	for lucky := uint64(1); lucky <= 2; lucky++ {
		scheduler := invented{capacity: func(run *input.Run) float64 {
			if run.Strategy.Name == "rwlock" && run.Scenario.Seed == lucky {
				return 600
			}
			return 300
		}}
		assert.Empty(t, scheduler.advise(t, 0).With(folder.Gains))
	}
}

func TestASizeThatPassesByLuckIsNoGain(t *testing.T) {
	advice := (&invented{capacity: func(*input.Run) float64 { return 300 }}).advise(t, 0)
	lucky := decide.SizeToBeat(folder.Search{Failed: advice.Baseline.Failed})
	scheduler := invented{capacity: func(run *input.Run) float64 {
		if run.Nodes() == lucky {
			return 400
		}
		return 300
	}}
	assert.Empty(t, names(scheduler.advise(t, 0).With(folder.Gains)))
}

func TestASearchThatTheSchedulerDidNotEndIsNotRanked(t *testing.T) {
	scheduler := invented{
		capacity: func(run *input.Run) float64 {
			if run.Strategy.Name == "lockfree" || run.Strategy.Name == "striped" {
				return 10 * MostNodes
			}
			return 300
		},
		spoil: func(run *input.Run, s *sample.Sample) error {
			switch name := run.Strategy.Name; {
			case name == "rwlock", name == "lockfree" && run.Nodes() > 1000:
				s.Verdict, s.Reason = sample.Invalid, "no container was granted"
			case name == "striped" && run.Nodes() > 1000:
				return errors.New("the audit failed")
			}
			return nil
		},
	}
	advice := scheduler.advise(t, 0)
	assert.Empty(t, advice.With(folder.Gains))
	unranked := advice.With(folder.Unranked)
	require.Equal(t, []string{"lockfree", "rwlock", "striped"}, names(unranked))
	assert.InEpsilon(t, 1000, unranked[0].Nodes, 0.03)
	assert.Equal(t, folder.InvalidLimit, unranked[1].Limit)
	assert.Contains(t, unranked[2].Explanation(), "the audit failed")
	assert.Zero(t, unranked[2].Nodes, "what is wrong gets no number")

	scheduler.spoil = func(_ *input.Run, s *sample.Sample) error {
		s.Verdict = sample.Invalid
		return nil
	}
	advice = scheduler.advise(t, 400)
	assert.Equal(t, folder.InvalidLimit, advice.Baseline.Limit)
	assert.Empty(t, advice.Changes)
	assert.NotEmpty(t, advice.Obstacle)
}

func TestThePathFindsChangesThatGainOnlyTogether(t *testing.T) {
	for want, capacity := range map[string]func(*input.Run) float64{
		"propose twice as fast, kill twice as fast": func(run *input.Run) float64 {
			return 300 * min(speed(run, locking.OpPropose), speed(run, locking.OpKill))
		},
		"striped, 4 workers": func(run *input.Run) float64 {
			if run.Strategy.Name == "striped" {
				return 300 * float64(run.Workers)
			}
			return 300
		},
	} {
		advice := (&invented{capacity: capacity}).advise(t, 550)
		assert.Empty(t, advice.With(folder.Gains))
		require.Equal(t, want, strings.Join(names(advice.Path), ", "))
		first, second := advice.Path[0], advice.Path[1]
		assert.True(t, first.WithNext)
		assert.Equal(t, advice.Baseline.Nodes, first.Nodes)
		assert.GreaterOrEqual(t, second.Nodes, 550)
		assert.Equal(t, first.Edits, second.Edits[:1])
		assert.Empty(t, advice.Obstacle)
	}
}

func TestThePathTakesTheBestStepUntilSomethingStandsInTheWay(t *testing.T) {
	scheduler := invented{capacity: func(run *input.Run) float64 {
		capacity := 100 * min(speed(run, locking.OpPropose), 4)
		if run.Strategy.Name == "lockfree" {
			return 1.5 * capacity
		}
		return capacity
	}}
	steps := []string{"propose twice as fast", "propose twice as fast", "lockfree"}
	advice := scheduler.advise(t, 599)
	assert.Equal(t, steps, names(advice.Path))
	assert.Empty(t, advice.Obstacle, "a target just under the limit is reached")

	advice = scheduler.advise(t, 2000)
	assert.Equal(t, steps, names(advice.Path))
	assert.Regexp(t, `^grant \(queue lock\).*even with every change`, advice.Obstacle)

	assert.Empty(t, scheduler.advise(t, 50).Path)
}

func TestAnInterruptionStartsNoMoreRuns(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	scheduler := invented{capacity: func(run *input.Run) float64 {
		if run.Strategy.Name != "global" {
			cancel()
		}
		return 300
	}}
	advice, err := scheduler.adviser(t, 5000).Advise(ctx)
	require.ErrorIs(t, err, context.Canceled)
	assert.Less(t, scheduler.runs.Load(), int64(20))

	assert.InDelta(t, 300, advice.Baseline.Nodes, 10)
	assert.Empty(t, advice.Path)
	finding := report.FindingOf(&folder.Study{Strategies: []string{"global"}, Advice: advice})
	assert.Equal(t, decide.Inconclusive, finding.Outcome)
	assert.Contains(t, finding.Answer[0], "ranking was interrupted")
}

// These are real forecasts.
func TestTheBestChangeToAnOperationNamesTheBottleneck(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a thousand forecasts")
	}
	// No baseline comes near this size, so a search that passes it has nothing more to show.
	const ceiling = 48
	var light []string
	for op := range locking.OpCount {
		light = append(light, op.String()+"=100us")
	}
	for op := range locking.OpCount {
		t.Run(op.String(), func(t *testing.T) {
			t.Parallel()
			costing := func(each time.Duration) *Adviser {
				costs := setCosts(t, append(slices.Clone(light), fmt.Sprintf("%s={each: %v}", op, each))...)
				return newAdviser(t, input.Options{Scenario: "testdata/everything.yaml", Costs: costs})
			}
			adviser := costing(heavy(t, op, costing))
			adviser.Forecast = func(ctx context.Context, run *input.Run) (sample.Sample, error) {
				o := run.Options
				if o.Strategy != "" || o.PreemptOn != nil || o.Workers != 0 || o.ForecastCores != cores {
					return sample.Sample{}, errors.New("it changes no operation, and is left out to keep the test short")
				}
				if run.Nodes() > ceiling {
					return sample.Sample{Verdict: sample.Overloaded, Nodes: MostNodes}, nil
				}
				forecast, err := runner.Measure(ctx, run)
				forecast.Nodes = MostNodes // the gain is far beyond the luck that a small cluster is checked for
				return forecast, err
			}
			advice, err := adviser.Advise(t.Context())
			require.NoError(t, err)
			require.Less(t, advice.Baseline.Nodes, ceiling*3/4)
			gains := slices.DeleteFunc(advice.With(folder.Gains), func(c folder.Change) bool { return c.Operation == "" })
			require.NotEmpty(t, gains, "%+v", advice.Baseline)
			assert.Equal(t, op.String(), gains[0].Operation)
		})
	}
}

// heavy returns a cost at which an operation holds the scheduler lock for half of the window.
// For one that takes no lock, it returns one at which the load only just keeps up.
func heavy(t *testing.T, op locking.Op, costing func(each time.Duration) *Adviser) time.Duration {
	const probe = 20 * time.Microsecond
	for each := probe; each < time.Second; each *= 4 {
		forecast, err := runner.Measure(t.Context(), costing(each).Load)
		require.NoError(t, err)
		held := 0.0
		for _, lock := range forecast.Locks {
			if lock.Op == op.String() && lock.Class == "scheduler" {
				held += lock.Hold
			}
		}
		if held > 0 {
			return time.Duration(float64(each) * 0.5 / held)
		}
		if forecast.Verdict != sample.Sustained || forecast.Late {
			return each / 2
		}
	}
	require.FailNow(t, "the load must have the operation")
	return 0
}
