package hadoop

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// The priorities that SLS's masters ask with, whatever a trace says.
const (
	mapPriority    = 20
	reducePriority = 10
)

// masterKind is one of SLS's simulated masters.
type masterKind string

const (
	// mapReduce asks for its maps, and for its reduces once every map has ended.
	mapReduce masterKind = "mapreduce"
	// dag asks for each task after that task's delay.
	dag masterKind = "dag"
	// stream keeps all its tasks running until the job's time is over.
	stream masterKind = "stream"
)

func readMasterKind(job object, key string) masterKind {
	kind := masterKind(job.word(key, string(mapReduce)))
	if kind != mapReduce && kind != dag && kind != stream {
		job.fail(key, "unknown type %q; the known ones are mapreduce, dag, stream", kind)
	}
	return kind
}

// isReduce reads a task's type, which only MapReduce cares about.
func (k masterKind) isReduce(task object, key string) bool {
	kind := task.word(key, "map")
	if k == mapReduce && kind != "map" && kind != "reduce" {
		task.fail(key, "unknown type %q; the known ones are map, reduce", kind)
	}
	return k == mapReduce && kind == "reduce"
}

// priorities reads those of one job's tasks, to warn if they would have ordered a phase.
type priorities map[bool]int64

func (p priorities) read(task object, key string, isReduce bool) {
	own := task.integer(key, mapPriority, math.MinInt32, math.MaxInt32)
	if other, ok := p[isReduce]; ok && other != own {
		task.file.notes.add(key, "as in SLS, the tasks of one phase share a priority, so this is ignored")
	}
	p[isReduce] = own
}

// phases sorts the tasks of one job into the order in which its master asks for them.
type phases struct{ maps, reduces []scenario.Task }

func (p *phases) add(task scenario.Task, isReduce bool) {
	if isReduce {
		task.Priority = reducePriority
		p.reduces = append(p.reduces, task)
	} else {
		task.Priority = mapPriority
		p.maps = append(p.maps, task)
	}
}

// list returns a copy of the phases that have tasks.
func (p *phases) list() [][]scenario.Task {
	var list [][]scenario.Task
	for _, phase := range [][]scenario.Task{p.maps, p.reduces} {
		if len(phase) > 0 {
			list = append(list, slices.Clone(phase))
		}
	}
	return list
}

func readExecutionType(o object, key string) {
	switch kind := o.word(key, "guaranteed"); kind {
	case "guaranteed":
	case "opportunistic":
		o.file.ignored.add(key + " OPPORTUNISTIC")
	default:
		o.fail(key, "unknown type %q; the known ones are GUARANTEED, OPPORTUNISTIC", kind)
	}
}

// readSLS reads one object of an SLS trace: a number of nodes, a job, or both.
func (t *Trace) readSLS(o object) {
	if o.has("num.nodes") {
		nodes := o.integer("num.nodes", 1, 1, scenario.MaxNodes)
		t.generateNodes(o, "num.nodes", nodes, max(1, o.integer("num.racks", 1, 0, scenario.MaxNodes)))
		if !o.has("job.tasks") && !o.has("job.start.ms") {
			o.finish()
			return
		}
	}
	o.need("job.start.ms", "job.queue.name", "job.tasks")
	job := scenario.Job{
		Name:   o.name("job.id", "job_"+strconv.Itoa(len(t.jobs))),
		Queue:  o.name("job.queue.name", ""),
		User:   o.name("job.user", scenario.DefaultUser),
		Start:  o.milliseconds("job.start.ms", 0),
		Master: o.size("am.", defaultContainer),
	}
	typeKey := "am.type"
	if newer := "yarn.sls.am.type"; o.has(newer) {
		typeKey = newer
	}
	kind, tasks, given := readMasterKind(o, typeKey), phases{}, priorities{}
	if kind == stream {
		o.need("job.end.ms")
		job.Lifetime = o.milliseconds("job.end.ms", float64(job.Start.Milliseconds()+1)) - job.Start
	}
	o.someObjects("job.tasks", func(task object) {
		isReduce := kind.isReduce(task, "container.type")
		given.read(task, "container.priority", isReduce)
		tasks.add(t.readTask(task, kind), isReduce)
		task.finish("container.allocation.id", "container.start.ms", "container.end.ms", "duration.ms")
	})
	copies := max(1, o.integer("job.count", 1, 0, maxJobs))
	o.finish("job.end.ms", "am.type")
	if !t.admit(o, "job.count", copies, copies*int64(len(tasks.maps)+len(tasks.reduces))) {
		return
	}
	for range copies {
		if copies > 1 {
			job.Name = "job_" + strconv.Itoa(len(t.jobs))
		}
		job.Phases = tasks.list()
		t.jobs = append(t.jobs, job)
	}
}

func (t *Trace) readTask(o object, kind masterKind) scenario.Task {
	task := scenario.Task{
		Count: max(1, o.integer("count", 1, 0, scenario.MaxCount)),
		Size:  o.size("container.", defaultContainer),
		Run:   readRun(o),
	}
	const delayKey = "container.request.delay"
	if delay := o.milliseconds(delayKey, -float64(scenario.MaxTime.Milliseconds())); kind == dag {
		task.Delay = max(0, delay)
	} else if delay > 0 {
		o.file.notes.add(delayKey, "as in SLS, only a job of type dag waits, so this is ignored")
	}
	readExecutionType(o, "container.execution.type")
	// A blank host is no preference, as a missing one is.
	if h := parseHost(o.name("container.host", "/")); h.name != "" {
		t.named.add(h, defaultNode)
		id, _ := t.named.find(h)
		task.Hosts = []core.NodeID{id}
	}
	return task
}

func readRun(o object) time.Duration {
	for _, key := range []string{"container.duration.ms", "duration.ms"} {
		if o.has(key) {
			return o.milliseconds(key, 1)
		}
	}
	if !o.has("container.start.ms") && !o.has("container.end.ms") {
		o.fail("container.duration.ms", "missing, and so are container.start.ms and container.end.ms")
	}
	o.need("container.start.ms", "container.end.ms")
	// Only the difference counts, so these may be times since 1970.
	const latest = 1 << 52
	start := o.number("container.start.ms", 0, 0, latest)
	run := o.number("container.end.ms", 0, 0, latest) - start
	if run < 1 || run > float64(scenario.MaxTime.Milliseconds()) {
		o.fail("container.end.ms", "expected a time after container.start.ms and within a year of it, found a difference of %.0f ms", run)
		return 0
	}
	return time.Duration(run * float64(time.Millisecond))
}
