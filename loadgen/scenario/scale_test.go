package scenario

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/resource"
)

const generatedLoad = someQueues + `cluster: {nodes: [{count: 70, racks: 7, memory: 8GiB, vcores: 8}, {count: 30, racks: 3, memory: 8GiB, vcores: 8}]}
workloads: [{apps: 3, tasks: 1000, ` + anyWorkload + `}]
reservations: {active: 50, memory: 1GiB, duration: 1s}
readers: {queue-reports: 200, queue-summaries: 300}
churn: {removals: 100}`

func TestLoadFollowsTheNumberOfNodes(t *testing.T) {
	for _, count := range []int{1, 7, 50, 100, 333, 100_000} {
		sc := parsed(t, Overrides{NodeCount: count}, generatedLoad)
		require.Len(t, sc.Nodes, count)
		racks := map[string]bool{}
		for _, node := range sc.Nodes {
			racks[node.Rack] = true
		}
		w := sc.Workloads[0]
		assert.InDelta(t, count/10, len(racks), 2)
		assert.InEpsilon(t, 30*count, w.Apps*w.Tasks, 0.01)
		assert.GreaterOrEqual(t, w.Apps, len(w.Queues))
		assert.InDelta(t, count/2, sc.Reservations.Active, 1)
		assert.InEpsilon(t, 2*count, sc.Readers.QueueReports, 1e-9)
		assert.InEpsilon(t, 3*count, sc.Readers.QueueSummaries, 1e-9)
		assert.InEpsilon(t, count, sc.Churn.Removals, 1e-9)
	}
	assert.Equal(t, 9, parsed(t, Overrides{NodeCount: 500, Reservations: 9}, generatedLoad).Reservations.Active)
}

func TestReservationsCanOutgrowTheCluster(t *testing.T) {
	file := someQueues + "cluster: {nodes: [{count: 2700, memory: 8GiB}]}\nreservations: {active: 1000, growth: 1.231, memory: 1GiB, duration: 1s}"
	for nodes, want := range map[int]int{256: 55, 2700: 1000} {
		assert.Equal(t, want, parsed(t, Overrides{NodeCount: nodes}, file).Reservations.Active)
	}
}

func TestLoadFollowsTheCapacityOfOtherNodes(t *testing.T) {
	sc := parsed(t, Overrides{Nodes: []Node{{Name: "n", Rack: "r", Capacity: gib(80, 40)}}, NodeCount: 2}, generatedLoad)
	assert.Equal(t, Node{Name: "n+1", Rack: "r+1", Capacity: gib(80, 40)}, sc.Nodes[1])
	assert.Equal(t, 300, sc.Workloads[0].Apps*sc.Workloads[0].Tasks, "a tenth of the vcores")
}

func TestSpeedUpIsTheFileWithEveryTimeHalved(t *testing.T) {
	file := everything(t)
	halved := regexp.MustCompile(`\b\d+(ms|s|m|h)\b`).ReplaceAllStringFunc(file, func(written string) string {
		d, err := time.ParseDuration(written)
		require.NoError(t, err)
		return (d / 2).String()
	})
	want := parsed(t, Overrides{}, halved)
	want.Readers, want.Churn.Removals, want.Churn.Resizes = Readers{20, 0, 4, 1, 1}, 2, 6
	sc := parsed(t, Overrides{}, file)
	sc.SpeedUp(2)
	assert.Equal(t, want, sc)
}

func TestNodeFitNeedsBothResourcesOnOneNode(t *testing.T) {
	sc := &Scenario{Nodes: []Node{{Capacity: gib(8, 2)}, {Capacity: gib(2, 8)}, {Capacity: gib(4, 1)}}}
	for size, want := range map[resource.Amount]bool{gib(8, 2): true, gib(1, 8): true, gib(3, 2): true, gib(3, 3): false, gib(9, 1): false} {
		assert.Equal(t, want, sc.NodeFit()(size), size)
	}
	sc.Scheduler.MemoryOnly = true
	assert.True(t, sc.NodeFit()(gib(8, 99)))
}

func TestSpeedLeavesSearchersTheShortestInterval(t *testing.T) {
	sc := parsed(t, Overrides{}, smallest+"scheduler: {async: {}}")
	sc.SpeedUp(100)
	assert.Equal(t, MinPeriod, sc.Scheduler.Async.Interval)
	assert.NoError(t, sc.Check())
}
