package preempt

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core/resource"
)

// checkSeeded runs a property on the same cases each time, unless -rapid.seed names others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}

// drawCluster returns a nearly full cluster. Queue 1 is a parent of 2 and 3; 4 and 5 are leaves under root.
func drawCluster(t *rapid.T) *cluster {
	number := func(label string, least, most int) int { return rapid.IntRange(least, most).Draw(t, label) }
	fraction := func(label string, of ...float64) float64 { return rapid.SampledFrom(of).Draw(t, label) }
	vcores := int64(number("vcores", 0, 1))
	size := func(most int) resource.Amount {
		return resource.Amount{Memory: int64(number("memory", 1, most)), VCores: vcores * int64(number("cores", 1, most))}
	}
	c := newCluster(tree(0, queue(0, 0, 0, 0), queue(1, 0, 0, 0), queue(1, 0, 0, 0), queue(0, 0, 0, 0), queue(0, 0, 0, 0)), make([]int64, number("nodes", 2, 8))...)
	capacity := resource.Amount{Memory: 10, VCores: 10 * vcores}
	c.Total = capacity.Times(int64(len(c.Nodes)))
	c.policy = Policy{KillAfter: 2 * time.Second, PerRound: fraction("cap", 1, 0.3, 0.1), Damping: fraction("damping", 1, 0.5, 0.1)}
	for i, share := range []float64{1, 0.5, 0.1, 0.4, 0.1, 0.4} {
		c.Queues[i].Guarantee, c.Queues[i].MasterShare = c.Total.Scale(share), 0.5
	}
	c.Queues[1].Max, c.Queues[4].Unpreemptable = c.Total.Scale(fraction("max", 1, 0.6)), number("protected", 0, 4) == 4
	for node := range c.Nodes {
		free := capacity
		for next := size(3); next.Fits(free); next = size(3) {
			v := c.start(rapid.SampledFrom([]int{2, 4, 2, 4, 3, 5}).Draw(t, "leaf"), node, next)
			v.App, v.Master, free = int64(number("app", 0, 3)), number("master", 0, 9) == 9, free.Sub(next)
		}
		c.Nodes[node].Free, c.Nodes[node].HeldFor = free, rapid.SampledFrom([]int{none, none, none, 2, 3, 5}).Draw(t, "holder")
	}
	for range number("requests", 1, 6) {
		hosts := rapid.SliceOfN(rapid.IntRange(0, len(c.Nodes)-1), 0, 2).Draw(t, "hosts")
		q := c.ask(rapid.SampledFrom([]int{3, 5, 3, 5, 2, 4}).Draw(t, "leaf"), 0, int64(number("count", 1, 6)), hosts...)
		q.Size, q.Strict = size(6), len(hosts) > 0 && number("strict", 0, 2) == 2
	}
	return c
}

func checkMarks(t *rapid.T, c *cluster, before []Container, d Decision) {
	var fresh resource.Amount
	for _, v := range d.Mark {
		require.False(t, before[v].Marked)
		require.NotZero(t, c.Shares[before[v].Queue].Take)
		fresh = fresh.Add(before[v].Size)
	}
	require.True(t, fresh.Fits(c.Total.Scale(c.policy.PerRound)), "the round's cap")
	marked := make([]resource.Amount, len(c.Queues))
	for _, v := range c.Containers {
		if v.Marked {
			marked[v.Queue] = marked[v.Queue].Add(v.Size)
		}
	}
	for i, q := range c.Queues {
		if !marked[i].IsZero() {
			require.False(t, q.Unpreemptable)
			require.GreaterOrEqual(t, q.Used.Sub(marked[i]).Share(q.Guarantee), 1.0, "queue %d falls below its guarantee", i)
		}
	}
}

func checkClaims(t *rapid.T, c *cluster, before []Container, d Decision) {
	nodes, killed := slices.Clone(c.Nodes), map[int]bool{}
	served, counts := make([]resource.Amount, len(c.Queues)), make([]int64, len(c.Requests))
	underParent := c.Queues[2].Used.Add(c.Queues[3].Used)
	for _, claim := range d.Claims {
		q, free := c.Requests[claim.Request], &nodes[claim.Node].Free
		for _, i := range claim.Victims {
			v := before[i]
			require.True(t, v.Marked && c.Now-v.MarkedAt >= c.policy.KillAfter, "not due")
			require.False(t, killed[i] || slices.Contains(d.Unmark, i))
			require.Equal(t, claim.Node, v.Node)
			killed[i], *free = true, free.Add(v.Size)
			if v.Queue < 4 {
				underParent = underParent.Sub(v.Size)
			}
		}
		require.True(t, q.Size.Fits(*free), "what is freed fits")
		*free, served[q.Queue] = free.Sub(q.Size), served[q.Queue].Add(q.Size)
		counts[claim.Request]++
		require.LessOrEqual(t, counts[claim.Request], q.Count)
		require.True(t, !q.Strict || slices.Contains(q.Hosts, claim.Node))
		require.True(t, served[q.Queue].Add(c.Queues[q.Queue].Used).Fits(c.Shares[q.Queue].Ideal))
		if q.Queue < 4 {
			underParent = underParent.Add(q.Size)
			require.True(t, underParent.Fits(c.Queues[1].Max), "the parent's maximum")
		}
	}
}

// Rounds are played until all is quiet. Victims are asked for again, as applications do.
func TestRoundsKeepTheRulesAndSettle(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		c := drawCluster(t)
		gave, got := map[int]bool{}, map[int]bool{}
		for range 300 {
			c.Now += time.Second
			c.recount()
			fresh := c.Snapshot
			fresh.Memory = Memory{}
			before, twin := slices.Clone(c.Containers), Select(c.policy, &fresh)
			d := c.round()
			require.Equal(t, twin, d, "deterministic, whatever earlier rounds left in its memory")
			checkMarks(t, c, before, d)
			checkClaims(t, c, before, d)
			for _, claim := range d.Claims {
				got[c.Requests[claim.Request].Queue] = true
				for _, v := range claim.Victims {
					gave[before[v].Queue] = true
					c.ask(before[v].Queue, 0, 1).Size = before[v].Size
				}
			}
			for leaf := range gave {
				require.False(t, got[leaf], "queue %d both gives and takes", leaf)
			}
			c.settle(d)
			if len(d.Claims)+len(d.Unmark) == 0 && !slices.ContainsFunc(c.Containers, func(v Container) bool { return v.Marked }) {
				return
			}
		}
		t.Fatal("the rounds never settle")
	})
}

func TestFillAgainstOneUnitAtATime(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		claimants, spare := make([]claimant, rapid.IntRange(1, 8).Draw(t, "claimants")), rapid.IntRange(0, 200).Draw(t, "spare")
		want, got := make([]float64, len(claimants)), make([]float64, len(claimants))
		for i := range claimants {
			want[i] = float64(rapid.IntRange(0, 30).Draw(t, "least"))
			claimants[i] = claimant{int32(i), float64(rapid.IntRange(1, 30).Draw(t, "weight")), want[i], want[i] + float64(rapid.IntRange(1, 50).Draw(t, "more"))}
		}
		const unit = 1.0 / 16
		left := float64(spare)
		for ; left > 0; left -= unit {
			least := none
			for i, c := range claimants {
				if want[i] < c.most && (least == none || want[i]/c.weight < want[least]/claimants[least].weight) {
					least = i
				}
			}
			if least == none {
				break
			}
			want[least] += unit
		}
		require.Equal(t, left, fill(claimants, float64(spare), func(queue int32, amount int64) { got[queue] = float64(amount) }))
		require.InDeltaSlice(t, want, got, 1.5)
		var difference float64
		for i := range got {
			difference += got[i] - want[i]
		}
		require.Zero(t, difference)
	})
}
