package targets_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

const nodes, apps = 200, 100

// shape is what is blocked in a cluster whose every heartbeat ends one container and starts another.
type shape struct {
	users   int // at their limit, and asking for more
	blocked int // strict asks on each node, of a queue at its maximum
}

// BenchmarkBlocked reports the cost of a heartbeat with ten times as many blocked users or asks, over that without.
func BenchmarkBlocked(b *testing.B) {
	small := shape{users: 100, blocked: 20}
	for _, large := range []struct {
		name string
		shape
	}{
		{"users", shape{10 * small.users, small.blocked}},
		{"asks", shape{small.users, 10 * small.blocked}},
	} {
		b.Run("more="+large.name, func(b *testing.B) {
			eachStrategy(b, func(b *testing.B, strategy string) {
				base, other := newCluster(b, strategy, small), newCluster(b, strategy, large.shape)
				var ratios, costs []float64
				for b.Loop() {
					before, after := base.timeHeartbeat(b), other.timeHeartbeat(b)
					ratios, costs = append(ratios, after/before), append(costs, after)
				}
				b.ReportMetric(median(ratios), "cost-ratio")
				b.ReportMetric(median(costs), "ns/op")
			})
		})
	}
}

type cluster struct {
	*core.Scheduler
	actor   *kit.Actor
	reply   core.Reply
	running []*core.Container // each node's latest
	next    int
	notices []core.Notice
}

func newCluster(b *testing.B, name string, of shape) *cluster {
	const endless = 1 << 30
	strategy, err := locking.Lookup(name)
	require.NoError(b, err)
	began := time.Now()
	k := kit.New(strategy, kit.Instruments{Now: func() time.Duration { return time.Since(began) }})
	slot := resource.Amount{Memory: 1024, VCores: 1}
	// The two queues that are blocked use less of their guarantees than the one that is served, so each search meets them first.
	c := &cluster{actor: k.NewActor(kit.RoleScheduler), running: make([]*core.Container, nodes)}
	c.Scheduler = core.New(core.Config{GrantsPerHeartbeat: 1, Queues: []core.QueueConfig{
		{Name: "served", Share: 1e-6, Max: 1, Fair: true},
		{Name: "limited", Share: 0.5, Max: 1, UserFactor: 1e-9},
		{Name: "full", Share: 0.4, AbsoluteMax: slot},
	}}, make([]core.RackID, nodes), k, core.Hooks{})
	for id := range core.NodeID(nodes) {
		c.Join(c.actor, id, slot.Times(64))
	}
	submit := func(id int, queue string, requests ...core.Request) {
		require.NoError(b, c.Submit(c.actor, 0, core.Submission{ID: core.AppID(id), Queue: queue, User: strconv.Itoa(id)}))
		require.NoError(b, c.Ask(c.actor, core.AppID(id), requests))
	}
	plenty := core.Request{Count: endless, Size: slot}
	for user := range of.users {
		submit(apps+1+user, "root.limited", plenty)
	}
	submit(apps, "root.full", plenty)
	for i := range of.users + 1 {
		c.Heartbeat(c.actor, 0, core.NodeID(i%nodes), nil, &c.reply)
		require.Len(b, c.reply.Start, 1)
	}
	for i := range nodes * of.blocked {
		strict := core.Request{Count: 1, Size: slot, Strict: true, Hosts: []core.NodeID{core.NodeID(i % nodes)}}
		require.NoError(b, c.Ask(c.actor, core.AppID(apps), []core.Request{strict}))
	}
	c.Heartbeat(c.actor, 0, 0, nil, &c.reply)
	require.Empty(b, c.reply.Start, "all so far is blocked")
	for id := range apps {
		submit(id, "root.served", plenty)
	}
	for id := range c.running {
		c.Heartbeat(c.actor, 0, core.NodeID(id), nil, &c.reply)
		c.running[id] = c.reply.Start[0]
	}
	return c
}

// timeHeartbeat returns the mean of some, in nanoseconds.
func (c *cluster) timeHeartbeat(b *testing.B) float64 {
	const heartbeats = 4000
	began := time.Now()
	for range heartbeats {
		c.next = (c.next + 1) % len(c.running)
		c.Heartbeat(c.actor, 0, core.NodeID(c.next), c.running[c.next:c.next+1], &c.reply)
		c.running[c.next] = c.reply.Start[0]
	}
	took := time.Since(began)
	for id := range core.AppID(apps) {
		c.notices = c.notices[:0]
		require.NoError(b, c.Collect(c.actor, id, &c.notices))
	}
	return float64(took) / heartbeats
}
