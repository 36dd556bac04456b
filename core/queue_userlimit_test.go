package core_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
)

func TestLimitsRoundOnlyWithAMinimumAllocation(t *testing.T) {
	total, size := resource.Amount{Memory: 40960, VCores: 80}, resource.Amount{Memory: 512, VCores: 1}
	config := core.Config{Queues: []core.QueueConfig{
		{Name: "small", Share: 0.04, Max: 1, UserFactor: 1, MasterShare: 0.5},
		{Name: "empty", Max: 1, UserFactor: 1},
	}}
	limits := config.Limits(total, size)
	assert.Equal(t, resource.Amount{Memory: 1638, VCores: 3}, limits["root.small"].User)
	assert.Equal(t, resource.Amount{Memory: 819, VCores: 2}, limits["root.small"].Masters)
	assert.Equal(t, resource.Unlimited, limits["root.empty"].User)

	config.MinAllocation = resource.Amount{Memory: 1024, VCores: 1}
	limits = config.Limits(total, size)
	assert.Equal(t, resource.Amount{Memory: 2048, VCores: 4}, limits["root.small"].User, "a twentieth of either resource")
	assert.Equal(t, resource.Amount{Memory: 1024, VCores: 2}, limits["root.small"].Masters)
}

func TestALimitRoundsInAReservableQueueToo(t *testing.T) {
	for _, policy := range []*plan.Policy{nil, {Step: time.Second, Window: time.Hour, InstantShare: 1, AverageShare: 1}} {
		queue := core.QueueConfig{Name: "a", Share: 0.25, Max: 1, UserFactor: 1, Plan: policy}
		eachStrategy(t, core.Config{MinAllocation: slots(4), Queues: []core.QueueConfig{queue}}, func(t *testing.T, r *fixture) {
			r.join(8)
			r.submit(1, "root.a", want(8, 1))
			assert.Len(t, r.beat(0).Start, 5, "a guarantee of 2 slots rounds up to 4, which one container may pass")
		})
	}
}
