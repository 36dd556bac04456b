// Package studytest invents studies for tests.
package studytest

import (
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// Metrics are those of one run.
type Metrics = map[sample.Unit]float64

// New is a finished comparison with no samples yet.
func New(strategies ...string) *folder.Study {
	return &folder.Study{
		Version: folder.Version, Strategies: strategies, Complete: true, Count: 6,
		Parameters: folder.Parameters{Scenario: "steady", Metric: sample.P99Worst, Given: map[string]string{}},
	}
}

// Add gives a strategy n samples that spread over 5% above the given metrics, and lets each change alter them.
func Add(study *folder.Study, strategy string, nodes, n int, values Metrics, changes ...func(*sample.Sample)) []sample.Sample {
	for i := range n {
		measured := sample.Sample{
			Scenario: "steady", Strategy: strategy, Nodes: nodes, Procs: 2, Duration: 1, Seed: uint64(i),
			Verdict: sample.Sustained, Metrics: Metrics{},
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

// Lagging is a comparison of the strategies in a list, with n samples of each that has a dispatcher lag.
func Lagging(n int, strategies string, lags ...float64) *folder.Study {
	study := New(strings.Fields(strategies)...)
	for i, lag := range lags {
		Add(study, study.Strategies[i], 100, n, Metrics{sample.P99Lag: lag})
	}
	return study
}

// With returns a study after a change.
func With(study *folder.Study, change func(*folder.Study)) *folder.Study {
	change(study)
	return study
}

// Behind makes a run overloaded.
func Behind(station sample.Station) func(*sample.Sample) {
	return func(s *sample.Sample) { s.Verdict, s.Behind = sample.Overloaded, station }
}

// Two causes of lag.
var (
	BehindTheScan = sample.Cause{Activity: sample.Waiting, Op: "heartbeat", Class: "scheduler", HolderOp: "scan", HolderRole: "monitor"}
	NotRunning    = sample.Cause{Activity: sample.NotRunning}
)

// Blamed puts 80% of a station's lag on a cause. The scheduler lock is held 75% of the time, 60% of it by the scan.
func Blamed(station sample.Station, cause sample.Cause) func(*sample.Sample) {
	return func(s *sample.Sample) {
		rest := sample.Cause{Activity: sample.Handling, Op: "heartbeat"}
		s.Set(station, sample.Lag{Blame: sample.Blame{Total: 10, Parts: []sample.Part{{Cause: cause, Lag: 8}, {Cause: rest, Lag: 2}}}})
		s.Locks = []sample.LockStat{{Class: "scheduler", Op: "scan", Hold: 0.45}, {Class: "scheduler", Op: "heartbeat", Hold: 0.3}}
	}
}
