package scenario

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func withWorkload(keys string) string { return smallest + "workloads: [{" + keys + "}]\n" }

func workloadOf(t *testing.T, keys string) Workload {
	t.Helper()
	return parsed(t, Overrides{}, withWorkload(keys)).Workloads[0]
}

func TestDistributionsHaveTheirQuantiles(t *testing.T) {
	const oneSigma = 0.841345
	for written, want := range map[string]map[float64]float64{
		"{distribution: log-normal, median: 100, sigma: 0.5, max: 100000}":      {0: 1, 0.5: 100, oneSigma: 100 * math.Exp(0.5), 1: 100000},
		"{distribution: Log-Normal, median: 100, sigma: 1, max: 100}":           {2 * (1 - oneSigma): 100 / math.E, 1: 100},
		"{distribution: log-normal, median: 10, sigma: 1, min: 10, max: 99999}": {0: 10, 2*oneSigma - 1: 10 * math.E},
		"{distribution: pareto, alpha: 2, min: 10, max: 100000}":                {0: 10, 0.75: 20, 0.99: 100},
		"{distribution: pareto, alpha: 1, min: 1, max: 2}":                      {0.5: 4.0 / 3, 1: 2},
		"{distribution: pareto, alpha: 1, min: 7, max: 7}":                      {0: 7, 1: 7},
		"[{value: 9, weight: 2}, {value: 99, weight: 0}, 3, {value: 5}]":        {0: 9, 0.49: 9, 0.5: 3, 0.74: 3, 0.75: 5, 1: 5},
	} {
		d := workloadOf(t, "tasks: "+written+", "+anyWorkload).Draws.Tasks
		for rank, x := range want {
			assert.InEpsilon(t, x, d.At(rank), 1e-4, "%s at %v", written, rank)
		}
	}
}

func TestTheMeanOfAHeavyTail(t *testing.T) {
	w := workloadOf(t, "tasks: {distribution: pareto, alpha: 1, min: 1, max: 100000}, memory: [{value: 1Gi, weight: 3}, 5Gi], run: 1s")
	assert.InEpsilon(t, math.Log(100000), w.Draws.Tasks.meanOr(0), 0.01)
	assert.InEpsilon(t, 2048, w.Draws.Memory.meanOr(0), 1e-9)
}

func TestMemoryTakesBinaryUnitsWithoutTheB(t *testing.T) {
	for written, want := range map[string]int64{"512Mi": 512, "16Gi": 16 << 10, "1.5 gi": 1536, "1Ti": 1 << 20} {
		sc := parsed(t, Overrides{}, someQueues+"cluster: {nodes: [{memory: "+written+"}]}")
		assert.Equal(t, want, sc.Nodes[0].Capacity.Memory, written)
	}
	assertRefused(t, map[string]string{someQueues + "cluster: {nodes: [{memory: 1048576i}]}": "expected a size with a unit"})
}

func TestAGangsDefaults(t *testing.T) {
	for written, want := range map[string]*Gang{"false": nil, "true": {10 * second, 5}, "{attempts: 2}": {10 * second, 2}, "{timeout: 1m}": {time.Minute, 5}} {
		assert.Equal(t, want, workloadOf(t, "tasks: 2, gang: "+written+", "+anyWorkload).Gang, written)
	}
}

func TestBadWorkloads(t *testing.T) {
	cases := map[string]string{}
	for tasks, want := range map[string]string{
		"[]":                               "line 3: workloads[0].tasks: expected at least one value",
		"[{value: 1, weight: 0}]":          "a weight above 0",
		"[{weight: 1}]":                    "tasks[0].value: missing",
		"[1, 0]":                           "tasks[1]: expected a whole number",
		"[1, 4000000]":                     "8000000 containers at once",
		"{median: 1}":                      "tasks.distribution: missing",
		"{distribution: zipf}":             "expected one of log-normal",
		"{distribution: pareto, sigma: 1}": `unknown key "sigma"`,

		"{distribution: pareto, alpha: 1, min: 1}":                "tasks.max: missing",
		"{distribution: pareto, alpha: 0, min: 1, max: 2}":        "tasks.alpha: expected a number from 0.01 to 100",
		"{distribution: pareto, alpha: 1, min: 3, max: 2}":        "tasks.max: expected at least min",
		"{distribution: log-normal, median: 3, sigma: 1, max: 2}": "tasks.median: expected a value from min to max",

		"1, vcores: [1, 9]":                        "fits no node",
		"1, gang: 4":                               "gang: expected true, false, or {key: value, ...} with keys among timeout",
		"1, gang: {attempts: 0}":                   "gang.attempts: expected",
		"1, arrivals: {}":                          "arrivals.rate: missing",
		"1, arrivals: {rate: 0}":                   "arrivals.rate: expected a number from 0.001",
		"1, arrivals: {rate: 1}, apps: 2":          "line 3: workloads[0].apps: it does not go with arrivals",
		"1, arrivals: {rate: 1}, every: 2s":        "every: it does not go with arrivals",
		"2, arrivals: {rate: 1, backlog: 4000000}": "counts as its arrivals.backlog",

		"1, arrivals: {rate: 1, daily: {peak-to-trough: 0.5}}":                   "expected a number from 1 to 1000",
		"1, arrivals: {rate: 1, bursts: {every: 1s, length: 2s, factor: 2}}":     "length: expected a time no longer than every",
		"1, arrivals: {rate: 1e6, bursts: {every: 9s, length: 2s, factor: 100}}": "100000000 events a second",
	} {
		cases[withWorkload("tasks: "+tasks+", "+anyWorkload)] = want
	}
	assertRefused(t, cases)
}

func TestTheWarmupLimitCountsEverything(t *testing.T) {
	const long = "warmup: 1000h\n"
	parsed(t, Overrides{}, long+withWorkload("tasks: 4, "+anyWorkload)+"preemption: {}")
	parsed(t, Overrides{}, long+withWorkload("tasks: 4, arrivals: {rate: 0.5}, "+anyWorkload))
	assertRefused(t, map[string]string{
		long + smallest + "preemption: {interval: 100us}":                               "36000000000 of them are preemption intervals",
		long + someNodes + "queues: [{name: a, reservable: true, plan: {step: 1ms}}]":   "plan steps",
		long + smallest + "churn: {removals: 30}":                                       "changes to nodes",
		long + smallest + "reservations: {active: 1, memory: 1GiB, duration: 1ms}":      "calls of reservations",
		long + withWorkload("tasks: 1000, memory: 1MiB, run: 1s"):                       "containers of workload workload0",
		long + withWorkload("tasks: 1, every: 1s, lifetime: 1m, "+anyWorkload):          "calls of workload",
		long + withWorkload("tasks: 1, arrivals: {rate: 100}, memory: 1MiB, run: 1s"):   "calls of workload",
		"warmup: 10h\n" + withWorkload("tasks: 100, arrivals: {rate: 1}, "+anyWorkload): "calls of workload", // they queue
	})
}

func TestDrawnLoadFollowsNodesAndSpeed(t *testing.T) {
	file := smallest + `workloads:
  - {apps: 2, tasks: [100, 300], memory: 1GiB, run: [10s, 30s], gang: {timeout: 8s}}
  - tasks: [4, 8]
    memory: 1GiB
    run: {distribution: log-normal, median: 10s, sigma: 1, min: 1s, max: 100s}
    arrivals: {rate: 6, backlog: 100, bursts: {at: 2s, every: 8s, length: 4s, factor: 3}, daily: {peak-to-trough: 3, at: 2h}}`
	sc := parsed(t, Overrides{NodeCount: 2}, file)
	sc.SpeedUp(4)
	require.NoError(t, sc.Check())
	steady, arriving := sc.Workloads[0], sc.Workloads[1]
	assert.Equal(t, []int64{2, 150, 50, 150}, []int64{int64(steady.Apps), int64(steady.Tasks), steady.Draws.Tasks.Whole(0), steady.Draws.Tasks.Whole(1)})
	assert.EqualValues(t, 2500*time.Millisecond, steady.Draws.Run.Whole(0))
	assert.Equal(t, 2*second, steady.Gang.Timeout)
	assert.EqualValues(t, 8, arriving.Draws.Tasks.Whole(1))
	assert.InEpsilon(t, 2.5e9, arriving.Draws.Run.At(0.5), 1e-6)
	assert.Equal(t, &Arrivals{12, 100, Bursts{second / 2, 2 * second, second, 3}, Daily{30 * time.Minute, 6 * time.Hour, 0.5}}, arriving.Arrivals)
	assert.Equal(t, 1000, parsed(t, Overrides{NodeCount: 40}, file).Workloads[1].Arrivals.Backlog)
}
