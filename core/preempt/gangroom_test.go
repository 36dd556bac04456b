package preempt

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// If each gang walked over all the nodes, the round would run out of steps after a few hundred.
func TestManyGangsAreServedWithinOneRoundsSteps(t *testing.T) {
	const nodes, gangs = 4000, 1000
	c := newCluster(tree(4*nodes, queue(0, nodes, 0, 0), queue(0, 3*nodes, 0, 0)), make([]int64, nodes)...)
	for node := range nodes {
		c.run(rich, node, 1, 4)
	}
	for i := range gangs {
		c.ask(poor, 4, 2)
		c.Gangs = append(c.Gangs, Gang{From: i, To: i + 1, Size: units(8)})
	}
	assert.Len(t, c.round().Served, gangs)
}
