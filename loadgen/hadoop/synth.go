package hadoop

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

const (
	maxSeconds = float64(scenario.MaxTime / time.Second)
	// maxTaskTypes keeps a class whose counts are nearly all zero from costing more than its tasks.
	maxTaskTypes = 100
)

// workload is one entry of a SYNTH file's workloads.
type workload struct {
	queue        string
	classes      []jobClass
	classWeights weights
	// times are the seconds at which the buckets of submission begin.
	times       []int64
	timeWeights weights
}

// jobClass is the distributions from which like jobs are drawn.
type jobClass struct {
	user  string
	kind  masterKind
	tasks []taskType
	// chance is that of a reservation, whose window is duration times deadlineFactor.
	chance, duration, deadlineFactor distribution
}

type taskType struct {
	phase                       phase
	count, time, memory, vcores distribution
}

// readSynth reads a SYNTH file's one object and draws its jobs.
func (t *Trace) readSynth(o object, seed *uint64) {
	o.need("num_jobs")
	jobs := o.integer("num_jobs", 1, 1, maxJobs)
	nodes := o.integer("num_nodes", 0, 1, scenario.MaxNodes)
	perRack := max(1, o.integer("nodes_per_rack", 1, 0, scenario.MaxNodes))
	t.generateNodes(o, "num_nodes", nodes, max(1, nodes/perRack))
	seed = cmp.Or(seed, new(uint64(o.long("rand_seed"))))
	t.rng = rand.New(rand.NewPCG(*seed, 0))
	var workloads []workload
	weights := o.weightedObjects("workloads", "workload_weight", func(entry object) { workloads = append(workloads, readWorkload(entry)) })
	o.finish("description")
	for i := int64(0); i < jobs && !o.failed(); i++ {
		t.drawJob(o, &workloads[weights.pick(t.rng)])
	}
}

func readWorkload(o object) workload {
	o.need("queue_name")
	w := workload{queue: o.name("queue_name", "")}
	w.classWeights = o.weightedObjects("job_classes", "class_weight", func(class object) { w.classes = append(w.classes, readClass(class)) })
	var latest int64
	w.timeWeights = o.weightedObjects("time_distribution", "weight", func(bucket object) {
		bucket.need("time")
		latest = bucket.integer("time", 0, latest, int64(maxSeconds))
		w.times = append(w.times, latest)
		bucket.finish()
	})
	o.finish("workload_name", "description")
	return w
}

func readClass(o object) jobClass {
	class := jobClass{user: o.name("user_name", scenario.DefaultUser), kind: mapReduce}
	read, chanceKey, durationKey := distributionReader(olderSample), "chance_of_reservation", "dur"
	if o.has("tasks") {
		read, chanceKey, durationKey = newerSample, "reservation", "duration"
		class.kind = readMasterKind(o, "type")
		class.tasks = readTaskTypes(o, class.kind)
	} else {
		class.tasks = []taskType{olderTaskType(o, mapPhase, "map", required), olderTaskType(o, reducePhase, "reduce", 0)}
	}
	class.chance = newerSample(o, chanceKey, 0, 1)
	reserves := class.chance.mean > 0 || len(class.chance.discrete) > 0
	if reserves && class.kind != mapReduce {
		o.file.notes.add(string(class.kind), "as in SLS, jobs of these types make no reservations")
		class.chance, reserves = distribution{}, false
	}
	class.duration = read(o, durationKey, requiredIf(reserves || class.kind == stream), maxSeconds)
	class.deadlineFactor = read(o, "deadline_factor", requiredIf(reserves), maxSeconds)
	o.finish("class_name", "description")
	return class
}

// olderTaskType reads the maps or the reduces of a class in the older form.
func olderTaskType(o object, p phase, kind string, defaultCount float64) taskType {
	task := taskType{phase: p}
	task.count = olderSample(o, kind[:1]+"tasks", defaultCount, maxTasks)
	task.time = olderSample(o, kind[:1]+"time", requiredIf(task.count.mean > 0), maxSeconds)
	task.readSize(o, kind+"_", olderSample)
	return task
}

func readTaskTypes(class object, kind masterKind) []taskType {
	given := map[phase]int64{}
	var types []taskType
	class.objects("tasks", func(o object) {
		task := taskType{
			phase: kind.readPhase(o, "", given),
			count: newerSample(o, "count", required, maxTasks),
			time:  newerSample(o, "time", required, maxSeconds),
		}
		task.readSize(o, "", newerSample)
		o.finish()
		types = append(types, task)
		if len(types) > maxTaskTypes {
			class.fail("tasks", "the class passes the limit of %d types of task", maxTaskTypes)
		}
	})
	return types
}

// readSize reads what both forms name alike, but for a prefix.
func (t *taskType) readSize(o object, prefix string, read distributionReader) {
	t.memory = read(o, prefix+"max_memory", float64(defaultContainer.Memory), scenario.MaxMemory)
	t.vcores = read(o, prefix+"max_vcores", float64(defaultContainer.VCores), scenario.MaxVCores)
	readExecutionType(o, prefix+"execution_type")
}

func seconds(s float64) time.Duration {
	return time.Duration(min(s, maxSeconds) * float64(time.Second)).Round(time.Millisecond)
}

func (w *workload) drawStart(rng *rand.Rand) time.Duration {
	bucket := w.timeWeights.pick(rng)
	start := w.times[bucket]
	if bucket+1 < len(w.times) && w.times[bucket+1] > start {
		start += rng.Int64N(w.times[bucket+1] - start)
	}
	return time.Duration(start) * time.Second
}

func (t *Trace) drawJob(o object, w *workload) {
	class := &w.classes[w.classWeights.pick(t.rng)]
	job := scenario.Job{Name: "job_" + strconv.Itoa(len(t.jobs)), Queue: w.queue, User: class.user, Start: w.drawStart(t.rng), Master: defaultContainer}
	counts := make([]int64, len(class.tasks))
	var total int64
	for i := range class.tasks {
		counts[i] = class.tasks[i].count.whole(t.rng)
		total += counts[i]
	}
	t.count(o, "num_jobs", 1, total)
	if o.failed() {
		return
	}
	var tasks phases
	for i := range class.tasks {
		kind := &class.tasks[i]
		size := resource.Amount{Memory: kind.memory.whole(t.rng), VCores: kind.vcores.whole(t.rng)}.Max(defaultContainer) // SYNTH raises a smaller draw
		tasks[kind.phase] = slices.Grow(tasks[kind.phase], int(counts[i]))
		for range counts[i] {
			run := max(time.Millisecond, seconds(kind.time.draw(t.rng)))
			tasks.add(kind.phase, scenario.Task{Count: 1, Size: size, Run: run})
		}
	}
	job.Phases = tasks.list()
	duration := float64(class.duration.whole(t.rng))
	if class.kind == stream {
		job.Lifetime = max(time.Millisecond, seconds(duration))
	}
	if t.rng.Float64() < class.chance.draw(t.rng) && total > 0 {
		job.Reservation = reservationFor(job, seconds(duration*class.deadlineFactor.draw(t.rng)))
	}
	t.jobs = append(t.jobs, job)
}

// reservationFor books one group for each phase, with room for its largest task for as long as its longest.
func reservationFor(job scenario.Job, window time.Duration) *plan.Definition {
	definition := &plan.Definition{User: job.User, Arrival: job.Start, Deadline: job.Start + window, Order: plan.InOrderNoGap}
	for _, phase := range job.Phases {
		stage := plan.Stage{Count: int64(len(phase)), Group: int64(len(phase))}
		for _, task := range phase {
			stage.Size, stage.Duration = stage.Size.Max(task.Size), max(stage.Duration, task.Run)
		}
		definition.Stages = append(definition.Stages, stage)
	}
	return definition
}
