package hadoop

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// The same class in the two forms.
const (
	olderClass = `{"user_name": "ann", "mtasks_avg": 3, "mtime_avg": 10, "rtasks_avg": 2, "rtime_avg": 20, "rtime_stddev": 0,
		"reduce_max_memory_avg": 2048, "reduce_max_vcores_avg": 2, "dur_avg": 60, "deadline_factor_avg": 2, "chance_of_reservation": 1}`
	newerClass = `{"user_name": "ann", "type": "mapreduce", "duration": {"val": 60, "std": 10}, "deadline_factor": {"val": 2, "std": 0}, "reservation": {"val": 1},
		"tasks": [{"type": "map", "count": {"val": 3, "std": 0.5}, "time": {"val": 10, "std": 0}},
		{"type": "reduce", "priority": 10, "count": {"val": 2, "std": 0}, "time": {"val": 20, "std": 0},
		"max_memory": {"val": 2048, "std": 0}, "max_vcores": {"val": 2, "std": 0}}]}`
	fixedClass = `{"user_name": "ann", "duration": {"val": 60}, "deadline_factor": {"val": 2}, "reservation": {"val": 1},
		"tasks": [{"count": {"val": 3}, "time": {"val": 10}, "max_memory": {"val": 100}},
		{"type": "reduce", "count": 2, "time": {"val": 20}, "max_memory": {"val": 2048}, "max_vcores": {"val": 2}}]}`
)

func synth(jobs int, classes string) string {
	return fmt.Sprintf(`{"num_nodes": 6, "nodes_per_rack": 2, "num_jobs": %d, "rand_seed": 5, "workloads": [{"queue_name": "q", "job_classes": [%s],
		"time_distribution": [{"time": 0, "weight": 0}, {"time": 10, "weight": 1}, {"time": 20, "weight": 0}]}]}`, jobs, classes)
}

func TestBothFormsOfSynth(t *testing.T) {
	assert.Equal(t, played(t, synth(20, olderClass)), played(t, synth(20, newerClass)))
	sc := played(t, synth(20, fixedClass))
	require.Len(t, sc.Nodes, 6)
	assert.Equal(t, "rack2", sc.Nodes[5].Rack)
	assert.NotNil(t, sc.Scheduler.Queues[0].Plan)
	require.Len(t, sc.Jobs, 20)
	hosts := map[core.NodeID]bool{}
	for _, job := range sc.Jobs {
		assert.True(t, 10*second <= job.Start && job.Start < 20*second, job.Start)
		assert.Equal(t, &plan.Definition{
			ID: plan.ID(job.Name), User: "ann", Arrival: job.Start, Deadline: job.Start + 120*second, Order: plan.InOrderNoGap,
			Stages: []plan.Stage{{Count: 3, Group: 3, Size: gib(1, 1), Duration: 10 * second}, {Count: 2, Group: 2, Size: gib(2, 2), Duration: 20 * second}},
		}, job.Reservation)
		assert.Equal(t, []int{20, 10}, []int{job.Phases[0][0].Priority, job.Phases[1][0].Priority})
		for _, task := range job.Phases[0] {
			hosts[task.Hosts[0]] = true
		}
	}
	assert.Len(t, hosts, 6)
}

func TestASeedReplacesTheFiles(t *testing.T) {
	read := func(seed *uint64) *Trace {
		files := Files{Seed: seed}
		require.NoError(t, files.ReadTrace("t.json", []byte(synth(20, olderClass))))
		return files.Trace
	}
	assert.Equal(t, read(nil).jobs, read(new(uint64(5))).jobs)
	assert.NotEqual(t, read(nil).jobs, read(new(uint64(6))).jobs)
}

func TestSeedsAsPeopleWriteThem(t *testing.T) {
	seeded := func(seed string) []scenario.Job {
		return played(t, strings.Replace(synth(20, olderClass), `"rand_seed": 5`, `"rand_seed": `+seed, 1)).Jobs
	}
	assert.Equal(t, seeded("5"), seeded("5.0"))
	assert.Equal(t, seeded("-5"), seeded(`"-5"`))
	assert.NotEqual(t, seeded("9223372036854775806"), seeded("9223372036854775807"))
}

func TestDistributions(t *testing.T) {
	const draws = 20_000
	for name, s := range map[string]distribution{
		"log-normal": {mean: 40, deviation: 10 * math.Sqrt(3)},
		"normal":     {mean: 140, deviation: 10 * math.Sqrt(3), normal: true},
		"discrete":   {mean: 40, deviation: 10 * math.Sqrt(3), discrete: []float64{10, 99, 50}, weights: weights{1, 1, 4}},
	} {
		s.most = 1e6
		rng := rand.New(rand.NewPCG(1, 2))
		var sum, squares float64
		for range draws {
			value := s.draw(rng)
			sum, squares = sum+value, squares+(value-s.mean)*(value-s.mean)
		}
		assert.InEpsilon(t, s.mean, sum/draws, 0.02, name)
		assert.InEpsilon(t, s.deviation, math.Sqrt(squares/draws), 0.05, name)
	}
}

func TestDiscreteValuesAndClassWeights(t *testing.T) {
	sc := played(t, synth(30, `{"mtasks_avg": 1, "mtime_avg": 1},
		{"class_weight": 1, "tasks": [{"count": {"discrete": [1, 4], "weights": [0, 1]}, "time": {"discrete": [7]}}]}`))
	for _, job := range sc.Jobs {
		require.Len(t, job.Phases[0], 4)
		assert.Equal(t, 7*second, job.Phases[0][0].Run)
		assert.Nil(t, job.Reservation)
	}
}

func TestClassesWithoutWeightsAreEqualAndMayHaveNoTasks(t *testing.T) {
	byPhases := map[int]int{}
	for _, job := range played(t, synth(200, fixedClass+`, {"tasks": [{"count": 0, "time": 1}]}`)).Jobs {
		byPhases[len(job.Phases)]++
	}
	assert.InDelta(t, 100, byPhases[0], 25)
	assert.Equal(t, 200, byPhases[0]+byPhases[2])
}

func TestBadSynth(t *testing.T) {
	without := func(old, replacement string) string {
		return strings.Replace(synth(2, olderClass), old, replacement, 1)
	}
	timed := func(time string) string { return synth(2, `{"tasks": [{"count": 1, "time": `+time+"}]}") }
	cases := map[string]string{
		synth(2, ""):                                                       "job_classes: expected at least one",
		synth(2, olderClass) + "{}":                                        "a SYNTH file is one object",
		synth(2_000_000, olderClass):                                       "num_jobs: expected a number from 1 to 1000000",
		without(`"mtasks_avg": 3`, `"mtasks_avg": 2e6`):                    "2000000 tasks",
		without(`"weight": 1`, `"weight": 0`):                              "time_distribution: expected at least one weight above zero",
		without(`"time": 20`, `"time": 5`):                                 "time_distribution[2].time: expected a number from 10",
		timed(`{"val": 1, "dist": "zipf"}`):                                "the known ones are LOGNORM, NORM",
		timed(`{"discrete": [1, 2], "weights": [1]}`):                      "as many weights as values",
		synth(2, `{"type": "stream", "tasks": [{"count": 1, "time": 1}]}`): "duration: missing",
		timed(`{"std": 1}`):                                                "workloads[0].job_classes[0].tasks[0].time.val: missing",
	}
	for _, key := range []string{"num_jobs", "workloads", "queue_name", "job_classes", "time_distribution", "mtasks_avg", "mtime_avg", "rtime_avg", "dur_avg", "deadline_factor_avg"} {
		cases[without(`"`+key+`"`, `"other"`)] = key + ": missing"
	}
	assertRefused(t, cases)
}

func FuzzSynth(f *testing.F) {
	f.Add(synth(3, olderClass))
	f.Add(synth(3, newerClass))
	f.Add(synth(3, `{"tasks": [{"count": {"discrete": [1, 4], "weights": [2, 1]}, "time": {"val": 7, "std": 2}}]}`))
	fuzzJobs(f)
}
