package dispatch

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// YARN-11878.
func TestWhatIsLeftWaitingCounts(t *testing.T) {
	s := newStage(ms / 2)
	s.receive = costing(ms)
	s.deliver = func(a *kit.Actor, _ NodeEvent, _ *core.Reply) { s.hold(a, locking.OpHeartbeat, 0) }
	got := s.measure(t, 10*time.Second)

	assert.Equal(t, sample.Overloaded, got.Verdict)
	assert.Regexp(t, "^the dispatcher ended .* behind, with 10000 waiting$", got.Reason)
	assert.True(t, got.HarnessBound)
	assert.InDelta(t, 10_000, got.Metrics[sample.MaxBacklog], 1)
	assert.InDelta(t, 1000, got.Metrics[sample.EventRate], 0)
	assert.InDelta(t, 0, got.Metrics[sample.LockWait], 0)
	// Both the handled and the waiting have lags spread evenly up to 5 s, so only the sum shows that all count.
	assert.InEpsilon(t, 4.95, got.Metrics[sample.P99Lag], 0.002)
	assert.InEpsilon(t, 20_000*2.5, got.Of(sample.Dispatcher).Blame.Total, 0.001)
}

func TestAStallThatOutlastsTheWindowIsInThePercentiles(t *testing.T) {
	s := newStage(ms)
	s.receive = stallAt(200*ms, time.Minute)
	got := s.measure(t, time.Second)
	assert.Equal(t, sample.Overloaded, got.Verdict)
	assert.InEpsilon(t, 0.299, got.Metrics[sample.P50Lag], 0.002)
	assert.InEpsilon(t, 0.799, got.Metrics[sample.MaxLag], 0.002)
	assert.InDelta(t, 1, got.Duration, 0)
}

// wrk2's README.
func TestOneStallDelaysEverythingBehindIt(t *testing.T) {
	s := newStage(5 * ms)
	s.receive = stallAt(10*time.Second, 1400*ms)
	got := s.measure(t, 30*time.Second)
	assert.Equal(t, sample.Sustained, got.Verdict, got.Reason)
	assert.InEpsilon(t, 1.1, got.Metrics[sample.P99Lag], 0.01)
	assert.InDelta(t, 0, got.Metrics[sample.P50Lag], 0)
}

// Kubernetes PR 117230.
func TestRatesAreOverTheWholeWindow(t *testing.T) {
	s := newStage(0)
	for range 10 {
		s.addClient(kit.RoleApplication, 0, time.Hour, func(*kit.Actor) {})
	}
	s.addClient(kit.RoleApplication, 4*time.Second, 50*ms, func(*kit.Actor) {})
	assert.InDelta(t, 6, s.measure(t, 5*time.Second).Metrics[sample.EventRate], 0)
}

func TestEveryStationCountsInTheVerdict(t *testing.T) {
	slowClient := func(role kit.Role) func(*stage) {
		return func(s *stage) { s.addClient(role, 0, ms, func(*kit.Actor) { time.Sleep(2 * ms) }) }
	}
	for station, c := range map[string]struct {
		slow func(*stage)
		unit sample.Unit
	}{
		"a scheduler worker":      {func(s *stage) { s.deliver = onWorker(costing(2 * ms)) }, sample.P99SchedLag},
		"the applications' calls": {slowClient(kit.RoleApplication), sample.P99Call},
		"the reservation client":  {slowClient(kit.RoleReservation), sample.P99Call},
		"the readers":             {slowClient(kit.RoleReader), sample.P99Report},
		"the preemption goroutine": {func(s *stage) {
			s.PreemptOn, s.PreemptEvery, s.scan = locking.OnGoroutine, ms, ordering(core.MakeRoom)
			s.apply = func(*kit.Actor, core.Order) { time.Sleep(2 * ms) }
		}, sample.P99PreemptLag},
	} {
		t.Run(station, func(t *testing.T) {
			s := newStage(ms)
			c.slow(s)
			got := s.measure(t, time.Second)
			assert.Equal(t, sample.Overloaded, got.Verdict)
			assert.Regexp(t, "^"+station+" ended .* behind, with 500 waiting$", got.Reason)
			assert.False(t, got.HarnessBound)
			assert.InDelta(t, 0, got.Metrics[sample.MaxLag], 0, "the dispatcher is punctual")
			assert.InEpsilon(t, 0.495, got.Metrics[c.unit], 0.01)
		})
	}
}

// fakePlacer always has asks pending. It finds one for every node that has room.
type fakePlacer struct {
	search, commit time.Duration
	hasRoom        func() bool
}

func (fakePlacer) Totals() core.Totals { return core.Totals{Queues: []core.Status{{Pending: 10_000}}} }

func (fakePlacer) HasPending(*kit.Actor) bool { return true }

func (p fakePlacer) Search(*kit.Actor, core.NodeID) core.Found {
	time.Sleep(p.search)
	if p.hasRoom() {
		return core.Found{Placement: new(core.Placement)}
	}
	return core.Found{}
}

func (p fakePlacer) Commit(*kit.Actor, *core.Placement, *core.Reply) { time.Sleep(p.commit) }

func TestAsynchronousSchedulingCountsInTheVerdict(t *testing.T) {
	oneIn := func(n int) func() bool {
		searches := 0
		return func() bool {
			searches++
			return searches%n == 0
		}
	}
	for name, c := range map[string]struct {
		fakePlacer
		reason string
	}{
		"all is well":              {fakePlacer{ms / 10, ms / 10, oneIn(7)}, ""},
		"a pass is slow":           {fakePlacer{ms, ms / 10, oneIn(7)}, ""},
		"asks always wait":         {fakePlacer{ms / 10, 0, oneIn(1)}, "the searchers fell behind"},
		"a search stalls":          {fakePlacer{time.Minute, 0, oneIn(7)}, "the searchers fell behind"},
		"the committer falls back": {fakePlacer{ms / 10, 5 * ms, oneIn(7)}, "the committer ended"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(10 * ms)
			s.Async = &Async{Async: core.Async{Threads: 1, Interval: 5 * ms}, Placer: c.fakePlacer, Nodes: 100, Heartbeat: time.Second}
			got := s.measure(t, 4*time.Second)
			if c.reason == "" {
				assert.Equal(t, sample.Sustained, got.Verdict, got.Reason)
				return
			}
			assert.Equal(t, sample.Overloaded, got.Verdict)
			assert.Contains(t, got.Reason, c.reason)
			assert.Equal(t, sample.Placements, got.Behind)
			if c.search < time.Minute {
				assert.Greater(t, got.Metrics[sample.P99Worst], 0.4)
			}
		})
	}
}

func TestAPassingStallIsNotOverload(t *testing.T) {
	for name, plant := range map[string]func(*stage){
		"in the middle": func(s *stage) { s.deliver = onWorker(stallAt(200*ms, 400*ms)) },
		"at the end":    func(s *stage) { s.deliver = onWorker(stallAt(900*ms, 400*ms)) },
		"of a station that was idle until then": func(s *stage) {
			s.receive = stallAt(900*ms, 50*ms)
			s.PreemptOn, s.PreemptFrom, s.PreemptEvery = locking.OnGoroutine, 910*ms, time.Hour
			s.scan = ordering(core.MakeRoom, core.MakeRoom)
			s.apply = func(*kit.Actor, core.Order) { time.Sleep(100 * ms) }
		},
		"of a client with few calls": func(s *stage) {
			s.addClient(kit.RoleReader, 700*ms, 200*ms, func(*kit.Actor) { time.Sleep(400 * ms) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(ms)
			plant(s)
			got := s.measure(t, time.Second)
			assert.Equal(t, sample.Sustained, got.Verdict, got.Reason)
		})
	}
}

func TestCoalescingCannotHideADrowningWorker(t *testing.T) {
	s := newStage(ms)
	s.nodes, s.coalesce, s.deliver = 2, true, onWorker(costing(2*ms+time.Microsecond))
	got := s.measure(t, time.Second)
	assert.Less(t, got.Metrics[sample.P99SchedLag], onTime.Seconds())
	assert.InDelta(t, 500, got.Metrics[sample.Coalesced], 3)
	assert.Equal(t, sample.Overloaded, got.Verdict)
	assert.Regexp(t, `missed \d+ of 1000 heartbeats`, got.Reason)
}

func TestAFewCoalescedHeartbeatsAreOnlyCounted(t *testing.T) {
	s, delivered := newStage(ms), 0
	s.nodes, s.coalesce = 10, true
	s.deliver = onWorker(func(e NodeEvent) {
		delivered++
		stallAt(100*ms, 50*ms+ms/2)(e)
	})
	got := s.measure(t, time.Second)
	assert.Equal(t, sample.Sustained, got.Verdict, got.Reason)
	assert.InDelta(t, 40, got.Metrics[sample.Coalesced], 0)
	assert.Equal(t, 960, delivered)
}

func TestTheBacklogLimitCutsARunShort(t *testing.T) {
	for station, slow := range map[string]func(*stage){
		"a scheduler worker": func(s *stage) { s.deliver = onWorker(stallAt(0, time.Second)) },
		"the dispatcher":     func(s *stage) { s.receive = costing(2 * ms) },
	} {
		s := newStage(ms)
		slow(s)
		d := s.driver()
		d.limits.backlog = 500
		got := measure(t, d, time.Minute)
		assert.Equal(t, sample.Overloaded, got.Verdict)
		assert.Contains(t, got.Reason, "the backlog of "+station+" passed 500 events")
		assert.Less(t, got.Duration, 3.0)
	}
}

func TestAHopelessScheduleIsNotCountedToItsEnd(t *testing.T) {
	for _, slow := range []func(*stage){
		func(s *stage) { s.gap, s.receive = 1, costing(time.Minute) },
		func(s *stage) {
			s.addClient(kit.RoleReader, 0, 1, func(*kit.Actor) { time.Sleep(time.Minute) })
		},
	} {
		s := newStage(0)
		slow(s)
		d := s.driver()
		d.limits.left = 1000
		assert.Contains(t, measure(t, d, time.Minute).Reason, "with 1000 waiting, and more")
	}
}

func TestNoLoadHasNoLatencies(t *testing.T) {
	got := newStage(0).measure(t, time.Second)
	assert.Equal(t, sample.Sustained, got.Verdict)
	assert.NotContains(t, got.Metrics, sample.P99Lag)
	assert.Empty(t, got.Of(sample.Dispatcher).Curve)
	for unit, value := range got.Metrics {
		assert.Zero(t, value, unit)
	}
}

func TestActiveReservationsAreAMeanOverTheWindowOnly(t *testing.T) {
	s := newStage(0)
	s.planStep = time.Second
	s.follow = func(now time.Duration) int { return 10 * int(now/time.Second) }
	d := s.driver()
	require.NoError(t, d.Play(t.Context(), 1500*ms))
	got := measure(t, d, 3500*ms)
	assert.InDelta(t, (10*0.5+20+30*0.5)/2, got.Metrics[sample.ActiveReservations], 1e-9)
}

func TestTheTimelineWidensAndKeepsTheWorst(t *testing.T) {
	s := newStage(10 * ms)
	s.receive = stallAt(time.Second, 205*ms)
	got := s.measure(t, 20*time.Second)
	require.Len(t, got.Of(sample.Dispatcher).Timeline, 250)
	for i, slice := range got.Of(sample.Dispatcher).Timeline {
		want := map[int]sample.Slice{12: {Lag: 0.195, Backlog: 3}, 13: {Lag: 0.165, Backlog: 11}, 14: {Lag: 0.085, Backlog: 19}, 15: {Lag: 0.005, Backlog: 20}}[i]
		assert.InDelta(t, 0.08*float64(i), slice.At, 1e-9)
		assert.InDelta(t, want.Lag, slice.Lag, 1e-9, i)
		assert.Equal(t, max(want.Backlog, 1), slice.Backlog, i)
	}
}

func TestSkippingOverAQuarterOfTheRoundsIsOverload(t *testing.T) {
	for takes, reason := range map[time.Duration]string{120 * ms: "", 900 * ms: "17 of 20 preemption rounds were skipped"} {
		s := newStage(0)
		s.PreemptEvery = 100 * ms
		s.scan = func(*kit.Actor, time.Duration) []core.Order { time.Sleep(takes); return nil }
		got := s.measure(t, 2*time.Second)
		assert.Equal(t, reason, got.Reason)
		assert.Equal(t, reason != "", got.Verdict == sample.Overloaded)
	}
}

func TestARoundThatIsStillRunningAtTheCloseMakesThoseBehindItLate(t *testing.T) {
	s := newStage(0)
	s.PreemptEvery = time.Second
	s.scan = func(*kit.Actor, time.Duration) []core.Order { time.Sleep(7 * time.Second); return nil }
	assert.Equal(t, "1 of 2 preemption rounds were skipped", s.measure(t, 1900*ms).Reason)
}

func TestTheFollowerRestsAndItsLagDecides(t *testing.T) {
	for takes, want := range map[time.Duration]struct {
		steps   int
		lag     float64
		verdict sample.Verdict
	}{
		0:               {10, 0, sample.Sustained},
		400 * ms:        {8, 0.8, sample.Sustained}, // a reservation that just misses a step waits for that, the rest, and the next
		600 * ms:        {7, 1.2, sample.Overloaded},
		time.Minute / 2: {1, 9, sample.Overloaded}, // still running at the close
	} {
		s, steps := newStage(0), 0
		s.planStep = time.Second
		s.follow = func(time.Duration) int {
			steps++
			time.Sleep(takes)
			return 0
		}
		got := s.measure(t, 10*time.Second)
		assert.Equal(t, want.steps, steps, takes)
		assert.InDelta(t, want.lag, got.Metrics[sample.P99PlanLag], 0.01, takes)
		assert.Equal(t, want.verdict, got.Verdict, takes)
		assert.NotContains(t, got.Metrics, sample.P99Worst)
	}
}

func TestAP99OfFewEventsIsTheSlowest(t *testing.T) {
	s, calls := newStage(0), 0
	s.addClient(kit.RoleReader, 0, 10*ms, func(*kit.Actor) {
		if calls++; calls == 5 {
			time.Sleep(8 * ms)
		}
	})
	got := s.measure(t, 800*ms)
	assert.InEpsilon(t, 0.008, got.Metrics[sample.P99Report], 0.002)
	assert.EqualValues(t, 80, got.Events[sample.P99Worst])
}

func TestASustainedRunThatIsLateIsMarked(t *testing.T) {
	for stall, late := range map[time.Duration]bool{20 * ms: false, 200 * ms: true} {
		s := newStage(ms)
		s.deliver = onWorker(stallAt(100*ms, stall))
		got := s.measure(t, time.Second)
		assert.Equal(t, sample.Sustained, got.Verdict)
		assert.Equal(t, late, got.Late)
		assert.InDelta(t, got.Metrics[sample.P99SchedLag], got.Metrics[sample.P99Worst], 0)
	}
}

func TestAnOverloadedRunNamesItsStation(t *testing.T) {
	s := newStage(ms)
	s.addClient(kit.RoleReader, 0, ms, func(*kit.Actor) { time.Sleep(2 * ms) })
	assert.Equal(t, sample.Reports, s.measure(t, time.Second).Behind)
}

func TestTheUseOfQueuesStaysBoundedAndLosesNoPreemption(t *testing.T) {
	s := newStage(10 * ms)
	s.Leaves = func() (resource.Amount, []core.Status) {
		second := int64(s.Clock.Now() / time.Second)
		return resource.Amount{Memory: 100}, []core.Status{{Queue: "root.a", Used: resource.Amount{Memory: second}, Preempted: 7 + second}}
	}
	points := s.measure(t, time.Minute+900*ms).Usage[0].Points
	var preempted int64
	for _, point := range points {
		preempted += point.Preempted
		assert.InDelta(t, math.Floor(point.At)/100, point.Used, 1e-9)
	}
	assert.EqualValues(t, 60, preempted)
	assert.Less(t, len(points), maxUsagePoints)
}
