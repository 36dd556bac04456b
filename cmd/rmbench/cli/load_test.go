package cli

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/locking"
)

// ownLock might wait in any way.
type ownLock struct{ sync.Mutex }

func init() {
	locking.Register(locking.Strategy{Name: "own-lock", OnRequest: true, NewLock: func(class locking.Class) locking.Locker {
		if class == locking.Scheduler {
			return new(ownLock)
		}
		return nil
	}})
}

// unwrapped joins the lines of an output again.
func unwrapped(output string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(output, "\\\n", "")), " ")
}

func sampleOf(t *testing.T, line string, paths ...string) (taken sample.Sample) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(succeed(t, "run --format json "+line, paths...)), &taken))
	return taken
}

func TestRejectedReservationsAreCountedAndNamed(t *testing.T) {
	load := writeFile(t, "rejected.yaml", `
duration: 3s
costs: {heartbeat: 20ms}
cluster: {nodes: [{count: 20, memory: 16GiB, vcores: 16}]}
queues: [{name: booked, reservable: true}]
events:
  - {at: 0s, reserve: {id: a, queue: root.booked, arrival: 4s, deadline: 10m, stages: [{count: 1, memory: 4GiB, duration: 5m}]}}
  - {at: 1s, reserve: {id: b, queue: root.booked, arrival: 4s, deadline: 10m, stages: [{count: 50000, memory: 4GiB, duration: 5m}]}}
  - {at: 2s, reserve: {id: c, queue: root.booked, arrival: 4s, deadline: 10m, stages: [{count: 50000, memory: 4GiB, duration: 5m}]}}
`)
	taken := sampleOf(t, "--forecast-cores 2 --scenario", load)
	assert.Equal(t, []float64{1, 2}, []float64{taken.Metrics["reservations-admitted"], taken.Metrics["reservations-rejected"]})
	for command, want := range map[string]string{
		"run": "rejected: 2 of 3.", "compare --count 2 --strategies global --out " + t.TempDir(): "rejected: 4 of 6 in 2 runs.", "advise": "rejected: ",
	} {
		got := unwrapped(succeed(t, command+" --forecast-cores 2 --scenario", load))
		assert.Contains(t, got, want)
		assert.Contains(t, got, taken.Rejection)
	}
	assert.Contains(t, taken.Rejection, "reservation c was rejected: ")
}

func TestARunSaysThatNothingWasPreemptedAndHowItsLoadWasChanged(t *testing.T) {
	files := []string{"--queues", configuration(t, oneLeaf), "--yarn-site", configuration(t, preemptionOn)}
	const load = " --forecast-cores 2 --nodes 20 --duration 4s"
	got := unwrapped(succeed(t, "run"+load, files...))
	assert.Contains(t, got, "Nothing was preempted: only one leaf")
	assert.Contains(t, got, "workload batch runs in root.all")

	dir := t.TempDir()
	succeed(t, "compare --count 1 --strategies global"+load, append(files, "--out", dir)...)
	study, err := folder.Load(dir)
	require.NoError(t, err)
	assert.Contains(t, study.Samples[0].Adapted, "the reservations are left out")
	assert.Contains(t, report.FindingOf(study).String(), "Nothing was preempted")
	assert.Contains(t, unwrapped(rmbench(t.Context(), "simulate --nodes 20 --duration 1s", files...).stderr), "The load was changed")
}

func TestAWindowThatEndsBeforeItsRoundNamesALongerOneThatIsValid(t *testing.T) {
	const load = "--scenario slow-wave --nodes 1000 --forecast-cores 2 --duration "
	got := rmbench(t.Context(), "run "+load+"100ms")
	assert.Contains(t, got.stderr, "the next is at 18s, and the window closes at 18s; run with --duration 400ms")
	assert.Positive(t, sampleOf(t, load+"400ms").Metrics[sample.Preemptions])
}

func TestAForecastGivesNoVerdictOnAUsersOwnLock(t *testing.T) {
	for command, next := range map[string]string{
		"run --strategy own-lock":    "run",
		"advise --strategy own-lock": "capacity",
		"compare --count 1 --strategies fair,own-lock --out " + t.TempDir(): "compare",
		"capacity --strategies own-lock --out " + t.TempDir():               "capacity",
	} {
		answer, commands, _ := strings.Cut(unwrapped(rmbench(t.Context(), command+briefForecast).stdout), "Next rmbench ")
		assert.Contains(t, answer, "forecast does not run the code of *cli.ownLock", command)
		assert.NotContains(t, answer, "fairLock", command)
		assert.Regexp(t, "^"+next+" .*own-lock", commands)
		assert.NotContains(t, commands, "--forecast-cores", command)
	}
}

func TestTheComparisonAfterARunHasItsStrategy(t *testing.T) {
	assert.Regexp(t, `Next rmbench compare .*--strategies global,\S*,hadoop\b`, unwrapped(succeed(t, "run --strategy hadoop"+briefForecast)))
	assert.NotContains(t, succeed(t, "run --strategy rwlock"+briefForecast), "--strategies")
}

func TestATargetAboveTheLimitIsRefusedAtOnce(t *testing.T) {
	got := rmbench(t.Context(), writers["advise"], t.TempDir(), "--target-nodes", "5000000")
	assert.Equal(t, exitBadInput, got.status)
	assert.Contains(t, got.stderr, "at most")
}
