package core_test

import (
	"fmt"
	"reflect"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

func drawCase(t *rapid.T) (*layout, []uint64) {
	l := newGenerator(rapid.Uint64().Draw(t, "layout")).layout()
	// rapid favours short lists and small numbers, so an operation's seed is a drawn one plus its place in a burst.
	var seeds []uint64
	for _, burst := range rapid.SliceOfN(rapid.Uint64(), 10, 40).Draw(t, "bursts") {
		for i := range uint64(16) {
			seeds = append(seeds, burst<<4+i)
		}
	}
	return l, seeds
}

func TestEveryStrategyMatchesTheModelAndTheOthers(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	seen := map[core.EventKind]bool{}
	checkSeeded(t, func(t *rapid.T) {
		l, seeds := drawCase(t)
		var first []core.Event
		for i, strategy := range locking.Strategies() {
			w := newWorld(newFixture(t, strategy, l.Config, kit.Instruments{}), l)
			for step, seed := range seeds {
				w.step(w.actor, newGenerator(seed))
				if i == 0 || step%32 == 0 {
					w.verify()
				}
			}
			w.verify()
			require.Zero(t, w.Totals().Conflicts, "a single goroutine has nobody to conflict with")
			if i == 0 {
				first = w.events
			} else if !reflect.DeepEqual(first, w.events) {
				require.Equal(t, first, w.events, strategy.Name)
			}
		}
		for _, e := range first {
			seen[e.Kind] = true
		}
	})
	for kind := range core.Dropped + 1 {
		assert.True(t, seen[kind], "no case had an event of kind %d", kind)
	}
}

func TestAHeartbeatOverlooksNoAskThatFits(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		l, seeds := drawCase(t)
		l.GrantsPerHeartbeat, l.OffSwitchPerHeartbeat = 0, 0
		w := newWorld(newFixture(t, rapid.SampledFrom(locking.Strategies()).Draw(t, "strategy"), l.Config, kit.Instruments{}), l)
		w.afterHeartbeat = func(id core.NodeID) { require.Empty(t, w.Overlooked(id)) }
		for _, seed := range seeds {
			w.step(w.actor, newGenerator(seed))
		}
	})
}

// With the asks and the nodes left as they are, preemption must come to an end.
func TestNoMarkStandsForEver(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		l, seeds := drawCase(t)
		w := newWorld(newFixture(t, locking.Strategies()[0], l.Config, kit.Instruments{}), l)
		for _, seed := range seeds {
			w.step(w.actor, newGenerator(seed))
		}
		w.now = w.time()
		w.apply(w.orders)
		const patience, enough = 10, 500 // rounds
		for round, quiet := 0, 0; quiet < patience; round, quiet = round+1, quiet+1 {
			require.Less(t, round, enough, "containers are still being marked or killed")
			from := len(w.events)
			w.apply(w.round())
			for id := range w.nodes {
				n := &w.nodes[id]
				reply := w.beat(core.NodeID(id), n.stopped...)
				n.stopped = reply.Stop
				w.apply(reply.Orders)
			}
			for _, e := range w.events[from:] {
				if e.Kind == core.Killed || e.Kind == core.Marked || e.Kind == core.Granted {
					quiet = 0
				}
			}
		}
		w.verify()
		marked := map[core.ContainerID]bool{}
		for _, e := range w.events {
			delete(marked, e.Container)
			if e.Kind == core.Marked {
				marked[e.Container] = true
			}
		}
		require.Empty(t, marked)
	})
}

func TestConcurrentRunsMatchTheModel(t *testing.T) {
	const layouts, goroutines, phases, steps = 8, 4, 4, 100
	for _, strategy := range locking.Strategies() {
		for seed := uint64(1); seed <= layouts; seed++ {
			t.Run(fmt.Sprintf("%s/seed=%d", strategy.Name, seed), func(t *testing.T) {
				l := newGenerator(seed).layout()
				w := newWorld(newFixture(t, strategy, l.Config, kit.Instruments{YieldSeed: seed}), l)
				for phase := range uint64(phases) {
					var running sync.WaitGroup
					for g := range uint64(goroutines) {
						a, d := w.kit.NewActor(kit.RoleScheduler), newGenerator(seed<<16+phase<<8+g)
						running.Go(func() {
							for range steps {
								w.step(a, d)
							}
						})
					}
					running.Wait()
					w.verify()
				}
				assert.Positive(t, w.Totals().Grants)
			})
		}
	}
}
