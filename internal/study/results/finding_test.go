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
		})
	}
}

func TestTheFindingExplainsTheLateQueue(t *testing.T) {
	study := newStudy("global", "lockfree")
	add(study, "global", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99SchedLag: 0.577}, blamed(sample.Scheduler, behindTheScan))
	add(study, "lockfree", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99SchedLag: 0.011})
	assert.Equal(t, []string{
		"In steady, lockfree beats global on p99 worst latency, 11.2 ms against 589 ms (52.5 times lower, p=0.002); " +
			"under global, 80% of the scheduler lag was spent waiting for the scheduler lock, held by the preemption scan.",
		"Under global, the scheduler lock was held 75% of the time; the preemption scan accounts for 60% of that.",
		"lockfree is significantly better than global in p99 scheduler lag (11.2 ms against 589 ms).",
		"Sustained but late, with a p99 above 50 ms: global.",
	}, study.Finding().Sentences)
}

func TestOutcomes(t *testing.T) {
	byDispatcher := func(s *Study) { s.Parameters.Metric = sample.P99Lag }
	checkFindings(t, map[string]findingCase{
		"one of six wins":               {lagging(6, "a b c d e f", 0.02, 0.02, 0.02, 0.001, 0.02, 0.02), Winner, "d", "d beats a on p99 worst latency, 1.02 ms against 20.4 ms"},
		"baseline wins":                 {lagging(6, "a b", 0.01, 0.015), Winner, "a", "(33.3% lower, p=0.002)"},
		"shared lead":                   {lagging(6, "a b c", 0.02, 0.001, 0.00101), Winner, "b c", "(20.0 times lower, p=0.002), and ties with c"},
		"lead shared with the baseline": {lagging(6, "a b c", 0.00101, 0.001, 0.02), Tie, "b a", "within 10% of 1.02 ms; b beats c"},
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
		}), Inconclusive, "", "neither that they differ nor that they are close. Take more samples, with --count 12"},
		"a rival that is not ruled out": {with(lagging(6, "a b c", 0.04, 0.001), func(s *Study) {
			add(s, "c", 100, 6, metrics{sample.P99Lag: 0.0005}, func(m *sample.Sample) { m.Metrics[sample.P99Lag] *= float64(1 + m.Seed) })
		}), Winner, "b c", "though it cannot be told from c"},
		"too few samples": {lagging(4, "a b c", 1, 0.1, 0.01), Inconclusive, "", "4 samples of each cannot tell strategies apart. Take at least 6"},
		"one strategy":    {lagging(6, "a", 0.01), Inconclusive, "", "nothing to compare"},
		"interrupted":     {with(lagging(1, "a b", 1, 1), func(s *Study) { s.Complete = false }), Inconclusive, "", "stopped early"},
		"gap":             {lagging(6, "a b c", 0.02, 0.001), Inconclusive, "", "no overall winner, because there is no result for c. Of the rest, b beats a"},
		"failed strategy": {with(lagging(6, "a b", 0.02, 0.001), func(s *Study) {
			s.Failures = []Failure{{Strategy: "b"}}
		}), Inconclusive, "", "no result for b (a run failed)"},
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
		}), Winner, "b", "3.0 times higher"},
		"moved lag, by the worst queue": {movedLag(), Winner, "a", "but a is worse in p99 lag (20.4 ms against 1.02 ms)"},
		"moved lag, by the dispatcher":  {with(movedLag(), byDispatcher), Winner, "b", "but b is worse in p99 report latency (408 ms against 1.02 ms) and skipped rounds"},
		"only the readers are overloaded": {with(newStudy("a", "b"), func(s *Study) {
			byDispatcher(s)
			add(s, "a", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99Report: 1}, behind(sample.Reports), blamed(sample.Reports, behindTheScan))
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001, sample.P99Report: 0.002})
		}), Winner, "b", "80% of the report latency was spent waiting for the scheduler lock"},
		"overloaded by skipping": {with(lagging(6, "a b", 0.02), func(s *Study) {
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001}, behind(""), func(m *sample.Sample) { m.Reason = "17 of 20 preemption rounds were skipped" })
		}), Winner, "a", "in a sample of b, 17 of 20 preemption rounds were skipped"},
		"overloaded now and then": {with(lagging(6, "a b", 0.02, 0.001), func(s *Study) {
			for i := 6; i < 10; i++ {
				s.Samples[i].Verdict = sample.Overloaded
			}
		}), Inconclusive, "", "b was overloaded in 4 of 6 samples and a in 0 of 6"},
		"lag that the dispatcher passed on": {with(newStudy("a", "b"), func(s *Study) {
			add(s, "a", 100, 6, metrics{sample.P99Lag: 0.02, sample.P99SchedLag: 0.03},
				blamed(sample.Dispatcher, behindTheScan), blamed(sample.Scheduler, sample.Cause{Activity: sample.Upstream}))
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001})
		}), Winner, "b", "64% of the scheduler lag was spent waiting for the scheduler lock"},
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
		"above the floor":  {with(lagging(6, "a b", 0.02, 0.01), floor(0.0015)), Winner, "b", "b beats a"},
		"the machine's lag": {with(newStudy("a", "b"), func(s *Study) {
			add(s, "a", 100, 6, metrics{sample.P99Lag: 0.02}, blamed(sample.Dispatcher, notRunning))
			add(s, "b", 100, 6, metrics{sample.P99Lag: 0.001})
		}), Inconclusive, "", "the machine explains 80% of the dispatcher lag"},
		"busy neighbours":          {with(lagging(6, "a b", 0.02, 0.01), others(12)), Inconclusive, "", "other processes took 1.0 of the machine's cores in 12 of 12 samples. Stop the other"},
		"no tie beside them":       {with(lagging(6, "a b", 0.02, 0.02), others(12)), Inconclusive, "", "Warning: other processes"},
		"a difference beyond them": {with(lagging(6, "a b", 0.5, 0.01), others(12)), Winner, "b", "Warning: other processes"},
		"one disturbed sample":     {with(lagging(6, "a b", 0.02, 0.01), others(1)), Winner, "b", "in 1 of 12 samples"},
		"a noisy host": {with(lagging(6, "a b", 0.02, 0.001), func(s *Study) {
			s.Samples[0].Metrics[sample.Stolen], s.Samples[7].Metrics[sample.Stolen], s.Samples[8].Metrics[sample.Stolen] = 0.2, 0.06, 0.01
		}), Winner, "b", "over 5% of a core from this machine in 2 of 12 samples"},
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
			"By size: a falls behind from 6,000 nodes; b keeps up at every size to 12,000 nodes. At nodes=2000, a and b tie. At nodes=6000, b keeps up and a does not",
		},
		"one recovers": {
			sweep(map[string][]bool{"a": {false, true, false}, "b": {false, false, true}}), Winner, "a",
			"a keeps up at 12,000 nodes, but was overloaded at 6,000 nodes; b falls behind from 12,000 nodes",
		},
		"a gap": {sweep(map[string][]bool{"a": {false, false, false}, "b": {false}}), Inconclusive, "", "at 12,000 nodes, there is no overall winner"},
	})
}

func TestSweepOfForecastCores(t *testing.T) {
	study := newStudy("a", "b", "c")
	study.Axes.ForecastCores, study.Parameters.Workers = []int{2, 8, 32}, 4
	for i, cores := range study.Axes.ForecastCores {
		on := func(s *sample.Sample) { s.ForecastCores = cores }
		add(study, "a", 100, 6, metrics{sample.P99SchedLag: []float64{0.04, 0.02, 0.02}[i]}, on, blamed(sample.Scheduler, behindTheScan))
		add(study, "b", 100, 6, metrics{sample.P99SchedLag: 0.04 / float64(cores)}, on)
		add(study, "c", 100, 6, metrics{sample.P99SchedLag: 0.01}, on, blamed(sample.Scheduler, notRunning))
	}
	finding := study.Finding()
	assert.Equal(t, []string{"b"}, finding.Best)
	assert.Contains(t, finding.Reason, "In a forecast of steady on 32 cores, b beats a")
	assert.Subset(t, finding.Sentences, []string{
		"Forecast: a gains no more beyond 8 cores; its limit is then the scheduler lock, held 75% of the time.",
		"Forecast: b still gains at 32 cores.",
		"Forecast: c gains no more beyond 2 cores; its limit is then not a lock (80% of the scheduler lag is spent waking up or waiting for a core).",
		"Forecast: The scheduler had only 4 workers for its 32 cores; to use more of the cores, raise --workers.",
	})
	for _, sentence := range finding.Sentences {
		assert.Contains(t, strings.ToLower(sentence), "forecast")
	}
}

func TestCapacityFinding(t *testing.T) {
	search := func(strategy string, sustained, failed int, limit Limit, changes ...func(*sample.Sample)) Search {
		run := add(newStudy(), strategy, failed, 1, metrics{sample.P99Call: 0.2}, changes...)[0]
		return Search{
			Strategy: strategy, Vary: VaryNodes, MaxLag: 0.05, Sustained: sustained, Failed: failed, Limit: limit, Reason: "why",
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
			"b sustains 4,000 to 4,800 nodes with every queue within 50 ms at p99, against 1,000 to 1,200 nodes for a. " +
				"At 1,200 nodes under a, 80% of the call latency was spent waiting for the scheduler lock, held by the preemption scan",
		},
		"a lower bound above": {beside(search("b", 4000, 0, MemoryLimit)), Winner, "b", "the memory limit, not the scheduler: why"},
		"a lower bound below": {beside(search("b", 500, 600, HarnessLimit)), Inconclusive, "", "do not set it apart from b"},
		"brackets that touch": {beside(search("b", 1200, 1400, SchedulerLimit)), Tie, "b a", "do not set it apart from a"},
		"a shared lead": {with(beside(search("b", 4000, 4800, SchedulerLimit)), func(s *Study) {
			s.Strategies, s.Searches = append(s.Strategies, "c"), append(s.Searches, search("c", 4000, 4800, SchedulerLimit))
		}), Winner, "b c", "do not set it apart from c"},
		"disturbed":   {beside(search("b", 500, 600, SchedulerLimit, disturbed)), Inconclusive, "", "disturbed the runs that ended it for b"},
		"failed":      {beside(search("b", 4000, 0, FailureLimit)), Inconclusive, "", "no final result for b"},
		"invalid":     {beside(search("b", 0, 500, InvalidLimit)), Inconclusive, "", "no final result for b"},
		"interrupted": {beside(search("b", 4000, 0, "")), Inconclusive, "", "no final result for b"},
	})
}
