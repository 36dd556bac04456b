package preempt

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/resource"
)

func slots(n int64) resource.Amount { return resource.Amount{Memory: 1024 * n, VCores: n} }

func BenchmarkAmounts(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	queues := tree(0, queue(0, 0, 0, 0))
	var total resource.Amount
	for range 25_000 {
		q := Queue{Parent: 1, Guarantee: slots(2 + random.Int64N(8)), Max: resource.Unlimited, Used: slots(random.Int64N(16)), Pending: slots(random.Int64N(4))}
		queues, total = append(queues, q), total.Add(q.Used)
	}
	queues[1].Guarantee = total
	var shares []Share
	b.ReportAllocs()
	for b.Loop() {
		shares = Amounts(undamped, total, queues, shares)
	}
}

// busyCluster is full of 50 rich leaves' containers, 8 a node. 50 poor leaves
// ask for one container a node: of many sizes, some local, some hopeless.
func busyCluster(nodes int) *cluster {
	random := rand.New(rand.NewPCG(1, 2))
	c := newCluster(tree(0), make([]int64, nodes)...)
	c.Total = slots(8 * int64(nodes))
	for range 100 {
		c.Queues = append(c.Queues, Queue{Guarantee: c.Total.Scale(0.01), Max: c.Total})
	}
	for node := range nodes {
		c.Nodes[node].Rack = node / 40
		for range 8 {
			app := random.IntN(1000)
			v := c.start(1+app%50, node, slots(1))
			v.App, v.ID = int64(app), random.Int64N(1<<24)
		}
	}
	for i := range nodes / 2 {
		q := c.ask(51+i%50, 0, 2, []int{random.IntN(nodes)}[:i%2]...)
		q.Size = (resource.Amount{Memory: 512 + random.Int64N(2048), VCores: 1})
		if i%9 == 0 {
			q.Size.VCores = 9
		}
	}
	return c
}

func BenchmarkSelect(b *testing.B) {
	for _, nodes := range []int{500, 5000} {
		c := busyCluster(nodes)
		for _, marks := range []string{"none", "standing"} {
			b.Run(fmt.Sprintf("nodes=%d/marks=%s", nodes, marks), func(b *testing.B) {
				c.recount()
				var d Decision
				b.ReportAllocs()
				for b.Loop() {
					d = Select(c.policy, &c.Snapshot)
				}
				b.ReportMetric(float64(len(d.Mark)), "marks")
				b.ReportMetric(float64(len(d.Unmark)), "unmarks")
			})
			c.round()
		}
		require.NotEmpty(b, c.after(c.policy.KillAfter).Claims)
	}
}
