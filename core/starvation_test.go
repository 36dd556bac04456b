package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

func TestAKillTakesAllOfItsVictimsOrNone(t *testing.T) {
	for name, c := range map[string]struct {
		config    core.Config
		node      int64
		meanwhile func(*fixture)
		killed    int
	}{
		"nothing changes":                {halves, 4, func(*fixture) {}, 2},
		"their leaf can spare only one":  {halves, 4, func(r *fixture) { r.Join(r.actor, 1, slots(2)) }, 0},
		"the maximum now needs one more": {underAMaximum, 8, func(r *fixture) { r.resize(0, 6, 0) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			eachStrategy(t, c.config, func(t *testing.T, r *fixture) {
				parent := "root."
				if len(c.config.Queues[0].Children) > 0 {
					parent = "root.p."
				}
				r.join(c.node)
				r.submit(1, parent+"a", want(4, 1))
				r.beat(0)
				r.submit(2, parent+"b", want(1, 2))
				r.apply(r.round())
				kill := r.round()
				require.Len(t, kill, 1)
				c.meanwhile(r)
				r.apply(kill)
				assert.Equal(t, c.killed, r.count(core.Killed))
			})
		})
	}
}

// fillToMaximum leaves application 1 with all of root.p's four slots on node 0, and asking for more.
func (r *fixture) fillToMaximum() []*core.Container {
	r.submit(1, "root.p.a", want(100, 1))
	started := r.beat(0).Start
	require.Len(r.t, started, 4)
	return started
}

// YARN-4280.
func TestRoomUnderAMaximumIsKeptOnlyForAnAskThatIsDue(t *testing.T) {
	strict := func(size int64, host core.NodeID) core.Request {
		return core.Request{Count: 1, Size: slots(size), Hosts: []core.NodeID{host}, Strict: true}
	}
	for name, c := range map[string]struct {
		ask  core.Request
		kept bool
	}{
		"within the guarantee":      {want(1, 2), true},
		"strict":                    {strict(2, 0), true},
		"beyond the guarantee":      {want(1, 3), false},
		"strict, on too small host": {strict(2, 1), false},
	} {
		t.Run(name, func(t *testing.T) {
			eachStrategy(t, underAMaximum, func(t *testing.T, r *fixture) {
				r.join(7, 1)
				started := r.fillToMaximum()
				r.submit(2, "root.p.b", c.ask)
				assert.Equal(t, c.kept, len(r.beat(0, started[0]).Start) == 0)
				r.beat(0, started[1])
				assert.Equal(t, c.kept, r.queue("root.p.b").Running == 1)
			})
		})
	}
}

func TestKeptRoomIsLentAgainWhenTheAskFitsNoNode(t *testing.T) {
	eachStrategy(t, underAMaximum, func(t *testing.T, r *fixture) {
		r.join(1, 1, 1, 1, 2, 2)
		r.submit(1, "root.p.a", want(100, 1))
		first := r.beat(0).Start[0]
		for id := range core.NodeID(4) {
			r.beat(id)
		}
		r.submit(2, "root.p.b", want(1, 2))
		require.Empty(t, r.beat(0, first).Start)
		r.Resize(r.actor, r.now, 4, resource.Amount{Memory: 1024, VCores: 3}, 0, new(core.Reply))
		require.Empty(t, r.beat(0).Start, "node 5 is still large enough")
		r.Resize(r.actor, r.now, 5, resource.Amount{Memory: 3072, VCores: 1}, 0, new(core.Reply))
		assert.Len(t, r.beat(0).Start, 1)
	})
}

func TestKeptRoomLeavesTheNodeToOtherQueues(t *testing.T) {
	eachStrategy(t, underAMaximum, func(t *testing.T, r *fixture) {
		r.join(8)
		started := r.fillToMaximum()
		r.submit(2, "root.p.b", want(1, 2))
		r.submit(3, "root.idle", want(100, 1))
		r.beat(0, started[0])
		assert.EqualValues(t, 5, r.queue("root.idle").Running)
	})
}

func TestAHeartbeatThatOnlyKeepsRoomAllocatesNothing(t *testing.T) {
	k := kit.New(locking.Strategies()[0], kit.Instruments{})
	r := &fixture{t: t, actor: k.NewActor(kit.RoleSetup), Scheduler: core.New(underAMaximum, []core.RackID{0}, k, core.Hooks{})}
	r.join(8)
	started := r.fillToMaximum()
	r.submit(2, "root.p.b", want(1, 2))
	reply := r.beat(0, started[0])
	assert.Zero(t, testing.AllocsPerRun(10, func() { r.Heartbeat(r.actor, 0, 0, nil, &reply) }))
}
