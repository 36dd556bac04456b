package preempt

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const rich, poor, third = 1, 2, 3

// fullCluster has four nodes of 4, filled in order by the rich queue's containers 0 to 15.
// That queue is guaranteed 4, and the poor one 12.
func fullCluster() *cluster {
	c := newCluster(tree(16, queue(0, 4, 0, 0), queue(0, 12, 0, 0)), 0, 0, 0, 0)
	for node := range 4 {
		c.run(rich, node, 1, 4)
	}
	return c
}

// protect hands the containers of some nodes to a queue that cannot be preempted.
func (c *cluster) protect(nodes ...int) {
	c.Queues = append(c.Queues, queue(0, 0, 0, 0).disabled())
	for _, node := range nodes {
		for i := range 4 {
			c.Containers[4*node+i].Queue = third
		}
	}
}

func TestMarkWaitKill(t *testing.T) {
	c := fullCluster()
	c.ask(poor, 2, 2)
	assert.Equal(t, Decision{Mark: []int{14, 15, 12, 13}}, c.round())
	assert.Zero(t, c.after(10*time.Second-1), "later rounds take no extra")
	d := c.after(1)
	assert.Equal(t, Decision{Claims: []Claim{{0, 3, []int{14, 15}}, {0, 3, []int{12, 13}}}}, d)
	c.settle(d)
	assert.Zero(t, c.round())
}

func TestVictims(t *testing.T) {
	for name, tc := range map[string]struct {
		arrange func(*cluster)
		want    []int
	}{
		"application, then priority, then age": {func(c *cluster) {
			c.Containers[0].App, c.Containers[1].App, c.Containers[5].Priority, c.Containers[0].Priority = 1, 1, 9, 2
			c.ask(poor, 1, 4)
		}, []int{0, 1, 5, 15}},
		"the node whose best victim matters least": {func(c *cluster) {
			c.Containers[0].App, c.Containers[4].App, c.Containers[5].App = 2, 1, 1
			c.ask(poor, 2, 1)
		}, []int{4, 5}},
		"host":               {func(c *cluster) { c.ask(poor, 1, 1, 0) }, []int{3}},
		"host, then rack":    {func(c *cluster) { c.protect(0); c.ask(poor, 1, 1, 0) }, []int{7}},
		"then anywhere":      {func(c *cluster) { c.protect(0, 1); c.ask(poor, 1, 1, 0) }, []int{15}},
		"strict":             {func(c *cluster) { c.protect(0); c.ask(poor, 1, 1, 0).Strict = true }, nil},
		"strict, hosts gone": {func(c *cluster) { c.ask(poor, 1, 1).Strict = true }, nil},
		"strict, too little": {func(c *cluster) { c.protect(); c.Containers[0].Queue = third; c.ask(poor, 4, 1, 0).Strict = true }, nil},
		"hopeless requests block nothing": {func(c *cluster) {
			c.ask(poor, 5, 1)
			c.ask(poor, 1, 1).Strict = true
			c.ask(poor, 1, 1)
		}, []int{15}},
		"free room counts": {func(c *cluster) {
			c.Containers, c.Nodes[3].Free = c.Containers[:14], units(2)
			c.ask(poor, 2, 1)
			c.ask(poor, 1, 1)
		}, []int{13}},
		"an over-committed node needs more": {func(c *cluster) {
			c.Nodes[0].Free = units(-1)
			c.ask(poor, 1, 1, 0)
		}, []int{2, 3}},
		"no needless victim": {func(c *cluster) {
			c.Containers[14].Size = units(3)
			c.Containers = append(c.Containers[:12], c.Containers[14:]...)
			c.ask(poor, 3, 1)
		}, []int{12}},
		"claimed room counts against the share": {func(c *cluster) {
			c.Queues[poor].Claimed = units(11)
			c.ask(poor, 1, 9)
		}, []int{15}},
		"never below the guarantee": {func(c *cluster) {
			c.Containers = nil
			c.run(rich, 0, 16, 1)
			c.ask(poor, 1, 12)
		}, nil},
		"damping":   {func(c *cluster) { c.policy.Damping = 0.25; c.ask(poor, 1, 8) }, []int{14, 15}},
		"round cap": {func(c *cluster) { c.policy.PerRound = 3.0 / 16; c.ask(poor, 2, 4); c.ask(poor, 1, 4) }, []int{13, 14, 15}},
		"a small take frees a big request": {func(c *cluster) {
			c.policy.Damping = 0.1
			c.ask(poor, 4, 2)
		}, []int{12, 13, 14, 15}},
		"observe only": {func(c *cluster) { c.policy.ObserveOnly = true; c.ask(poor, 1, 1) }, nil},
		"a worker elsewhere before a master on the host": {func(c *cluster) {
			c.Containers[0].Master = true
			c.ask(poor, 4, 1, 0)
		}, []int{4, 5, 6, 7}},
		"its own hold and a rich queue's are no obstacle": {func(c *cluster) {
			c.Nodes[3].HeldFor, c.Nodes[2].HeldFor = poor, rich
			c.ask(poor, 4, 2)
		}, []int{8, 9, 10, 11, 12, 13, 14, 15}},
		"another starved leaf's hold is the last resort": {func(c *cluster) {
			c.Queues[poor].Guarantee = units(8)
			c.Queues = append(c.Queues, queue(0, 4, 0, 0))
			c.Nodes[1].HeldFor, c.Nodes[2].HeldFor, c.Nodes[3].HeldFor = third, third, third
			c.ask(poor, 1, 5)
			c.ask(third, 1, 1).Strict = true
		}, []int{0, 1, 2, 3, 15}},
	} {
		t.Run(name, func(t *testing.T) {
			c := fullCluster()
			tc.arrange(c)
			assert.ElementsMatch(t, tc.want, c.round().Mark)
			assert.Zero(t, c.after(time.Second), "the next round selects the same")
		})
	}
}

func TestMarksAreWithdrawn(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*cluster)
		want   []int
	}{
		"ask withdrawn":  {func(c *cluster) { c.Requests = nil }, []int{14, 15}},
		"ask reduced":    {func(c *cluster) { c.Requests[0].Count = 1 }, []int{14}},
		"others release": {func(c *cluster) { c.Containers, c.Nodes[0].Free = c.Containers[2:], units(2) }, []int{12, 13}},
	} {
		t.Run(name, func(t *testing.T) {
			c := fullCluster()
			c.ask(poor, 1, 2)
			c.round()
			tc.change(c)
			assert.Equal(t, Decision{Unmark: tc.want}, c.after(time.Second))
		})
	}
}

func TestStandingMarksAreKeptAndToppedUp(t *testing.T) {
	c := fullCluster()
	c.ask(poor, 2, 1)
	c.round()
	for i := range 4 {
		c.Containers[i].App = 1
	}
	assert.Zero(t, c.after(time.Second), "younger containers do not restart the wait")
	c.Requests[0].Size = units(3)
	assert.Equal(t, Decision{Mark: []int{13}}, c.after(time.Second))
	assert.Zero(t, c.after(9*time.Second), "one victim is not due yet")
	assert.Len(t, c.after(time.Second).Claims, 1)
}

func TestRequestLargerThanTheRoundCap(t *testing.T) {
	c := fullCluster()
	c.policy.PerRound = 2.0 / 16
	c.ask(poor, 4, 2)
	first, second := c.round().Mark, c.after(time.Second).Mark
	assert.Len(t, first, 2)
	assert.ElementsMatch(t, []int{12, 13, 14, 15}, append(first, second...))
	assert.Zero(t, c.after(time.Second))
	assert.Len(t, c.after(9*time.Second).Claims, 1)
}

func TestSurplusIsClaimedToo(t *testing.T) {
	c := newCluster(tree(8, queue(0, 4, 0, 0), queue(0, 4, 0, 0)), 0)
	c.run(rich, 0, 4, 2)
	c.ask(poor, 1, 2)
	c.ask(poor, 2, 1)
	assert.Equal(t, Decision{Mark: []int{1}}, c.round())
	assert.Equal(t, []Claim{{0, 0, []int{1}}, {0, 0, nil}, {1, 0, nil}}, c.after(time.Minute).Claims)
}

func TestRoomUnderARichQueuesHoldIsClaimed(t *testing.T) {
	c := fullCluster()
	c.Containers, c.Nodes[3] = c.Containers[:15], Node{Free: units(1), HeldFor: rich}
	c.ask(poor, 1, 2)
	assert.Equal(t, Decision{Mark: []int{14}, Claims: []Claim{{0, 3, nil}}}, c.round())
}

func TestParentAtItsMaximum(t *testing.T) {
	const sibling, starved, outsider = 2, 3, 4
	c := newCluster(tree(16, queue(0, 4, 0, 0).upTo(4), queue(1, 2, 0, 0), queue(1, 2, 0, 0), queue(0, 1, 0, 0).upTo(2)), 0, 8)
	c.run(sibling, 0, 1, 4)
	c.run(outsider, 0, 1, 4)
	c.ask(starved, 1, 2)
	assert.Equal(t, []int{3, 2}, c.round().Mark, "neither the free node nor an outsider's room would help")
	assert.Len(t, c.after(time.Minute).Claims, 2)
}

func TestParentKeepsItsGuarantee(t *testing.T) {
	const borrower, lender, outsider, starved = 2, 3, 4, 5
	c := newCluster(tree(16, queue(0, 8, 0, 0), queue(1, 4, 0, 0), queue(1, 4, 0, 0), queue(0, 4, 0, 0), queue(0, 4, 0, 0)), 0)
	c.run(outsider, 0, 1, 8)
	c.run(borrower, 0, 1, 8)
	c.ask(starved, 1, 1)
	c.ask(lender, 1, 1).Strict = true
	assert.Equal(t, []int{7}, c.round().Mark)
}

// The first three cases are those of Hadoop's TestProportionalCapacityPreemptionPolicy.
func TestMastersGoLast(t *testing.T) {
	for name, tc := range map[string]struct {
		guarantee, size int64
		masterShare     float64
		marks, masters  [4]int
	}{
		"skipped":         {50, 1, 0, [4]int{0, 2, 24, 24}, [4]int{}},
		"taken":           {10, 5, 0, [4]int{4, 4, 5, 5}, [4]int{0, 0, 1, 1}},
		"above its share": {10, 5, 0.5, [4]int{4, 4, 5, 5}, [4]int{0, 0, 1, 1}},
		"within it":       {10, 5, 1.5, [4]int{4, 4, 4, 5}, [4]int{0, 0, 0, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(tree(100, queue(0, tc.guarantee, 0, 0), queue(0, 100-tc.guarantee, 0, 0)), 0)
			c.Queues[rich].MasterShare = tc.masterShare
			for app := range int64(4) {
				for i := range 25 / tc.size {
					v := c.start(rich, 0, units(tc.size))
					v.App, v.Master = app, i == 0
				}
			}
			c.ask(rich, tc.size, 20/tc.size)
			c.ask(poor, tc.size, (100-tc.guarantee)/tc.size)
			var marks, masters [4]int
			for _, i := range c.round().Mark {
				v := c.Containers[i]
				marks[v.App]++
				if v.Master {
					masters[v.App]++
				}
			}
			require.Equal(t, tc.marks, marks)
			assert.Equal(t, tc.masters, masters)
		})
	}
}
