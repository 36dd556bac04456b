package report_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/profiles"
)

var strategies = []string{"global", "global-queued", "preempt-goroutine", "rwlock", "lockfree", "snapshots", "mine"}

var (
	behindTheScan  = sample.Cause{Activity: sample.Waiting, Op: "kill", Class: "scheduler", HolderOp: "scan", HolderRole: "monitor"}
	behindAReport  = sample.Cause{Activity: sample.Waiting, Op: "queue-report", Class: "scheduler", HolderOp: "cluster-report", HolderRole: "reader"}
	behindTheKills = sample.Cause{Activity: sample.Waiting, Op: "heartbeat", Class: "scheduler", HolderOp: "kill", HolderRole: "preemption"}
)

// setLag gives one station of a run a p99, with 71% of its lag due to a cause.
func setLag(s *sample.Sample, station sample.Station, p99 float64, cause sample.Cause) {
	lag := sample.Lag{
		Curve: []sample.Quantile{{Percentile: 50, Lag: p99 / 99}, {Percentile: 90, Lag: p99 / 9}, {Percentile: 99, Lag: p99}, {Percentile: 100, Lag: 3 * p99}},
		Blame: sample.Blame{Total: 100 * p99, Parts: []sample.Part{
			{Cause: cause, Lag: 71 * p99},
			{Cause: sample.Cause{Activity: sample.Handling, Op: "heartbeat"}, Lag: 20 * p99},
			{Cause: sample.Cause{Activity: sample.NotRunning}, Lag: 9 * p99},
		}},
	}
	for i := range 10 {
		lag.Timeline = append(lag.Timeline, sample.Slice{At: float64(i) / 5, Lag: p99 / float64(1+i%4), Backlog: int(p99 * 1e4)})
	}
	s.Set(station, lag)
	s.Metrics[station.P99()] = p99
	s.Derive()
}

// invented is a made-up run in which the dispatcher is the worst station.
func invented(strategy string, at folder.Point, lag float64) sample.Sample {
	s := sample.Sample{
		Scenario: "preemption-storm", Strategy: strategy, Verdict: sample.Sustained, Duration: 2,
		Nodes: at.Nodes, Workers: at.Workers, Procs: at.Procs, ForecastCores: at.ForecastCores,
		Metrics: map[sample.Unit]float64{sample.GrantRate: 1e3 / math.Sqrt(lag), sample.LockWait: 10 * lag},
		Offered: sample.Offered{NodeEvents: 2700, Calls: 300, Reports: 20, Orders: 45},
		Rounds:  []float64{0.5, 1.5},
		Locks: []sample.LockStat{
			{Class: "scheduler", Op: "kill", Acquisitions: 4000, Contended: 1000, Wait: 20 * lag, Hold: 0.5},
			{Class: "node", Op: "heartbeat", Acquisitions: 9000, Hold: lag},
		},
		Usage: []sample.Usage{{Queue: "root.batch", Points: []sample.UsagePoint{
			{Used: 0.9, Guarantee: 0.3}, {At: 1, Used: 0.6, Guarantee: 0.3, Preempted: 40}, {At: 2, Used: 0.7, Guarantee: 0.3},
		}}},
	}
	for i, station := range slices.DeleteFunc(sample.Stations(), func(station sample.Station) bool { return station == sample.Placements }) {
		setLag(&s, station, lag/float64(1+i), behindTheScan)
	}
	return s
}

// comparison is a study in which each strategy has a third of the lag of the one before.
func comparison(axes folder.Axes, names ...string) *folder.Study {
	study := &folder.Study{
		Version: folder.Version, Command: "rmbench compare", Machine: folder.Machine{CPU: "a test's processor", Cores: 8, Procs: 8},
		Parameters: folder.Parameters{Scenario: "preemption-storm", Description: "Waves of work", Nodes: 2700, Duration: 2, Metric: sample.P99Worst},
		Strategies: names, Descriptions: map[string]string{names[0]: "the first one"}, Complete: true, Count: 8, Axes: axes,
	}
	noise := rand.New(rand.NewPCG(1, 2))
	for _, point := range axes.Points() {
		scale := float64(max(point.Nodes, 1000)) / 1000 / float64(max(point.Workers, 1)*max(point.Procs, 1))
		for round := range study.Count {
			for i, name := range append(slices.Clip(names), sample.NoScheduler) {
				lag := 0.02 * scale * (1 + noise.Float64()/5) / math.Pow(3, float64(i))
				if name == sample.NoScheduler {
					lag /= 100
				}
				run := invented(name, point, lag)
				run.Seed = uint64(round)
				study.Samples = append(study.Samples, run)
			}
		}
	}
	return study
}

func changeRuns(study *folder.Study, change func(*sample.Sample)) *folder.Study {
	for _, run := range study.Runs() {
		change(run)
	}
	return study
}

// overloadReaders also flatters the dispatcher, as readers that hardly run do.
func overloadReaders(s *sample.Sample) {
	s.Verdict, s.Behind = sample.Overloaded, sample.Reports
	jitter := s.Metrics[sample.P99Lag]
	setLag(s, sample.Dispatcher, jitter/1000, behindTheScan)
	setLag(s, sample.Reports, 0.9+jitter, behindAReport)
}

// readersStudy is a sweep in which only the readers give out: under global from 6,000 nodes, and under rwlock at 12,000.
func readersStudy() *folder.Study {
	return changeRuns(comparison(folder.Axes{Nodes: []int{2000, 6000, 12000}}, "global", "rwlock", "lockfree"), func(s *sample.Sample) {
		if s.Strategy == "global" && s.Nodes >= 6000 || s.Strategy == "rwlock" && s.Nodes == 12000 {
			overloadReaders(s)
		}
	})
}

// forecastStudy is a closed loop in which global gains up to 4 cores, and lockfree up to the last.
func forecastStudy() *folder.Study {
	study := comparison(folder.Axes{ForecastCores: []int{2, 4, 16, 64}}, "global", "lockfree")
	study.Parameters.ClosedLoop, study.Parameters.Metric = true, sample.GrantRate
	study.Samples = slices.DeleteFunc(study.Samples, func(s sample.Sample) bool { return s.Strategy == sample.NoScheduler })
	study.CostModel = &sample.CostModel{Name: "yarn", Source: "measured", WakeUp: 5e-6, LockTransfer: 4e-8, Costs: []sample.Cost{{Op: "grant", CPU: 6e-5, Under: "queue"}}}
	return changeRuns(study, func(s *sample.Sample) {
		useful := s.ForecastCores
		if s.Strategy == "global" {
			useful, s.LockModels = min(useful, 4), []string{"scheduler: Go's Mutex"}
		}
		s.ClosedLoop, s.Metrics[sample.GrantRate] = true, 1000*float64(useful)+float64(s.Seed)
	})
}

func capacitySearch(names ...string) *folder.Study {
	study := comparison(folder.Axes{}, names...)
	study.Samples, study.Count = nil, 0
	for i, name := range names {
		search := folder.Search{Strategy: name, Vary: folder.VaryNodes, MaxLag: 0.01, Ending: folder.Ending{Limit: folder.SchedulerLimit, Reason: "dispatcher lag"}}
		for size := 1000; search.Failed == 0; size *= 2 {
			lag := math.Pow(float64(size)/float64(i+1), 2) * 1e-10
			probe := folder.Probe{Size: size, Passed: lag <= search.MaxLag, Sample: invented(name, folder.Point{Nodes: size}, lag)}
			search.Probes = append(search.Probes, probe)
			if probe.Passed {
				search.Sustained = size
			} else {
				search.Failed = size
			}
		}
		study.Searches = append(study.Searches, search)
	}
	return study
}

var garbage []byte

// addProfiles gives the study's first strategy real profiles in dir.
func addProfiles(t *testing.T, study *folder.Study, dir string) {
	t.Helper()
	p := folder.Profile{Strategy: study.Strategies[0], Dir: "profiles/" + strconv.Itoa(len(study.Profiles))}
	if !study.IsForecast() {
		capture, err := profiles.Start(filepath.Join(dir, p.Dir))
		require.NoError(t, err)
		garbage = make([]byte, 32<<20)
		require.NoError(t, capture.Stop())
	}
	require.NoError(t, profiles.WriteLag(filepath.Join(dir, p.Dir), study.Samples[0]))
	study.Profiles = append(study.Profiles, p)
}

// awkward is a name that would change the page if it were not kept as text.
const awkward = `</title></text></svg></template>"'><img src=x.png><script>console.error(1)</script>&amp;$x^{2}$ 名前`

// awkwardStudy has that name wherever a user's file or flag can put one.
func awkwardStudy() *folder.Study {
	study := comparison(folder.Axes{}, awkward, "<b>b</b>")
	study.Command, study.Machine.CPU, study.Descriptions[awkward] = awkward, awkward, awkward
	study.Parameters.Scenario, study.Parameters.Description, study.Parameters.Given = awkward, awkward, map[string]string{"trace": awkward}
	study.Failures = []folder.Failure{{Strategy: awkward + "2", Message: awkward}}
	study.CostModel = &sample.CostModel{Name: awkward, Description: awkward, Source: awkward, Costs: []sample.Cost{{Op: awkward, CPU: 1, Under: awkward}}}
	return changeRuns(study, func(s *sample.Sample) {
		s.Scenario, s.Usage[0].Queue, s.LockModels = awkward, awkward+"\x01", []string{awkward}
		s.Locks[0].Class, s.Locks[0].Op, s.Of(sample.Dispatcher).Blame.Parts[0].HolderOp = awkward, awkward, awkward
	})
}
