package core_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
)

var planned = core.Config{Queues: []core.QueueConfig{
	{Name: "plan", Share: 1, Max: 1, Plan: &plan.Policy{Step: time.Second, InstantShare: 1, AverageShare: 1}},
}}

// reserve books one group after another from time zero, for a second each.
func (r *fixture) reserve(id plan.ID, group int64, sizes ...resource.Amount) {
	d := plan.Definition{ID: id, Deadline: time.Duration(len(sizes)) * time.Second, Order: plan.InOrder}
	for _, size := range sizes {
		d.Stages = append(d.Stages, plan.Stage{Count: group, Group: group, Size: size, Duration: time.Second})
	}
	require.NoError(r.t, r.Reserve(r.actor, 0, "root.plan", d))
}

func TestAGroupIsServedWhenTheClusterGrowsBack(t *testing.T) {
	eachStrategy(t, planned, func(t *testing.T, r *fixture) {
		r.join(4)
		r.reserve("gang", 2, slots(1))
		r.FollowPlans(r.actor, 0)
		r.Remove(r.actor, 0)
		require.NoError(t, r.Submit(r.actor, 0, core.Submission{ID: 1, Queue: "root.plan", Reservation: "gang"}))
		r.ask(1, want(4, 1))
		r.join(4)
		assert.Len(t, r.beat(0).Start, 2)

		assert.Zero(t, r.FollowPlans(r.actor, time.Second))
		assert.Len(t, r.beat(0).Start, 2, "the default queue has no maximum")
	})
}

// The model, which verifies every rig, refuses bookings that pass the plan even for a moment.
func TestTwoBookingsTradeResourcesWithinThePlan(t *testing.T) {
	eachStrategy(t, planned, func(t *testing.T, r *fixture) {
		tall, wide := resource.Amount{Memory: 4096, VCores: 1}, resource.Amount{Memory: 1024, VCores: 4}
		r.join(5)
		r.reserve("x", 1, tall, wide)
		r.reserve("y", 1, wide, tall)
		assert.Equal(t, 2, r.FollowPlans(r.actor, 0))
		assert.Equal(t, 2, r.FollowPlans(r.actor, time.Second))
	})
}

func TestARoundSparesAndUnmarksReservationsWithinTheirBookings(t *testing.T) {
	config := planned
	config.Preemption = prompt
	eachStrategy(t, config, func(t *testing.T, r *fixture) {
		r.join(8)
		for _, id := range []plan.ID{"within", "beyond", "starved"} {
			stage := plan.Stage{Count: 2, Group: 1, Size: slots(1), Duration: time.Hour}
			require.NoError(t, r.Reserve(r.actor, 0, "root.plan", plan.Definition{ID: id, Deadline: time.Hour, Stages: []plan.Stage{stage}}))
		}
		r.FollowPlans(r.actor, 0)
		start := func(id core.AppID, reservation plan.ID, count int64) []*core.Container {
			require.NoError(t, r.Submit(r.actor, 0, core.Submission{ID: id, Queue: "root.plan", Reservation: reservation}))
			r.ask(id, want(count, 1))
			return r.beat(0).Start
		}
		borrowed := start(1, "beyond", 6)
		require.Len(t, start(2, "within", 2), 2)
		require.Empty(t, start(3, "starved", 2))

		r.apply(r.round())
		require.Equal(t, 2, r.count(core.Marked))
		for _, e := range r.events {
			assert.False(t, e.Kind == core.Marked && e.App != 1, "%+v", e)
		}
		require.Len(t, r.beat(0, borrowed[:4]...).Start, 2)
		r.apply(r.round())
		assert.Equal(t, 2, r.count(core.Unmarked))
		assert.Zero(t, r.count(core.Killed))
	})
}
