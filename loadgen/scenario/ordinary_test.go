package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking"
)

func TestOrdinaryYAMLGivesWhatItsCleanFormDoes(t *testing.T) {
	const load = "workloads: [{tasks: 2, memory: 1GiB, run: 1s}]\n"
	for written, clean := range map[string]string{
		"x-size: &s {memory: 1GiB}\n" + smallest + "workloads: [{<<: *s, tasks: 2, run: 1s}]":                          load,
		smallest + "workloads: [{<<: {master: {memory: 1GiB}}, master: ~, gang: no, tasks: 2, memory: 1GiB, run: 1s}]": load,
		"---\n# licence\n---\n" + smallest + load + "---\n":                                                            load,

		smallest + "readers:\n#  cluster-reports: 5\n":                   "",
		smallest + "reservations:\nburst:\nchurn:\ncosts:\nscheduler:\n": "",
		smallest + "description:\ncost-model:\nevents:\n":                "",
		smallest + "preemption: false":                                   "",
		smallest + "preemption: Off\nscheduler: {async: false}":          "",
		smallest + "preemption: true\nscheduler: {async: on}":            "preemption: {}\nscheduler: {async: {}}",
		smallest + "seed: 1_000":                                         "seed: 1000",
		smallest + "seed: 0xFF\nworkers: 010":                            "seed: 255\nworkers: 10",
		smallest + "readers: {queue-reports: 1_000.5}":                   "readers: {queue-reports: 1000.5}",
	} {
		want, err := Parse("a.yaml", []byte(smallest+clean))
		require.NoError(t, err)
		got, err := Parse("a.yaml", []byte(written))
		require.NoError(t, err, written)
		assert.Equal(t, want, got, written)
	}
}

func TestWhatIsAmbiguousOrMisspeltIsStillRefused(t *testing.T) {
	assertRefused(t, map[string]string{
		smallest + "scheduler:\n  async:\n  #  threads: 2": "scheduler.async: expected true, false, or",
		smallest + "duration:":                             "found no value",
		smallest + "costs: {heartbeat: }":                  "costs.heartbeat: expected a time",
		smallest + "costs: {propose: {by: {apps: }}}":      "costs.propose.by",
		smallest + "preemtion: &p {}":                      "only holds an anchor begins with x-",
		smallest + "burst: {memory: }":                     "burst.memory: missing",
		"---\n# licence\n---\n":                            "the file is empty",
	})
}

func TestACostFlagThatOnlyNamesALockIsRefused(t *testing.T) {
	_, err := ParseCost(locking.OpPlanStep, "{under: none}")
	require.ErrorContains(t, err, "--cost-under plan-step=none")
	free, err := ParseCost(locking.OpPlanStep, "{cpu: 0s, under: none}")
	require.NoError(t, err)
	assert.True(t, free.IsZero())
}

func TestReadersFollowTheClusterByTheirGrowth(t *testing.T) {
	for growth, want := range map[string]float64{"": 40, ", growth: 0": 10, ", growth: 0.5": 20} {
		sc, err := Overrides{NodeCount: 16}.Parse("a.yaml", []byte(smallest+"churn: {resizes: 1}\nreaders: {queue-reports: 10"+growth+"}"))
		require.NoError(t, err)
		assert.InDelta(t, want, sc.Readers.QueueReports, 1e-9, growth)
		assert.InDelta(t, 4, sc.Churn.Resizes, 1e-9)
		sc.SpeedUp(2)
		assert.InDelta(t, 2*want, sc.Readers.QueueReports, 1e-9, growth)
	}
}
