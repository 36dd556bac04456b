package hadoop

import (
	"math"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/scenario"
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
	return masterKind(job.choice(key, "type", string(mapReduce), string(dag), string(stream)))
}

// phase is a step in the order in which a master asks for tasks. Only MapReduce has a second.
type phase uint8

const (
	mapPhase phase = iota
	reducePhase
)

// phasePriorities are those that SLS's masters ask with, whatever a trace says.
var phasePriorities = [...]int{mapPhase: 20, reducePhase: 10}

// readPhase reads a task's type and priority. Given holds the priorities of the job's earlier tasks, to warn if they would have ordered a phase.
func (k masterKind) readPhase(task object, prefix string, given map[phase]int64) phase {
	p := mapPhase
	if k != mapReduce {
		task.name(prefix+"type", "any") // read, though only MapReduce cares about it
	} else if task.choice(prefix+"type", "type", "map", "reduce") == "reduce" {
		p = reducePhase
	}
	own := task.integer(prefix+"priority", int64(phasePriorities[mapPhase]), math.MinInt32, math.MaxInt32)
	if other, ok := given[p]; ok && other != own {
		task.file.notes.add(prefix+"priority", "as in SLS, the tasks of one phase share a priority, so this is ignored")
	}
	given[p] = own
	return p
}

// phases are the tasks of one job, by phase.
type phases [len(phasePriorities)][]scenario.Task

func (p *phases) add(to phase, task scenario.Task) {
	task.Priority = phasePriorities[to]
	p[to] = append(p[to], task)
}

// list returns a copy of the phases that have tasks.
func (p *phases) list() (list [][]scenario.Task) {
	for _, tasks := range p {
		if len(tasks) > 0 {
			list = append(list, slices.Clone(tasks))
		}
	}
	return list
}

func readExecutionType(o object, key string) {
	if o.choice(key, "type", "GUARANTEED", "OPPORTUNISTIC") == "opportunistic" {
		o.file.ignored.add(key+" OPPORTUNISTIC", notModelled)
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
	kind, tasks, given := readMasterKind(o, typeKey), phases{}, map[phase]int64{}
	if kind == stream {
		o.need("job.end.ms")
		job.Lifetime = o.milliseconds("job.end.ms", float64(job.Start.Milliseconds()+1)) - job.Start
	}
	o.objects("job.tasks", func(task object) {
		tasks.add(kind.readPhase(task, "container.", given), t.readTask(task, kind))
		task.finish("container.allocation.id", "container.start.ms", "container.end.ms", "duration.ms")
	})
	copies := max(1, o.integer("job.count", 1, 0, maxJobs))
	o.finish("job.end.ms", "am.type")
	t.count(o, "job.count", copies, copies*int64(len(tasks[mapPhase])+len(tasks[reducePhase])))
	if o.failed() {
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
	// A host is /rack/name, with a rack of several levels or none. A blank one is no preference, as a missing one is.
	if rack, name := path.Split(o.name("container.host", "/")); name != "" {
		id, _ := t.named.add(newNode(rack, name))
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
