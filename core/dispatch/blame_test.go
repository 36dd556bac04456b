package dispatch

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

func sumOfParts(b sample.Blame) (sum float64) {
	for _, part := range b.Parts {
		sum += part.Lag
	}
	return sum
}

func assertStallBlamedOn(t *testing.T, b sample.Blame, cause string) {
	t.Helper()
	require.NotEmpty(t, b.Parts)
	assert.Equal(t, cause, b.Parts[0].String())
	assert.InEpsilon(t, behindAStall, b.Parts[0].Lag, 0.03)
	assert.InEpsilon(t, b.Total, sumOfParts(b), 1e-9)
}

// behindAStall is the summed lag that a stall of 200 ms causes at an event a millisecond.
const behindAStall = 0.2 * 200 / 2

func TestPartsAddUpToTheLagThatTheLoadSaw(t *testing.T) {
	const window = time.Second
	for name, cost := range map[string]time.Duration{"sustained": ms / 7, "overloaded": 3 * ms / 2} {
		t.Run(name, func(t *testing.T) {
			// Each event counts up to the end, less what it is spared by being begun.
			var atDispatcher, atWorker time.Duration
			for due := time.Duration(0); due < window; due += ms {
				atDispatcher += window - due
			}
			s := newStage(ms)
			s.receive = func(e NodeEvent) {
				atDispatcher -= window - s.Clock.Now()
				atWorker += window - e.Due
				time.Sleep(cost * time.Duration(e.Node%3))
				stallAt(300*ms, 50*ms)(e)
			}
			var spared time.Duration
			s.deliver = func(a *kit.Actor, _ NodeEvent, _ *core.Reply) {
				spared += window - s.Clock.Now()
				s.hold(a, locking.OpHeartbeat, 2*cost)
			}
			s.addClient(kit.RoleReader, 0, 70*ms, func(a *kit.Actor) { s.hold(a, locking.OpClusterReport, 9*ms) })
			got := s.measure(t, window)

			assert.Equal(t, name, string(got.Verdict))
			assert.Equal(t, name == "overloaded", got.Metrics[sample.Overload] == 1)
			assert.InEpsilon(t, atDispatcher.Seconds(), sumOfParts(got.Of(sample.Dispatcher).Blame), 1e-9)
			assert.InEpsilon(t, atDispatcher.Seconds(), got.Of(sample.Dispatcher).Blame.Total, 1e-9)
			assert.InEpsilon(t, (atWorker - spared).Seconds(), sumOfParts(got.Of(sample.Scheduler).Blame), 1e-9)
			assert.InEpsilon(t, (atWorker - spared).Seconds(), got.Of(sample.Scheduler).Blame.Total, 1e-9)
		})
	}
}

func TestASlowOrderIsBlamedAheadOfTheHeartbeats(t *testing.T) {
	s := newStage(ms)
	s.receive = costing(ms / 100)
	s.PreemptFrom, s.PreemptEvery, s.scan = 100*ms, time.Hour, ordering(core.MakeRoom, core.Mark)
	s.apply = func(_ *kit.Actor, order core.Order) {
		if order.Op() == locking.OpMark {
			time.Sleep(200 * ms)
		}
	}
	assertStallBlamedOn(t, s.measure(t, time.Second).Of(sample.Dispatcher).Blame, "applying a mark")
}

func TestPassingAnOrderOnIsNotApplyingIt(t *testing.T) {
	s := newStage(0)
	s.PreemptOn = locking.OnGoroutine
	d := newRun(s.driver(), time.Second).dispatcher
	synctest.Test(t, func(*testing.T) {
		s.Clock.set(nil, 0)
		time.Sleep(ms)
		mark := event{NodeEvent: NodeEvent{Op: locking.OpMark}}
		d.handle(&mark)
		d.now = ms
		d.handle(&mark)
	})
	d.blame.settle(ms)
	parts := d.blame.export().Parts
	require.Len(t, parts, 1)
	assert.Equal(t, "passing preemption events on", parts[0].String())
}

// YARN-3508.
func TestAKillBehindTheScanIsBlamedOnTheScan(t *testing.T) {
	s := newStage(ms)
	s.PreemptFrom, s.PreemptEvery = 100*ms, time.Hour
	s.scan = func(a *kit.Actor, _ time.Duration) []core.Order {
		s.hold(a, locking.OpScan, 201*ms)
		return nil
	}
	s.deliver = func(_ *kit.Actor, e NodeEvent, reply *core.Reply) {
		if e.Due == 101*ms {
			reply.Orders = append(reply.Orders, core.Order{Kind: core.KillExcess})
		}
	}
	s.apply = func(a *kit.Actor, order core.Order) { s.hold(a, order.Op(), ms) }
	got := s.measure(t, time.Second)

	assertStallBlamedOn(t, got.Of(sample.Dispatcher).Blame, "applying a kill, waiting for the scheduler lock, held by the preemption scan")
	assert.Equal(t, "monitor", got.Of(sample.Dispatcher).Blame.Parts[0].HolderRole)
	assert.InDelta(t, 0.2, got.Metrics[sample.LockWait], 1e-9)
	kill := sample.LockStat{Class: "scheduler", Op: "kill", Acquisitions: 1, Contended: 1, Wait: 0.2, Hold: 0.001}
	kill.WaitedFor[locking.OpScan] = kit.Waits{Count: 1, Time: 200 * ms}
	assert.Contains(t, got.Locks, kill)
	assertStallBlamedOn(t, got.Of(sample.Scheduler).Blame, "still in the central dispatcher")
}

func TestWhoeverQueuesBehindALongReaderBlamesTheReader(t *testing.T) {
	read := func(s *stage, a *kit.Actor, op locking.Op, d time.Duration) {
		a.Begin(op)
		s.lock.Read(a)
		time.Sleep(d)
		s.lock.Unlock(a)
	}
	for name, queue := range map[string]func(*stage){
		"a writer": func(s *stage) {
			s.deliver = func(a *kit.Actor, _ NodeEvent, _ *core.Reply) { s.hold(a, locking.OpHeartbeat, 0) }
		},
		"a reader behind a writer": func(s *stage) {
			s.deliver = func(a *kit.Actor, _ NodeEvent, _ *core.Reply) { read(s, a, locking.OpHeartbeat, 0) }
			s.addClient(kit.RoleApplication, 100*ms+ms/2, time.Hour, func(a *kit.Actor) { s.hold(a, locking.OpSubmit, 5*ms) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(ms)
			s.addClient(kit.RoleReader, 100*ms+ms/4, time.Hour, func(a *kit.Actor) { read(s, a, locking.OpClusterReport, 200*ms) })
			queue(s)
			blame := s.measure(t, time.Second).Of(sample.Scheduler).Blame
			assertStallBlamedOn(t, blame, "handling a heartbeat, waiting for the scheduler lock, held by a cluster report")
			assert.Equal(t, "reader", blame.Parts[0].HolderRole)
		})
	}
}

func TestWithoutBlameLagIsStillMeasured(t *testing.T) {
	s := newStage(ms)
	s.Blame, s.receive = false, stallAt(100*ms, 200*ms)
	got := s.measure(t, time.Second)
	assert.InEpsilon(t, 0.199, got.Metrics[sample.MaxLag], 0.002)
	assert.Empty(t, got.Of(sample.Dispatcher).Blame.Parts)
}

// The twin keeps what the goroutine did in every nanosecond, and charges each event for each one that it waited.
func TestTheLedgerAgreesWithANaiveTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, want := newBlame(0, upstream), make([]float64, firstWait)
		var doing []account
		now := func() time.Duration { return time.Duration(len(doing)) }
		spend := func(on account, span int) {
			for range span {
				doing = append(doing, on)
			}
			l.spend(on, now())
		}
		var arrived time.Duration
		var begun []time.Duration
		enter := func(end time.Duration) {
			early := time.Duration(rapid.IntRange(0, 3).Draw(t, "upstream"))
			want[upstream] += float64(early)
			for _, on := range doing[arrived:end] {
				want[on]++
			}
			backlog := int64(1)
			for _, at := range begun {
				if at > arrived {
					backlog++
				}
			}
			require.Equal(t, backlog, l.arrive(arrived-early, arrived, end))
		}

		for range rapid.IntRange(0, 60).Draw(t, "events") {
			arrived += time.Duration(rapid.IntRange(0, 12).Draw(t, "gap"))
			spend(notRunning, max(int(arrived-now()), 0)+rapid.IntRange(0, 1).Draw(t, "late"))
			enter(now())
			l.begun, begun = l.begun+1, append(begun, now())
			for range rapid.IntRange(1, 3).Draw(t, "stretches") {
				spend(account(rapid.IntRange(0, 2).Draw(t, "account")), rapid.IntRange(0, 6).Draw(t, "span"))
			}
		}
		end := now()
		for range rapid.IntRange(0, 5).Draw(t, "left") {
			arrived = min(arrived+time.Duration(rapid.IntRange(0, 12).Draw(t, "gap")), end)
			enter(end)
			begun = append(begun, Never)
		}
		l.settle(end)

		require.Equal(t, want, l.lag)
		require.InDelta(t, l.export().Total, sumOfParts(l.export()), 1e-15)
	})
}

func TestALedgerThatKeepsUpStaysSmallAndAllocatesNothing(t *testing.T) {
	l, now := newBlame(0, upstream), time.Duration(10)
	l.spend(notRunning, now)
	handleMany := func() {
		for range 10_000 {
			l.arrive(now-10, now-10, now)
			l.begun++
			now++
			l.spend(account(locking.OpHeartbeat), now)
		}
	}
	assert.Zero(t, testing.AllocsPerRun(2, handleMany))
	assert.Less(t, cap(l.stretches), 100)
}

func TestACallsLagIsBlamedUntilItReturns(t *testing.T) {
	s := newStage(0)
	s.addClient(kit.RoleReader, 100*ms+ms/2, time.Hour, func(a *kit.Actor) { s.hold(a, locking.OpQueueReport, 200*ms) })
	var seen time.Duration
	calls := 0
	s.addClient(kit.RoleApplication, 0, ms, func(a *kit.Actor) {
		s.hold(a, locking.OpCollect, ms/100)
		s.hold(a, locking.OpAsk, ms/50)
		seen += s.Clock.Now() - time.Duration(calls)*ms
		calls++
	})
	got := s.measure(t, time.Second)

	blame := got.Of(sample.Calls).Blame
	assertStallBlamedOn(t, blame, "collecting grants, waiting for the scheduler lock, held by a queue report")
	assert.InEpsilon(t, seen.Seconds(), blame.Total, 1e-9)
	assert.Equal(t, []string{"ask", "collect"}, []string{blame.Parts[1].Op, blame.Parts[2].Op})
	assert.InEpsilon(t, 2*blame.Parts[2].Lag, blame.Parts[1].Lag, 0.02)
	assert.Equal(t, []sample.Part{{Cause: sample.Cause{Activity: sample.Handling, Op: "queue-report"}, Lag: 0.2}}, got.Of(sample.Reports).Blame.Parts)
	assert.InDelta(t, 200, got.Of(sample.Calls).Timeline[30].Backlog, 2)
	assert.Equal(t, sample.Offered{Calls: 1000, Reports: 1}, got.Offered)
}
