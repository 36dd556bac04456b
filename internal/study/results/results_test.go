package results

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

type metrics = map[sample.Unit]float64

func newStudy(strategies ...string) *Study {
	return &Study{
		Version: Version, Strategies: strategies, Complete: true, Count: 6,
		Parameters: Parameters{Scenario: "steady", Metric: sample.P99Worst},
	}
}

// add gives a strategy n samples that spread over 5% above the given metrics, and lets each change alter them.
func add(study *Study, strategy string, nodes, n int, values metrics, changes ...func(*sample.Sample)) []sample.Sample {
	for i := range n {
		measured := sample.Sample{
			Scenario: "steady", Strategy: strategy, Nodes: nodes, Procs: 2, Duration: 1, Seed: uint64(i),
			Verdict: sample.Sustained, Metrics: metrics{},
		}
		for unit, value := range values {
			measured.Metrics[unit] = value * (1 + 0.05*float64(i)/float64(n))
		}
		for _, change := range changes {
			change(&measured)
		}
		measured.Derive()
		study.Samples = append(study.Samples, measured)
	}
	return study.Samples[len(study.Samples)-n:]
}

func lagging(n int, strategies string, lags ...float64) *Study {
	study := newStudy(strings.Fields(strategies)...)
	for i, lag := range lags {
		add(study, study.Strategies[i], 100, n, metrics{sample.P99Lag: lag})
	}
	return study
}

func with(study *Study, change func(*Study)) *Study {
	change(study)
	return study
}

func behind(queue sample.Queue) func(*sample.Sample) {
	return func(s *sample.Sample) { s.Verdict, s.Behind = sample.Overloaded, queue }
}

var (
	behindTheScan = sample.Cause{Activity: sample.Waiting, Op: "heartbeat", Class: "scheduler", HolderOp: "scan", HolderRole: "monitor"}
	notRunning    = sample.Cause{Activity: sample.NotRunning}
)

// blamed puts 80% of a queue's lag on a cause. The scheduler lock is held 75% of the time, 60% of it by the scan.
func blamed(queue sample.Queue, cause sample.Cause) func(*sample.Sample) {
	return func(s *sample.Sample) {
		if s.Queues == nil {
			s.Queues = map[sample.Queue]sample.QueueLag{}
		}
		rest := sample.Cause{Activity: sample.Handling, Op: "heartbeat"}
		s.Set(queue, sample.QueueLag{Blame: sample.Blame{Total: 10, Parts: []sample.Part{{Cause: cause, Lag: 8}, {Cause: rest, Lag: 2}}}})
		s.Locks = []sample.LockStat{{Class: "scheduler", Op: "scan", Hold: 0.45}, {Class: "scheduler", Op: "heartbeat", Hold: 0.3}}
	}
}

func TestIntervalNeedsSixSamples(t *testing.T) {
	interval := func(n int) string { return lagging(n, "a", 1).Tables()[0].Rows[0].Cells[sample.P99Lag].Interval() }
	assert.Equal(t, "-", interval(IntervalSamples-1))
	assert.Equal(t, "1 s to 1.04 s", interval(IntervalSamples))
}

func TestAnOverloadedRowRanksBelowOneThatKeepsUp(t *testing.T) {
	study := newStudy("a", "b", "c", "d")
	study.Parameters.Metric = sample.P99Lag
	add(study, "a", 100, 6, metrics{sample.P99Lag: 0.002}, behind(sample.Reports))
	add(study, "b", 100, 6, metrics{sample.P99Lag: 0.001}, behind(sample.Reports))
	add(study, "c", 100, 6, metrics{sample.P99Lag: 0.2})
	add(study, "d", 100, 6, metrics{sample.P99Lag: 0.02})
	table := study.Tables()[0]
	var ranked []string
	for _, row := range table.Ranked() {
		ranked = append(ranked, row.Strategy+": "+row.Verdict())
	}
	assert.Equal(t, []string{"d: sustained", "c: sustained, late 6/6", "b: overloaded 6/6", "a: overloaded 6/6"}, ranked)
	assert.Equal(t, sample.Reports, LateQueue(table))
}

func TestOnlyAFallToNothingIsAHundredPercent(t *testing.T) {
	assert.Equal(t, []string{"-99.9%", "-100.0%", "+50.0%"}, []string{FormatRatio(1e-6), FormatRatio(0), FormatRatio(1.5)})
}
