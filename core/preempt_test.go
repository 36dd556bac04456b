package core_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
)

// prompt kills in the round after it marks.
var prompt = &preempt.Policy{Interval: time.Second, KillAfter: time.Second, PerRound: 1, Damping: 1}

var halves = core.Config{Queues: []core.QueueConfig{leaf("a", 0.5), leaf("b", 0.5)}, Preemption: prompt}

// queueKill fills a node from application 1 in root.a, and returns the kill that makes room for application 2 in root.b.
func (r *fixture) queueKill() (victim *core.Container, kill core.Order) {
	r.join(4)
	r.submit(1, "root.a", want(4, 1))
	victim = r.beat(0).Start[3]
	r.submit(2, "root.b", want(1, 1))
	r.apply(r.round())
	require.Equal(r.t, 1, r.count(core.Marked))
	orders := r.round()
	require.Len(r.t, orders, 1)
	require.Equal(r.t, core.MakeRoom, orders[0].Kind)
	return victim, orders[0]
}

func TestFreedRoomGoesToTheAskThatItWasFreedFor(t *testing.T) {
	eachStrategy(t, halves, func(t *testing.T, r *fixture) {
		victim, kill := r.queueKill()
		r.apply([]core.Order{kill, kill})
		r.ask(1, want(1, 1))
		reply := r.beat(0)
		assert.Equal(t, []*core.Container{victim}, reply.Stop)
		assert.Empty(t, reply.Start, "the victim has not stopped yet")
		r.beat(0, victim)
		assert.EqualValues(t, 1, r.queue("root.b").Running)
		assert.EqualValues(t, 1, r.queue("root").Preempted)
	})
}

// YARN-3937.
func TestNoQueuedKillFollowsAWithdrawnMark(t *testing.T) {
	// The need returns after the round that withdraws the mark, so only the mark stands between the kill and its victim.
	withdraw := func(r *fixture) []core.Order {
		r.Join(r.actor, 1, slots(4))
		unmark := r.round()
		require.Len(r.t, unmark, 1)
		require.Equal(r.t, locking.OpUnmark, unmark[0].Op())
		r.Remove(r.actor, 1)
		return unmark
	}
	for name, meanwhile := range map[string]func(*fixture){
		"the ask is withdrawn":     func(r *fixture) { require.NoError(r.t, r.Withdraw(r.actor, 2)) },
		"the unmark is applied":    func(r *fixture) { r.apply(withdraw(r)) },
		"the unmark is queued too": func(r *fixture) { withdraw(r) },
		"a new mark has been made": func(r *fixture) {
			r.apply(withdraw(r))
			r.apply(r.round())
			require.Equal(r.t, 2, r.count(core.Marked))
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachStrategy(t, halves, func(t *testing.T, r *fixture) {
				_, kill := r.queueKill()
				meanwhile(r)
				r.apply([]core.Order{kill})
				assert.Zero(t, r.count(core.Killed))
			})
		})
	}
}

func TestAQueuedKillSparesAQueueThatHasFallenToItsGuarantee(t *testing.T) {
	eachStrategy(t, halves, func(t *testing.T, r *fixture) {
		_, kill := r.queueKill()
		r.Join(r.actor, 1, slots(4))
		r.apply([]core.Order{kill})
		assert.Zero(t, r.count(core.Killed))
	})
}

var underAMaximum = core.Config{Preemption: prompt, Queues: []core.QueueConfig{
	{Name: "p", Share: 0.5, Max: 0.5, Children: halves.Queues}, leaf("idle", 0.5),
}}

func TestRoomFreedUnderAMaximumIsKeptFromOtherNodes(t *testing.T) {
	eachStrategy(t, underAMaximum, func(t *testing.T, r *fixture) {
		r.join(4, 4)
		r.submit(1, "root.p.a", want(5, 1))
		r.beat(0)
		r.submit(2, "root.p.b", core.Request{Count: 1, Size: slots(1), Hosts: []core.NodeID{0}, Strict: true})
		r.apply(r.round())
		r.apply(r.round())
		require.Equal(t, 1, r.count(core.Killed))
		assert.Empty(t, r.beat(1).Start)
		r.beat(0, r.beat(0).Stop...)
		assert.EqualValues(t, 1, r.queue("root.p.b").Running)
	})
}

func TestAKillMakesRoomUnderAParentsMaximum(t *testing.T) {
	eachStrategy(t, underAMaximum, func(t *testing.T, r *fixture) {
		r.join(8)
		r.submit(1, "root.p.a", want(4, 1))
		r.beat(0)
		r.submit(2, "root.p.b", want(2, 1))
		r.apply(r.round())
		r.apply(r.round())
		assert.Equal(t, 2, r.count(core.Killed))
		r.beat(0)
		assert.EqualValues(t, 2, r.queue("root.p.b").Running)
	})
}

func TestAKillTakesVCoresFromAQueueThatIsGuaranteedNone(t *testing.T) {
	config := core.Config{Preemption: prompt, Queues: []core.QueueConfig{leaf("a", 0.1), leaf("b", 0.9)}}
	eachStrategy(t, config, func(t *testing.T, r *fixture) {
		small := core.Request{Count: 4, Size: resource.Amount{Memory: 100, VCores: 1}}
		r.Join(r.actor, 0, resource.Amount{Memory: 10_000, VCores: 4})
		r.submit(1, "root.a", small)
		r.beat(0)
		r.submit(2, "root.b", small)
		r.apply(r.round())
		r.apply(r.round())
		assert.Equal(t, 4, r.count(core.Marked))
		assert.Equal(t, 4, r.count(core.Killed))
	})
}

// YARN-6956.
func TestAHoldThatCannotBeFilledDoesNotStarveASmallerAsk(t *testing.T) {
	eachStrategy(t, halves, func(t *testing.T, r *fixture) {
		r.join(8)
		r.submit(1, "root.a", want(6, 1))
		r.beat(0)
		r.submit(2, "root.b", want(1, 8), want(2, 1))
		require.Empty(t, r.beat(0).Start)
		r.apply(r.round())
		assert.Len(t, r.beat(0).Start, 2)
		assert.Zero(t, r.count(core.Marked))
	})
}

func TestNothingIsMarkedForAUserAboveTheLimitInEitherResource(t *testing.T) {
	config := core.Config{Preemption: prompt, Queues: []core.QueueConfig{leaf("a", 0.5), {Name: "b", Share: 0.5, Max: 1, UserFactor: 1}}}
	eachStrategy(t, config, func(t *testing.T, r *fixture) {
		r.join(8)
		r.submit(2, "root.b", core.Request{Count: 2, Size: resource.Amount{Memory: 512, VCores: 3}})
		r.beat(0)
		r.submit(1, "root.a", core.Request{Count: 7, Size: resource.Amount{Memory: 1024}})
		require.Len(t, r.beat(0).Start, 7)
		r.ask(2, core.Request{Count: 1, Size: resource.Amount{Memory: 1024}})
		assert.Empty(t, r.round())
	})
}

func TestAMarkStandsWhileNothingChanges(t *testing.T) {
	config := halves
	config.Preemption = &preempt.Policy{KillAfter: time.Hour, PerRound: 1, Damping: 1}
	eachStrategy(t, config, func(t *testing.T, r *fixture) {
		r.join(3, 3, 2, 2)
		r.submit(1, "root.a")
		for _, id := range []core.NodeID{2, 3, 0, 1} {
			r.ask(1, want(1, 2))
			r.beat(id)
		}
		r.submit(2, "root.b", want(1, 3), want(1, 1))
		require.Len(t, r.round(), 1)
		for range 3 {
			r.apply(r.round())
		}
		assert.Equal(t, 1, r.count(core.Marked))
		assert.Zero(t, r.count(core.Unmarked))
	})
}

func TestAShrunkenNodeWarnsThenKillsOrRelents(t *testing.T) {
	eachStrategy(t, oneQueue, func(t *testing.T, r *fixture) {
		r.join(4)
		r.submit(1, "root.a", want(4, 1))
		started := r.beat(0).Start
		r.apply(r.resize(0, 2, time.Minute))
		r.apply(r.beat(0, started[0]).Orders)
		r.now += time.Minute
		r.apply(r.beat(0).Orders)
		var notices []core.Notice
		require.NoError(t, r.Collect(r.actor, 1, &notices))
		assert.Equal(t, []core.Notice{
			{Kind: core.Marked, Container: started[3]}, {Kind: core.Marked, Container: started[2]}, {Kind: core.Completed, Container: started[0]},
			{Kind: core.Unmarked, Container: started[2]}, {Kind: core.Killed, Container: started[3]},
		}, notices[len(started):])
	})
}
