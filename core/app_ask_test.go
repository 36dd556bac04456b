package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
)

func TestAnApplicationHasOneMasterPendingAndItComesFirst(t *testing.T) {
	eachStrategy(t, oneQueue, func(t *testing.T, r *fixture) {
		r.join(8)
		require.NoError(t, r.Submit(r.actor, 0, core.Submission{ID: 1, Queue: "root.a", Master: slots(2)}))
		r.ask(1, want(1, 1), core.Request{Count: 1, Size: slots(2), Master: true})
		started := r.beat(0).Start
		require.Len(t, started, 2)
		assert.True(t, started[0].Request().Master)
		assert.Zero(t, r.queue("root.a").Pending)
	})
}

func TestARelaxedAskWaitsForItsHostThenItsRack(t *testing.T) {
	config := oneQueue
	config.NodeDelay, config.RackDelay = 1, 2
	for name, c := range map[string]struct {
		node     core.NodeID
		declines int
	}{"host": {0, 0}, "rack": {1, 1}, "elsewhere": {3, 3}} {
		t.Run(name, func(t *testing.T) {
			eachStrategy(t, config, func(t *testing.T, r *fixture) {
				r.join(1, 1, 1, 1)
				r.submit(1, "root.a", core.Request{Count: 1, Size: slots(1), Hosts: []core.NodeID{0}})
				for range c.declines {
					require.Empty(t, r.beat(c.node).Start)
				}
				assert.Len(t, r.beat(c.node).Start, 1)
			})
		})
	}
}
