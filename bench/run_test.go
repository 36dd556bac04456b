package bench

import (
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/model"
	"github.com/rmbench/rmbench/internal/results"
)

var smallBurst = Options{Scenario: "burst", Nodes: 64}

// Kubernetes PR 117230.
func TestGrantRateIsOverTheWholeWindow(t *testing.T) {
	s, err := Run(t.Context(), smallBurst)
	require.NoError(t, err)
	assert.Equal(t, results.Sustained, s.Verdict)
	assert.InDelta(t, 128, s.Metrics[results.Grants], 0)
	assert.InEpsilon(t, 128, s.Metrics[results.GrantRate]*s.Duration, 1e-9)
}

func TestTimeOffTheCoreDoesNotPayACost(t *testing.T) {
	var now time.Duration
	readings := 0
	burn(time.Millisecond, func() time.Duration {
		if readings++; readings == 10 {
			now += time.Second
		}
		now += time.Microsecond
		return now
	})
	assert.Equal(t, time.Second+time.Millisecond-longestStep+2*time.Microsecond, now)
}

func TestCostsArePaidInTheWindowOnly(t *testing.T) {
	p, err := prepare(Options{Scenario: "steady", Nodes: 64, Speed: 100, Duration: 100 * time.Millisecond, Costs: []string{"heartbeat=3us"}})
	require.NoError(t, err)
	r := p.newRig(instruments{})
	var paid atomic.Int64
	r.pay = func(cost time.Duration, _ func() time.Duration) {
		assert.Equal(t, 3*time.Microsecond, cost)
		paid.Add(1)
	}
	require.NoError(t, r.warmUp(t.Context()))
	assert.Zero(t, paid.Load())
	require.NoError(t, r.driver.Play(t.Context(), r.world.End()))
	assert.Positive(t, paid.Load())
}

func TestVerifyFailsOnWhatTheModelRefuses(t *testing.T) {
	p, err := prepare(smallBurst)
	require.NoError(t, err)
	stricter := p.sc.Scheduler
	stricter.Queues = slices.Clone(stricter.Queues)
	stricter.Queues[0].Max = 0.1
	require.ErrorContains(t, p.verify(t.Context(), model.New(stricter), new(Verified)), "broken rule")
}

func TestAProfileFolderNeverMixesTwoRuns(t *testing.T) {
	options := smallBurst
	options.Profile = t.TempDir()
	lag := filepath.Join(options.Profile, "lag.pprof")
	_, err := Run(t.Context(), options)
	require.NoError(t, err)
	require.FileExists(t, lag)
	options.Unmetered = true
	_, err = Run(t.Context(), options)
	require.NoError(t, err)
	assert.NoFileExists(t, lag)
}
