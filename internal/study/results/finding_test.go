package results

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

type findingCase struct {
	study   *Study
	outcome Outcome
	best    string
	says    string
}

func checkFindings(t *testing.T, cases map[string]findingCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			finding := c.study.Finding()
			assert.Equal(t, c.outcome, finding.Outcome)
			assert.Equal(t, strings.Fields(c.best), finding.Best)
			assert.Contains(t, finding.String(), c.says)
			assert.LessOrEqual(t, len(finding.Answer), 3)
		})
	}
}

func TestTheFindingExplainsTheLateQueue(t *testing.T) {
	study := newStudy("global", "lockfree")
	add(study, "global", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99SchedLag: 0.577}, blamed(sample.Scheduler, behindTheScan))
	add(study, "lockfree", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99SchedLag: 0.011})
	assert.Equal(t, []string{
		"In steady, with no added costs, lockfree wins on p99 worst-queue lag: 11.2 ms against global's 589 ms (p=0.002).",
		"Under global, 80% of the scheduler lag is spent waiting for the scheduler lock.",
		"lockfree is better than global in p99 scheduler lag (11.2 ms against 589 ms).",
		"Under global, the scheduler lock was held 75% of the time; 80% of the scheduler lag is spent waiting for the scheduler lock, held by the preemption scan.",
		"Sustained but late, with a p99 above 50 ms: global.",
	}, study.Finding().Sentences)
}

func TestALateDispatcherIsNamedWhateverTheOutcome(t *testing.T) {
	for worst, outcome := range map[float64]Outcome{0.04: Tie, 0.01: Winner} {
		study := newStudy("a", "b", "c")
		add(study, "a", 100, 4, metrics{sample.P99Lag: 0.03, sample.P99Call: 0.04}, blamed(sample.Dispatcher, behindTheScan), blamed(sample.Calls, behindTheScan))
		add(study, "b", 100, 4, metrics{sample.P99Lag: 0.03, sample.P99Call: 0.04})
		add(study, "c", 100, 4, metrics{sample.P99Lag: 0.001, sample.P99Call: worst})
		finding := study.Finding()
		assert.Equal(t, outcome, finding.Outcome)
		assert.Contains(t, finding.Answer,
			"c cuts a's p99 dispatcher lag from 30.6 ms to 1.02 ms; 80% of the higher lag is spent waiting for the scheduler lock, held by the preemption scan.")
	}
}

func TestNobodyWinsWhenAllAreOverloaded(t *testing.T) {
	study := newStudy("a", "b", "b.2")
	study.Load, study.Parameters.ForecastCores = []string{"--nodes=750", "--cost-model=none", "--forecast-cores=32"}, 32
	for i, strategy := range study.Strategies {
		add(study, strategy, 750, 6, metrics{sample.P99Lag: 4 / float64(1+i), sample.GrantRate: 100 * float64(1+i)}, behind(sample.Dispatcher))
	}
	for _, study.Parameters.Metric = range []sample.Unit{sample.P99Worst, sample.GrantRate} {
		finding := study.Finding()
		assert.Equal(t, Inconclusive, finding.Outcome)
		assert.Empty(t, finding.Best)
		assert.Contains(t, finding.Reason, "all are overloaded")
		assert.Equal(t, [][]string{
			strings.Fields("capacity --nodes 750 --cost-model none --strategies a,b,b --forecast-cores 32"),
			strings.Fields("advise --nodes 750 --strategy a --cost-model yarn --forecast-cores 32"),
		}, finding.Next)
	}
}

func TestOutcomes(t *testing.T) {
	byDispatcher := func(s *Study) { s.Parameters.Metric = sample.P99Lag }
	checkFindings(t, map[string]findingCase{
		"one of six wins":               {lagging(6, "a b c d e f", 0.02, 0.02, 0.02, 0.001, 0.02, 0.02), Winner, "d", "d wins on p99 worst-queue lag: 1.02 ms against a's 20.4 ms"},
		"baseline wins":                 {lagging(6, "a b", 0.01, 0.015), Winner, "a", "10.2 ms against b's 15.3 ms (p=0.002)"},
		"shared lead":                   {lagging(6, "a b c", 0.02, 0.001, 0.00101), Winner, "b c", "(p=0.002). It is close to c."},
		"lead shared with the baseline": {lagging(6, "a b c", 0.00101, 0.001, 0.02), Tie, "b a", "within 10% of 1.02 ms. b beats c"},
		"equal":                         {lagging(6, "a b c", 0.01, 0.01, 0.0101), Tie, "a b c", "a, b and c tie"},
		"too small a gain":              {lagging(6, "a b", 0.0105, 0.01), Tie, "b a", "b and a tie"},
		"spread by the seed alone": {with(newStudy("a", "b"), func(s *Study) {
			bySeed := func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(1 + m.Seed) }
			add(s, "a", 100, 6, metrics{sample.P99Lag: 0.001}, bySeed)
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.00102}, bySeed)
		}), Tie, "a b", "a and b tie"},
		"spread by chance": {with(newStudy("a", "b"), func(s *Study) {
			add(s, "a", 100, 6, metrics{sample.P99Lag: 0.001}, func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(1 + m.Seed) })
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001}, func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(6 - m.Seed) })
		}), Inconclusive, "", "Take more runs, with --count 12"},
		"a rival that is not ruled out": {with(lagging(6, "a b c", 0.04, 0.001), func(s *Study) {
			add(s, "c", 100, 6, metrics{sample.P99Lag: 0.0005}, func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(1 + m.Seed) })
		}), Winner, "b c", "These runs cannot tell it from c: 1.02 ms against 1.79 ms could be chance (p=0.258). Take more runs"},
		"too few samples": {lagging(3, "a b c", 1, 0.1, 0.01), Inconclusive, "", "at least 4 runs of each. Take more, with --count 6"},
		"one strategy":    {lagging(6, "a", 0.01), Inconclusive, "", "nothing to compare"},
		"interrupted":     {with(lagging(1, "a b", 1, 1), func(s *Study) { s.Complete = false }), Inconclusive, "", "stopped early"},
		"gap":             {lagging(6, "a b c", 0.02, 0.001), Inconclusive, "", "no overall winner, because there is no result for c. Of the rest, b wins"},
		"failed strategy": {with(lagging(6, "a b", 0.02, 0.001), func(s *Study) {
			s.Failures = []Failure{{Strategy: "b"}}
		}), Inconclusive, "", "no result for b (a run failed)"},
		"a tie without the baseline": {with(lagging(6, "a b c", 0.02, 0.001, 0.001), func(s *Study) {
			s.Failures = []Failure{{Strategy: "a"}}
		}), Inconclusive, "", "no result for a (a run failed). Of the rest, b and c tie"},
		"invalid runs": {with(lagging(6, "a b", 0.02), func(s *Study) {
			add(s, "b", 100, 1, metrics{sample.P99Lag: 0.001})[0].Verdict = sample.Invalid
		}), Inconclusive, "", "b (its runs were invalid)"},
		"a metric that no run has": {with(lagging(6, "a b", 0.02, 0.001), func(s *Study) {
			s.Parameters.Metric = sample.P99Report
		}), Inconclusive, "", "a (its runs have no p99-report-sec; choose another --metric)"},
		"late by the scenario's bound": {with(newStudy("a", "b"), func(s *Study) {
			bound := func(m *sample.Sample) { m.MaxLag = 1 }
			add(s, "a", 100, 6, metrics{sample.P99Lag: 2}, bound)
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.5}, bound)
		}), Winner, "b", "late, with a p99 above 1 s: a."},
		"closed loop": {with(newStudy("a", "b"), func(s *Study) {
			s.Parameters.ClosedLoop, s.Parameters.Metric = true, ""
			add(s, "a", 100, 6, metrics{sample.GrantRate: 1000})
			add(s, "b", 100, 6, metrics{sample.GrantRate: 3000})
		}), Winner, "b", "3,063 against a's 1,021"},
		"moved lag, by the worst queue": {movedLag(), Winner, "a", "but a is worse in p99 dispatcher lag (20.4 ms against 1.02 ms)"},
		"moved lag, by the dispatcher":  {with(movedLag(), byDispatcher), Winner, "b", "but b is worse in p99 report latency (408 ms against 1.02 ms) and skipped rounds"},
		"microseconds lost elsewhere": {with(newStudy("a", "b"), func(s *Study) {
			add(s, "a", 100, 6, metrics{sample.P99Call: 0.1, sample.P99PreemptLag: 2e-6})
			add(s, "b", 100, 6, metrics{sample.P99Call: 0.01, sample.P99PreemptLag: 4e-6})
		}), Winner, "b", "against a's 102 ms (p=0.002)."},
		"only the readers are overloaded": {with(newStudy("a", "b"), func(s *Study) {
			byDispatcher(s)
			add(s, "a", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99Report: 1}, behind(sample.Reports), blamed(sample.Reports, behindTheScan))
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99Report: 0.002})
		}), Winner, "b", "80% of the report latency is spent waiting for the scheduler lock"},
		"overloaded by skipping": {with(lagging(6, "a b", 0.02), func(s *Study) {
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001}, behind(""), func(m *sample.Sample) { m.Reason = "17 of 20 preemption rounds were skipped" })
		}), Winner, "a", "In a run of b, 17 of 20 preemption rounds were skipped"},
		"overloaded now and then": {with(lagging(6, "a b", 0.02, 0.001), func(s *Study) {
			for i := 6; i < 10; i++ {
				s.Samples[i].Verdict = sample.Overloaded
			}
		}), Inconclusive, "", "overload in 0 of 6 runs against 4 of 6 could be chance"},
		"lag that the dispatcher passed on": {with(newStudy("a", "b"), func(s *Study) {
			add(s, "a", 100, 6, metrics{sample.P99Lag: 0.02, sample.P99SchedLag: 0.03},
				blamed(sample.Dispatcher, behindTheScan), blamed(sample.Scheduler, sample.Cause{Activity: sample.Upstream}))
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001})
		}), Winner, "b", "64% of the scheduler lag is spent waiting for the scheduler lock"},
	})
}

func movedLag() *Study {
	study := newStudy("a", "b")
	add(study, "a", 100, 6, metrics{sample.P99Lag: 0.02, sample.P99Report: 0.001, sample.SkippedRounds: 0})
	add(study, "b", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99Report: 0.4, sample.SkippedRounds: 10})
	return study
}

func TestNoiseIsNotRanked(t *testing.T) {
	floor := func(lag float64) func(*Study) {
		return func(s *Study) { add(s, sample.NoScheduler, 100, 3, metrics{sample.P99Lag: lag}) }
	}
	others := func(samples int) func(*Study) {
		return func(s *Study) {
			for _, measured := range s.Samples[:samples] {
				measured.Metrics[sample.OtherCPU] = 1
			}
		}
	}
	checkFindings(t, map[string]findingCase{
		"within the floor": {with(lagging(6, "a b", 0.002, 0.001), floor(0.0015)), Inconclusive, "", "within the noise floor, which is 1.52 ms with no scheduler at all. Give the scheduler more to do"},
		"above the floor":  {with(lagging(6, "a b", 0.02, 0.01), floor(0.0015)), Winner, "b", "b wins"},
		"the machine's lag": {with(newStudy("a", "b"), func(s *Study) {
			add(s, "a", 100, 6, metrics{sample.P99Lag: 0.02}, blamed(sample.Dispatcher, notRunning))
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001})
		}), Inconclusive, "", "the machine explains 80% of the dispatcher lag"},
		"busy neighbours":          {with(lagging(6, "a b", 0.02, 0.01), others(12)), Inconclusive, "", "other processes took 1.0 of the machine's cores in 12 of 12 runs. Stop the other"},
		"no tie beside them":       {with(lagging(6, "a b", 0.02, 0.02), others(12)), Inconclusive, "", "Other processes took"},
		"a difference beyond them": {with(lagging(6, "a b", 0.5, 0.01), others(12)), Winner, "b", "Other processes took"},
		"one disturbed sample":     {with(lagging(6, "a b", 0.02, 0.01), others(1)), Winner, "b", "in 1 of 12 runs"},
		"a noisy host": {with(lagging(6, "a b", 0.02, 0.001), func(s *Study) {
			s.Samples[0].Metrics[sample.Stolen], s.Samples[7].Metrics[sample.Stolen], s.Samples[8].Metrics[sample.Stolen] = 0.2, 0.06, 0.01
		}), Winner, "b", "over 5% of a core from this machine in 2 of 12 runs"},
		"too few cores": {with(lagging(6, "a b", 0.02, 0.001), func(s *Study) {
			s.Machine = Machine{Cores: 2, Procs: 16}
		}), Winner, "b", "above this machine's 2 cores"},
	})
}

func TestSweepOfSizes(t *testing.T) {
	sweep := func(overloaded map[string][]bool) *Study {
		study := newStudy("a", "b")
		study.Axes.Nodes = []int{2000, 6000, 12000}
		for strategy, at := range overloaded {
			for i, nodes := range study.Axes.Nodes[:len(at)] {
				if at[i] {
					add(study, strategy, nodes, 6, metrics{sample.P99Lag: 0.001, sample.P99Report: 1}, behind(sample.Reports))
				} else {
					add(study, strategy, nodes, 6, metrics{sample.P99Lag: 0.002})
				}
			}
		}
		return study
	}
	checkFindings(t, map[string]findingCase{
		"one falls behind": {
			sweep(map[string][]bool{"a": {false, true, true}, "b": {false, false, false}}), Winner, "b",
			"a falls behind from 6,000 nodes; b still keeps up at 12,000 nodes.",
		},
		"one recovers": {
			sweep(map[string][]bool{"a": {false, true, false}, "b": {false, false, true}}), Winner, "a",
			"a still keeps up at 12,000 nodes, despite an overload at 6,000 nodes; b falls behind from 12,000 nodes",
		},
		"a gap": {sweep(map[string][]bool{"a": {false, false, false}, "b": {false}}), Inconclusive, "", "with 12,000 nodes and no added costs, there is no overall winner"},
	})
}

func TestSweepOfForecastCores(t *testing.T) {
	study := newStudy("a", "b", "flat", "noisy", "idle-lock")
	study.Axes.ForecastCores, study.Parameters.Workers = []int{2, 8, 32}, 4
	for i, cores := range study.Axes.ForecastCores {
		on := func(s *sample.Sample) { s.ForecastCores = cores }
		held := func(seconds float64) func(*sample.Sample) {
			return func(s *sample.Sample) { s.Locks = []sample.LockStat{{Class: "scheduler", Hold: seconds}} }
		}
		spread := func(s *sample.Sample) { s.Metrics[sample.P99SchedLag] *= float64(1 + (int(s.Seed)+2*i)%6) }
		levelsOff := metrics{sample.P99SchedLag: []float64{0.04, 0.02, 0.02}[i]}
		add(study, "a", 100, 6, levelsOff, on, blamed(sample.Scheduler, behindTheScan), held(0.95))
		add(study, "b", 100, 6, metrics{sample.P99SchedLag: 0.04 / float64(cores)}, on)
		add(study, "flat", 100, 6, metrics{sample.P99SchedLag: 0.01}, on, blamed(sample.Scheduler, notRunning))
		add(study, "noisy", 100, 6, metrics{sample.P99SchedLag: []float64{0.011, 0.008, 0.008}[i]}, on, spread)
		add(study, "idle-lock", 100, 6, levelsOff, on, blamed(sample.Scheduler, behindTheScan), held(0.5))
	}
	finding := study.Finding()
	assert.Equal(t, []string{"b"}, finding.Best)
	assert.Contains(t, finding.Reason, "In a forecast of steady, with no added costs and 32 cores, b wins")
	assert.Equal(t, "In this forecast, a and idle-lock gain no more beyond 8 cores; b still gains at 32 cores; "+
		"flat gains nothing from 2 to 32 cores; noisy may gain beyond 2 cores (cannot tell).", finding.Answer[0])
	assert.Subset(t, finding.Sentences, []string{
		"Beyond 8 cores, the limit of a is the scheduler lock, held 95% of the time.",
		"Beyond 2 cores, the limit of flat is not a lock (80% of the scheduler lag is spent waking up or waiting for a core).",
		"Beyond 8 cores, the limit of idle-lock is not shown to be a lock (most blamed: the scheduler lock, held 50% of the time).",
		"The scheduler had only 4 workers for its 32 cores; to use more of the cores, raise --workers.",
	})
}

func TestCapacityFinding(t *testing.T) {
	search := func(strategy string, sustained, failed int, limit Limit, changes ...func(*sample.Sample)) Search {
		run := add(newStudy(), strategy, failed, 1, metrics{sample.P99Call: 0.2}, changes...)[0]
		return Search{
			Strategy: strategy, Vary: VaryNodes, MaxLag: 0.05, Sustained: sustained, Failed: failed, Ending: Ending{Limit: limit, Reason: "why"},
			Probes: []Probe{{Size: failed, Sample: run}},
		}
	}
	beside := func(other Search) *Study {
		study := newStudy("a", "b")
		study.Searches = []Search{search("a", 1000, 1200, SchedulerLimit, blamed(sample.Calls, behindTheScan)), other}
		return study
	}
	disturbed := func(s *sample.Sample) { s.Metrics[sample.OtherCPU] = 1 }
	checkFindings(t, map[string]findingCase{
		"apart": {
			beside(search("b", 4000, 4800, SchedulerLimit)), Winner, "b",
			"b wins: it sustains 4,000 to 4,800 nodes, against a's 1,000 to 1,200 nodes. " +
				"Under a at 1,200 nodes, 80% of the call latency is spent waiting for the scheduler lock",
		},
		"a lower bound above": {beside(search("b", 4000, 0, MemoryLimit)), Winner, "b", "the memory limit: why"},
		"a lower bound below": {beside(search("b", 500, 600, HarnessLimit)), Inconclusive, "", "cannot tell it from b"},
		"brackets that touch": {beside(search("b", 1200, 1400, SchedulerLimit)), Inconclusive, "", "cannot tell it from a"},
		"the same bracket":    {beside(search("b", 1000, 1200, SchedulerLimit)), Tie, "a b", "a and b tie"},
		"a shared lead": {with(beside(search("b", 4000, 4800, SchedulerLimit)), func(s *Study) {
			s.Strategies, s.Searches = append(s.Strategies, "c"), append(s.Searches, search("c", 4000, 4800, SchedulerLimit))
		}), Winner, "b c", "It is close to c"},
		"disturbed":   {beside(search("b", 500, 600, SchedulerLimit, disturbed)), Inconclusive, "", "disturbed the runs that ended it for b"},
		"failed":      {beside(search("b", 4000, 0, FailureLimit)), Inconclusive, "", "no final result for b"},
		"invalid":     {beside(search("b", 0, 500, InvalidLimit)), Inconclusive, "", "no final result for b"},
		"interrupted": {beside(search("b", 4000, 0, "")), Winner, "b", "b wins: it sustains at least 4,000 nodes"},
	})
}
