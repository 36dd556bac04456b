package dispatch

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime/pprof"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// ordering is a scan that gives the same orders in every round.
func ordering(kinds ...core.OrderKind) func(*kit.Actor, time.Duration) []core.Order {
	return func(*kit.Actor, time.Duration) (orders []core.Order) {
		for _, kind := range kinds {
			orders = append(orders, core.Order{Kind: kind})
		}
		return orders
	}
}

func TestOnlyTheLaneAndWhatIsBehindItPayForOrders(t *testing.T) {
	for lane, want := range map[locking.Lane]struct{ dispatcher, scheduler float64 }{
		locking.OnDispatcher: {0.09, 0.09},
		locking.OnScheduler:  {0, 0.09},
		locking.OnGoroutine:  {0, 0},
	} {
		t.Run(lane.String(), func(t *testing.T) {
			ops := []locking.Op{locking.OpMark, locking.OpUnmark, locking.OpKill}
			var applied []locking.Op
			s := newStage(ms)
			s.Workers, s.PreemptOn, s.PreemptFrom, s.PreemptEvery, s.scan = 2, lane, 100*ms+ms/2, 500*ms, ordering(core.Mark, core.Unmark, core.MakeRoom)
			s.apply = func(_ *kit.Actor, order core.Order) {
				applied = append(applied, order.Op())
				time.Sleep(30 * ms)
			}
			got := s.measure(t, time.Second)

			assert.Equal(t, append(ops, ops...), applied)
			assert.Equal(t, []float64{0.1005, 0.6005}, got.Rounds)
			assert.InDelta(t, want.dispatcher, got.Metrics[sample.MaxLag], 0.002)
			assert.InDelta(t, want.scheduler, got.Metrics[sample.P99SchedLag], 0.012)
			assert.InDelta(t, 0.06, got.Metrics[sample.P99PreemptLag], 0.001)
		})
	}
}

func TestANodeKeepsToOneWorker(t *testing.T) {
	s := newStage(ms)
	s.Workers, s.nodes = 3, 7
	actors, dues := make([]*kit.Actor, s.nodes), make([][]time.Duration, s.nodes)
	s.deliver = func(a *kit.Actor, e NodeEvent, _ *core.Reply) {
		assert.True(t, actors[e.Node] == nil || actors[e.Node] == a)
		actors[e.Node], dues[e.Node] = a, append(dues[e.Node], e.Due)
	}
	s.measure(t, 70*ms)
	distinct := map[*kit.Actor]bool{}
	for node, a := range actors {
		distinct[a] = true
		assert.Len(t, dues[node], 10)
		assert.IsIncreasing(t, dues[node])
	}
	assert.Len(t, distinct, 3)
}

func TestAClientsNodeEventGoesThroughTheDispatcher(t *testing.T) {
	s, sent := newStage(0), NodeEvent{Due: 5 * ms, Op: locking.OpRemove, Node: 3}
	var received, delivered []NodeEvent
	s.receive = func(e NodeEvent) { received = append(received, e) }
	s.deliver = onWorker(func(e NodeEvent) { delivered = append(delivered, e) })
	s.clients = []Client{&fakeClient{first: 5 * ms, gap: time.Hour, call: func(_ *kit.Actor, _ time.Duration, send func(NodeEvent)) error {
		send(sent)
		return nil
	}}}
	s.measure(t, time.Second)
	assert.Equal(t, []NodeEvent{sent}, received)
	assert.Equal(t, received, delivered)
}

func TestALateMonitorSkipsRounds(t *testing.T) {
	s := newStage(0)
	var rounds []time.Duration
	s.PreemptEvery = 100 * ms
	s.scan = func(_ *kit.Actor, now time.Duration) []core.Order {
		rounds = append(rounds, now)
		if now == 0 {
			time.Sleep(350 * ms)
		}
		return nil
	}
	assert.InDelta(t, 2, s.measure(t, 550*ms).Metrics[sample.SkippedRounds], 0)
	assert.Equal(t, []time.Duration{0, 350 * ms, 400 * ms, 500 * ms}, rounds)
}

func TestGoroutinesCarryTheirRoleIntoProfiles(t *testing.T) {
	s := newStage(100 * ms)
	var dump strings.Builder
	s.deliver = onWorker(func(NodeEvent) { assert.NoError(t, pprof.Lookup("goroutine").WriteTo(&dump, 1)) })
	s.measure(t, 150*ms)
	assert.Contains(t, dump.String(), `"role":"scheduler"`)
	assert.Contains(t, dump.String(), `"role":"dispatcher"`)
}

// secondRunsBoth is a combiner that leaves the first operation to whoever submits the second.
type secondRunsBoth chan *locking.Operation

func (c secondRunsBoth) Submit(op *locking.Operation) {
	select {
	case c <- op:
	default:
		op.Run()
		(<-c).Run()
	}
}

// ownLabels finds the calling goroutine's labels in a profile of all goroutines.
func ownLabels(t *testing.T) string {
	var dump strings.Builder
	assert.NoError(t, pprof.Lookup("goroutine").WriteTo(&dump, 1))
	return regexp.MustCompile(`labels: (.*)\n(?:#.*\n)*?#.*\.ownLabels`).FindStringSubmatch(dump.String())[1]
}

func TestAnOperationKeepsItsRoleOnAnotherGoroutine(t *testing.T) {
	s, seen := newStage(0), map[string]string{}
	s.Kit = kit.New(locking.Strategy{NewCombiner: func() locking.Combiner { return make(secondRunsBoth, 1) }}, kit.Instruments{Costs: true})
	s.addClient(kit.RoleReader, ms, time.Hour, func(a *kit.Actor) {
		a.Delegate(locking.OpQueueReport, func() {
			seen["the report"] = ownLabels(t)
			a.Host.Pay(locking.OpQueueReport, 0, ms)
		})
	})
	s.addClient(kit.RoleApplication, 2*ms, time.Hour, func(a *kit.Actor) {
		a.Delegate(locking.OpAsk, func() { seen["the ask"] = ownLabels(t) })
		seen["after both"] = ownLabels(t)
	})
	s.measure(t, time.Second)
	const application, reader = `{"role":"application"}`, `{"role":"reader"}`
	assert.Equal(t, map[string]string{"the ask": application, "the report": reader, "after both": application}, seen)
}

func TestPlayKeepsItsOrderAndRunGoesOnFromIt(t *testing.T) {
	var log []string
	var d *Driver
	note := func(what string) { log = append(log, fmt.Sprint(what, " ", d.Now())) }
	s := newStage(10 * ms)
	s.pieces, s.build = 1, func() { note("build") }
	s.addClient(kit.RoleApplication, 0, time.Hour, func(*kit.Actor) { note("call") })
	s.planStep, s.follow = time.Hour, func(time.Duration) int { note("plan"); return 0 }
	s.deliver = onWorker(func(e NodeEvent) { log = append(log, fmt.Sprint("node ", e.Due)) })
	s.PreemptEvery, s.scan = time.Hour, ordering(core.MakeRoom)
	s.apply = func(*kit.Actor, core.Order) { note("kill") }
	d = s.driver()
	require.NoError(t, d.Play(t.Context(), 10*ms))
	require.NoError(t, d.Play(t.Context(), 20*ms))
	got := measure(t, d, 40*ms)

	assert.Equal(t, []string{"build 0s", "call 0s", "plan 0s", "node 0s", "kill 0s", "node 10ms", "node 20ms", "node 30ms"}, log)
	assert.InDelta(t, 100, got.Metrics[sample.EventRate], 1e-9)
	assert.InDelta(t, 0, got.Metrics[sample.MaxLag], 0)
}

func endingWith(err error, at time.Duration) []Client {
	return []Client{&fakeClient{first: at, gap: time.Hour, call: func(*kit.Actor, time.Duration, func(NodeEvent)) error { return err }}}
}

func TestALoadThatIsDoneEndsTheWindow(t *testing.T) {
	s := newStage(ms)
	s.clients = endingWith(ErrDone, 250*ms)
	got := s.measure(t, Never)
	assert.Equal(t, sample.Sustained, got.Verdict)
	assert.InDelta(t, 0.25, got.Duration, 0)
}

// eachWay runs a test for Play and for Run. A bubble fails if a goroutine is left in it.
func eachWay(t *testing.T, test func(*testing.T, func(*Driver, context.Context, time.Duration) error)) {
	for name, drive := range map[string]func(*Driver, context.Context, time.Duration) error{"play": (*Driver).Play, "run": (*Driver).Run} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, drive) }) })
	}
}

func TestAClientsErrorFailsTheRun(t *testing.T) {
	eachWay(t, func(t *testing.T, drive func(*Driver, context.Context, time.Duration) error) {
		s, refused := newStage(ms), errors.New("refused")
		s.clients = endingWith(refused, 10*ms)
		assert.ErrorIs(t, drive(s.driver(), t.Context(), Never), refused)
	})
}

func TestCancellation(t *testing.T) {
	eachWay(t, func(t *testing.T, drive func(*Driver, context.Context, time.Duration) error) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*ms)
		defer cancel()
		s := newStage(ms)
		s.deliver = onWorker(costing(2 * ms))
		assert.ErrorIs(t, drive(s.driver(), ctx, Never), context.DeadlineExceeded)
	})
}

// YARN-10058.
func TestAWorkersPanicFailsTheRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, events := newStage(ms), 0
		s.addClient(kit.RoleApplication, ms/4, ms, func(a *kit.Actor) { s.hold(a, locking.OpAsk, 0) })
		s.deliver = func(a *kit.Actor, _ NodeEvent, _ *core.Reply) {
			s.lock.Write(a)
			time.Sleep(ms / 2) // so that the client is waiting for the lock
			events++
			if events == 100 {
				panic("planted")
			}
			s.lock.Unlock(a)
		}
		err := s.driver().Run(t.Context(), Never)
		require.ErrorContains(t, err, "panic in the scheduler goroutine: planted")
		assert.ErrorContains(t, err, "TestAWorkersPanicFailsTheRunAtOnce")
		assert.Equal(t, 99*ms+ms/2, s.Clock.Now())
	})
}

func TestTheWatchdogSaysWhoHoldsAndWhoWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, released := newStageWith(100*ms, kit.Instruments{Check: true}), make(chan struct{})
		defer close(released)
		s.Patience, s.PreemptFrom, s.PreemptEvery = time.Second, 50*ms, time.Hour
		s.scan = func(a *kit.Actor, _ time.Duration) []core.Order {
			a.Begin(locking.OpScan)
			s.lock.Read(a)
			<-released
			s.lock.Unlock(a)
			return nil
		}
		s.deliver = func(a *kit.Actor, _ NodeEvent, _ *core.Reply) { s.hold(a, locking.OpHeartbeat, 0) }
		err := s.driver().Run(t.Context(), 500*ms)
		require.ErrorContains(t, err, "has made no progress for 1s")
		assert.Regexp(t, `monitor, in scan: holds the scheduler lock \w+ for reading`, err.Error())
		assert.ErrorContains(t, err, "scheduler, in heartbeat: waits for the scheduler lock")
	})
}

func TestTheWatchdogLeavesAloneWhatIsSlowOrIdle(t *testing.T) {
	for name, plant := range map[string]func(*stage){
		"idle":        func(s *stage) { s.gap = time.Minute },
		"slow worker": func(s *stage) { s.deliver = onWorker(costing(900 * ms)) },
		"every node down, and no time to rest": func(s *stage) {
			s.pulled = func() {
				s.down = s.sent > 1
				time.Sleep(200 * ms)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newStage(100 * ms)
				s.Patience = time.Second
				plant(s)
				assert.NoError(t, s.driver().Run(t.Context(), 10*time.Second))
			})
		})
	}
}

func TestALongSetUpIsNotAHangAndCanBeInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second+ms)
		defer cancel()
		s := newStage(0)
		s.Patience, s.pieces, s.build = time.Second, 1000, func() { time.Sleep(100 * ms) }
		require.ErrorIs(t, s.driver().Play(ctx, 0), context.DeadlineExceeded)
		assert.Equal(t, 899, s.pieces)
	})
}

// It runs on the real clock, but nothing here depends on the time.
func TestAClosedLoopIgnoresTheScheduleAndKeepsItsWindowFull(t *testing.T) {
	const window, events = 8, 2000
	var received, delivered atomic.Int64
	full, enough := make(chan struct{}), make(chan struct{})
	s := newStage(time.Hour)
	s.InFlight, s.Workers, s.Patience = window, 2, 10*time.Second
	s.receive = func(NodeEvent) {
		n := received.Add(1)
		assert.LessOrEqual(t, n-delivered.Load(), int64(window))
		if n == window {
			close(full)
		}
	}
	s.deliver = onWorker(func(NodeEvent) {
		<-full
		if delivered.Add(1) == events {
			close(enough)
		}
	})
	s.clients = []Client{&fakeClient{gap: ms, call: func(*kit.Actor, time.Duration, func(NodeEvent)) error {
		<-enough
		return ErrDone
	}}}
	d := s.driver()
	require.NoError(t, d.Run(t.Context(), Never))
	assert.Equal(t, sample.Sustained, d.Sample().Verdict)
}
