package runner

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/model"
	"github.com/rmbench/rmbench/loadgen/input"
)

var smallBurst = input.Options{Scenario: "burst", Nodes: 64}

func measure(t *testing.T, options input.Options) (sample.Sample, error) {
	run, err := input.Resolve(options)
	require.NoError(t, err)
	return Measure(t.Context(), run)
}

// Kubernetes PR 117230.
func TestGrantRateIsOverTheWholeWindow(t *testing.T) {
	s, err := measure(t, smallBurst)
	require.NoError(t, err)
	assert.Equal(t, sample.Sustained, s.Verdict)
	assert.True(t, s.Bursts == mostBursts || float64(s.Bursts)*s.Duration >= 0.999*leastBurstTime.Seconds())
	assert.InDelta(t, 128, s.Metrics[sample.Grants], 0)
	assert.InEpsilon(t, 128, s.Metrics[sample.GrantRate]*s.Duration, 1e-9)
}

func TestVerifyFailsOnWhatTheModelRefuses(t *testing.T) {
	run, err := input.Resolve(smallBurst)
	require.NoError(t, err)
	stricter := run.Scenario.Scheduler
	stricter.Queues = slices.Clone(stricter.Queues)
	stricter.Queues[0].Max = 0.1
	require.ErrorContains(t, new(Verified).add(t.Context(), run, nil, model.New(stricter)), "broken rule")
}

func TestAProfileFolderNeverMixesTwoRuns(t *testing.T) {
	options := smallBurst
	options.Profile = t.TempDir()
	lag := filepath.Join(options.Profile, "lag.pprof")
	_, err := measure(t, options)
	require.NoError(t, err)
	require.FileExists(t, lag)
	options.Unmetered = true
	_, err = measure(t, options)
	require.NoError(t, err)
	assert.NoFileExists(t, lag)
}

// BenchmarkOwnCPU measures a forecast's Overhead.Payment: a burst whose costs are next to nothing takes this long for each that it pays.
func BenchmarkOwnCPU(b *testing.B) {
	const nodes = 5000
	run, err := input.Resolve(input.Options{Scenario: "burst", Nodes: nodes, Costs: costFlags(b, "--cost=heartbeat=1ns", "--cost=propose=1ns", "--cost=grant=1ns")})
	require.NoError(b, err)
	var seconds, payments float64
	for b.Loop() {
		s, err := Measure(b.Context(), run)
		require.NoError(b, err)
		seconds += s.Duration
		payments += nodes + 2*s.Metrics[sample.Grants] // a heartbeat for each node, and a search and a grant for each container
	}
	b.ReportMetric(seconds*1e9/payments, "ns/op")
}
