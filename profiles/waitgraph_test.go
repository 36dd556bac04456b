package profiles_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
	"github.com/rmbench/rmbench/profiles"
)

// writeMutexProfile writes one in which the runtime saw so much waiting.
func writeMutexProfile(t *testing.T, dir string, seen time.Duration) string {
	function := &profile.Function{ID: 1, Name: "core.remainder"}
	location := &profile.Location{ID: 1, Line: []profile.Line{{Function: function}}}
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "contentions", Unit: "count"}, {Type: "delay", Unit: "nanoseconds"}},
		Sample:     []*profile.Sample{{Location: []*profile.Location{location}, Value: []int64{1, int64(seen)}}},
		Location:   []*profile.Location{location},
		Function:   []*profile.Function{function},
	}
	file, err := os.Create(filepath.Join(dir, "mutex.pprof"))
	require.NoError(t, err)
	require.NoError(t, p.Write(file))
	require.NoError(t, file.Close())
	return file.Name()
}

func TestTheMetersWaitsAreDrawnWhereGoMissedThem(t *testing.T) {
	const metered = 258 * time.Millisecond
	dir := t.TempDir()
	graph, err := profiles.DrawWaits(writeMutexProfile(t, dir, 39*time.Microsecond), profiles.ByHolder)
	require.NoError(t, err)
	assert.False(t, graph.HasMeter)
	assert.Contains(t, string(graph.Page), "core.remainder")

	stat := sample.LockStat{Class: "scheduler", Op: "heartbeat", Acquisitions: 9, Hold: 1}
	stat.WaitedFor[locking.OpPlanStep] = kit.Waits{Count: 3, Time: metered}
	require.NoError(t, profiles.WriteLocks(dir, sample.Sample{Locks: []sample.LockStat{stat}}))
	for view, want := range map[profiles.WaitView]string{
		profiles.ByHolder: `"scheduler lock".*"held by plan-step".*"heartbeat waits"`,
		profiles.ByWaiter: `"scheduler lock".*"heartbeat waits".*"held by plan-step"`,
	} {
		graph, err := profiles.DrawWaits(filepath.Join(dir, "mutex.pprof"), view)
		require.NoError(t, err)
		assert.True(t, graph.IsMeters)
		assert.Equal(t, []time.Duration{39 * time.Microsecond, metered}, []time.Duration{graph.Seen, graph.Metered})
		assert.Regexp(t, want, string(graph.Page))
		assert.Contains(t, string(graph.Page), `"Total":258000000`)
		assert.NotContains(t, string(graph.Page), "core.remainder")
	}

	graph, err = profiles.DrawWaits(writeMutexProfile(t, dir, 250*time.Millisecond), profiles.ByHolder)
	require.NoError(t, err)
	assert.False(t, graph.IsMeters)
	assert.Contains(t, string(graph.Page), "core.remainder")
}

func TestAFlameGraphNeedsNoHome(t *testing.T) {
	path := writeMutexProfile(t, t.TempDir(), time.Second)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, "")
	}
	page, err := profiles.FlameGraph(path)
	require.NoError(t, err)
	assert.Contains(t, string(page), "core.remainder")
	_, err = os.UserConfigDir()
	assert.Error(t, err, "the environment is as it was")
}
