package core_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
)

func TestAnAskThatIsHeldForElsewhereStillWaits(t *testing.T) {
	config := core.Config{Queues: []core.QueueConfig{leaf("a", 1)}, Async: &core.Async{Threads: 1}}
	eachStrategy(t, config, func(t *testing.T, r *fixture) {
		place := func(node core.NodeID) int {
			found, reply := r.Search(r.actor, node), core.Reply{}
			require.NotNil(t, found.Placement)
			r.Commit(r.actor, found.Placement, &reply)
			return len(reply.Start)
		}
		r.join(4, 4, 4)
		r.submit(1, "root.a", want(2, 2))
		require.Equal(t, 2, place(0)+place(1))
		assert.True(t, r.Search(r.actor, 1).NoneWaiting)

		r.ask(1, want(1, 3))
		require.Zero(t, place(0), "it holds the node")
		assert.Equal(t, core.Found{}, r.Search(r.actor, 1), "so the pass must go on to the node that has room")
		assert.Equal(t, 1, place(2))
	})
}
