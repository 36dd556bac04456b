package core_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// One commit runs whole inside another, at each point in turn where that one may yield.
func TestTwoCommitsCannotBothTakeTheLastRoomUnderALimit(t *testing.T) {
	all := locking.Strategies()
	lockfree := all[slices.IndexFunc(all, func(s locking.Strategy) bool { return s.Name == "lockfree" })]
	for name, queue := range map[string]core.QueueConfig{
		"a user's, of 2 slots and one container": {Name: "a", Share: 0.25, Max: 1, UserFactor: 1},
		"a queue's, of 3 slots":                  {Name: "a", Share: 0.25, Max: 0.375, UserFactor: 4},
	} {
		t.Run(name, func(t *testing.T) {
			for point, reached := 1, true; reached; point++ {
				var countdown int
				var inner func() bool
				r := newFixture(t, lockfree, core.Config{Queues: []core.QueueConfig{queue}}, kit.Instruments{Shuffle: func() {
					countdown--
					if countdown == 0 {
						inner()
					}
				}})
				r.join(4, 4)
				r.submit(1, "root.a", want(2, 1))
				r.beat(0)
				for host := range core.NodeID(2) {
					r.submit(core.AppID(2+host), "root.a", core.Request{Count: 1, Size: slots(1), Hosts: []core.NodeID{host}, Strict: true})
				}
				outer := r.Propose(r.actor, 0)
				inner = r.Propose(r.kit.NewActor(kit.RoleSetup), 1)
				countdown = point
				outer()
				reached, countdown = countdown <= 0, 0
				require.True(t, reached || point > 1)
				assert.EqualValues(t, 3, r.queue("root.a").Running, "overtaken at point %d", point)
				r.verify()
			}
		})
	}
}
