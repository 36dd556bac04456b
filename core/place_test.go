package core_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
)

func onNode0(size int64, priority int) core.Request {
	return core.Request{Count: 1, Size: slots(size), Priority: priority, Hosts: []core.NodeID{0}, Strict: true}
}

func TestAStrictAskIsServedAtOnceBehindBlockedOnes(t *testing.T) {
	capped := core.QueueConfig{Name: "a", Share: 0.25, Max: 0.25}
	eachStrategy(t, core.Config{Queues: []core.QueueConfig{capped, leaf("b", 0.75)}}, func(t *testing.T, r *fixture) {
		r.join(4, 4)
		r.submit(1, "root.a", want(2, 1))
		require.Len(t, r.beat(1).Start, 2)
		for range 100 {
			r.ask(1, onNode0(1, 0))
		}
		r.submit(2, "root.b", onNode0(3, 9))
		started := r.beat(0).Start
		require.Len(t, started, 1)
		assert.Equal(t, slots(3), started[0].Request().Size)
	})
}

func TestStrictAsksOfSeveralLeavesGoByPriority(t *testing.T) {
	eachStrategy(t, twoQueues, func(t *testing.T, r *fixture) {
		r.join(4)
		r.submit(1, "root.a", onNode0(1, 4), onNode0(1, 1))
		r.submit(2, "root.b", onNode0(1, 2), onNode0(1, 3))
		var priorities []int
		for _, c := range r.beat(0).Start {
			priorities = append(priorities, c.Request().Priority)
		}
		assert.Equal(t, []int{1, 2, 3, 4}, priorities)
	})
}

func TestStrictAsksOfEqualRankGoInTheOrderAsked(t *testing.T) {
	eachStrategy(t, twoQueues, func(t *testing.T, r *fixture) {
		r.join(15)
		r.submit(1, "root.a", onNode0(1, 0))
		r.submit(2, "root.b", onNode0(2, 0))
		r.submit(3, "root.a", onNode0(3, 0))
		r.submit(4, "root.a", onNode0(4, 0)) // so that taking turns between the leaves is wrong too
		r.submit(5, "root.b", onNode0(5, 0))
		var sizes []resource.Amount
		for _, c := range r.beat(0).Start {
			sizes = append(sizes, c.Request().Size)
		}
		assert.Equal(t, []resource.Amount{slots(1), slots(2), slots(3), slots(4), slots(5)}, sizes)
	})
}

func TestAStrictAskFollowsItsMasterInOneHeartbeat(t *testing.T) {
	eachStrategy(t, twoQueues, func(t *testing.T, r *fixture) {
		r.join(4)
		require.NoError(t, r.Submit(r.actor, r.now, core.Submission{ID: 1, Queue: "root.a", Master: slots(1)}))
		r.ask(1, onNode0(1, 0))
		r.verify()
		assert.Len(t, r.beat(0).Start, 2)
	})
}

func TestAUserBelowTheLimitIsFoundAmongThoseAboveIt(t *testing.T) {
	const users, below = 100, 77
	limited := core.QueueConfig{Name: "a", Share: 1, Max: 1, UserFactor: 0.0015} // a slot and a half
	eachStrategy(t, core.Config{Queues: []core.QueueConfig{limited}}, func(t *testing.T, r *fixture) {
		r.join(1000)
		for id := range core.AppID(users) {
			require.NoError(t, r.Submit(r.actor, r.now, core.Submission{ID: id, Queue: "root.a", User: strconv.Itoa(int(id))}))
			r.ask(id, core.Request{Count: 5, Size: resource.Amount{Memory: 1024, VCores: 1}})
		}
		require.Len(t, r.beat(0).Start, 2*users)
		require.Empty(t, r.beat(0).Start)
		require.NoError(t, r.Release(r.actor, below, 1))
		require.Len(t, r.beat(0).Start, 1)
		assert.EqualValues(t, below, r.events[len(r.events)-1].App)
	})
}
