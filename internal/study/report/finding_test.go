package report

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/studytest"
	"github.com/rmbench/rmbench/loadgen/input"
)

type findingCase struct {
	study   *folder.Study
	outcome decide.Outcome
	best    string
	says    string
}

func checkFindings(t *testing.T, cases map[string]findingCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			finding := FindingOf(c.study)
			assert.Equal(t, c.outcome, finding.Outcome)
			assert.Equal(t, strings.Fields(c.best), finding.Best)
			assert.Contains(t, finding.String(), c.says)
			assert.LessOrEqual(t, len(finding.Answer), 3)
		})
	}
}

func TestTheFindingExplainsTheLateQueue(t *testing.T) {
	study := studytest.New("global", "lockfree")
	studytest.Add(study, "global", 100, 6, studytest.Metrics{sample.P99Lag: 0.001, sample.P99SchedLag: 0.577}, studytest.Blamed(sample.Scheduler, studytest.BehindTheScan))
	studytest.Add(study, "lockfree", 100, 6, studytest.Metrics{sample.P99Lag: 0.001, sample.P99SchedLag: 0.011})
	assert.Equal(t, []string{
		"In steady, with no added costs, lockfree wins on p99 worst-queue lag: 11.2 ms against global's 589 ms (p=0.002).",
		"Under global, 80% of the scheduler lag is spent waiting for the scheduler lock.",
		"lockfree is better than global in p99 scheduler lag (11.2 ms against 589 ms).",
		"Under global, the scheduler lock was held 75% of the time; 80% of the scheduler lag is spent waiting for the scheduler lock, held by the preemption scan.",
		"Sustained but late, with a p99 above 50 ms: global.",
	}, FindingOf(study).Sentences)
}

func TestALateDispatcherIsNamedWhateverTheOutcome(t *testing.T) {
	for worst, outcome := range map[float64]decide.Outcome{0.04: decide.Tie, 0.01: decide.Winner} {
		study := studytest.New("a", "b", "c")
		studytest.Add(study, "a", 100, 4, studytest.Metrics{sample.P99Lag: 0.03, sample.P99Call: 0.04}, studytest.Blamed(sample.Dispatcher, studytest.BehindTheScan), studytest.Blamed(sample.Calls, studytest.BehindTheScan))
		studytest.Add(study, "b", 100, 4, studytest.Metrics{sample.P99Lag: 0.03, sample.P99Call: 0.04})
		studytest.Add(study, "c", 100, 4, studytest.Metrics{sample.P99Lag: 0.001, sample.P99Call: worst})
		finding := FindingOf(study)
		assert.Equal(t, outcome, finding.Outcome)
		assert.Contains(t, finding.Answer,
			"c cuts a's p99 dispatcher lag from 30.6 ms to 1.02 ms; 80% of the higher lag is spent waiting for the scheduler lock, held by the preemption scan.")
	}
}

func TestNobodyWinsWhenAllAreOverloaded(t *testing.T) {
	study := studytest.New("a", "b", "b.2")
	study.Load, study.Parameters.ForecastCores = &input.Options{Nodes: 750, CostModel: "none", ForecastCores: 32}, 32
	for i, strategy := range study.Strategies {
		studytest.Add(study, strategy, 750, 6, studytest.Metrics{sample.P99Lag: 4 / float64(1+i), sample.GrantRate: 100 * float64(1+i)}, studytest.Behind(sample.Dispatcher))
	}
	for _, study.Parameters.Metric = range []sample.Unit{sample.P99Worst, sample.GrantRate} {
		finding := FindingOf(study)
		assert.Equal(t, decide.Inconclusive, finding.Outcome)
		assert.Empty(t, finding.Best)
		assert.Contains(t, finding.Reason, "all are overloaded")
		assert.Equal(t, [][]string{
			strings.Fields("capacity --nodes 750 --cost-model none --forecast-cores 32 --strategies a,b,b"),
			strings.Fields("advise --nodes 750 --cost-model yarn --forecast-cores 32 --strategy a"),
		}, finding.Next)
	}
}

func TestOutcomes(t *testing.T) {
	byDispatcher := func(s *folder.Study) { s.Parameters.Metric = sample.P99Lag }
	checkFindings(t, map[string]findingCase{
		"one of six wins":               {studytest.Lagging(6, "a b c d e f", 0.02, 0.02, 0.02, 0.001, 0.02, 0.02), decide.Winner, "d", "d wins on p99 worst-queue lag: 1.02 ms against a's 20.4 ms"},
		"baseline wins":                 {studytest.Lagging(6, "a b", 0.01, 0.015), decide.Winner, "a", "10.2 ms against b's 15.3 ms (p=0.002)"},
		"shared lead":                   {studytest.Lagging(6, "a b c", 0.02, 0.001, 0.00101), decide.Winner, "b c", "(p=0.002). It is close to c."},
		"lead shared with the baseline": {studytest.Lagging(6, "a b c", 0.00101, 0.001, 0.02), decide.Tie, "b a", "within 10% of 1.02 ms. b beats c"},
		"equal":                         {studytest.Lagging(6, "a b c", 0.01, 0.01, 0.0101), decide.Tie, "a b c", "a, b and c tie"},
		"too small a gain":              {studytest.Lagging(6, "a b", 0.0105, 0.01), decide.Tie, "b a", "b and a tie"},
		"spread by the seed alone": {studytest.With(studytest.New("a", "b"), func(s *folder.Study) {
			bySeed := func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(1 + m.Seed) }
			studytest.Add(s, "a", 100, 6, studytest.Metrics{sample.P99Lag: 0.001}, bySeed)
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.00102}, bySeed)
		}), decide.Tie, "a b", "a and b tie"},
		"spread by chance": {studytest.With(studytest.New("a", "b"), func(s *folder.Study) {
			studytest.Add(s, "a", 100, 6, studytest.Metrics{sample.P99Lag: 0.001}, func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(1 + m.Seed) })
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.001}, func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(6 - m.Seed) })
		}), decide.Inconclusive, "", "Take more runs, with --count 12"},
		"a rival that is not ruled out": {studytest.With(studytest.Lagging(6, "a b c", 0.04, 0.001), func(s *folder.Study) {
			studytest.Add(s, "c", 100, 6, studytest.Metrics{sample.P99Lag: 0.0005}, func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(1 + m.Seed) })
		}), decide.Winner, "b c", "These runs cannot tell it from c: 1.02 ms against 1.79 ms could be chance (p=0.258). Take more runs"},
		"too few samples": {studytest.Lagging(3, "a b c", 1, 0.1, 0.01), decide.Inconclusive, "", "at least 4 runs of each. Take more, with --count 6"},
		"one strategy":    {studytest.Lagging(6, "a", 0.01), decide.Inconclusive, "", "nothing to compare"},
		"interrupted":     {studytest.With(studytest.Lagging(1, "a b", 1, 1), func(s *folder.Study) { s.Complete = false }), decide.Inconclusive, "", "stopped early"},
		"gap":             {studytest.Lagging(6, "a b c", 0.02, 0.001), decide.Inconclusive, "", "no overall winner, because there is no result for c. Of the rest, b wins"},
		"failed strategy": {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.001), func(s *folder.Study) {
			s.Failures = []folder.Failure{{Strategy: "b"}}
		}), decide.Inconclusive, "", "no result for b (a run failed)"},
		"a tie without the baseline": {studytest.With(studytest.Lagging(6, "a b c", 0.02, 0.001, 0.001), func(s *folder.Study) {
			s.Failures = []folder.Failure{{Strategy: "a"}}
		}), decide.Inconclusive, "", "no result for a (a run failed). Of the rest, b and c tie"},
		"invalid runs": {studytest.With(studytest.Lagging(6, "a b", 0.02), func(s *folder.Study) {
			studytest.Add(s, "b", 100, 1, studytest.Metrics{sample.P99Lag: 0.001})[0].Verdict = sample.Invalid
		}), decide.Inconclusive, "", "b (its runs were invalid)"},
		"a metric that no run has": {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.001), func(s *folder.Study) {
			s.Parameters.Metric = sample.P99Report
		}), decide.Inconclusive, "", "a (its runs have no p99-report-sec; choose another --metric)"},
		"late by the scenario's bound": {studytest.With(studytest.New("a", "b"), func(s *folder.Study) {
			bound := func(m *sample.Sample) { m.MaxLag = 1 }
			studytest.Add(s, "a", 100, 6, studytest.Metrics{sample.P99Lag: 2}, bound)
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.5}, bound)
		}), decide.Winner, "b", "late, with a p99 above 1 s: a."},
		"closed loop": {studytest.With(studytest.New("a", "b"), func(s *folder.Study) {
			s.Parameters.ClosedLoop, s.Parameters.Metric = true, sample.GrantRate
			studytest.Add(s, "a", 100, 6, studytest.Metrics{sample.GrantRate: 1000})
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.GrantRate: 3000})
		}), decide.Winner, "b", "3,063 against a's 1,021"},
		"moved lag, by the worst queue": {movedLag(), decide.Winner, "a", "but a is worse in p99 dispatcher lag (20.4 ms against 1.02 ms)"},
		"moved lag, by the dispatcher":  {studytest.With(movedLag(), byDispatcher), decide.Winner, "b", "but b is worse in p99 report latency (408 ms against 1.02 ms) and skipped rounds"},
		"microseconds lost elsewhere": {studytest.With(studytest.New("a", "b"), func(s *folder.Study) {
			studytest.Add(s, "a", 100, 6, studytest.Metrics{sample.P99Call: 0.1, sample.P99PreemptLag: 2e-6})
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.P99Call: 0.01, sample.P99PreemptLag: 4e-6})
		}), decide.Winner, "b", "against a's 102 ms (p=0.002)."},
		"only the readers are overloaded": {studytest.With(studytest.New("a", "b"), func(s *folder.Study) {
			byDispatcher(s)
			studytest.Add(s, "a", 100, 6, studytest.Metrics{sample.P99Lag: 0.001, sample.P99Report: 1}, studytest.Behind(sample.Reports), studytest.Blamed(sample.Reports, studytest.BehindTheScan))
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.001, sample.P99Report: 0.002})
		}), decide.Winner, "b", "80% of the report latency is spent waiting for the scheduler lock"},
		"overloaded by skipping": {studytest.With(studytest.Lagging(6, "a b", 0.02), func(s *folder.Study) {
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.001}, studytest.Behind(""), func(m *sample.Sample) { m.Reason = "17 of 20 preemption rounds were skipped" })
		}), decide.Winner, "a", "In a run of b, 17 of 20 preemption rounds were skipped"},
		"overloaded now and then": {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.001), func(s *folder.Study) {
			for i := 6; i < 10; i++ {
				s.Samples[i].Verdict = sample.Overloaded
			}
		}), decide.Inconclusive, "", "overload in 0 of 6 runs against 4 of 6 could be chance"},
		"lag that the dispatcher passed on": {studytest.With(studytest.New("a", "b"), func(s *folder.Study) {
			studytest.Add(s, "a", 100, 6, studytest.Metrics{sample.P99Lag: 0.02, sample.P99SchedLag: 0.03},
				studytest.Blamed(sample.Dispatcher, studytest.BehindTheScan), studytest.Blamed(sample.Scheduler, sample.Cause{Activity: sample.Upstream}))
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.001})
		}), decide.Winner, "b", "64% of the scheduler lag is spent waiting for the scheduler lock"},
	})
}

func movedLag() *folder.Study {
	study := studytest.New("a", "b")
	studytest.Add(study, "a", 100, 6, studytest.Metrics{sample.P99Lag: 0.02, sample.P99Report: 0.001, sample.SkippedRounds: 0})
	studytest.Add(study, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.001, sample.P99Report: 0.4, sample.SkippedRounds: 10})
	return study
}

func TestNoiseIsNotRanked(t *testing.T) {
	floor := func(lag float64) func(*folder.Study) {
		return func(s *folder.Study) {
			studytest.Add(s, sample.NoScheduler, 100, 3, studytest.Metrics{sample.P99Lag: lag})
		}
	}
	others := func(samples int) func(*folder.Study) {
		return func(s *folder.Study) {
			for _, measured := range s.Samples[:samples] {
				measured.Metrics[sample.OtherCPU] = 1
			}
		}
	}
	checkFindings(t, map[string]findingCase{
		"within the floor": {studytest.With(studytest.Lagging(6, "a b", 0.002, 0.001), floor(0.0015)), decide.Inconclusive, "", "within the noise floor, which is 1.52 ms with no scheduler at all. Give the scheduler more to do"},
		"above the floor":  {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.01), floor(0.0015)), decide.Winner, "b", "b wins"},
		"the machine's lag": {studytest.With(studytest.New("a", "b"), func(s *folder.Study) {
			studytest.Add(s, "a", 100, 6, studytest.Metrics{sample.P99Lag: 0.02}, studytest.Blamed(sample.Dispatcher, studytest.NotRunning))
			studytest.Add(s, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.001})
		}), decide.Inconclusive, "", "the machine explains 80% of the dispatcher lag"},
		"busy neighbours":          {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.01), others(12)), decide.Inconclusive, "", "other processes took 1.0 of the machine's cores in 12 of 12 runs. Stop the other"},
		"no tie beside them":       {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.02), others(12)), decide.Inconclusive, "", "Other processes took"},
		"a difference beyond them": {studytest.With(studytest.Lagging(6, "a b", 0.5, 0.01), others(12)), decide.Winner, "b", "Other processes took"},
		"one disturbed sample":     {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.01), others(1)), decide.Winner, "b", "in 1 of 12 runs"},
		"a noisy host": {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.001), func(s *folder.Study) {
			s.Samples[0].Metrics[sample.Stolen], s.Samples[7].Metrics[sample.Stolen], s.Samples[8].Metrics[sample.Stolen] = 0.2, 0.06, 0.01
		}), decide.Winner, "b", "over 5% of a core from this machine in 2 of 12 runs"},
		"too few cores": {studytest.With(studytest.Lagging(6, "a b", 0.02, 0.001), func(s *folder.Study) {
			s.Machine = folder.Machine{Cores: 2, Procs: 16}
		}), decide.Winner, "b", "above this machine's 2 cores"},
	})
}

func TestSweepOfSizes(t *testing.T) {
	sweep := func(overloaded map[string][]bool) *folder.Study {
		study := studytest.New("a", "b")
		study.Axes.Nodes = []int{2000, 6000, 12000}
		for strategy, at := range overloaded {
			for i, nodes := range study.Axes.Nodes[:len(at)] {
				if at[i] {
					studytest.Add(study, strategy, nodes, 6, studytest.Metrics{sample.P99Lag: 0.001, sample.P99Report: 1}, studytest.Behind(sample.Reports))
				} else {
					studytest.Add(study, strategy, nodes, 6, studytest.Metrics{sample.P99Lag: 0.002})
				}
			}
		}
		return study
	}
	checkFindings(t, map[string]findingCase{
		"one falls behind": {
			sweep(map[string][]bool{"a": {false, true, true}, "b": {false, false, false}}), decide.Winner, "b",
			"a falls behind from 6,000 nodes; b still keeps up at 12,000 nodes.",
		},
		"one recovers": {
			sweep(map[string][]bool{"a": {false, true, false}, "b": {false, false, true}}), decide.Winner, "a",
			"a still keeps up at 12,000 nodes, despite an overload at 6,000 nodes; b falls behind from 12,000 nodes",
		},
		"a gap": {sweep(map[string][]bool{"a": {false, false, false}, "b": {false}}), decide.Inconclusive, "", "with 12,000 nodes and no added costs, there is no overall winner"},
	})
}

func TestSweepOfForecastCores(t *testing.T) {
	study := studytest.New("a", "b", "flat", "noisy", "idle-lock")
	study.Axes.ForecastCores, study.Parameters.Workers = []int{2, 8, 32}, 4
	for i, cores := range study.Axes.ForecastCores {
		on := func(s *sample.Sample) { s.ForecastCores = cores }
		held := func(seconds float64) func(*sample.Sample) {
			return func(s *sample.Sample) { s.Locks = []sample.LockStat{{Class: "scheduler", Hold: seconds}} }
		}
		spread := func(s *sample.Sample) { s.Metrics[sample.P99SchedLag] *= float64(1 + (int(s.Seed)+2*i)%6) }
		levelsOff := studytest.Metrics{sample.P99SchedLag: []float64{0.04, 0.02, 0.02}[i]}
		studytest.Add(study, "a", 100, 6, levelsOff, on, studytest.Blamed(sample.Scheduler, studytest.BehindTheScan), held(0.95))
		studytest.Add(study, "b", 100, 6, studytest.Metrics{sample.P99SchedLag: 0.04 / float64(cores)}, on)
		studytest.Add(study, "flat", 100, 6, studytest.Metrics{sample.P99SchedLag: 0.01}, on, studytest.Blamed(sample.Scheduler, studytest.NotRunning))
		studytest.Add(study, "noisy", 100, 6, studytest.Metrics{sample.P99SchedLag: []float64{0.011, 0.008, 0.008}[i]}, on, spread)
		studytest.Add(study, "idle-lock", 100, 6, levelsOff, on, studytest.Blamed(sample.Scheduler, studytest.BehindTheScan), held(0.5))
	}
	finding := FindingOf(study)
	assert.Equal(t, []string{"b"}, finding.Best)
	assert.Contains(t, finding.Reason, "In a forecast of steady, with no added costs and 32 cores, b wins")
	assert.Equal(t, "In this forecast, a and idle-lock gain no more beyond 8 cores; b still gains at 32 cores; "+
		"flat gains nothing from 2 to 32 cores; noisy may gain beyond 2 cores (cannot tell).", finding.Answer[0])
	assert.Contains(t, finding.Sentences, "The scheduler had only 4 workers for its 32 cores; to use more of the cores, raise --workers.")
	var limits []string
	for _, row := range coreLimits(decide.Of(study), nil).Rows {
		limits = append(limits, row[2].Text)
	}
	assert.Equal(t, []string{
		"the scheduler lock, held 95% of the time",
		noValue,
		"not a lock (80% of the scheduler lag is spent waking up or waiting for a core)",
		noValue,
		"not shown to be a lock (most blamed: the scheduler lock, held 50% of the time)",
	}, limits)
	assert.NotRegexp(t, "At [28] cores|the limit of", finding.String(), "the tables say that")
}

func TestCapacityFinding(t *testing.T) {
	search := func(strategy string, sustained, failed int, limit folder.Limit, changes ...func(*sample.Sample)) folder.Search {
		run := studytest.Add(studytest.New(), strategy, failed, 1, studytest.Metrics{sample.P99Call: 0.2}, changes...)[0]
		return folder.Search{
			Strategy: strategy, Vary: folder.VaryNodes, MaxLag: 0.05, Sustained: sustained, Failed: failed, Ending: folder.Ending{Limit: limit, Reason: "why"},
			Probes: []folder.Probe{{Size: failed, Sample: run}},
		}
	}
	beside := func(other folder.Search) *folder.Study {
		study := studytest.New("a", "b")
		study.Searches = []folder.Search{search("a", 1000, 1200, folder.SchedulerLimit, studytest.Blamed(sample.Calls, studytest.BehindTheScan)), other}
		return study
	}
	disturbed := func(s *sample.Sample) { s.Metrics[sample.OtherCPU] = 1 }
	checkFindings(t, map[string]findingCase{
		"apart": {
			beside(search("b", 4000, 4800, folder.SchedulerLimit)), decide.Winner, "b",
			"b wins: it sustains 4,000 to 4,800 nodes, against a's 1,000 to 1,200 nodes. " +
				"Under a at 1,200 nodes, 80% of the call latency is spent waiting for the scheduler lock",
		},
		"a lower bound above": {beside(search("b", 4000, 0, folder.MemoryLimit)), decide.Winner, "b", "the memory limit: why"},
		"a lower bound below": {beside(search("b", 500, 600, folder.HarnessLimit)), decide.Inconclusive, "", "cannot tell it from b"},
		"brackets that touch": {beside(search("b", 1200, 1400, folder.SchedulerLimit)), decide.Inconclusive, "", "cannot tell it from a"},
		"the same bracket":    {beside(search("b", 1000, 1200, folder.SchedulerLimit)), decide.Tie, "a b", "a and b tie"},
		"a shared lead": {studytest.With(beside(search("b", 4000, 4800, folder.SchedulerLimit)), func(s *folder.Study) {
			s.Strategies, s.Searches = append(s.Strategies, "c"), append(s.Searches, search("c", 4000, 4800, folder.SchedulerLimit))
		}), decide.Winner, "b c", "It is close to c"},
		"disturbed":   {beside(search("b", 500, 600, folder.SchedulerLimit, disturbed)), decide.Inconclusive, "", "disturbed the runs that ended it for b"},
		"failed":      {beside(search("b", 4000, 0, folder.FailureLimit)), decide.Inconclusive, "", "no final result for b"},
		"invalid":     {beside(search("b", 0, 500, folder.InvalidLimit)), decide.Inconclusive, "", "no final result for b"},
		"interrupted": {beside(search("b", 4000, 0, "")), decide.Winner, "b", "b wins: it sustains at least 4,000 nodes"},
	})
}

func TestASearchRemarksOnlyOnTheSizeThatItReports(t *testing.T) {
	probe := func(size int, rejected float64) folder.Probe {
		return folder.Probe{Size: size, Sample: sample.Sample{Metrics: map[sample.Unit]float64{sample.Admitted: 10, sample.Rejected: rejected}}}
	}
	study := folder.Study{Searches: []folder.Search{{Sustained: 100, Probes: []folder.Probe{probe(2700, 5), probe(100, 0)}}}}
	assert.Empty(t, result{Study: &study}.remarks())
	study.Searches[0].Sustained = 0
	assert.Len(t, result{Study: &study}.remarks(), 1)
}

func TestAnInterruptedSearchIsALowerBound(t *testing.T) {
	ended := folder.Search{Strategy: "a", Vary: folder.VaryNodes, Sustained: 100, Failed: 110, Ending: folder.Ending{Limit: folder.MemoryLimit}}
	for _, c := range []struct {
		limit   folder.Limit
		reached int
		want    decide.Outcome
	}{{folder.SchedulerLimit, 400, decide.Winner}, {folder.SchedulerLimit, 50, decide.Inconclusive}, {"", 400, decide.Inconclusive}} {
		ended.Limit = c.limit
		ended.Probes = []folder.Probe{{Size: 110, Sample: sample.Sample{Verdict: sample.Sustained}}}
		study := &folder.Study{Strategies: []string{"a", "b"}, Searches: []folder.Search{ended, {Strategy: "b", Vary: folder.VaryNodes, Sustained: c.reached}}}
		finding := FindingOf(study)
		assert.Equal(t, c.want, finding.Outcome, c)
		assert.Contains(t, finding.String(), "was interrupted")
		if c.want == decide.Winner {
			assert.Contains(t, finding.Reason, "b wins: it sustains at least 400 nodes")
		}
		var lines strings.Builder
		require.NoError(t, study.WriteBench(&lines))
		assert.NotContains(t, lines.String(), "strategy=b")
	}
}

func TestMoreSamplesAreOfTheSameExperiment(t *testing.T) {
	for _, lags := range [][]float64{{1, 2}, {2, 1}} {
		study := studytest.Lagging(2, "a b", lags...)
		study.Load, study.Machine, study.Parameters.Unmetered = &input.Options{Nodes: 100}, folder.Machine{Cores: 2, Procs: 1}, true
		assert.Equal(t, "compare --nodes 100 --unmetered --strategies a,b --metric p99-worst-sec --count 6 --procs 1", strings.Join(FindingOf(study).Next[0], " "))
	}
}

func TestTheDispatchersLagIsExplainedByItsLargestCause(t *testing.T) {
	blame := sample.Blame{Total: 100, Parts: []sample.Part{{Cause: studytest.NotRunning, Lag: 63}, {Cause: studytest.BehindTheScan, Lag: 12}}}
	study := studytest.Lagging(6, "a b", 0.1, 0.001)
	for i := range 6 {
		study.Samples[i].Set(sample.Dispatcher, sample.Lag{Blame: blame})
	}
	assert.Contains(t, FindingOf(study).String(), "63% of the higher lag")
}

func TestTheStoredFinding(t *testing.T) {
	for want, study := range map[string]*folder.Study{
		`"metric":"p99-worst-sec","outcome":"winner","best":["b"],"reason":"Insteady,withnoaddedcosts,bwins`: studytest.Lagging(6, "a b", 2, 1),
		`"outcome":"inconclusive","best":[],`: studytest.Lagging(2, "a b", 2, 1),
	} {
		dir := t.TempDir()
		require.NoError(t, Save(study, dir))
		stored, err := os.ReadFile(filepath.Join(dir, folder.FindingFile))
		require.NoError(t, err)
		assert.Contains(t, strings.Join(strings.Fields(string(stored)), ""), want)
	}
}

func FuzzAnyStoredStudyHasAFinding(f *testing.F) {
	f.Add(`{"version":1,"strategies":["a","b"],"axes":{"nodes":[1]},"samples":[
		{"strategy":"a","nodes":1,"metrics":{"p99-lag-sec":1}},{"strategy":"b","nodes":1,"metrics":{"p99-lag-sec":0}}]}`)
	f.Add(`{"version":1,"strategies":["a"],"searches":[{"strategy":"a","sustained":1,"limit":"memory","probes":[{}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, folder.StudyFile), []byte(text), 0o600))
		if study, err := folder.Load(dir); err == nil {
			assert.NotEmpty(t, FindingOf(study).Sentences)
			assert.NoError(t, study.WriteBench(io.Discard))
		}
	})
}
