package hadoop

import (
	"math/rand/v2"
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

// smallestTask is what SYNTH raises a smaller draw to.
var smallestTask = resource.Amount{Memory: 1024, VCores: 1}

// workload is one entry of a SYNTH file's workloads.
type workload struct {
	queue        string
	classes      []jobClass
	classWeights weightedChoice
	// times are the seconds at which the buckets of submission begin.
	times       []int64
	timeWeights weightedChoice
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
	reduce                      bool
	count, time, memory, vcores distribution
}

func isSynth(o object) bool { return o.has("workloads") || o.has("num_jobs") }

// readSynth reads a SYNTH file's one object and draws its jobs.
func (t *Trace) readSynth(o object, seed *uint64) {
	o.need("num_jobs")
	jobs := o.integer("num_jobs", 1, 1, maxJobs)
	nodes := o.integer("num_nodes", 0, 1, scenario.MaxNodes)
	perRack := max(1, o.integer("nodes_per_rack", 1, 0, scenario.MaxNodes))
	t.generateNodes(o, "num_nodes", nodes, max(1, nodes/perRack))
	ownSeed := o.long("rand_seed")
	var workloads []workload
	var weights weightedChoice
	o.someObjects("workloads", func(entry object) {
		weights.read(entry, "workload_weight")
		workloads = append(workloads, readWorkload(entry))
	})
	weights.check(o, "workloads")
	o.finish("description")

	source := rand.NewPCG(uint64(ownSeed), 0)
	if seed != nil {
		source.Seed(*seed, 0)
	}
	t.rng = rand.New(source)
	for i := int64(0); i < jobs && !o.failed(); i++ {
		t.drawJob(o, &workloads[weights.pick(t.rng)])
	}
}

func readWorkload(o object) workload {
	o.need("queue_name")
	w := workload{queue: o.name("queue_name", "")}
	o.someObjects("job_classes", func(class object) {
		w.classWeights.read(class, "class_weight")
		w.classes = append(w.classes, readClass(class))
	})
	w.classWeights.check(o, "job_classes")
	o.someObjects("time_distribution", func(bucket object) {
		bucket.need("time")
		var earliest int64
		if n := len(w.times); n > 0 {
			earliest = w.times[n-1]
		}
		w.times = append(w.times, bucket.integer("time", 0, earliest, int64(maxSeconds)))
		w.timeWeights.read(bucket, "weight")
		bucket.finish()
	})
	w.timeWeights.check(o, "time_distribution")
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
		class.tasks = []taskType{olderTaskType(o, "map", required), olderTaskType(o, "reduce", 0)}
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
func olderTaskType(o object, kind string, defaultCount float64) taskType {
	task := taskType{reduce: kind == "reduce"}
	task.count = olderSample(o, kind[:1]+"tasks", defaultCount, maxTasks)
	task.time = olderSample(o, kind[:1]+"time", requiredIf(task.count.mean > 0), maxSeconds)
	task.readSize(o, kind+"_", olderSample)
	return task
}

func readTaskTypes(class object, kind masterKind) []taskType {
	given := priorities{}
	var types []taskType
	class.someObjects("tasks", func(o object) {
		task := taskType{
			reduce: kind.isReduce(o, "type"),
			count:  newerSample(o, "count", required, maxTasks),
			time:   newerSample(o, "time", required, maxSeconds),
		}
		given.read(o, "priority", task.reduce)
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
	if !t.admit(o, "num_jobs", 1, total) {
		return
	}
	var tasks phases
	for i := range class.tasks {
		kind := &class.tasks[i]
		size := resource.Amount{Memory: kind.memory.whole(t.rng), VCores: kind.vcores.whole(t.rng)}.Max(smallestTask)
		for range counts[i] {
			run := max(time.Millisecond, seconds(kind.time.draw(t.rng)))
			tasks.add(scenario.Task{Count: 1, Size: size, Run: run}, kind.reduce)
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

// reservationFor books one gang for each phase, with room for its largest task for as long as its longest.
func reservationFor(job scenario.Job, window time.Duration) *plan.Definition {
	definition := &plan.Definition{ID: plan.ID(job.Name), User: job.User, Arrival: job.Start, Deadline: job.Start + window, Order: plan.InOrderNoGap}
	for _, phase := range job.Phases {
		stage := plan.Stage{Count: int64(len(phase)), Gang: int64(len(phase))}
		for _, task := range phase {
			stage.Size, stage.Duration = stage.Size.Max(task.Size), max(stage.Duration, task.Run)
		}
		definition.Stages = append(definition.Stages, stage)
	}
	return definition
}
