package core_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// These are the faults that other schedulers have had.

var oneQueue = core.Config{Queues: []core.QueueConfig{leaf("a", 1)}}

// YUNIKORN-2025.
func TestAKillAndACompletionReleaseOnce(t *testing.T) {
	for _, order := range []string{"kill first", "completion first", "together"} {
		t.Run(order, func(t *testing.T) {
			eachStrategy(t, halves, func(t *testing.T, r *fixture) {
				victim, kill := r.queueKill()
				lane := r.kit.NewActor(kit.RolePreemption)
				apply := func() { r.Apply(lane, r.now, kill) }
				switch order {
				case "kill first":
					apply()
					r.beat(0, victim)
					assert.Equal(t, 1, r.count(core.Killed))
				case "completion first":
					r.beat(0, victim)
					apply()
					assert.Equal(t, 1, r.count(core.Completed))
				default:
					var both sync.WaitGroup
					both.Go(apply)
					r.beat(0, victim)
					both.Wait()
				}
				assert.Equal(t, 1, r.count(core.Killed)+r.count(core.Completed))
				assert.EqualValues(t, r.count(core.Killed), r.queue("root.a").Preempted)
				assert.Equal(t, slots(3), r.queue("root.a").Used)
			})
		})
	}
}

// YUNIKORN-287.
func TestAHeldAskIsWithdrawnBeforeItsCommit(t *testing.T) {
	eachStrategy(t, oneQueue, func(t *testing.T, r *fixture) {
		r.join(4, 4)
		r.submit(1, "root.a", want(2, 3))
		r.beat(0)
		blocker := r.beat(1).Start[0]
		r.submit(2, "root.a", want(1, 4))
		r.beat(0)
		require.EqualValues(t, 1, r.queue("root.a").Holds)

		r.Join(r.actor, 2, slots(4))
		commit := r.Propose(r.actor, 2)
		require.NoError(t, r.Withdraw(r.actor, 2))
		r.ask(2, want(1, 2))
		r.beat(1)
		assert.False(t, commit())
		r.verify()
		assert.EqualValues(t, 1, r.queue("root.a").Holds)

		started := r.beat(1, blocker).Start
		require.Len(t, started, 1)
		assert.Equal(t, slots(2), started[0].Request().Size)
		assert.Zero(t, r.queue("root.a").Holds)
	})
}

func TestAnAskIsWithdrawnBeforeItsHold(t *testing.T) {
	eachStrategy(t, oneQueue, func(t *testing.T, r *fixture) {
		r.join(4)
		r.submit(1, "root.a", want(1, 3))
		r.beat(0)
		r.ask(1, want(1, 3))
		commit := r.Propose(r.actor, 0)
		require.NoError(t, r.Withdraw(r.actor, 1))
		commit()
		assert.Zero(t, r.count(core.Held))
		assert.EqualValues(t, 1, r.Totals().Conflicts)
	})
}

// YUNIKORN-2171.
func TestANodeIsRemovedBeforeItsCommit(t *testing.T) {
	eachStrategy(t, oneQueue, func(t *testing.T, r *fixture) {
		r.join(4, 4)
		r.submit(1, "root.a", want(1, 1))
		commit := r.Propose(r.actor, 0)
		r.Remove(r.actor, 0)
		assert.False(t, commit())
		assert.Equal(t, core.Status{Queue: "root.a", Guarantee: slots(4), Pending: 1}, r.queue("root.a"))
		assert.Len(t, r.beat(1).Start, 1)
	})
}

// Nomad 13017.
func TestTwoWorkersProposeForTheLastSlot(t *testing.T) {
	config := core.Config{Queues: []core.QueueConfig{leaf("a", 0.75), {Name: "capped", Share: 0.25, Max: 0.5}}}
	for _, last := range []struct {
		of, queue string
		count     int64
		second    core.NodeID
	}{{"node", "root.a", 2, 0}, {"ask", "root.a", 1, 1}, {"queue", "root.capped", 2, 1}} {
		t.Run(last.of, func(t *testing.T) {
			eachStrategy(t, config, func(t *testing.T, r *fixture) {
				r.join(1, 1)
				r.submit(1, last.queue, want(last.count, 1))
				first, second := r.Propose(r.actor, 0), r.Propose(r.kit.NewActor(kit.RoleScheduler), last.second)
				assert.True(t, first())
				assert.False(t, second())
				assert.EqualValues(t, 1, r.Totals().Grants)
				assert.EqualValues(t, 1, r.Totals().Conflicts)
			})
		})
	}
}

// rival runs before each write of an application's lock, which is how a commit begins.
type rival struct {
	sync.RWMutex
	move *func()
}

func (l *rival) TryLock() bool {
	if move := *l.move; move != nil {
		*l.move = nil
		move()
		*l.move = move
	}
	return l.RWMutex.TryLock()
}

// newRivalRig is lockfree, but for the applications' locks.
func newRivalRig(t *testing.T, move *func()) *fixture {
	strategy, err := locking.Lookup("lockfree")
	require.NoError(t, err)
	others := strategy.NewLock
	strategy.NewLock = func(class locking.Class) locking.Locker {
		if class == locking.Application {
			return &rival{move: move}
		}
		return others(class)
	}
	return newFixture(t, strategy, oneQueue, kit.Instruments{})
}

func TestACallThatFinishOvertakesIsRefused(t *testing.T) {
	var move func()
	r := newRivalRig(t, &move)
	r.submit(1, "root.a")
	move = func() { require.NoError(t, r.Finish(r.kit.NewActor(kit.RoleApplication), 1)) }
	assert.ErrorContains(t, r.Ask(r.actor, 1, []core.Request{want(1, 1)}), "no application 1")
	r.verify()
}

// Nomad 13017.
func TestAHeartbeatThatAlwaysLosesGivesUp(t *testing.T) {
	var move func()
	r := newRivalRig(t, &move)
	r.join(4)
	r.submit(1, "root.a", want(1, 1))
	other, moves := r.kit.NewActor(kit.RoleApplication), 0
	move = func() {
		moves++
		require.Less(t, moves, 100, "the heartbeat retries without bound")
		require.NoError(t, r.Withdraw(other, 1))
		require.NoError(t, r.Ask(other, 1, []core.Request{want(1, 1)}))
	}
	assert.Empty(t, r.beat(0).Start)
	assert.EqualValues(t, 3, r.Totals().Conflicts)
	assert.Zero(t, r.Totals().Grants)
	move = nil
	assert.Len(t, r.beat(0).Start, 1)
	r.verify()
}

// Kubernetes 124384. Under rwlock each visit to an application or a queue is a lock acquisition.
func TestBlockedAsksAddNoWorkToACompletion(t *testing.T) {
	const completions = 20
	rwlock, err := locking.Lookup("rwlock")
	require.NoError(t, err)
	config := core.Config{Queues: []core.QueueConfig{leaf("a", 1), {Name: "full", Max: 0}}}
	work := func(queue string, blocked core.Request, apps int) (acquisitions int64) {
		r := newFixture(t, rwlock, config, kit.Instruments{Now: func() time.Duration { return 0 }})
		r.join(4, 1)
		for id := range apps {
			r.submit(core.AppID(id+2), queue, blocked)
		}
		r.submit(1, "root.a", want(4+completions, 1))
		running := r.beat(0).Start
		r.actor = r.kit.NewActor(kit.RoleScheduler)
		for i := range completions {
			running = append(running, r.beat(0, running[i]).Start...)
		}
		require.Len(t, running, 4+completions)
		for _, use := range kit.Meter([]*kit.Actor{r.actor}) {
			acquisitions += use.Acquisitions
		}
		return acquisitions
	}
	alone := work("", core.Request{}, 0)
	require.Positive(t, alone)
	assert.Equal(t, alone, work("root.a", want(1, 5), 10_000), "too large for the node")
	assert.Equal(t, alone, work("root.full", want(1, 1), 10_000), "at their queue's maximum")
	assert.Equal(t, alone, work("root.a", core.Request{Count: 1, Size: slots(1), Hosts: []core.NodeID{1}, Strict: true}, 10_000), "for another node")
}

// YARN-11745.
func TestQueuesWithNoGuaranteeHaveATotalOrder(t *testing.T) {
	config := core.Config{Queues: []core.QueueConfig{leaf("x", 0), leaf("y", 0), leaf("a", 1), leaf("z", 0)}}
	eachStrategy(t, config, func(t *testing.T, r *fixture) {
		for id, name := range []string{"z", "y", "x"} { // before any node, so that every share is 0 of 0
			r.submit(core.AppID(id), "root."+name, want(9, 1))
		}
		r.submit(3, "root.a", want(2, 1))
		r.join(8)
		r.beat(0)
		var order string
		for _, e := range r.events {
			if e.Kind == core.Granted {
				order += e.Queue[len("root."):]
			}
		}
		assert.Equal(t, "aaxyzxyz", order)
	})
}

// YARN-10724.
func TestAContainerSignalledByAResizeAndByHeartbeatsCountsOnce(t *testing.T) {
	config := core.Config{Queues: []core.QueueConfig{{Name: "p", Share: 1, Max: 1, Children: []core.QueueConfig{leaf("a", 1)}}}}
	eachStrategy(t, config, func(t *testing.T, r *fixture) {
		r.join(4)
		r.submit(1, "root.p.a", want(2, 2))
		r.beat(0)
		orders := r.resize(0, 2, 0)
		orders = append(orders, r.beat(0).Orders...)
		orders = append(orders, r.beat(0).Orders...)
		require.Len(t, orders, 3)
		r.apply(orders)
		reply := r.beat(0)
		assert.Empty(t, reply.Orders, "a dying container is room on its way")
		require.Len(t, reply.Stop, 1)
		r.beat(0, reply.Stop...)
		r.apply(orders)
		for _, path := range []string{"root", "root.p", "root.p.a"} {
			assert.EqualValues(t, 1, r.queue(path).Preempted, path)
			assert.Equal(t, slots(2), r.queue(path).PreemptedAmount, path)
		}
	})
}

func TestAnIdleHeartbeatAllocatesNothing(t *testing.T) {
	for _, strategy := range locking.Strategies() {
		for _, pending := range []int64{0, 1} {
			t.Run(fmt.Sprintf("%s/blocked=%d", strategy.Name, pending), func(t *testing.T) {
				k := kit.New(strategy, kit.Instruments{Now: func() time.Duration { return 0 }})
				s, a := core.New(oneQueue, []core.RackID{0}, k, core.Hooks{}), k.NewActor(kit.RoleScheduler)
				s.Join(a, 0, slots(4))
				require.NoError(t, s.Submit(a, 0, core.Submission{ID: 1, Queue: "root.a", Master: slots(1)}))
				require.NoError(t, s.Ask(a, 1, []core.Request{want(pending, 5)}))
				var reply core.Reply
				s.Heartbeat(a, 0, 0, nil, &reply)
				require.Len(t, reply.Start, 1)
				assert.Zero(t, testing.AllocsPerRun(100, func() { s.Heartbeat(a, 0, 0, nil, &reply) }))
			})
		}
	}
}
