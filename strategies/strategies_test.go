package strategies_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/locking"
)

// builtIn is read before any init function of the tests adds a faulty strategy.
var builtIn = locking.Strategies()

// briefly is the window of each load in a test. "rmbench verify", which CI also runs, has longer ones.
const briefly = 50 * time.Millisecond

func TestLadder(t *testing.T) {
	var names []string
	for _, s := range builtIn {
		names = append(names, s.Name)
		assert.NotEmpty(t, s.Summary, s.Name)
	}
	require.GreaterOrEqual(t, len(names), 5)
	assert.Equal(t, []string{"global", "global-queued", "preempt-goroutine", "rwlock", "lockfree", "snapshots"}, names[:6])
}

// A check that cannot fail is worthless, so each strategy must also have met every rare change.
func TestVerifyPassesEachBuiltInStrategy(t *testing.T) {
	const maxRounds = 20 // one is enough, unless the machine starves a run
	for _, s := range builtIn {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			seen := map[string]int64{}
			for round := range uint64(maxRounds) {
				v, err := bench.Verify(t.Context(), bench.Options{Strategy: s.Name, Seed: new(round + 1), Duration: briefly}, 1)
				require.NoError(t, err)
				seen["commits"] += v.Commits
				seen["kills"] += v.Kills
				seen["unmarks"] += v.Unmarks
				seen["holds"] += v.Holds
				seen["reservations"] += v.Reservations
				seen["lost containers"] += v.Lost
				if s.NewLock(locking.Node) != nil { // under one lock, nothing comes between a proposal and its commit
					seen["conflicts"] += v.Conflicts
				}
				if !slices.Contains(slices.Collect(maps.Values(seen)), 0) {
					return
				}
			}
			t.Errorf("the suite left something out: %v", seen)
		})
	}
}
