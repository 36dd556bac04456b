package preempt

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/core/resource"
)

var undamped = Policy{KillAfter: 10 * time.Second, PerRound: 1, DeadZone: 0.1, Damping: 1}

// units is an amount of memory alone.
func units(n int64) resource.Amount { return resource.Amount{Memory: n} }

func queue(parent int, guarantee, used, pending int64) Queue {
	return Queue{Parent: parent, Guarantee: units(guarantee), Max: resource.Unlimited, Used: units(used), Pending: units(pending)}
}

func (q Queue) disabled() Queue { q.Unpreemptable = true; return q }

func (q Queue) upTo(most int64) Queue { q.Max = units(most); return q }

func (q Queue) barring(part int64) Queue { q.Barred = units(part); return q }

func tree(total int64, queues ...Queue) []Queue {
	return append([]Queue{queue(none, total, 0, 0)}, queues...)
}

func takes(p Policy, queues []Queue) (amounts []int64) {
	for _, share := range Amounts(p, queues[0].Guarantee, queues, nil)[1:] {
		amounts = append(amounts, share.Take.Memory)
	}
	return amounts
}

// The figures are those of Hadoop's TestProportionalCapacityPreemptionPolicy.
func TestHadoopsAmounts(t *testing.T) {
	twoLevels := func(b Queue) []Queue {
		return tree(200, queue(0, 100, 0, 0), b, queue(1, 50, 50, 0), queue(0, 100, 0, 0), queue(4, 10, 90, 0), queue(4, 90, 0, 10))
	}
	for name, tc := range map[string]struct {
		queues []Queue
		want   []int64
	}{
		"flat":                 {tree(100, queue(0, 40, 0, 10), queue(0, 40, 60, 0), queue(0, 20, 40, 0)), []int64{0, 0, 10}},
		"nothing pending":      {tree(100, queue(0, 40, 0, 0), queue(0, 40, 60, 0), queue(0, 20, 40, 0)), []int64{0, 0, 0}},
		"dead zone":            {tree(100, queue(0, 40, 39, 10), queue(0, 40, 43, 0), queue(0, 20, 21, 0)), []int64{0, 0, 0}},
		"both above":           {tree(100, queue(0, 40, 55, 10), queue(0, 40, 45, 10), queue(0, 20, 0, 0)), []int64{0, 0, 0}},
		"both above, maximum":  {tree(100, queue(0, 40, 55, 10), queue(0, 40, 45, 10).upTo(45), queue(0, 20, 0, 0)), []int64{0, 0, 0}},
		"two donors":           {tree(100, queue(0, 55, 0, 10), queue(0, 25, 54, 0), queue(0, 20, 46, 0)), []int64{0, 4, 6}},
		"one disabled":         {tree(100, queue(0, 55, 0, 10), queue(0, 25, 54, 0).disabled(), queue(0, 20, 46, 0)), []int64{0, 0, 10}},
		"two levels":           {twoLevels(queue(1, 50, 60, 0)), []int64{0, 10, 0, 0, 0, 0}},
		"two levels, disabled": {twoLevels(queue(1, 50, 60, 0).disabled()), []int64{0, 0, 0, 0, 10, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, tc.want, takes(undamped, tc.queues))

			// The same again as marks, with containers of size 1 on one node.
			c := newCluster(tc.queues, 0)
			for i, q := range tc.queues {
				c.run(i, 0, 1, int(q.Used.Memory))
				c.ask(i, 1, q.Pending.Memory)
			}
			marks := make([]int64, len(tc.want))
			for _, v := range c.round().Mark {
				marks[c.Containers[v].Queue-1]++
			}
			assert.Equal(t, tc.want, marks)
		})
	}
}

func TestAmounts(t *testing.T) {
	halves := func(used, pending int64) []Queue {
		return tree(100, queue(0, 50, 100-used, pending), queue(0, 50, used, 0))
	}
	for name, tc := range map[string]struct {
		policy Policy
		queues []Queue
		want   []int64
	}{
		"damping":                     {Policy{PerRound: 1, Damping: 0.25}, halves(100, 50), []int64{0, 13}},
		"damping leaves something":    {Policy{PerRound: 1, Damping: 0.2}, halves(100, 1), []int64{0, 1}},
		"round cap":                   {Policy{PerRound: 0.1, Damping: 0.5}, halves(100, 50), []int64{0, 5}},
		"edge of the dead zone":       {undamped, halves(55, 50), []int64{0, 0}},
		"past the dead zone":          {undamped, halves(56, 50), []int64{0, 6}},
		"only up to the guarantee":    {undamped, tree(100, queue(0, 20, 0, 90), queue(0, 20, 100, 0), queue(0, 60, 0, 0)), []int64{0, 20, 0}},
		"above its maximum":           {undamped, tree(100, queue(0, 20, 60, 0).upTo(40)), []int64{20}},
		"parent at its maximum":       {undamped, tree(100, queue(0, 40, 0, 0).upTo(50), queue(1, 20, 50, 0), queue(1, 20, 0, 20)), []int64{0, 20, 0}},
		"no guarantee goes first":     {undamped, tree(100, queue(0, 50, 0, 30), queue(0, 10, 60, 0), queue(0, 0, 30, 0), queue(0, 0, 10, 5)), []int64{0, 0, 25, 5}},
		"no guarantee, disabled":      {undamped, tree(100, queue(0, 50, 0, 30), queue(0, 10, 60, 0), queue(0, 0, 40, 0).disabled()), []int64{0, 30, 0}},
		"guarantees out of reach":     {undamped, tree(100, queue(0, 40, 0, 40), queue(0, 40, 10, 0), queue(0, 10, 20, 0), queue(0, 10, 70, 0).disabled()), []int64{0, 0, 10, 0}},
		"a parent's guarantee":        {undamped, tree(40, queue(0, 32, 0, 0), queue(1, 28, 0, 0), queue(1, 4, 0, 30), queue(0, 8, 40, 0)), []int64{0, 0, 0, 30}},
		"and no more than it":         {undamped, tree(40, queue(0, 8, 0, 0), queue(1, 4, 0, 0), queue(1, 4, 0, 30), queue(0, 8, 40, 0)), []int64{0, 0, 0, 8}},
		"nor past the leaf's maximum": {undamped, tree(40, queue(0, 32, 0, 0), queue(1, 4, 0, 30).upTo(12), queue(0, 8, 40, 0)), []int64{0, 0, 12}},
		"nor what is barred":          {undamped, tree(40, queue(0, 32, 0, 0), queue(1, 4, 0, 30).barring(20), queue(0, 8, 40, 0)), []int64{0, 0, 10}},
		"empty cluster":               {undamped, tree(0, queue(0, 0, 0, 5), queue(0, 0, 0, 5)), []int64{0, 0}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tc.want, takes(tc.policy, tc.queues)) })
	}
}

func TestLeavesShareTheirParentsGuaranteeInProportion(t *testing.T) {
	queues := tree(100, queue(0, 80, 0, 0), queue(1, 10, 0, 90), queue(1, 30, 0, 90), queue(1, 40, 0, 0), queue(0, 20, 100, 0))
	var ideals []int64
	for _, share := range Amounts(undamped, units(100), queues, nil)[1:] {
		ideals = append(ideals, share.Ideal.Memory)
	}
	assert.Equal(t, []int64{80, 20, 60, 0, 20}, ideals)
}

func TestOnlyTheScarceResourceIsTaken(t *testing.T) {
	total := resource.Amount{Memory: 1000, VCores: 10}
	queues := tree(0, queue(0, 0, 0, 0), queue(0, 0, 0, 0))
	queues[1].Guarantee, queues[1].Used = total.Scale(0.5), resource.Amount{Memory: 600, VCores: 10}
	queues[2].Guarantee, queues[2].Pending = total.Scale(0.5), resource.Amount{Memory: 30, VCores: 3}
	stale := []Share{{total, total}, {total, total}, {total, total}, {}}
	shares := Amounts(undamped, total, queues, stale)
	assert.Equal(t, []Share{
		{Ideal: total},
		{Ideal: resource.Amount{Memory: 600, VCores: 7}, Take: resource.Amount{VCores: 3}},
		{Ideal: queues[2].Pending},
	}, shares)
	assert.Same(t, &stale[0], &shares[0])
}
