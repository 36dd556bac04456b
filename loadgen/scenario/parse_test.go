package scenario

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
)

const (
	second      = time.Second
	someNodes   = "cluster: {nodes: [{count: 4, racks: 2, memory: 8GiB, vcores: 8}]}\n"
	someQueues  = "queues: [{name: a}, {name: b, queues: [{name: c, reservable: true}]}]\n"
	smallest    = someNodes + someQueues
	anyWorkload = "memory: 1GiB, run: 1s"
)

func gib(memory, vcores int64) resource.Amount {
	return resource.Amount{Memory: memory << 10, VCores: vcores}
}

func everything(t testing.TB) string {
	data, err := os.ReadFile("testdata/everything.yaml")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func parsed(t *testing.T, o Overrides, file string) *Scenario {
	t.Helper()
	sc, err := o.Parse("dir/test.yaml", []byte(file))
	require.NoError(t, err)
	return sc
}

func TestEveryKey(t *testing.T) {
	reserved := plan.Definition{ID: "r"}
	want := &Scenario{
		Name: "test", Description: "Every key, once", Seed: 7,
		Warmup: 4 * second, Duration: 120 * second, Heartbeat: 2 * second, Poll: second / 2,
		Expects: Expectations{Grants: true, Churn: true},
		Callers: 3, Workers: 4, Measure: sample.P99Call,
		CostModel: cost.Model{Name: "test", Source: cost.Declared, Table: cost.Table{
			locking.OpKill: {CPU: 50 * time.Microsecond, Under: locking.Node}}},
		Nodes: []Node{
			{"node0", "rack0", gib(8, 8), false}, {"node1", "rack0", gib(8, 8), false}, {"node2", "rack1", gib(8, 8), false},
			{"node3", "rack2", resource.Amount{Memory: 1536, VCores: 1}, false}, {"spare", "annex", gib(2, 2), true},
		},
		Scheduler: core.Config{
			MemoryOnly: true, GrantsPerHeartbeat: 5, OffSwitchPerHeartbeat: 2, NodeDelay: 3, RackDelay: 4,
			Preemption: &preempt.Policy{Interval: second, KillAfter: 4 * second, PerRound: 0.3, Damping: 1, ObserveOnly: true},
			Queues: []core.QueueConfig{
				{Name: "web", Share: 0.25, Max: 0.5, Children: []core.QueueConfig{
					{Name: "front", Share: 0.75, Max: 1, Unpreemptable: true, Fair: true, MinUserShare: 0.2, UserFactor: 2, MasterShare: 0.1},
					{Name: "back", Share: 0.25, Max: 1},
				}},
				{Name: "booked", Share: 0.75, Max: 1, Plan: &plan.Policy{Step: 2 * second, InstantShare: 0.5, AverageShare: 0.25, Window: time.Hour}},
				{Name: "old", Max: 1, Children: []core.QueueConfig{{Name: "jobs", Max: 1, Stopped: true}}},
			},
		},
		Workloads: []Workload{{
			Name: "w", Queues: []string{"root.web.front", "root.web.back"}, Apps: 6, Users: 2, Tasks: 10, Size: gib(2, 2), Master: gib(1, 1),
			Priority: 3, Run: 8 * second, Lifetime: 6 * second, Every: 10 * second, Local: 0.5, Strict: 0.25,
		}},
		Reservations: &Reservations{[]string{"root.booked"}, 8, 4, 1, 0.75, gib(1, 1), 20 * second, Bursts{}},
		Readers:      Readers{10, 0, 2, 1, 1},
		Churn:        Churn{1, 3, 6 * second},
		Burst:        &Burst{[]string{"root.web.front", "root.web.back", "root.booked"}, 5, 2, resource.Amount{Memory: 512, VCores: 1}, false, true, 3},
		Events: []Event{
			{Kind: Reserve, Queue: "root.booked", Reservation: plan.Definition{
				ID: "r", User: "ann", Arrival: 2 * second, Deadline: 60 * second, Order: plan.InOrderNoGap,
				Stages: []plan.Stage{{Count: 4, Group: 2, Size: gib(1, 1), Duration: 10 * second}},
			}},
			{Kind: Submit, App: "a", Queue: "root.booked", User: "ann", Amount: gib(1, 2), Reservation: reserved},
			{At: 2 * second, Kind: Ask, App: "a", Task: Task{Count: 3, Size: gib(1, 1), Priority: 9, Run: 4 * second, Hosts: []core.NodeID{2, 4}, Strict: true}},
			{At: 4 * second, Kind: Withdraw, App: "a"},
			{At: 4 * second, Kind: Release, App: "a", Task: Task{Count: 2}},
			{At: 6 * second, Kind: Rebook, Queue: "root.booked", Reservation: plan.Definition{
				ID: "r", User: "ann", Arrival: 6 * second, Deadline: 80 * second,
				Stages: []plan.Stage{{Count: 1, Group: 1, Size: gib(1, 1), Duration: 2 * second}},
			}},
			{At: 8 * second, Kind: Unreserve, Queue: "root.booked", Reservation: reserved},
			{At: 10 * second, Kind: Resize, Node: 1, Amount: gib(4, 8), Grace: 2 * second},
			{At: 12 * second, Kind: Remove, Node: 1},
			{At: 14 * second, Kind: Join, Node: 1, Amount: gib(4, 8)},
			{At: 16 * second, Kind: Join, Node: 4, Amount: gib(2, 2)},
			{At: 20 * second, Kind: Finish, App: "a"},
		},
	}
	assert.Equal(t, want, parsed(t, Overrides{}, everything(t)))
}

func TestDefaults(t *testing.T) {
	sc := parsed(t, Overrides{}, smallest+`preemption: {}
workloads: [{tasks: 1, `+anyWorkload+`}, {tasks: 1, every: 3s, `+anyWorkload+`}]
events: [{at: 5s, submit: {app: x, queue: root.a}}, {at: 5s, ask: {app: x, memory: 1GiB}}]`)
	assert.Equal(t, uint64(1), sc.Seed)
	assert.Equal(t, []time.Duration{15 * second, second, second}, []time.Duration{sc.Duration, sc.Heartbeat, sc.Poll})
	assert.Equal(t, &plan.Policy{Step: second, InstantShare: 1, AverageShare: 1, Window: 24 * time.Hour}, sc.Leaves()[1].Plan)
	sc.Scheduler.Queues = nil
	assert.Equal(t, core.Config{GrantsPerHeartbeat: 100, NodeDelay: 40, RackDelay: -1, Preemption: &preempt.Policy{
		Interval: 3 * second, KillAfter: 15 * second, PerRound: 0.1, DeadZone: 0.1, Damping: 0.2,
	}}, sc.Scheduler)
	assert.Equal(t, Workload{
		Name: "workload0", Queues: []string{"root.a", "root.b.c"}, Apps: 2, Users: 1, Tasks: 1, Size: gib(1, 1), Run: second, Lifetime: MaxTime,
	}, sc.Workloads[0])
	assert.Equal(t, 3*second, sc.Workloads[1].Lifetime)
	assert.Equal(t, "default", sc.Events[0].User)
	assert.Equal(t, Task{Count: 1, Size: gib(1, 1), Run: MaxTime}, sc.Events[1].Task)
	assert.Nil(t, parsed(t, Overrides{}, smallest).Scheduler.Preemption)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := everything(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for name, file := range map[string]string{
		"windows":         "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf-16":          utf16,
		"latin-1 comment": "# caf\xe9\n" + clean,
		"markers":         "---\n" + clean + "\n\n---\n",
		"letter case":     strings.NewReplacer("cluster:", "Cluster:", "fair", "FAIR", "false", "False", "true", "YES", "GiB", "gb", "20s", "20S").Replace(clean),
		"spaces":          strings.NewReplacer("GiB", " GiB", "500ms", "500 ms", "capacity: 25", "capacity: 25 %", "count: 3", `count: " 3"`).Replace(clean),
		"anchors":         strings.NewReplacer("- {count: 3,", "- &big {count: 3,", "{count: 1,", "{<<: *big, racks: 1, vcores: 1, count: 1,").Replace(clean),
	} {
		assert.Equal(t, parsed(t, Overrides{}, clean), parsed(t, Overrides{}, file), name)
	}
}

func TestThirdsAddUp(t *testing.T) {
	sc := parsed(t, Overrides{}, someNodes+"queues: [{name: a, capacity: 33.33}, {name: b, capacity: 33.33}, {name: c, capacity: 33.33}]")
	assert.InDelta(t, 1.0/3, sc.Scheduler.Queues[0].Share, 1e-12)
}

func TestWhatTheSchedulerRejectsIsNotAFileError(t *testing.T) {
	sc := parsed(t, Overrides{}, someNodes+`queues: [{name: a, state: stopped}]
events:
  - {at: 0s, submit: {app: x, queue: root.a}}
  - {at: 0s, ask: {app: x, memory: 1TiB}}
  - {at: 9s, reserve: {id: r, queue: root.a, deadline: 1s, stages: [{count: 3, gang: 2, memory: 1TiB, duration: 1h}]}}`)
	assert.Len(t, sc.Events, 3)
}

func TestTheManualsExampleParses(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/scenarios.md")
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(manual), "```yaml")
	example, _, _ = strings.Cut(example, "```")
	assert.Len(t, parsed(t, Overrides{}, example).Events, 2)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everything(f)))
	f.Add([]byte(smallest))
	f.Add([]byte("queues: &q [{name: a, queues: *q}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		// A fixed size keeps each try quick.
		sc, err := Overrides{NodeCount: 4}.Parse("fuzz.yaml", data)
		if err != nil {
			require.ErrorContains(t, err, "fuzz.yaml: ")
			return
		}
		var guaranteed float64
		for _, leaf := range sc.Leaves() {
			guaranteed += leaf.Guarantee
		}
		require.InDelta(t, 1, guaranteed, 1e-6)
		for _, e := range sc.Events {
			require.Less(t, int(e.Node), len(sc.Nodes))
		}
	})
}
