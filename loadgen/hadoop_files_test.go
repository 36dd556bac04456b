package loadgen

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/internal/testfiles"
)

func hadoopFile(name string) string { return filepath.Join("testdata", "hadoop", name) }

func savedSite(t *testing.T, key, value string) string {
	return testfiles.Save(t, "site.xml", fmt.Sprintf(`<configuration><property name="yarn.%s" value=%q/></configuration>`, key, value))
}

func TestContainersThatHadoopsLimitsAllow(t *testing.T) {
	for _, c := range []struct {
		trace, queues string
		grants        int
		warning       string
	}{
		{"job30.json", "zero-leaf.xml", 31, "Hadoop refuses every application"},
		{"job-master2g.json", "leaf4.xml", 2, ""},
		{"job30.json", "root-max.xml", 20, "root.maximum-capacity"},
		{"job2.json", "abs-vcores.xml", 3, ""},
		{"job2.json", "master-limit-unset.xml", 3, "one application run at a time"},
		{"job2.json", "env-default.xml", 3, ""},
	} {
		sc, warnings := loaded(t, input.Options{Trace: hadoopFile(c.trace), Queues: hadoopFile(c.queues), Duration: 20 * time.Second})
		_, h := played(t, sc)
		assert.Len(t, h[core.Granted], c.grants, c.queues)
		assert.Equal(t, c.warning == "", warnings == "", c.queues)
		assert.Contains(t, warnings, c.warning)
	}
}

func TestSynthFilesAsHadoopPlaysThem(t *testing.T) {
	sc, _ := loaded(t, input.Options{Trace: hadoopFile("synth-stddev0.json")})
	counts := map[int]bool{}
	for _, job := range sc.Jobs {
		counts[len(job.Phases[0])] = true
		assert.InDelta(t, 30, len(job.Phases[0]), 15)
	}
	assert.Greater(t, len(counts), 2)

	sc, _ = loaded(t, input.Options{Trace: hadoopFile("synth-last-bucket.json")})
	assert.Less(t, sc.Jobs[0].Start, time.Minute)

	sc, _ = loaded(t, input.Options{Trace: hadoopFile("synth-gang.json")})
	assert.Equal(t, "reject", journalOf(t, sc)[0].Event)

	sc, warnings := loaded(t, input.Options{Trace: hadoopFile("synth-stream.json")})
	assert.Nil(t, sc.Jobs[0].Reservation)
	assert.Contains(t, warnings, "make no reservations")
	_, h := played(t, sc)
	assert.Equal(t, seconds(30, 30), h.times(core.Released))
}

func TestAStreamRestartsItsTasks(t *testing.T) {
	sc, _ := loaded(t, input.Options{Nodes: 1, Trace: testfiles.Save(t, "t.json",
		`{"job.start.ms": 0, "job.end.ms": 60000, "job.queue.name": "q", "am.type": "stream", "job.tasks": [{"count": 2, "duration.ms": 20000}]}`)})
	r, h := played(t, sc)
	assert.Len(t, h[core.Completed], 4)
	assert.Equal(t, seconds(60, 60, 60), h.times(core.Released))
	assert.Empty(t, r.Unfinished())
}

func TestAStuckJobsErrorNamesTheLimit(t *testing.T) {
	job := func(queue string, copies, master, task int) string {
		return fmt.Sprintf(`{"job.start.ms": 0, "job.queue.name": %q, "job.count": %d, "am.memory-mb": %d,
			"job.tasks": [{"duration.ms": 1000, "container.memory-mb": %d}]}`, queue, copies, master, task)
	}
	for _, c := range []struct{ trace, settings, want string }{
		{job("small", 1, 5120, 1024), "", "job_0: the masters of user default hold 5120 MiB, above the user limit of 4096 MiB in root.small"},
		{job("small", 2, 2048, 2048), "small.maximum-capacity=10 small.maximum-am-resource-percent=1", "masters hold 4096 MiB of the maximum of 4096 MiB in root.small"},
		{job("large", 4, 6144, 6144), "large.maximum-am-resource-percent=1", "it waits for a task of 6144 MiB, and masters hold 24576 MiB"},
	} {
		sc, _ := loaded(t, input.Options{Nodes: 4, Trace: testfiles.Save(t, "t.json", c.trace), Queues: testfiles.SaveQueues(t, c.settings)})
		r, _ := played(t, sc)
		assert.Contains(t, r.Unfinished().Seen, c.want)
	}
}

const storm = "preemption-storm"

func TestTheDefaultScenarioSuitsAUsersFiles(t *testing.T) {
	const killAfter = "resourcemanager.monitor.capacity.preemption.max_wait_before_kill"
	for name, options := range map[string]input.Options{
		"its own queues":    {},
		"no reservations":   {Queues: testfiles.SaveQueues(t, "")},
		"leaves with a cap": {Queues: hadoopFile("two-leaves-with-maxima.xml")},
		"a quick kill":      {YarnSite: savedSite(t, killAfter, "1000")},
		"a slow kill":       {YarnSite: savedSite(t, killAfter, "31000")},
	} {
		options.Nodes = 128
		sc, warnings := loaded(t, options)
		assert.Equal(t, options.Queues != "", strings.Contains(warnings, "runs without its reservations"), name)
		assert.False(t, sc.Expects.Preemptions, "whether a user's settings lead to kills is for them to find out")
		sc.Duration = sc.Cycle()
		_, h := played(t, sc)
		assert.NotEmpty(t, h[core.Marked], name)
		assert.True(t, options.Queues != "" || slices.ContainsFunc(h.times(core.Killed), func(at time.Duration) bool { return at >= sc.Opens() }), name)
	}
}

func TestTheStormPreemptsWhereTheQueuesLetIt(t *testing.T) {
	const closed = "queues=large,small large.capacity=60 small.capacity=40 "
	for queues, want := range map[string]string{
		hadoopFile("two-leaves-with-maxima.xml"):                                              "",
		testfiles.SaveQueues(t, closed+"small.user-limit-factor=0"):                           "no container was marked",
		testfiles.SaveQueues(t, "small.user-limit-factor=0.1 closed.state=RUNNING"):           "",
		testfiles.SaveQueues(t, "small.maximum-capacity=15 large.maximum-capacity=80"):        "had reached its maximum",
		testfiles.SaveQueues(t, closed+"small.maximum-capacity=42 large.maximum-capacity=63"): "no preemptable leaf",
	} {
		sc, warnings := loaded(t, input.Options{Scenario: storm, Queues: queues, Nodes: 128})
		// An ask for one host may preempt there though the cluster has room, which no estimate foresees.
		for i := range sc.Workloads {
			sc.Workloads[i].Strict = 0
		}
		r, h := played(t, sc)
		assert.NotContains(t, warnings, "to preempt", "only a run can tell")
		if want == "" {
			assert.NotEmpty(t, h[core.Killed])
		} else {
			assert.Contains(t, r.ending().ofPreemption().text, want)
			assert.Empty(t, h[core.Killed])
		}
	}
}

func TestASiteWithOtherFlags(t *testing.T) {
	minimum := savedSite(t, "scheduler.minimum-allocation-mb", "1536")
	for _, queues := range []string{"", testfiles.SaveQueues(t, "")} {
		sc, warnings := loaded(t, input.Options{Trace: testfiles.Save(t, "t.json", testfiles.OneJobTrace), Queues: queues, YarnSite: minimum})
		assert.Equal(t, resource.Amount{Memory: 1536, VCores: 1}, sc.Jobs[0].Phases[0][0].Size)
		assert.Equal(t, sc.Jobs[0].Phases[0][0].Size, sc.Jobs[0].Master)
		assert.Contains(t, warnings, "rounded up to the minimum allocation")
	}

	_, warnings := loaded(t, input.Options{Nodes: 8, Scenario: "steady", YarnSite: minimum})
	assert.Contains(t, warnings, "steady: its containers keep their sizes")

	own, _ := loaded(t, input.Options{Scenario: storm, Nodes: 8})
	sc, _ := loaded(t, input.Options{Scenario: storm, Nodes: 8, YarnSite: savedSite(t, "resourcemanager.monitor.capacity.preemption.max_wait_before_kill", "15000")})
	assert.Equal(t, own.Workloads, sc.Workloads)
	assert.Equal(t, "a kill takes 15s and a wave of work lasts only 750ms", newFixture(sc, nil, nil).ending().ofPreemption().text)

	off := savedSite(t, "resourcemanager.scheduler.monitor.enable", "false")
	sc, _ = loaded(t, input.Options{YarnSite: off, Scenario: testfiles.Save(t, "s.yaml", strings.TrimSpace(fourNodes)+"\npreemption: {}")})
	assert.Nil(t, sc.Scheduler.Preemption)

	_, err := input.Resolve(input.Options{Nodes: 8, Scenario: "reservation-pressure", YarnSite: savedSite(t, "resourcemanager.reservation-system.enable", "false")})
	assert.ErrorContains(t, err, "reservations are turned off")
}

func TestFilesMayNameAQueueThatTheEnvironmentNamed(t *testing.T) {
	t.Setenv("TEAM", "hush")
	var xml strings.Builder
	for key, value := range map[string]string{"queues": "${env.TEAM}", "hush.capacity": "100", "hush.queues": "x", "hush.x.capacity": "100"} {
		fmt.Fprintf(&xml, `<property name="yarn.scheduler.capacity.root.%s" value=%q/>`, key, value)
	}
	sc, warnings := loaded(t, input.Options{
		Queues: testfiles.Save(t, "cs.xml", "<configuration>"+xml.String()+"</configuration>"),
		Scenario: testfiles.Save(t, "s.yaml", "cluster: {nodes: [{memory: 8GiB, vcores: 8}]}\n"+
			"workloads: [{queues: [root.hush], tasks: 1, memory: 1GiB, run: 1s}]\nevents: [{at: 0s, submit: {app: a, queue: root.hush.x}}]"),
		Trace: testfiles.Save(t, "t.json", `{"job.start.ms": 0, "job.queue.name": "root.hush.x", "job.tasks": [{"duration.ms": 5}]}`),
	})
	assert.Empty(t, warnings)
	const shown = "root.${env.TEAM}.x"
	assert.Equal(t, []string{shown, shown, shown}, []string{sc.Workloads[0].Queues[0], sc.Events[0].Queue, sc.Jobs[0].Queue})
}

func TestWhatIsChangedToSuitTheQueuesIsSaid(t *testing.T) {
	own, err := input.Resolve(input.Options{Scenario: storm, Nodes: 128})
	require.NoError(t, err)
	assert.Empty(t, own.Adapted)
	run, err := input.Resolve(input.Options{Scenario: storm, Nodes: 128, Queues: hadoopFile("two-leaves-with-maxima.xml")})
	require.NoError(t, err)
	var grown int
	for i, is := range run.Scenario.Workloads {
		if factor := is.Tasks / own.Scenario.Workloads[i].Tasks; factor > 1 {
			grown++
			assert.Contains(t, run.Adapted, fmt.Sprintf("workload %s runs in %s, has %d times its tasks", is.Name, is.Queues[0], factor))
		}
	}
	assert.Positive(t, grown)
}
