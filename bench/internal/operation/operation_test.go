package operation

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking"
	_ "github.com/rmbench/rmbench/strategies"
)

var small = Size{Nodes: 60, Reservations: 20}

func stopped() time.Duration { return 0 }

func named(name string) Operation {
	return All()[slices.IndexFunc(All(), func(op Operation) bool { return op.Name == name })]
}

func underGlobal(t *testing.T, op Operation, size Size, observe func(core.Event)) *Cluster {
	global, err := locking.Lookup("global")
	require.NoError(t, err)
	c, err := NewCluster(op, global, size, core.Hooks{Now: stopped, Observe: observe})
	require.NoError(t, err)
	return c
}

// repeat shares so many operations among some goroutines.
func repeat(t *testing.T, c *Cluster, goroutines int, times int64) []*Caller {
	callers, err := c.Callers(goroutines)
	require.NoError(t, err)
	var made atomic.Int64
	var running sync.WaitGroup
	for _, caller := range callers {
		running.Go(func() { caller.Run(func() bool { return made.Add(1) <= times }) })
	}
	running.Wait()
	return callers
}

func TestEveryOperationWorksUnderEveryStrategy(t *testing.T) {
	for _, strategy := range locking.Strategies() {
		for _, op := range All() {
			c, err := NewCluster(op, strategy, small, core.Hooks{Now: stopped})
			require.NoError(t, err)
			times := int64(1200)
			if op.alone {
				times = 3
			}
			assert.NoError(t, Check(repeat(t, c, 3, times)), "%s under %s", op.Name, strategy.Name)
			assert.NoError(t, c.Audit(), "%s under %s", op.Name, strategy.Name)
		}
	}
}

func TestEachOperationDoesWhatItsNameSays(t *testing.T) {
	type counts = map[core.EventKind]int
	for name, want := range map[string]counts{
		"heartbeat": {core.Offered: 500, core.Completed: 500, core.Granted: 500},
		"call":      {core.Withdrawn: 500, core.Asked: 500},
		"report":    {},
		"admit":     {core.Admitted: 500},
		"preempt":   {},
		"mix":       {core.Offered: 50, core.Completed: 50, core.Granted: 50, core.Withdrawn: 50, core.Asked: 50},
	} {
		seen := counts{}
		c := underGlobal(t, named(name), small, func(e core.Event) { seen[e.Kind]++ })
		clear(seen)
		require.NoError(t, Check(repeat(t, c, 1, 500)), name)
		delete(seen, core.Stepping) // before the first
		assert.Equal(t, want, seen, name)
	}
}

func TestTheClusterStaysFullAndNothingPilesUp(t *testing.T) {
	for _, size := range []Size{{1, 1}, {7, 0}, small, {300, 111}} {
		c := underGlobal(t, named("heartbeat"), size, nil)
		caller := repeat(t, c, 1, 20_000)[0]
		queues := c.scheduler.Totals().Queues
		assert.Equal(t, slot.Times(int64(slotsPerNode*size.Nodes)), queues[0].Used, "%v", size)
		assert.Zero(t, queues[1].Pending, "%v: the reservations run", size)
		for id := range core.AppID(c.apps()) {
			require.True(t, caller.collect(id))
			assert.Less(t, len(caller.notices), 200, "%v", size)
		}
	}
}

func TestEveryRoundHasTheSameWork(t *testing.T) {
	c := underGlobal(t, named("preempt"), small, nil)
	first := len(repeat(t, c, 1, 1)[0].orders)
	assert.Positive(t, first)
	assert.Len(t, repeat(t, c, 1, 20)[0].orders, first)
}

func TestAnOperationThatDoesNoWorkFails(t *testing.T) {
	unstarved := named("preempt")
	unstarved.starves = false
	require.EqualError(t, Check(repeat(t, underGlobal(t, unstarved, small, nil), 1, 4)), "4 of 4 operations did no work")

	for name, want := range map[string]string{"heartbeat": "no work", "call": "has no application", "report": "no work", "mix": "no work"} {
		c := underGlobal(t, named(name), small, nil)
		callers := repeat(t, c, 1, 0)
		for id := range core.AppID(c.apps()) {
			require.NoError(t, c.scheduler.Finish(callers[0].actor, id))
		}
		assert.ErrorContains(t, Check(repeat(t, c, 1, 100)), want, name)
	}
}

func TestSizesThatCannotWorkAreRefused(t *testing.T) {
	_, err := NewCluster(named("admit"), locking.Strategies()[0], Size{10, 31}, core.Hooks{})
	require.EqualError(t, err, "10 nodes have room for 30 reservations, and not for 31")
	_, err = underGlobal(t, named("call"), Size{2, 1}, nil).Callers(3)
	require.EqualError(t, err, "3 goroutines need a node each, and there are only 2")
}
