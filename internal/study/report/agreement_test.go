package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
)

// assertAgreement checks that the heading, the table and the chart of runs put the strategies in one order.
func assertAgreement(t *testing.T, s stored, unit sample.Unit, order ...string) {
	t.Helper()
	assert.Equal(t, decide.Winner, s.finding.Outcome)
	assert.Equal(t, order[:1], s.finding.Best)
	heading := matches(`<h1>(.*)</h1>`, s.page)[0]
	assert.Contains(t, heading, ">winner<")
	assert.Contains(t, heading, order[0])
	order = append(order, "noise floor")
	assert.Equal(t, order, s.table("strategies-ranked").column("strategy"))
	assert.Equal(t, order, s.chart("Every run's "+unit.Label()).Rows)
}

func TestWhenOnlyTheReadersAreOverloaded(t *testing.T) {
	s := store(t, readersStudy())
	assertAgreement(t, s, sample.P99Worst, "lockfree", "rwlock", "global")
	ranking := s.table("strategies-ranked")
	assert.Equal(t, []string{"sustained", "overloaded 8/8", "overloaded 8/8", "sustained"}, ranking.column("verdict"))

	for _, title := range []string{"p99 worst-queue lag by nodes", "p99 report latency by nodes"} {
		assert.Contains(t, s.chart(title).Legend, "overloaded")
		for strategy, shapes := range map[string][]string{"global": {"cross", "cross"}, "rwlock": {"dot", "cross"}, "lockfree": {"dot", "dot"}} {
			assert.Equal(t, shapes, []string{s.pointAt(title, strategy, 6000).Shape, s.pointAt(title, strategy, 12000).Shape}, strategy)
		}
		assert.Less(t, s.pointAt(title, "lockfree", 12000).Y, s.pointAt(title, "rwlock", 12000).Y)
		assert.InEpsilon(t, ranking.number("global", "p99-worst-sec"), s.pointAt(title, "global", 12000).Y, 1e-5)
	}
	assert.Contains(t, s.chart("Report latency by percentile").Legend, "global (overloaded)")
	assert.Greater(t, s.chart("global (overloaded): report latency over time").Points[0].Y, 0.9)
	assert.Contains(t, s.table("why-it-waited").column("cause"), "waiting for the scheduler lock, held by a cluster report")
	assert.Contains(t, matches(`(?s)<header(.*)</header>`, s.page)[0], "global falls behind from 6,000 nodes; rwlock falls behind from 12,000 nodes")
}

func TestAFlatteringHeadlineDoesNotRankOverloadFirst(t *testing.T) {
	study := readersStudy()
	study.Parameters.Metric = sample.P99Lag
	s := store(t, study)
	ranking := s.table("strategies-ranked")
	require.Less(t, ranking.number("global", "p99-lag-sec"), ranking.number("lockfree", "p99-lag-sec"))
	assert.Equal(t, "lockfree", ranking.column("strategy")[0])
	assert.Equal(t, "p99 report latency by nodes", matches(`<figcaption><h3>(.*?)</h3>`, s.page)[0])
	assert.Equal(t, "cross", s.pointAt("p99 dispatcher lag by nodes", "global", 12000).Shape)
	comparison := matches(`(?s)<h3>Strategies ranked(.*?)</table>`, s.page)[0]
	assert.Equal(t, []string{"keeps up"}, matches(`numeric (?:good|bad)">(.*?)<`, comparison), "rwlock is no gain, and lockfree no loss")
}

func TestASweepOfWorkers(t *testing.T) {
	s := store(t, comparison(folder.Axes{Workers: []int{1, 2, 4}}, "global", "rwlock"))
	assertAgreement(t, s, sample.P99Worst, "rwlock", "global")
	const title = "p99 worst-queue lag by scheduler workers"
	every := s.table("every-point")
	require.Len(t, every, 1+3*3)
	for i, workers := range []float64{1, 2, 4} {
		point := append(table{every[0]}, every[1+3*i:][:3]...)
		for _, strategy := range []string{"global", "rwlock"} {
			assert.InEpsilon(t, point.number(strategy, "p99-worst-sec"), s.pointAt(title, strategy, workers).Y, 1e-5)
		}
	}
	assert.Contains(t, s.chart(title).Caption, "95% interval")
	assert.NotContains(t, s.chart(title).Legend, "overloaded")
}

func TestAClosedLoop(t *testing.T) {
	study := comparison(folder.Axes{}, "global", "lockfree")
	study.Parameters.ClosedLoop, study.Parameters.Metric = true, sample.GrantRate
	s := store(t, study)
	assertAgreement(t, s, sample.GrantRate, "lockfree", "global")
	assert.Contains(t, s.chart("Every run's grants/s").Caption, "Further right is better")
	assert.Greater(t, s.table("strategies-ranked").number("lockfree", "ratio to global"), 1.0)
	assert.Contains(t, s.table("why-it-waited").column("cause"), "waiting for the scheduler lock, held by the preemption scan")
	assert.Empty(t, matches(`<h3>(.*p99.*)</h3>`, s.page))
}

func TestAFailedStrategyGetsNoNumberAndNobodyWins(t *testing.T) {
	study := comparison(folder.Axes{}, "global", "rwlock", "mine")
	study.Failures = []folder.Failure{{Strategy: "mine", Message: "node7 is overbooked"}}
	s := store(t, study)
	assert.NotContains(t, s.finding.Best, "mine")
	assert.Contains(t, matches(`<h1>(.*)</h1>`, s.page)[0], ">"+string(s.finding.Outcome)+"<")
	assert.Contains(t, matches(`(?s)<header(.*)</header>`, s.page)[0], "node7 is overbooked")
	assert.Equal(t, []string{"mine", "failed", "", "", "", "", "", "", "", "", "0"}, s.table("strategies-ranked")[3])
	require.NotEmpty(t, s.charts)
	for title, chart := range s.charts {
		assert.NotContains(t, strings.Join(slices.Concat(chart.Rows, chart.Legend, []string{title}), " "), "mine")
	}
}

func TestAnInterruptedSweepShowsItsLastWholePoint(t *testing.T) {
	study := comparison(folder.Axes{Nodes: []int{1000, 2000, 3000}}, "global", "rwlock")
	// Two rounds of the first two points, and one run of the third.
	study.Complete, study.Samples = false, slices.Concat(study.Samples[:6], study.Samples[24:30], study.Samples[48:49])
	s := store(t, study)
	assert.Contains(t, matches(`<h1>(.*)</h1>`, s.page)[0], ">inconclusive<")
	assert.Contains(t, s.finding.String(), "stopped early")
	assert.Equal(t, []string{"1000", "2000", "3000"}, s.table("p99-worst-queue-lag-at-each-point").column("nodes"))
	ranking := s.table("strategies-ranked-by-p99-worst-queue-lag-at-2-000-nodes")
	assert.Equal(t, []string{"2", "2", "2"}, ranking.column("runs"))
	assert.NotContains(t, ranking[0], "interval low")
	assert.Contains(t, s.table("every-point").column("verdict"), "no result")
	chart := s.chart("p99 worst-queue lag by nodes")
	assert.NotContains(t, chart.Caption, "interval", "none is drawn")
	assert.False(t, slices.ContainsFunc(chart.Points, func(p report.Point) bool { return p.Strategy == "rwlock" && p.X == 3000 }))
}

func TestThePageShowsWhereTheWaitWentAfterACure(t *testing.T) {
	study := changeRuns(comparison(folder.Axes{}, "global", "preempt-goroutine"), func(s *sample.Sample) {
		if s.Strategy == "preempt-goroutine" {
			setLag(s, sample.Scheduler, 0.08, behindTheKills)
		}
	})
	study.Parameters.Metric = sample.P99Lag
	s := store(t, study)
	assert.Equal(t, strings.Fields("strategy verdict p99-lag-sec p99-sched-lag-sec p99-preempt-lag-sec p99-call-sec p99-report-sec"), s.table("p99-in-each-queue")[0])
	assert.Equal(t, "80 ms", matches(`<td class="numeric strong">(.*?)<`, s.page)[0])
	assert.Equal(t, []string{"preempt-goroutine: scheduler lag", "global: dispatcher lag"}, s.chart("What the wait was spent on").Rows)
	assert.Equal(t, []string{"preempt-goroutine", "scheduler lag", "0.08", "0.71", "waiting for the scheduler lock, held by a kill on the preemption goroutine"},
		s.table("why-it-waited")[1])
	went := s.table("each-queue-against")[1]
	assert.Equal(t, []string{"better", "worse"}, []string{went[2], went[4]}, "the dispatcher's lag, and the scheduler's")
	assert.Contains(t, s.finding.Reason, "worse in p99 scheduler lag (80 ms against")
	assert.Equal(t, []string{"scheduler lag", "dispatcher lag", "preemption round"}, s.chart("preempt-goroutine: scheduler lag over time").Legend)
	assert.Contains(t, s.chart("Every run's p99 dispatcher lag").Legend, "sustained, but late")
}

func TestTheLockIsNamedBehindLargerCauses(t *testing.T) {
	s := store(t, changeRuns(comparison(folder.Axes{}, "global"), func(s *sample.Sample) {
		lag := s.Of(sample.Dispatcher)
		lag.Blame = sample.Blame{Total: 100, Parts: []sample.Part{
			{Cause: sample.Cause{Activity: sample.NotRunning}, Lag: 60},
			{Cause: sample.Cause{Activity: sample.Handling, Op: "kill"}, Lag: 30},
			{Cause: sample.Cause{Activity: sample.Handling, Op: "mark"}, Lag: 6},
			{Cause: behindTheScan, Lag: 4},
		}}
		s.Set(sample.Dispatcher, lag)
	}))
	assert.Equal(t, []string{"0.6", "0.3", "0.04"}, s.table("why-it-waited").column("share"))
}

func TestLateIsSaidWithTheScenariosOwnBound(t *testing.T) {
	s := store(t, changeRuns(comparison(folder.Axes{}, "global", "rwlock"), func(s *sample.Sample) { s.MaxLag = 0.015 }))
	assert.Equal(t, []string{"sustained", "sustained, late 8/8", "sustained"}, s.table("strategies-ranked").column("verdict"))
	assert.Contains(t, s.finding.String(), "a p99 above 15 ms: global")
	assert.Contains(t, matches(markdownPattern, s.page)[1], "a p99 above 15 ms")
}

func TestTheBlamedAndTheLongestHolderAreListedThoughTheyNeverWait(t *testing.T) {
	s := store(t, changeRuns(comparison(folder.Axes{}, "global"), func(s *sample.Sample) {
		s.Locks = []sample.LockStat{{Class: "scheduler", Op: "scan", Acquisitions: 20, Hold: 0.2}, {Class: "scheduler", Op: "plan-step", Acquisitions: 2, Hold: 1.2}}
		for i, op := range strings.Fields("ask mark kill submit collect heartbeat") {
			s.Locks = append(s.Locks, sample.LockStat{Class: "scheduler", Op: op, Acquisitions: 99, Wait: float64(1 + i), Hold: 0.1})
		}
	}))
	assert.Equal(t, strings.Fields("scan heartbeat collect submit kill mark plan-step"), s.table("who-holds").column("taken by"))
}

func TestTheTableOfCausesHasTheFindingsShare(t *testing.T) {
	behindTheScanToo := behindTheScan
	behindTheScanToo.Op = "heartbeat"
	s := store(t, changeRuns(comparison(folder.Axes{}, "global", "lockfree"), func(s *sample.Sample) {
		if s.Strategy == "global" {
			setLag(s, sample.Scheduler, 0.3+s.Metrics[sample.P99Lag], behindTheScan)
			lag := s.Of(sample.Scheduler)
			lag.Blame = sample.Blame{Total: 10, Parts: []sample.Part{
				{Cause: sample.Cause{Activity: sample.Upstream}, Lag: 8}, {Cause: behindTheScanToo, Lag: 2},
			}}
			s.Set(sample.Scheduler, lag)
		}
	}))
	// 20% of its own, and 71% of the 80% in the dispatcher.
	assert.Contains(t, s.finding.String(), "77% of the scheduler lag is spent waiting for the scheduler lock, held by the preemption scan")
	assert.Equal(t, []string{"lockfree: dispatcher lag", "lockfree: scheduler lag", "global: scheduler lag"}, s.chart("What the wait was spent on").Rows)
	assert.Contains(t, s.page, "| 77% | waiting for the scheduler lock, held by the preemption scan |")
	assert.Equal(t, []string{"scheduler lag", "dispatcher lag", "preemption round"}, s.chart("global: scheduler lag over time").Legend)
}

func TestAnInconclusiveComparisonShowsNoGain(t *testing.T) {
	study := comparison(folder.Axes{}, "global", "rwlock")
	quiet := store(t, study)
	assert.Contains(t, quiet.page, `"numeric good"`)

	s := store(t, changeRuns(study, func(s *sample.Sample) { s.Metrics[sample.OtherCPU] = 2 }))
	require.Equal(t, decide.Inconclusive, s.finding.Outcome)
	assert.Equal(t, "true", s.table("strategies-ranked").column("significant")[0])
	assert.NotContains(t, s.page, `"numeric good"`)
	assert.Equal(t, []string{"", "cannot tell"}, s.table("summary").column("answer"))
	assert.Contains(t, matches(markdownPattern, s.page)[1], "this order names no winner")
}

func TestASweepChartsTheQueueThatGaveOutAtAnyPoint(t *testing.T) {
	study := changeRuns(comparison(folder.Axes{Workers: []int{1, 4}}, "global", "rwlock"), func(s *sample.Sample) {
		if s.Strategy == "global" && s.Workers == 1 {
			overloadReaders(s)
			s.Behind = "" // as in a folder of the first release
		}
	})
	study.Parameters.Metric = sample.P99Lag
	assert.Equal(t, "p99 report latency by scheduler workers", matches(`<figcaption><h3>(.*?)</h3>`, store(t, study).page)[0])
}

func TestALongRunOutweighsShortOnesThatPassed(t *testing.T) {
	study := capacitySearch("global")
	search := &study.Searches[0]
	short := search.Probes[3]
	long := folder.Probe{Size: short.Size, Long: true, Sample: invented("global", folder.Point{Nodes: short.Size}, 0.01)}
	overloadReaders(&long.Sample)
	search.Probes, search.Sustained, search.Failed, search.LongWindow = append(search.Probes, short, short, long), 4000, 8000, 10
	s := store(t, study)
	assert.Equal(t, []string{"overloaded 1/1"}, s.table("p99-in-each-queue").column("verdict"))
	assert.Contains(t, s.chart("Lateness by size").Points, report.Point{Strategy: "global", X: 8000, Y: 0.91})
}

func TestACapacitySearchEndedByTheReaders(t *testing.T) {
	study := capacitySearch("global", "lockfree")
	probes := study.Searches[0].Probes
	overloadReaders(&probes[len(probes)-1].Sample)
	s := store(t, study)
	assert.Equal(t, table{
		{"strategy", "sustained-nodes", "failed-nodes", "ratio to global", "answer", "ended by"},
		{"global", "8000", "16000", "", "", "the scheduler"},
		{"lockfree", "16000", "32000", "2", "cannot tell", "the scheduler"},
	}, s.table("capacity-in-nodes"))
	assert.Equal(t, []string{"global", "16000"}, s.table("p99-in-each-queue")[1][:2])
	assert.Equal(t, []string{"lockfree", "global"}, s.chart("Size sustained").Rows)
	behind := s.pointAt("Lateness by size", "global", 16000)
	assert.Equal(t, "cross", behind.Shape)
	assert.Greater(t, behind.Y, 0.9)
	assert.Equal(t, "dot", s.pointAt("Lateness by size", "lockfree", 16000).Shape)
	assert.Equal(t, "ring", s.pointAt("Lateness by size", "lockfree", 32000).Shape)
	s.chart("global at 16,000 (overloaded): report latency over time")
}

func TestASweepOfForecastCores(t *testing.T) {
	s := store(t, forecastStudy())
	assert.InDelta(t, 4003.5, s.pointAt("Forecast: grants/s by cores", "global", 64).Y, 0.01)
	assert.InDelta(t, 64003.5, s.pointAt("Forecast: grants/s by cores", "lockfree", 64).Y, 0.01)
	limits := s.table("forecast-where-more-cores")
	assert.Equal(t, []string{"global", "4", "close"}, limits[1][:3])
	assert.Contains(t, limits[1][3], "the scheduler lock")
	assert.Equal(t, []string{"lockfree", "64", "better"}, limits[2][:3])
	assert.Contains(t, s.table("forecast-the-strategies")[1], "scheduler: Go's Mutex")
}

func TestATimelineIsNotDrawnAcrossAnEmptyStretch(t *testing.T) {
	s := store(t, changeRuns(comparison(folder.Axes{}, "global"), func(s *sample.Sample) {
		lag := s.Of(sample.Dispatcher)
		lag.Timeline = []sample.Slice{{At: 0, Lag: 0.01, Backlog: 800}, {At: 0.5}, {At: 1, Lag: 0.01, Backlog: 800}, {At: 1.5, Lag: 0.02, Backlog: 1}}
		s.Set(sample.Dispatcher, lag)
	}))
	assert.ElementsMatch(t, [][]float64{{0}, {1, 1.5}}, s.chart("global: dispatcher lag over time").Lines)
}

func TestLinesThatOverlapAreNamed(t *testing.T) {
	study := comparison(folder.Axes{Nodes: []int{1000, 2000}}, "global", "rwlock", "lockfree")
	const title = "p99 worst-queue lag by nodes"
	assert.NotContains(t, store(t, study).chart(title).Caption, "overlap")
	changeRuns(study, func(s *sample.Sample) {
		if s.Strategy == "global" || s.Strategy == "rwlock" {
			setLag(s, sample.Dispatcher, float64(s.Nodes)/1e4, behindTheScan)
		}
	})
	s := store(t, study)
	assert.Contains(t, s.chart(title).Caption, "the one beneath is drawn wider: global and rwlock.")
	assert.Contains(t, s.chart("Dispatcher lag by percentile").Caption, "global and rwlock")
}

func TestWhatIsSavedOfACapacityPageSaysThatItDoesNotRank(t *testing.T) {
	s := store(t, capacitySearch("global", "lockfree"))
	for _, name := range []string{"p99-in-each-queue", "every-run", "dispatcher-lag-by-percentile", "wait-by-lock"} {
		saved := svgText(t, s.files(name + `[^"]*\.svg`)[0])
		assert.Contains(t, saved, "do not rank it")
		assert.NotContains(t, saved, "is better")
	}
	assert.Regexp(t, `(?s)\*\*p99 in each queue\*\*[^<]*do not rank it`, s.page)
}
