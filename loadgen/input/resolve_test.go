package input

import (
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "github.com/rmbench/rmbench/strategies"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/loadgen/internal/testfiles"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/scenarios"
	"github.com/rmbench/rmbench/locking"
)

func loaded(t *testing.T, in Options) (sc *scenario.Scenario, warnings string) {
	t.Helper()
	sc, list, err := resolveScenario(in)
	require.NoError(t, err)
	return sc, testfiles.Warnings(list)
}

func TestBuiltinsLoadAtEverySizeAndAsCopies(t *testing.T) {
	files, err := filepath.Glob("../scenarios/*.yaml")
	require.NoError(t, err)
	require.Len(t, scenarios.All(), len(files))
	for _, builtin := range scenarios.All() {
		assert.NotEmpty(t, builtin.Description)
		data, err := scenarios.File(builtin.Name)
		require.NoError(t, err)
		copied := testfiles.Save(t, builtin.Name+".yaml", string(data))
		for _, nodes := range []int{1, 256, 100_000} {
			sc, warnings := loaded(t, Options{Scenario: strings.ToUpper(builtin.Name), Nodes: nodes})
			assert.Len(t, sc.Nodes, nodes)
			assert.Empty(t, warnings)
			if nodes == 256 {
				fromCopy, _ := loaded(t, Options{Scenario: copied, Nodes: nodes})
				assert.Equal(t, sc, fromCopy)
			}
		}
	}
}

func TestFlagsReplaceTheFilesValues(t *testing.T) {
	own, _ := loaded(t, Options{})
	assert.Equal(t, "large-cluster", own.Name)
	sc, _ := loaded(t, Options{Speed: 2, Seed: new(uint64(0)), Duration: time.Minute, Costs: costFlags(t, "--cost=Kill = 5us", "--cost=scan=1ms", "--cost=scan=0s")})
	assert.Equal(t, own.Heartbeat/2, sc.Heartbeat)
	assert.Equal(t, time.Minute, sc.Duration)
	assert.Zero(t, sc.Seed)
	assert.Equal(t, cost.Cost{CPU: 5 * time.Microsecond, Under: locking.Node}, sc.CostModel.Table[locking.OpKill])
}

func TestBadFlags(t *testing.T) {
	for want, in := range map[string]Options{
		"expected a file or one of large-cluster, steady": {Scenario: "stedy"},
		"--nodes: expected 1 to":                          {Nodes: -1},
		"--reservations: expected 1 to":                   {Reservations: math.MaxInt},
		"has no reservations section":                     {Scenario: "steady", Reservations: 5},
		"--duration: expected":                            {Duration: -time.Second},
		"--speed: expected":                               {Speed: math.NaN()},
		"--speed 100000: cluster.heartbeat comes to":      {Speed: 1e5},
		"--trace: open":                                   {Trace: filepath.Join(t.TempDir(), "absent.json")},
		"no nodes; give --topology or --nodes":            {Trace: testfiles.Save(t, "t.json", strings.ReplaceAll(testfiles.OneJobTrace, "container.host", "x"))},
		"needs a reservable leaf":                         {Scenario: "reservation-pressure", Queues: testfiles.SaveQueues(t, "")},
		"no leaf queue is running":                        {Queues: testfiles.SaveQueues(t, "state=STOPPED")},
	} {
		_, _, err := resolveScenario(in)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheStormsWavesContestTheLeavesOfItsSteadyLoad(t *testing.T) {
	own, _ := loaded(t, Options{Scenario: "preemption-storm"})
	for settings, want := range map[string]map[bool]string{
		"":                              {false: "root.small", true: "root.large"},
		"small.disable_preemption=true": {false: "root.large", true: "root.small"},
		"small.maximum-capacity=10":     {false: "root.large", true: "root.small"},
	} {
		sc, warnings := loaded(t, Options{Scenario: "preemption-storm", Queues: testfiles.SaveQueues(t, settings)})
		assert.Empty(t, warnings)
		assert.Equal(t, own.Scheduler.Preemption, sc.Scheduler.Preemption)
		for _, w := range sc.Workloads {
			assert.Equal(t, []string{want[w.ComesInWaves()]}, w.Queues, settings)
			if !w.ComesInWaves() && settings == "" {
				assert.GreaterOrEqual(t, w.Users, 10, "each user may take only a tenth of the cluster")
			}
		}
	}
	for settings, want := range map[string]string{"small.state=STOPPED": "only one leaf", "disable_preemption=true": "no preemptable leaf"} {
		sc, _ := loaded(t, Options{Scenario: "preemption-storm", Queues: testfiles.SaveQueues(t, settings)})
		assert.Contains(t, sc.QueuesBarToPreemption(), want)
	}
}

func TestOtherLoadSpreadsOverUsableLeaves(t *testing.T) {
	queues := testfiles.SaveQueues(t, "large.reservable=true")
	sc, _ := loaded(t, Options{Scenario: "reservation-pressure", Queues: queues})
	assert.Equal(t, []string{"root.large"}, sc.Reservations.Queues)
	assert.Equal(t, []string{"root.small"}, sc.Workloads[0].Queues)
	sc, _ = loaded(t, Options{Scenario: "steady", Queues: queues})
	assert.Equal(t, []string{"root.large", "root.small"}, sc.Workloads[0].Queues)
	sc, _ = loaded(t, Options{Scenario: "burst", Queues: queues})
	assert.Equal(t, []string{"root.large", "root.small"}, sc.Burst.Queues)
}

func TestAUsersScenarioOnTheirQueues(t *testing.T) {
	const cluster = "cluster: {nodes: [{memory: 8GiB}]}\n"
	in := Options{Queues: testfiles.SaveQueues(t, ""), Scenario: testfiles.Save(t, "s.yaml", cluster+"burst: {queues: [root.small], memory: 1GiB}")}
	sc, warnings := loaded(t, in)
	assert.Equal(t, []string{"root.small"}, sc.Burst.Queues)
	assert.Empty(t, warnings)

	in.Scenario = testfiles.Save(t, "s.yaml", cluster+"queues: [{name: mine}]\nburst: {queues: [root.mine], memory: 1GiB}")
	sc, warnings = loaded(t, in)
	assert.Equal(t, []string{"root.large", "root.small"}, sc.Burst.Queues)
	assert.Contains(t, warnings, "spread over their leaves")

	in.Scenario = testfiles.Save(t, "s.yaml", cluster+"queues: [{name: mine}]\nevents: [{at: 0s, submit: {app: a, queue: root.mine}}]")
	_, _, err := resolveScenario(in)
	assert.ErrorContains(t, err, `line 3: events[0].submit.queue: unknown queue "root.mine"; the known leaves are root.large`)
}

func TestATraceWithOtherFlags(t *testing.T) {
	trace := testfiles.Save(t, "jobs.json", testfiles.OneJobTrace)
	sc, warnings := loaded(t, Options{Trace: trace, Queues: testfiles.SaveQueues(t, ""), Speed: 100})
	assert.Empty(t, warnings)
	assert.Equal(t, "jobs", sc.Name)
	assert.Empty(t, sc.Workloads)
	assert.Len(t, sc.Nodes, 2)
	assert.Equal(t, "root.small", sc.Jobs[0].Queue)
	assert.Equal(t, []time.Duration{0, 10 * time.Millisecond, 20 * time.Millisecond}, []time.Duration{sc.Duration, sc.Heartbeat, sc.Jobs[0].Start})

	topology := testfiles.Save(t, "nodes.json", `{"rack": "other", "nodes": [{"node": "c"}, {"node": "b"}]}`)
	sc, warnings = loaded(t, Options{Trace: trace, Topology: topology, Nodes: 5, Duration: time.Hour})
	assert.Len(t, sc.Nodes, 5)
	assert.Equal(t, time.Hour, sc.Duration)
	assert.Empty(t, sc.Jobs[0].Phases[0][0].Hosts)
	assert.Equal(t, []core.NodeID{1}, sc.Jobs[0].Phases[0][1].Hosts)
	assert.Contains(t, warnings, "run anywhere: a")

	sc, _ = loaded(t, Options{Trace: trace, Scenario: testfiles.Save(t, "settings.yaml", "preemption: {}")})
	assert.NotNil(t, sc.Scheduler.Preemption)
	assert.Len(t, sc.Jobs, 1)

	sc, _ = loaded(t, Options{Trace: trace, Scenario: "steady"})
	assert.Equal(t, []string{"root.small"}, sc.Workloads[0].Queues)
	assert.Zero(t, sc.Duration)
}

func TestAScenarioListsTheStrategiesOfAStudy(t *testing.T) {
	listed := func(list string) ([]string, error) {
		sc, err := scenario.Parse("test.yaml", []byte(smallCluster+list))
		require.NoError(t, err)
		return DefaultStrategies(sc)
	}
	names, err := listed("strategies: [' Hadoop', rwlock+snapshots]")
	require.NoError(t, err)
	assert.Equal(t, []string{"hadoop", "rwlock+snapshots"}, names)
	names, err = listed("")
	require.NoError(t, err)
	assert.Equal(t, []string{"global", "global-queued", "preempt-goroutine", "rwlock", "lockfree", "snapshots"}, names)
	_, err = listed("strategies: okapi")
	assert.ErrorContains(t, err, `test: strategies: unknown strategy "okapi"`)
}

func TestATraceAloneHasHadoopsCosts(t *testing.T) {
	options := Options{Trace: testfiles.Save(t, "t.json", testfiles.OneJobTrace)}
	sc, _ := loaded(t, options)
	assert.Equal(t, "yarn", sc.CostModel.Name)
	options.CostModel = "none"
	sc, _ = loaded(t, options)
	assert.True(t, sc.CostModel.Table.IsZero())
}

func resolveScenario(options Options) (*scenario.Scenario, []string, error) {
	run, err := Resolve(options)
	if err != nil {
		return nil, nil, err
	}
	return run.Scenario, run.Warnings, nil
}
