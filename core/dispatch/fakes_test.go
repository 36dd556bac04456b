package dispatch

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const ms = time.Millisecond

// stage is a fake load and scheduler. In a synctest bubble, work is time.Sleep. Every hook may be nil.
type stage struct {
	Config
	lock kit.Lock

	gap      time.Duration // between heartbeats; zero for none
	nodes    int
	coalesce bool
	down     bool // the nodes send nothing
	pieces   int
	planStep time.Duration
	clients  []Client

	build   func()
	pulled  func()
	receive func(NodeEvent)
	deliver func(*kit.Actor, NodeEvent, *core.Reply)
	scan    func(*kit.Actor, time.Duration) []core.Order
	apply   func(*kit.Actor, core.Order)
	follow  func(time.Duration) int

	sent   int
	queued []atomic.Bool
}

func newStage(gap time.Duration) *stage { return newStageWith(gap, kit.Instruments{}) }

func newStageWith(gap time.Duration, with kit.Instruments) *stage {
	s := &stage{gap: gap, nodes: 100, Config: Config{Clock: &Clock{}, Machine: new(machine.Real), Workers: 1, Blame: true, Patience: time.Hour}}
	strategy := locking.Strategy{NewLock: func(locking.Class) locking.Locker { return newBubbleLock() }}
	with.Now = s.Clock.Now
	s.Kit = kit.New(strategy, with)
	s.Kit.Init(&s.lock, locking.Object{Class: locking.Scheduler})
	return s
}

func (s *stage) driver() *Driver {
	s.queued = make([]atomic.Bool, s.nodes)
	return New(s.Config, s, s)
}

// measure runs a stage on a fake clock.
func (s *stage) measure(t *testing.T, window time.Duration) sample.Sample {
	t.Helper()
	return measure(t, s.driver(), window)
}

func measure(t *testing.T, d *Driver, until time.Duration) (measured sample.Sample) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		require.NoError(t, d.Run(t.Context(), until))
		measured = d.Sample()
	})
	return measured
}

// hold keeps the stage's lock for writing.
func (s *stage) hold(a *kit.Actor, op locking.Op, d time.Duration) {
	a.Begin(op)
	s.lock.Write(a)
	time.Sleep(d)
	s.lock.Unlock(a)
}

func (s *stage) Build(*kit.Actor) bool {
	if s.pieces == 0 {
		return false
	}
	s.pieces--
	s.build()
	return true
}

func (s *stage) Clients() []Client       { return s.clients }
func (s *stage) PlanStep() time.Duration { return s.planStep }

func (s *stage) Due() time.Duration {
	if s.gap == 0 {
		return Never
	}
	return time.Duration(s.sent) * s.gap
}

func (s *stage) Next() (NodeEvent, bool) {
	e := NodeEvent{Due: s.Due(), Op: locking.OpHeartbeat, Node: core.NodeID(s.sent % s.nodes)}
	s.sent++
	if s.pulled != nil {
		s.pulled()
	}
	return e, !s.down
}

func (s *stage) Receive(e NodeEvent) (core.NodeStatus, bool) {
	if s.receive != nil {
		s.receive(e)
	}
	return core.NodeStatus{}, !s.coalesce || !s.queued[e.Node].Swap(true)
}

func (s *stage) Deliver(a *kit.Actor, _ time.Duration, e NodeEvent, reply *core.Reply) {
	s.queued[e.Node].Store(false)
	if s.deliver != nil {
		s.deliver(a, e, reply)
	}
}

func (*stage) Dispatch(*kit.Actor, core.NodeStatus) bool { return false }
func (*stage) Accept(*kit.Actor)                         {}

func (s *stage) Preempt(a *kit.Actor, now time.Duration, orders []core.Order) []core.Order {
	if s.scan == nil {
		return orders
	}
	return append(orders, s.scan(a, now)...)
}

func (s *stage) Apply(a *kit.Actor, _ time.Duration, order core.Order) {
	if s.apply != nil {
		s.apply(a, order)
	}
}

func (s *stage) FollowPlans(_ *kit.Actor, now time.Duration) int { return s.follow(now) }

// stallAt is a hook that takes a while over one heartbeat.
func stallAt(due, stall time.Duration) func(NodeEvent) {
	return func(e NodeEvent) {
		if e.Due == due {
			time.Sleep(stall)
		}
	}
}

func onWorker(hook func(NodeEvent)) func(*kit.Actor, NodeEvent, *core.Reply) {
	return func(_ *kit.Actor, e NodeEvent, _ *core.Reply) { hook(e) }
}

func costing(d time.Duration) func(NodeEvent) { return func(NodeEvent) { time.Sleep(d) } }

// fakeClient calls at first, and then every gap.
type fakeClient struct {
	role       kit.Role
	first, gap time.Duration
	call       func(a *kit.Actor, now time.Duration, send func(NodeEvent)) error
	calls      time.Duration
}

func (c *fakeClient) Role() kit.Role { return c.role }

func (c *fakeClient) Next() time.Duration {
	c.calls++
	return c.first + (c.calls-1)*c.gap
}

func (c *fakeClient) Call(a *kit.Actor, now time.Duration, send func(NodeEvent)) error {
	return c.call(a, now, send)
}

// addClient adds one whose calls do not fail.
func (s *stage) addClient(role kit.Role, first, gap time.Duration, call func(*kit.Actor)) {
	s.clients = append(s.clients, &fakeClient{role: role, first: first, gap: gap,
		call: func(a *kit.Actor, _ time.Duration, _ func(NodeEvent)) error {
			call(a)
			return nil
		}})
}

// bubbleLock is a read-write lock that lets a bubble's clock advance while it is waited for, as sync's do not.
type bubbleLock struct {
	changed          sync.Cond // its lock guards the rest
	readers, writers int       // the writers wait or hold
	written          bool
}

func newBubbleLock() *bubbleLock { return &bubbleLock{changed: sync.Cond{L: new(sync.Mutex)}} }

// when makes a change once it is allowed. It gives up at once unless it may wait.
func (l *bubbleLock) when(mayWait bool, allowed func() bool, change func()) bool {
	l.changed.L.Lock()
	defer l.changed.L.Unlock()
	for !allowed() {
		if !mayWait {
			return false
		}
		l.changed.Wait()
	}
	change()
	l.changed.Broadcast()
	return true
}

func (l *bubbleLock) do(change func()) { l.when(false, func() bool { return true }, change) }
func (l *bubbleLock) isFree() bool     { return l.readers == 0 && !l.written }
func (l *bubbleLock) isShared() bool   { return l.writers == 0 }

func (l *bubbleLock) Lock() {
	l.do(func() { l.writers++ })
	l.when(true, l.isFree, func() { l.written = true })
}

func (l *bubbleLock) TryLock() bool {
	return l.when(false, l.isFree, func() { l.writers, l.written = l.writers+1, true })
}

func (l *bubbleLock) Unlock()        { l.do(func() { l.writers, l.written = l.writers-1, false }) }
func (l *bubbleLock) RLock()         { l.when(true, l.isShared, func() { l.readers++ }) }
func (l *bubbleLock) TryRLock() bool { return l.when(false, l.isShared, func() { l.readers++ }) }
func (l *bubbleLock) RUnlock()       { l.do(func() { l.readers-- }) }
