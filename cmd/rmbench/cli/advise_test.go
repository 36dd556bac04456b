package cli

import (
	"context"
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/folder"
)

// adviceLoad gives out at some tens of nodes, and no change takes it far.
const adviceLoad = " --scenario steady --nodes 32 --duration 1s --cost heartbeat=25ms --cost collect=100us --max-lag 200ms"

func TestCapacityRepeatsWhatAdviseSays(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and a smaller test runs advise under the race detector")
	}
	const load = adviceLoad + " --strategy global --forecast-cores 2"
	forecastInThisProcess(t)
	dir := t.TempDir()
	printed := succeed(t, "advise --format json --target-nodes 100"+load+" --out", dir)
	var advice struct {
		Version int
		folder.Advice
	}
	require.NoError(t, json.Unmarshal([]byte(printed), &advice))
	assert.Equal(t, 1, advice.Version)
	assert.Equal(t, "global", advice.Baseline.Strategy)
	assert.GreaterOrEqual(t, advice.Reached().Nodes, 100)

	ranked := slices.DeleteFunc(advice.Changes, func(c folder.Change) bool { return c.OwnLocks != nil })
	for _, change := range []folder.Change{advice.Baseline, ranked[0], ranked[len(ranked)-1], advice.Reached()} {
		out := t.TempDir()
		succeed(t, "capacity"+load+" "+strings.Join(change.Edits.Flags(), " ")+" --out", out)
		study, err := folder.Load(out)
		require.NoError(t, err)
		require.Len(t, study.Searches, 1)
		if change.Effect != folder.NoGain {
			assert.Equal(t, study.Searches[0].Sustained, change.Nodes, "%s", change)
		}
		assert.InEpsilon(t, study.Searches[0].Sustained, change.Nodes, 0.1, "%s", change)
	}

	assert.Contains(t, readFile(t, dir, folder.ResultsFile), "/change=heartbeat_twice_as_fast/strategy=global 1 ")
	assert.Contains(t, readFile(t, dir, folder.ReportFile), "Size after each step")
	report := succeed(t, "report", dir)
	assert.Contains(t, report, "global reaches 100 nodes")
	assert.Contains(t, report, filepath.Join(dir, folder.ReportFile))
}

func TestTheAdviseCommandThatCompareGivesRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	printed := succeed(t, "compare --strategy global --count 1 --scenario steady --nodes 8 --duration 200ms --cost heartbeat=20ms")
	_, command, found := strings.Cut(printed, "rmbench advise")
	require.True(t, found, printed)
	assert.Regexp(t, `^Forecast of steady`, succeed(t, "advise"+strings.ReplaceAll(command, `\`, "")))
}

func TestConfirmSaysWhenTheMachineLacksTheCores(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and a smaller test runs advise under the race detector")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	printed := succeed(t, "advise --confirm --forecast-cores 2 --scenario steady --nodes 32 --duration 200ms --cost collect=100us --max-lag 100ms --cost",
		"heartbeat={block: 20ms}")
	assert.Regexp(t, `(?s)Measured on this machine.*\nglobal +1 .* nodes`, printed)
	assert.Contains(t, printed, "This machine has 1 core, not the forecast's 2.")
}

func TestAnInterruptedAdviseRanksNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got := rmbench(ctx, "advise"+adviceLoad)
	assert.Equal(t, exitInterrupted, got.status)
	assert.Contains(t, got.stdout, "no change is ranked, because the search for global was interrupted")
}
