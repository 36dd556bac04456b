package report

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/studytest"
	"github.com/rmbench/rmbench/loadgen/input"
)

// dice draws studies of every kind and outcome.
type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// No name is part of another, or of any sentence.
var drawnNames = []string{"s1", "s2", "s3", "s4"}

func (d dice) study() *folder.Study {
	study := studytest.New(drawnNames[:pick(d, 1, 2, 2, 3, 3, 4)]...)
	study.Load, study.Complete = &input.Options{}, !d.oneIn(10)
	pick(d, d.comparison, d.comparison, d.comparison, d.sweep, d.capacity, d.capacity, d.advice, d.advice, d.run)(study)
	return study
}

func (d dice) comparison(study *folder.Study) {
	study.Count = pick(d, 2, 4, 4, 6, 6)
	study.Parameters.Metric = pick(d, sample.P99Worst, sample.P99Worst, sample.P99Lag, sample.GrantRate)
	study.Parameters.ClosedLoop = study.Parameters.Metric == sample.GrantRate
	for _, point := range study.Axes.Points() {
		d.point(study, point)
	}
}

func (d dice) sweep(study *folder.Study) {
	study.Axes = pick(d, folder.Axes{Nodes: []int{100, 200}}, folder.Axes{ForecastCores: []int{2, 4}})
	d.comparison(study)
}

func (d dice) run(study *folder.Study) {
	study.Strategies, study.Count = study.Strategies[:1], 1
	d.point(study, folder.Point{})
	study.Count, study.Failures = 0, nil
}

func (d dice) point(study *folder.Study, at folder.Point) {
	noise, others := pick(d, 0, 0, 0.02, 0.5), pick(d, 0.0, 0, 0, 0, 0, 1)
	cause := pick(d, studytest.BehindTheScan, studytest.BehindTheScan, studytest.BehindTheScan, studytest.NotRunning)
	overloads := []float64{0, 0, 0, 0, 0, 0.6, 1}
	if d.oneIn(12) {
		overloads = []float64{1}
	}
	for _, strategy := range study.Strategies {
		lag, overload, invalid := 0.01*pick(d, 1, 1, 1, 1.06, 2, 20), pick(d, overloads...), d.oneIn(25)
		metrics := studytest.Metrics{sample.P99SchedLag: lag, sample.P99Lag: lag * pick(d, 0.5, 0.05), sample.GrantRate: 10 / lag}
		studytest.Add(study, strategy, cmp.Or(at.Nodes, 100), study.Count, metrics, studytest.Blamed(sample.Scheduler, cause), func(s *sample.Sample) {
			luck := math.Exp(noise * d.NormFloat64())
			for unit := range s.Metrics {
				s.Metrics[unit] *= luck
			}
			s.Metrics[sample.OtherCPU], s.ForecastCores, s.ClosedLoop = others, at.ForecastCores, study.Parameters.ClosedLoop
			if d.Float64() < overload {
				s.Verdict, s.Behind, s.Reason = sample.Overloaded, sample.Scheduler, "it ended behind"
			}
			if invalid {
				s.Verdict, s.Reason = sample.Invalid, "nothing was granted"
			}
		})
		if d.oneIn(30) {
			study.Failures = append(study.Failures, folder.Failure{Strategy: strategy, Point: at})
		}
	}
	if d.oneIn(5) && study.Count > 1 && !study.IsForecast() {
		studytest.Add(study, sample.NoScheduler, cmp.Or(at.Nodes, 100), 1, studytest.Metrics{sample.P99Lag: 0.012})
	}
}

func (d dice) search(strategy string) folder.Search {
	size := pick(d, 0, 1000, 1000, 1000, 1100, 4000)
	limit := pick(d, append(slices.Repeat([]folder.Limit{folder.SchedulerLimit}, 15), folder.MemoryLimit, folder.FailureLimit, "")...)
	search := folder.Search{Strategy: strategy, Vary: folder.VaryNodes, MaxLag: 0.05, Sustained: size, Failed: size + 150, Ending: folder.Ending{Limit: limit}}
	metrics := studytest.Metrics{sample.P99Call: 0.2, sample.OtherCPU: pick(d, 0.0, 0, 0, 0, 0, 0, 0, 1)}
	run := studytest.Add(studytest.New(), strategy, search.Failed, 1, metrics, studytest.Blamed(sample.Calls, studytest.BehindTheScan))[0]
	search.Probes = []folder.Probe{{Size: search.Failed, Sample: run}}
	return search
}

func (d dice) capacity(study *folder.Study) {
	for _, strategy := range study.Strategies {
		study.Searches = append(study.Searches, d.search(strategy))
	}
}

func (d dice) advice(study *folder.Study) {
	change := func(s folder.Search) folder.Change {
		return folder.Change{Strategy: s.Strategy, Nodes: s.Sustained, Failed: s.Failed, Ending: s.Ending}
	}
	base := d.search(study.Strategies[0])
	advice := &folder.Advice{MaxLag: 0.05, Baseline: change(base)}
	if d.oneIn(10) {
		advice.Baseline.OwnLocks, advice.Baseline.Limit = []string{"mine"}, folder.InvalidLimit
	}
	for _, strategy := range study.Strategies[1:] {
		if advice.Baseline.Limit != folder.SchedulerLimit {
			break
		}
		search := d.search(strategy)
		c := change(search)
		c.Kind, c.Edits = folder.OtherStrategy, input.Edits{{Strategy: strategy}}
		c.Effect, c.Gain = decide.Effect(base, search), float64(c.Nodes)/float64(cmp.Or(base.Sustained, base.Failed))
		advice.Changes = append(advice.Changes, c)
	}
	slices.SortStableFunc(advice.Changes, func(a, b folder.Change) int { return b.Nodes - a.Nodes })
	study.Strategies, study.Advice, study.Parameters.ForecastCores = study.Strategies[:1], advice, 4
}
