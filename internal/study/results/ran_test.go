package results

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

func TestAnInterruptedSearchIsALowerBound(t *testing.T) {
	ended := Search{Strategy: "a", Vary: VaryNodes, Sustained: 100, Failed: 110, Ending: Ending{Limit: MemoryLimit}}
	for _, c := range []struct {
		limit   Limit
		reached int
		want    Outcome
	}{{SchedulerLimit, 400, Winner}, {SchedulerLimit, 50, Inconclusive}, {"", 400, Inconclusive}} {
		ended.Limit = c.limit
		ended.Probes = []Probe{{Size: 110, Sample: sample.Sample{Verdict: sample.Sustained}}}
		study := &Study{Strategies: []string{"a", "b"}, Searches: []Search{ended, {Strategy: "b", Vary: VaryNodes, Sustained: c.reached}}}
		finding := study.Finding()
		assert.Equal(t, c.want, finding.Outcome, c)
		assert.Contains(t, finding.String(), "was interrupted")
		if c.want == Winner {
			assert.Contains(t, finding.Reason, "b wins: it sustains at least 400 nodes")
		}
		var lines strings.Builder
		require.NoError(t, study.WriteBench(&lines))
		assert.NotContains(t, lines.String(), "strategy=b")
	}
}

func TestMoreSamplesAreOfTheSameExperiment(t *testing.T) {
	for _, lags := range [][]float64{{1, 2}, {2, 1}} {
		study := lagging(2, "a b", lags...)
		study.Load, study.Machine, study.Parameters.Unmetered = []string{"--nodes=100"}, Machine{Cores: 2, Procs: 1}, true
		assert.Equal(t, "compare --nodes 100 --strategies a,b --metric p99-worst-sec --count 6 --procs 1 --unmetered", strings.Join(study.Finding().Next[0], " "))
	}
}

func TestTheDispatchersLagIsExplainedByItsLargestCause(t *testing.T) {
	blame := sample.Blame{Total: 100, Parts: []sample.Part{{Cause: notRunning, Lag: 63}, {Cause: behindTheScan, Lag: 12}}}
	assert.Contains(t, dispatcherCause(NewRow("a", []sample.Sample{{DispatcherLag: blame}})), "63%")
}
