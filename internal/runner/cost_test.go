package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/forecast"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

// These tests use forecasts, whose clock is virtual.

func modelFile(t *testing.T, costs string) string {
	path := filepath.Join(t.TempDir(), "model.yaml")
	require.NoError(t, os.WriteFile(path, []byte("version: 1\nmachine: {lock-transfer: 0s}\ncosts: "+costs), 0o600))
	return path
}

func forecastOf(t *testing.T, options input.Options, costs string) sample.Sample {
	t.Helper()
	options.CostModel, options.ForecastCores = modelFile(t, costs), cmp.Or(options.ForecastCores, 8)
	s, err := measure(t, options)
	require.NoError(t, err)
	return s
}

func resolved(t *testing.T, options input.Options) *input.Run {
	t.Helper()
	run, err := input.Resolve(options)
	require.NoError(t, err)
	return run
}

// virtualHarness is warmed up, on eight virtual cores.
func virtualHarness(t *testing.T, run *input.Run) *harness {
	t.Helper()
	h := newHarness(run, instruments{virtual: forecast.New(forecast.Config{Cores: 8})})
	require.NoError(t, h.warmUp(t.Context()))
	return h
}

// held is how long a class of lock was held, by one operation or for "" by all.
func held(s sample.Sample, class locking.Class, op string) (seconds float64) {
	for _, lock := range s.Locks {
		if lock.Class == class.String() && (op == "" || lock.Op == op) {
			seconds += lock.Hold
		}
	}
	return seconds
}

// withLoss is how much longer than declared a CPU cost takes.
var withLoss = 1 + forecast.MeasuredOverhead.CoreLoss

var smallStorm = input.Options{Scenario: "preemption-storm", Nodes: 128, Duration: time.Second}

func TestAGrantsCostSetsTheRateOfABurst(t *testing.T) {
	s := forecastOf(t, input.Options{Scenario: "burst", Nodes: 1000}, "{grant: {cpu: 200us}}")
	assert.InEpsilon(t, 5000/withLoss, s.Metrics[sample.GrantRate], 0.02)
}

func TestAKillIsPaidForEachVictim(t *testing.T) {
	s := forecastOf(t, smallStorm, "{kill: 100us}")
	require.Greater(t, s.Metrics[sample.Preemptions], 100.0)
	assert.InEpsilon(t, s.Metrics[sample.Preemptions]*100e-6, held(s, locking.Scheduler, "kill"), 0.05)
}

func TestACostIsPaidInItsLockAndThoseAroundIt(t *testing.T) {
	order := []locking.Class{locking.Scheduler, locking.Application, locking.Node, locking.Queue, locking.NoLock}
	for depth, under := range order {
		s := forecastOf(t, input.Options{Scenario: "burst", Nodes: 500, Strategy: "rwlock"}, fmt.Sprintf("{grant: {cpu: 1ms, under: %s}}", under))
		assert.InEpsilon(t, withLoss, s.Duration, 0.03, "1,000 grants under %s", under)
		for i, class := range order[:4] {
			want := 0.0
			if i <= depth && under != locking.NoLock {
				want = 1
			}
			if class == locking.Queue {
				want *= 2 // root's and the leaf's
			}
			assert.InDelta(t, want, held(s, class, "grant"), 0.06, "the %s lock, with the cost under %s", class, under)
		}
	}
}

func TestEveryCostCanBePaidUnderEachOfItsLocks(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	loads := map[string]input.Options{
		"join remove resize":          {Scenario: "node-churn", Nodes: 64, Speed: 4},
		"reserve plan-step":           {Scenario: "reservation-pressure", Nodes: 64, Speed: 4},
		"submit":                      {Scenario: "../../bench/testdata/golden/mixed-script.yaml", Speed: 100},
		"withdraw":                    {Scenario: "../../bench/testdata/golden/hold-withdrawn.yaml", Speed: 100},
		"release":                     {Scenario: "../../bench/testdata/golden/unmark-release.yaml", Speed: 100},
		"queue-report cluster-report": {Scenario: "read-heavy", Nodes: 32, Speed: 4},
	}
	for point := range locking.OpCount {
		options := input.Options{Scenario: "preemption-storm", Nodes: 32, Speed: 4}
		for names, other := range loads {
			if slices.Contains(strings.Fields(names), point.String()) {
				options = other
			}
		}
		options.Strategy = "rwlock"
		if point.Access() == locking.Unlocked { // the dispatcher's own, which have a test of their own
			continue
		}
		for _, under := range cost.Places(point) {
			if under == locking.NoLock || under == locking.Membership { // which rwlock does not have
				continue
			}
			s := forecastOf(t, options, fmt.Sprintf("{%s: {cpu: 20us, each: 1us, under: %s}}", point, under))
			assert.Greater(t, held(s, under, ""), 15e-6, "%s under %s", point, under)
		}
	}
}

func TestEachIsPaidForEveryObjectVisited(t *testing.T) {
	const reports, queues = 4000.0 * 128 / 2700, 7
	s := forecastOf(t, input.Options{Scenario: "read-heavy", Nodes: 128, Duration: time.Second}, "{cluster-report: {cpu: 30us, each: 10us}}")
	assert.InEpsilon(t, reports*(30e-6+queues*10e-6), held(s, locking.Scheduler, "cluster-report"), 0.05)
}

func TestBlockHoldsItsLocksButNoCore(t *testing.T) {
	rate := func(strategy, cost string) float64 {
		options := input.Options{Scenario: "burst", Nodes: 400, Strategy: strategy, Workers: 8, ForecastCores: 2}
		return forecastOf(t, options, "{heartbeat: "+cost+"}").Metrics[sample.GrantRate]
	}
	const one = 2 / 1e-3 // grants a second of one worker
	assert.InEpsilon(t, one, rate("global", "{block: 1ms}"), 0.1)
	assert.InEpsilon(t, 2*one, rate("rwlock", "{cpu: 1ms}"), 0.1)
	assert.InEpsilon(t, 8*one, rate("rwlock", "{block: 1ms}"), 0.1)
}

func TestCostsArePaidInTheWindowOnly(t *testing.T) {
	h := virtualHarness(t, resolved(t, input.Options{Scenario: "steady", Nodes: 64, Costs: costFlags(t, "--cost=heartbeat=1s")}))
	virtual, _ := h.machine.(*forecast.Machine)
	assert.Zero(t, virtual.Now())
	require.NoError(t, h.driver.Play(t.Context(), h.world.End()))
	assert.Equal(t, 2*64*time.Second, virtual.Now())
}

func TestALongLineOfCostsIsNoDeadlock(t *testing.T) {
	s := forecastOf(t, input.Options{Scenario: "burst", Nodes: 16, Workers: 16}, "{heartbeat: {block: 5s}}")
	assert.NotZero(t, s.Metrics[sample.Grants])
}

func TestTheCostsAreStoredWithTheSample(t *testing.T) {
	s := forecastOf(t, smallStorm, "{kill: 50us, submit: {cpu: 1us, block: 2ms, each: 3ns, under: queue}}")
	assert.Equal(t, "kill=50µs,submit=1µs+block:2ms+each:3ns@queue", s.CostModel.List())
	assert.Regexp(t, `model\.yaml \(declared\)$`, s.CostModel.String())
	assert.Equal(t, map[string]float64{"kill": 50e-6, "submit": 1e-6}, s.Costs)
}

func TestSubmissionsToDifferentQueuesOverlap(t *testing.T) {
	file := filepath.Join(t.TempDir(), "submissions.yaml")
	require.NoError(t, os.WriteFile(file, []byte(`
duration: 2s
cluster: {poll: 100ms, callers: 32, nodes: [{count: 100, memory: 16GiB, vcores: 8}]}
queues: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}, {name: f}, {name: g}, {name: h}]
workloads: [{apps: 240, tasks: 1, memory: 1GiB, run: 1s, lifetime: 100ms}]
`), 0o666))
	// That is 2,400 submissions a second, where one lock allows 500.
	for strategy, want := range map[string]sample.Verdict{"lockfree": sample.Sustained, "rwlock": sample.Overloaded} {
		s := forecastOf(t, input.Options{Scenario: file, Strategy: strategy, ForecastCores: 32}, "{submit: {cpu: 2ms, under: membership}}")
		assert.Equal(t, want, s.Verdict, "%s: %s", strategy, s.Reason)
		if want == sample.Sustained {
			assert.InEpsilon(t, 2400*2*2e-3, held(s, locking.Membership, "submit"), 0.05)
		}
	}
}

func TestHadoopWritesTheSchedulerLockToPlaceAndSkipsItForCalls(t *testing.T) {
	options := smallStorm
	options.Strategy = "hadoop"
	shared := map[string]bool{}
	for _, lock := range forecastOf(t, options, "{heartbeat: 10us, grant: 10us, kill: 10us, collect: 10us}").Locks {
		if lock.Class == locking.Scheduler.String() {
			shared[lock.Op] = lock.SharedHold > 0
		}
	}
	assert.Subset(t, shared, map[string]bool{"heartbeat": true, "grant": false, "kill": false})
	for _, op := range []string{"ask", "collect", "scan", "mark", "queue-report"} {
		assert.NotContains(t, shared, op)
	}
}

func TestAHeartbeatThatPlacesNothingIsNoGrant(t *testing.T) {
	file := scenarioFile(t, `
duration: 1s
cluster: {heartbeat: 100ms, nodes: [{count: 10, memory: 1GiB, vcores: 1}]}
queues: [{name: a}]
events: [{at: 0s, submit: {app: idle, queue: root.a}}]`)
	for strategy, perHeartbeat := range map[string]int64{"rwlock": 1, "hadoop": 2} {
		taken := map[string]int64{}
		for _, lock := range forecastOf(t, input.Options{Scenario: file, Strategy: strategy}, "{heartbeat: 10us}").Locks {
			assert.NotEqual(t, "grant", lock.Op, "%s: the %s lock", strategy, lock.Class)
			if lock.Class == locking.Scheduler.String() {
				taken[lock.Op] = lock.Acquisitions
			}
		}
		assert.Equal(t, 100*perHeartbeat, taken["heartbeat"], strategy)
	}
}

// Each case prices one count by a table with a spike at its true value, so a count that is off by one costs nothing.
func TestACostFollowsItsCounts(t *testing.T) {
	const script = `
lead-in: 50ms # what comes before the window counts too
duration: 9s
cluster: {nodes: [{count: 1, memory: 16GiB, vcores: 16}]}
queues:
  - {name: a, capacity: 40}
  - {name: b, capacity: 10}
  - {name: plan, capacity: 50, reservable: true}
events:
  - {at: 0s, submit: {app: idle, queue: root.a}}
  - {at: 100ms, submit: {app: busy, queue: root.a, user: ann}}
  - {at: 100ms, submit: {app: spare, queue: root.a, user: ann}}
  - {at: 100ms, submit: {app: gone, queue: root.a, user: bob}}
  - {at: 100ms, finish: {app: gone}}
  - {at: 100ms, ask: {app: busy, count: 3, memory: 1GiB, run: 1h}}
  - {at: 100ms, reserve: {id: one, queue: root.plan, arrival: 2s, deadline: 5s, stages: [{count: 1, memory: 1GiB, duration: 3s}]}}
  - {at: 200ms, reserve: {id: two, queue: root.plan, arrival: 2s, deadline: 30s, stages: [{count: 1, memory: 1GiB, duration: 28s}]}}
  - {at: 3500ms, resize: {node: node0, memory: 20GiB, vcores: 20}}
`
	path := filepath.Join(t.TempDir(), "counts.yaml")
	require.NoError(t, os.WriteFile(path, []byte(script), 0o600))
	for _, test := range []struct {
		op, count string
		at, times int
	}{
		{"resize", "queues", 7, 1}, // root, its three children, the plan's default queue and two reservations
		{"resize", "applications", 3, 1},
		{"propose", "queues", 3, 3},
		{"propose", "applications", 3, 3},
		{"propose", "users", 2, 3}, // ann counts once, and bob has left
		{"grant", "requests", 1, 3},
		{"collect", "containers", 3, 1},
		{"reserve", "breakpoints", 2, 1},
		{"plan-step", "reservations", 2, 3},
		{"plan-step", "starts", 2, 1},
		{"plan-step", "ends", 1, 1},
	} {
		table := fmt.Sprintf("%d: 1ms, %d: 0", test.at, test.at+1)
		if test.at > 1 {
			table += fmt.Sprintf(", %d: 0", test.at-1)
		}
		s := forecastOf(t, input.Options{Scenario: path}, fmt.Sprintf("{%s: {by: {%s: {%s}}}}", test.op, test.count, table))
		assert.InDelta(t, float64(test.times)*1e-3, held(s, locking.Scheduler, test.op), 4e-4, "%s by %s", test.op, test.count)
	}
}

func TestABurstPaysForItsPollsAndItsOpenRequests(t *testing.T) {
	collecting := func(poll, requests string) float64 {
		path := filepath.Join(t.TempDir(), "burst.yaml")
		file := fmt.Sprintf("cluster: {%snodes: [{count: 500, memory: 2GiB, vcores: 2}]}\nqueues: [{name: a}]\n"+
			"burst: {asks-per-node: 2, memory: 1GiB, requests: %s}", poll, requests)
		require.NoError(t, os.WriteFile(path, []byte(file), 0o600))
		s := forecastOf(t, input.Options{Scenario: path}, "{grant: 100us, collect: {by: {requests: 10ns}}}")
		require.InDelta(t, 1000, s.Metrics[sample.Grants], 0)
		return held(s, locking.Scheduler, "collect")
	}
	often := collecting("", "separate")
	assert.InEpsilon(t, often, collecting("poll: 100us, ", "separate"), 1e-9)
	assert.Less(t, collecting("poll: 20ms, ", "separate"), often/20)
	assert.Less(t, collecting("", "merged"), often/5)
}

func costFlags(t testing.TB, flags ...string) []input.CostChange {
	options, err := input.Parse(flags)
	require.NoError(t, err)
	return options.Costs
}
