package loadgen

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	_ "github.com/rmbench/rmbench/strategies"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
)

const oneJobTrace = `{"job.start.ms": 2000, "job.queue.name": "small", "job.tasks": [
	{"duration.ms": 1000, "container.host": "/r/a"}, {"duration.ms": 1000, "container.host": "/r/b"}]}`

func savedAs(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// savedQueues writes a tree of leaves, with further settings of them as KEY=VALUE.
func savedQueues(t *testing.T, more string) string {
	var properties strings.Builder
	for setting := range strings.FieldsSeq(`queues=large,small,empty,closed large.capacity=80 small.capacity=10
		closed.capacity=10 closed.state=STOPPED ` + more) {
		key, value, _ := strings.Cut(setting, "=")
		fmt.Fprintf(&properties, `<property name="yarn.scheduler.capacity.root.%s" value=%q/>`, key, value)
	}
	return savedAs(t, "queues.xml", "<configuration>"+properties.String()+"</configuration>")
}

func loaded(t *testing.T, in input.Options) (sc *scenario.Scenario, warnings string) {
	t.Helper()
	sc, list, err := resolveScenario(in)
	require.NoError(t, err)
	// Every file from savedQueues has this warning.
	list = slices.DeleteFunc(list, func(warning string) bool { return strings.HasSuffix(warning, "they accept them here: root.empty") })
	return sc, strings.Join(list, "\n")
}

func TestBuiltinsLoadAtEverySizeAndAsCopies(t *testing.T) {
	files, err := builtinFiles.ReadDir("scenarios")
	require.NoError(t, err)
	require.Len(t, Builtins(), len(files))
	for _, builtin := range Builtins() {
		assert.NotEmpty(t, builtin.Description)
		data, err := BuiltinFile(builtin.Name)
		require.NoError(t, err)
		copied := savedAs(t, builtin.Name+".yaml", string(data))
		for _, nodes := range []int{1, 256, 100_000} {
			sc, warnings := loaded(t, input.Options{Scenario: strings.ToUpper(builtin.Name), Nodes: nodes})
			assert.Len(t, sc.Nodes, nodes)
			assert.Empty(t, warnings)
			if nodes == 256 {
				fromCopy, _ := loaded(t, input.Options{Scenario: copied, Nodes: nodes})
				assert.Equal(t, sc, fromCopy)
			}
		}
	}
}

func TestFlagsReplaceTheFilesValues(t *testing.T) {
	own, _ := loaded(t, input.Options{})
	assert.Equal(t, "large-cluster", own.Name)
	sc, _ := loaded(t, input.Options{Speed: 2, Seed: new(uint64(0)), Duration: time.Minute, Costs: []string{"Kill = 5us", "scan=1ms", "scan=0s"}})
	assert.Equal(t, own.Heartbeat/2, sc.Heartbeat)
	assert.Equal(t, time.Minute, sc.Duration)
	assert.Zero(t, sc.Seed)
	assert.Equal(t, cost.Cost{CPU: 5 * time.Microsecond, Under: locking.Node}, sc.CostModel.Table[locking.OpKill])
}

func TestBadFlags(t *testing.T) {
	for want, in := range map[string]input.Options{
		"expected a file or one of large-cluster, steady": {Scenario: "stedy"},
		"--nodes: expected 1 to":                          {Nodes: -1},
		"--reservations: expected 1 to":                   {Reservations: math.MaxInt},
		"has no reservations section":                     {Scenario: "steady", Reservations: 5},
		"--duration: expected":                            {Duration: -time.Second},
		"--speed: expected":                               {Speed: math.NaN()},
		"--speed 100000: cluster.heartbeat comes to":      {Speed: 1e5},
		"expected a cost after the operation":             {Costs: []string{"kill"}},
		`unknown operation "slay"`:                        {Costs: []string{"slay=1ms"}},
		"--trace: open":                                   {Trace: filepath.Join(t.TempDir(), "absent.json")},
		"no nodes; give --topology or --nodes":            {Trace: savedAs(t, "t.json", strings.ReplaceAll(oneJobTrace, "container.host", "x"))},
		"needs a reservable leaf":                         {Scenario: "reservation-pressure", Queues: savedQueues(t, "")},
		"no leaf queue is running":                        {Queues: savedQueues(t, "state=STOPPED")},
	} {
		_, _, err := resolveScenario(in)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheStormsWavesContestTheLeavesOfItsSteadyLoad(t *testing.T) {
	own, _ := loaded(t, input.Options{Scenario: storm})
	for settings, want := range map[string]map[bool]string{
		"":                              {false: "root.small", true: "root.large"},
		"small.disable_preemption=true": {false: "root.large", true: "root.small"},
		"small.maximum-capacity=10":     {false: "root.large", true: "root.small"},
	} {
		sc, warnings := loaded(t, input.Options{Scenario: storm, Queues: savedQueues(t, settings)})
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
		sc, _ := loaded(t, input.Options{Scenario: storm, Queues: savedQueues(t, settings)})
		assert.Contains(t, sc.QueuesBarToPreemption(), want)
	}
}

func TestOtherLoadSpreadsOverUsableLeaves(t *testing.T) {
	queues := savedQueues(t, "large.reservable=true")
	sc, _ := loaded(t, input.Options{Scenario: "reservation-pressure", Queues: queues})
	assert.Equal(t, []string{"root.large"}, sc.Reservations.Queues)
	assert.Equal(t, []string{"root.small"}, sc.Workloads[0].Queues)
	sc, _ = loaded(t, input.Options{Scenario: "steady", Queues: queues})
	assert.Equal(t, []string{"root.large", "root.small"}, sc.Workloads[0].Queues)
	sc, _ = loaded(t, input.Options{Scenario: "burst", Queues: queues})
	assert.Equal(t, []string{"root.large", "root.small"}, sc.Burst.Queues)
}

func TestAUsersScenarioOnTheirQueues(t *testing.T) {
	const cluster = "cluster: {nodes: [{memory: 8GiB}]}\n"
	in := input.Options{Queues: savedQueues(t, ""), Scenario: savedAs(t, "s.yaml", cluster+"burst: {queues: [root.small], memory: 1GiB}")}
	sc, warnings := loaded(t, in)
	assert.Equal(t, []string{"root.small"}, sc.Burst.Queues)
	assert.Empty(t, warnings)

	in.Scenario = savedAs(t, "s.yaml", cluster+"queues: [{name: mine}]\nburst: {queues: [root.mine], memory: 1GiB}")
	sc, warnings = loaded(t, in)
	assert.Equal(t, []string{"root.large", "root.small"}, sc.Burst.Queues)
	assert.Contains(t, warnings, "spread over their leaves")

	in.Scenario = savedAs(t, "s.yaml", cluster+"queues: [{name: mine}]\nevents: [{at: 0s, submit: {app: a, queue: root.mine}}]")
	_, _, err := resolveScenario(in)
	assert.ErrorContains(t, err, `line 3: events[0].submit.queue: unknown queue "root.mine"; the known leaves are root.large`)
}

func TestATraceWithOtherFlags(t *testing.T) {
	trace := savedAs(t, "jobs.json", oneJobTrace)
	sc, warnings := loaded(t, input.Options{Trace: trace, Queues: savedQueues(t, ""), Speed: 100})
	assert.Empty(t, warnings)
	assert.Equal(t, "jobs", sc.Name)
	assert.Empty(t, sc.Workloads)
	assert.Len(t, sc.Nodes, 2)
	assert.Equal(t, "root.small", sc.Jobs[0].Queue)
	assert.Equal(t, []time.Duration{0, 10 * time.Millisecond, 20 * time.Millisecond}, []time.Duration{sc.Duration, sc.Heartbeat, sc.Jobs[0].Start})

	topology := savedAs(t, "nodes.json", `{"rack": "other", "nodes": [{"node": "c"}, {"node": "b"}]}`)
	sc, warnings = loaded(t, input.Options{Trace: trace, Topology: topology, Nodes: 5, Duration: time.Hour})
	assert.Len(t, sc.Nodes, 5)
	assert.Equal(t, time.Hour, sc.Duration)
	assert.Empty(t, sc.Jobs[0].Phases[0][0].Hosts)
	assert.Equal(t, []core.NodeID{1}, sc.Jobs[0].Phases[0][1].Hosts)
	assert.Contains(t, warnings, "run anywhere: a")

	sc, _ = loaded(t, input.Options{Trace: trace, Scenario: savedAs(t, "settings.yaml", "preemption: {}")})
	assert.NotNil(t, sc.Scheduler.Preemption)
	assert.Len(t, sc.Jobs, 1)

	sc, _ = loaded(t, input.Options{Trace: trace, Scenario: "steady"})
	assert.Equal(t, []string{"root.small"}, sc.Workloads[0].Queues)
	assert.Zero(t, sc.Duration)
}

func TestAScenarioListsTheStrategiesOfAStudy(t *testing.T) {
	listed := func(list string) ([]string, error) { return DefaultStrategies(parsed(t, fourNodes+list)) }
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
	options := input.Options{Trace: savedAs(t, "t.json", oneJobTrace)}
	sc, _ := loaded(t, options)
	assert.Equal(t, "yarn", sc.CostModel.Name)
	options.CostModel = "none"
	sc, _ = loaded(t, options)
	assert.True(t, sc.CostModel.Table.IsZero())
}

func resolveScenario(options input.Options) (*scenario.Scenario, []string, error) {
	run, err := Resolve(options)
	if err != nil {
		return nil, nil, err
	}
	return run.Scenario, run.Warnings, nil
}
