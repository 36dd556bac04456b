package hadoop

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

const (
	second = time.Second
	anyJob = `"job.start.ms": 0, "job.queue.name": "q"`
	// anyTasks follows other fields.
	anyTasks = `, "job.tasks": [{"duration.ms": 1000}]`
)

const twoJobs = `{"num.nodes": 2, "num.racks": 2}
{"job.start.ms": 5000, "job.end.ms": 9, "job.queue.name": "root.dev.etl", "job.id": "late", "job.user": "ann",
 "am.type": "mapreduce", "am.memory-mb": 2048, "am.vcores": 2, "job.tasks": [
  {"container.type": "reduce", "container.start.ms": 7000, "container.end.ms": 9000, "container.priority": 10},
  {"count": 3, "container.host": "/dc/r1/h1", "container.duration.ms": 4000, "duration.ms": 1, "container.memory-mb": 3072,
   "container.vcores": 3, "container.allocation.id": 1, "container.execution.type": "GUARANTEED"}]}
{"job.start.ms": 1000, "job.queue.name": "web", "yarn.sls.am.type": "dag", "job.tasks": [
  {"container.type": "reduce", "duration.ms": 1000, "container.request.delay": 2000},
  {"duration.ms": 1000, "container.host": "/rack1/node1"}]}
`

// play ties a trace to its own nodes, and to its own queues unless some are given.
func play(file string, queues ...core.QueueConfig) (*scenario.Scenario, []string, error) {
	var files Files
	if err := files.ReadTrace("t.json", []byte(file)); err != nil {
		return nil, nil, err
	}
	config, _, err := files.Configure(core.Config{Queues: queues}, resource.Amount{})
	if err != nil {
		return nil, nil, err
	}
	sc := &scenario.Scenario{Heartbeat: second, Poll: second, Nodes: files.Trace.Nodes(4), Scheduler: config}
	more, err := files.Trace.AddTo(sc)
	return sc, append(files.Warnings, more...), err
}

func readTopology(data []byte) ([]scenario.Node, []string, error) {
	var files Files
	err := files.ReadTopology("n.json", data)
	return files.Nodes, files.Warnings, err
}

func played(t *testing.T, file string) *scenario.Scenario {
	t.Helper()
	sc, warnings, err := play(file)
	require.NoError(t, err)
	assert.Empty(t, warnings)
	return sc
}

func assertRefused(t *testing.T, cases map[string]string, queues ...core.QueueConfig) {
	t.Helper()
	for file, want := range cases {
		_, _, err := play(file, queues...)
		assert.ErrorContains(t, err, want, file)
		assert.ErrorContains(t, err, "t.json: ")
	}
}

func TestSLSFieldsAndDefaults(t *testing.T) {
	sc := played(t, twoJobs)
	assert.Equal(t, []scenario.Node{
		{Name: "h1", Rack: "dc/r1", Capacity: gib(10, 10)},
		{Name: "node1", Rack: "rack1", Capacity: gib(10, 10)},
		{Name: "node0", Rack: "rack0", Capacity: gib(10, 10)},
	}, sc.Nodes)
	assert.Equal(t, []core.QueueConfig{
		{Name: "dev", Share: 0.5, Max: 1, Children: []core.QueueConfig{{Name: "etl", Share: 1, Max: 1, MasterShare: 0.1}}},
		{Name: "web", Share: 0.5, Max: 1, MasterShare: 0.1},
	}, sc.Scheduler.Queues)
	assert.Equal(t, []scenario.Job{
		{Name: "job_1", Queue: "root.web", User: "default", Start: second, Master: gib(1, 1), Phases: [][]scenario.Task{{
			{Count: 1, Size: gib(1, 1), Priority: 20, Run: second, Delay: 2 * second},
			{Count: 1, Size: gib(1, 1), Priority: 20, Run: second, Hosts: []core.NodeID{1}},
		}}},
		{Name: "late", Queue: "root.dev.etl", User: "ann", Start: 5 * second, Master: gib(2, 2), Phases: [][]scenario.Task{
			{{Count: 3, Size: gib(3, 3), Priority: 20, Run: 4 * second, Hosts: []core.NodeID{0}}},
			{{Count: 1, Size: gib(1, 1), Priority: 10, Run: 2 * second}},
		}},
	}, sc.Jobs)
}

func TestTracesAsPeopleHaveThem(t *testing.T) {
	for name, file := range map[string]string{
		"windows":     "\ufeff" + strings.ReplaceAll(twoJobs, "\n", "\r\n\r\n"),
		"quoted":      strings.NewReplacer("5000", `"5000"`, "3072", `" 3072 "`, "4000", "4000.0").Replace(twoJobs),
		"letter case": strings.NewReplacer(`"reduce"`, `"REDUCE"`, "job.user", "Job.User", "GUARANTEED", "guaranteed").Replace(twoJobs),
		"array":       "[" + strings.ReplaceAll(twoJobs, "}\n{", "},\n{") + "]",
		"blanks":      strings.Replace(twoJobs, `"web"`, `"web", "job.user": "", "job.id": null, "job.label.expression": ""`, 1),
	} {
		assert.Equal(t, played(t, twoJobs), played(t, file), name)
	}
}

func TestCopiesHaveNamesAndTasksOfTheirOwn(t *testing.T) {
	job := "{" + anyJob + anyTasks + `, "job.id": "job_1"`
	sc := played(t, job+`, "job.count": 2}`+job+"}"+job+"}")
	sc.SpeedUp(2)
	var names []string
	for _, job := range sc.Jobs {
		names = append(names, job.Name)
		assert.Equal(t, second/2, job.Phases[0][0].Run)
	}
	assert.Equal(t, []string{"job_0", "job_1", "job_1#2", "job_1#3"}, names)
}

func TestUnmodelledFieldsShareOneWarning(t *testing.T) {
	_, warnings, err := play("{" + anyJob + `, "job.label.expression": "gpu",
		"job.tasks": [{"duration.ms": 1, "container.gpu": 1, "container.execution.type": "OPPORTUNISTIC"}]}`)
	require.NoError(t, err)
	assert.Equal(t, []string{"t.json: not modelled, so ignored: container.execution.type OPPORTUNISTIC, container.gpu, job.label.expression"}, warnings)
}

func TestFieldsThatSLSReadsAndDoesNotUse(t *testing.T) {
	sc, warnings, err := play("{" + anyJob + `, "job.tasks": [{"duration.ms": 1, "container.priority": 5, "container.request.delay": 9}, {"duration.ms": 1}]}`)
	require.NoError(t, err)
	assert.Equal(t, sc.Jobs[0].Phases[0][1], sc.Jobs[0].Phases[0][0])
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0], "container.request.delay")
	assert.Contains(t, warnings[1], "container.priority")
}

func TestAStreamLastsUntilItsEnd(t *testing.T) {
	job := `{"job.start.ms": 2000, "job.queue.name": "q", "am.type": "stream"` + anyTasks
	sc := played(t, job+`, "job.end.ms": 8000}`)
	sc.SpeedUp(2)
	assert.Equal(t, 3*second, sc.Jobs[0].Lifetime)
	assertRefused(t, map[string]string{job + "}": "job.end.ms: missing", job + `, "job.end.ms": 2000}`: "job.end.ms: expected a number from 2001"})
}

func TestBadTraces(t *testing.T) {
	good := "{" + anyJob + anyTasks + "}\n"
	task := func(fields string) string { return "{" + anyJob + `, "job.tasks": [{` + fields + "}]}" }
	assertRefused(t, map[string]string{
		"":                           "no jobs",
		"seed: 1\nqueues: []":        "expected JSON objects",
		"<configuration/>":           "expected JSON objects",
		`{"rack": "r", "nodes": []}`: "job.start.ms: missing",
		`{"jobID": "job_1"}`:         "job.start.ms: missing",
		good + "7":                   "line 2: expected a JSON object, found number",
		good + "}":                   "line 2: expected a JSON object",
		"[" + good:                   "expected the array to close",
		good + "{\n\n,}":             "line 4: expected JSON objects",
		good + `{"job.id": `:         "unexpected EOF",

		good + `{"job.queue.name": "q"` + anyTasks + "}":        "line 2: job.start.ms: missing",
		`{"job.start.ms": 0` + anyTasks + "}":                   "job.queue.name: missing",
		"{" + anyJob + "}":                                      "job.tasks: missing",
		"{" + anyJob + `, "job.tasks": []}`:                     "job.tasks: expected at least one",
		"{" + anyJob + anyTasks + `, "am.type": "spark"}`:       "the known ones are mapreduce, dag, stream",
		"{" + anyJob + anyTasks + `, "am.vcores": 11}`:          "job job_0: its master of 1024 MiB and 11 vcores fits no node",
		good + "{" + anyJob + anyTasks + `, "job.count": 1e6}`:  "limit of 1000000 jobs",
		good + strings.Replace(good, `"q"`, `"q.x"`, 1):         "root.q has both jobs and queues",
		`{"num.nodes": 3000000}`:                                "num.nodes: expected a number from 1 to 2000000",
		task(""):                                                "job.tasks[0].container.duration.ms: missing",
		task(`"container.start.ms": 5`):                         "container.end.ms: missing",
		task(`"container.start.ms": 5, "container.end.ms": 5`):  "expected a time after container.start.ms",
		task(`"duration.ms": "soon"`):                           `found "soon"`,
		task(`"duration.ms": 1, "count": 1.5`):                  "expected a whole number",
		task(`"duration.ms": 1, "container.type": "shuffle"`):   "the known ones are map, reduce",
		task(`"duration.ms": 1, "container.memory-mb": 100000`): "a task of 100000 MiB and 1 vcores fits no node",
	})
}

func TestQueueNamesResolveToLeaves(t *testing.T) {
	leaf := func(name string) core.QueueConfig { return core.QueueConfig{Name: name, Share: 0.3, Max: 1} }
	queues := []core.QueueConfig{
		{Name: "a", Share: 0.5, Max: 1, Children: []core.QueueConfig{leaf("x"), leaf("twin"), {Name: "off", Max: 1, Stopped: true}}},
		{Name: "b", Share: 0.5, Max: 1, Children: []core.QueueConfig{leaf("twin"), {Name: "tiny", Max: 0.03}}},
	}
	jobIn := func(queue string) string {
		return `{"job.start.ms": 0, "job.queue.name": "` + queue + `"` + anyTasks + "}"
	}
	sc, warnings, err := play(jobIn("x")+jobIn("b.twin")+jobIn("root.a.off"), queues...)
	require.NoError(t, err)
	assert.Equal(t, []string{"root.a.x", "root.b.twin"}, []string{sc.Jobs[0].Queue, sc.Jobs[1].Queue})
	assert.Equal(t, []string{"t.json: these queues are stopped, so their jobs will be refused: root.a.off"}, warnings)
	assertRefused(t, map[string]string{
		jobIn("twin"): "ambiguous; expected one of root.a.twin, root.b.twin",
		jobIn("a"):    `unknown queue "a"; the known leaves are root.a.x,`,
		jobIn("tiny"): "root.b.tiny may use only",
	}, queues...)
}

func TestAJobMustFitTheMaximumAsTheSchedulerRoundsIt(t *testing.T) {
	job := `{"job.start.ms": 0, "job.queue.name": "small", "job.tasks": [{"duration.ms": 1, "container.memory-mb": 1, "container.vcores": 1}],
		"am.memory-mb": 1, "am.vcores": 1}`
	_, _, err := play(job, core.QueueConfig{Name: "small", Share: 1, Max: 0.05}) // of 40 vcores
	require.NoError(t, err)
	assertRefused(t, map[string]string{job: "may use only 1843 MiB and 1 vcores"}, core.QueueConfig{Name: "small", Share: 1, Max: 0.045})
}

func TestTopology(t *testing.T) {
	nodes, warnings, err := readTopology([]byte("\ufeff" + `{"rack": "/r1", "nodes": [{"node": "a", "memory-mb": "2048", "vcores": 4}, {}]}
		{"rack": "r2", "nodes": [{"node": "a", "labels": "gpu"}]}`))
	require.NoError(t, err)
	assert.Equal(t, []scenario.Node{{Name: "a", Rack: "r1", Capacity: gib(2, 4)}, {Name: "r2/a", Rack: "r2", Capacity: gib(10, 10)}}, nodes)
	assert.Equal(t, []string{"n.json: not modelled, so ignored: labels", "n.json: empty node objects were skipped: 1"}, warnings)

	for file, want := range map[string]string{
		"":              "no nodes",
		twoJobs:         "rack: missing",
		`{"nodes": []}`: "rack: missing",
		`{"rack": "r", "nodes": [{"vcores": 1}]}`:                "nodes[0].node: missing",
		`{"rack": "r", "nodes": [{"node": "a"}, {"node": "a"}]}`: "r/a is listed twice",
	} {
		_, _, err := readTopology([]byte(file))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzSLS(f *testing.F) {
	f.Add(twoJobs)
	fuzzJobs(f)
}

func fuzzJobs(f *testing.F) {
	f.Fuzz(func(t *testing.T, file string) {
		sc, _, err := play(file)
		if err != nil {
			require.ErrorContains(t, err, "t.json: ")
			return
		}
		for _, job := range sc.Jobs {
			require.NotEmpty(t, job.Phases)
			for _, phase := range job.Phases {
				require.Positive(t, phase[0].Run)
				require.Positive(t, phase[0].Count)
			}
		}
	})
}

func FuzzTopology(f *testing.F) {
	f.Add([]byte(`{"rack": "r", "nodes": [{"node": "a", "vcores": 2}, {}]} {"rack": "s", "nodes": [{"node": "a"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		nodes, _, err := readTopology(data)
		if err != nil {
			require.ErrorContains(t, err, "n.json: ")
			return
		}
		require.Len(t, newCluster(nodes).byName, len(nodes), "names are unique")
	})
}

// BenchmarkTrace shows that the cost of a job does not grow with the trace.
func BenchmarkTrace(b *testing.B) {
	for _, copies := range []int{1000, 10_000} {
		file := strings.Repeat(twoJobs, copies)
		b.Run(fmt.Sprint("jobs=", 2*copies), func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				_, _, err := play(file)
				require.NoError(b, err)
			}
		})
	}
}

func TestSlipsInJSONAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		"// ours\n{}":                           "line 1: JSON has no comments",
		"{\"rack\": \"r\",\n # ours\n}":         "line 2: JSON has no comments",
		"{\"rack\": \"r\", \"nodes\": [{},\n]}": "line 2: JSON allows no comma before ]",
	} {
		_, _, err := readTopology([]byte(file))
		assert.ErrorContains(t, err, want)
	}
	nodes, warnings, err := readTopology([]byte(`{"rack": "r", "nodes": [{"node": "n", "memory-mb": null}]}`))
	require.NoError(t, err)
	assert.Equal(t, defaultNode, nodes[0].Capacity)
	assert.Equal(t, []string{"n.json: these numbers are null in places, and have their defaults there: memory-mb"}, warnings)
}
