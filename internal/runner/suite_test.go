package runner

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/loadgen/input"
)

// If the user limit is checked and charged in two steps, most interleavings of this load fail.
func TestWorkersWithNoQueueLockKeepAUserLimit(t *testing.T) {
	load := slices.IndexFunc(suite, func(c check) bool {
		run, err := c.resolve(0)
		return err == nil && run.Scenario.Name == "steady+user-limit"
	})
	require.NotEqual(t, -1, load)
	var conflicts int64
	for round := range 4 {
		v, err := VerifyInterleaving(t.Context(), input.Options{Strategy: "lockfree"}, uint64(round*len(suite)+load))
		require.NoError(t, err)
		conflicts += v.Conflicts
	}
	assert.Positive(t, conflicts)
}
