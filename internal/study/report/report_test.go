package report_test

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
)

func eachSample(change func(*sample.Sample)) func(*folder.Study) {
	return func(study *folder.Study) { changeRuns(study, change) }
}

func TestEachKindOfStudyGetsItsSections(t *testing.T) {
	const details = " queues charts spread time locks usage load setup"
	for name, test := range map[string]struct {
		study      *folder.Study
		change     func(*folder.Study)
		sections   string
		has, lacks []string
	}{
		"comparison": {
			sections: "summary" + details,
			has:      []string{"Waves of work", "the first one", "no added costs", "| 25.0% | 2,000 |", "| mine | 2,700 | 300 | 20 | 45 |"},
			lacks:    []string{"orecast", "An overloaded strategy", "does not have every queue"},
		},
		"one strategy": {study: comparison(folder.Axes{}, "rwlock"), sections: "summary" + details, lacks: []string{"vs rwlock", `class="outcome`}},
		"a cost model": {
			change: func(s *folder.Study) {
				s.CostModel = &sample.CostModel{Name: "ours.yaml", Source: "fitted", Description: "From last week.", Asleep: true,
					Costs: []sample.Cost{{Op: "submit", CPU: 2e-4, Block: 2e-3, Each: 1e-6, Under: "application"}}}
				s.Samples[0].Metrics[sample.BlockError], s.Samples[1].Metrics[sample.BlockError], s.Samples[2].Metrics[sample.BlockError] = 0.01, -0.2, 0.03
			},
			sections: "summary queues charts spread time locks usage load costs setup",
			has: []string{"fitted costs (ours.yaml) paid asleep", "from ours.yaml, and were fitted to a known result, not measured. From last week.",
				"| submit | 200 µs | 1 µs | 2 ms | application |", "+3.0% of what was declared in the middle run, and by -20.0% in the worst"},
		},
		"a folder with only the dispatcher's timeline": {
			change: eachSample(func(s *sample.Sample) {
				overloadReaders(s)
				s.Lags = map[sample.Station]sample.Lag{sample.Dispatcher: s.Of(sample.Dispatcher), sample.Scheduler: {Blame: s.Of(sample.Scheduler).Blame}}
				s.Usage, s.Offered, s.Behind = nil, sample.Offered{}, ""
			}),
			sections: "summary queues charts time locks load setup",
			has:      []string{"every queue's timeline", "every queue's blame", "global (overloaded): dispatcher lag over time", "global: scheduler lag"}, lacks: []string{"Load offered"},
		},
		"interrupted at once": {
			change:   func(s *folder.Study) { s.Complete, s.Samples = false, nil },
			sections: "summary load setup", lacks: []string{"<svg"},
		},
		"all zero and unmetered": {
			change: eachSample(func(s *sample.Sample) {
				*s = sample.Sample{
					Strategy: s.Strategy, Metrics: map[sample.Unit]float64{sample.P99Lag: 0},
					Lags: map[sample.Station]sample.Lag{sample.Dispatcher: {Curve: []sample.Quantile{{Percentile: 99}}, Timeline: []sample.Slice{{}}}},
				}
			}),
			sections: "summary queues charts spread time load setup", has: []string{"≤ 100 ns"}, lacks: []string{"preemption round"},
		},
		"a sweep of three axes": {
			study:    comparison(folder.Axes{Nodes: []int{1000, 9000, 8900}, Workers: []int{1, 2}, Procs: []int{2, 4}}, strategies[:3]...),
			sections: "summary scaling" + details,
			has:      []string{"p99 dispatcher lag by nodes", "p99 dispatcher lag by scheduler workers", "p99 dispatcher lag by GOMAXPROCS", "At 2 scheduler workers and GOMAXPROCS 4.", ">9,000</text>"},
			lacks:    []string{">8,900</text>"}, // it would run into 9,000
		},
		"capacity": {study: capacitySearch(strategies...), sections: "summary capacity" + details, has: []string{"8,000 to 16,000 nodes", "global at 16,000"}},
		"capacity that was never reached": {
			study: capacitySearch("global"),
			change: func(s *folder.Study) {
				search := &s.Searches[0]
				search.Limit, search.Failed, search.Probes = folder.MemoryLimit, 0, search.Probes[:4]
			},
			sections: "summary capacity" + details, has: []string{"global (at least)"}, lacks: []string{"A range runs", "the limit is in here"},
		},
		"capacity before its first run": {
			study:    capacitySearch("global"),
			change:   func(s *folder.Study) { s.Searches[0] = folder.Search{Strategy: "global", Vary: folder.VaryNodes} },
			sections: "summary capacity load setup", has: []string{"an interruption"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			study := test.study
			if study == nil {
				study = comparison(folder.Axes{}, strategies...)
			}
			if test.change != nil {
				test.change(study)
			}
			s := store(t, study)
			page := html.UnescapeString(regexp.MustCompile(`base64,[^"]*`).ReplaceAllString(s.page, ""))
			assert.Equal(t, strings.Fields(test.sections), matches(`<section id="(\w+)"`, page))
			header, _, _ := strings.Cut(page, "</header>")
			for _, sentence := range slices.Concat(s.finding.Answer, s.finding.Warnings, s.finding.Details) {
				assert.True(t, strings.Contains(header, sentence), "the header lacks %q", sentence)
			}
			for _, text := range test.has {
				assert.True(t, strings.Contains(page, text), "lacks %q", text)
			}
			for _, text := range append(test.lacks, "NaN", "Inf", "ZgotmplZ") {
				assert.False(t, strings.Contains(page, text), "has %q", text)
			}
		})
	}
}

func TestAFolderOfTheFirstReleaseGivesAWholePage(t *testing.T) {
	study, err := folder.Load("../../../cmd/rmbench/cli/testdata/version1")
	require.NoError(t, err)
	s := store(t, study)
	assert.Subset(t, matches(`<section id="(\w+)"`, s.page), strings.Fields("queues charts spread time locks setup"))
	assert.Subset(t, s.table("strategies-ranked").column("strategy"), study.Strategies)
}

func TestUseIsChartedAgainstTheGuarantee(t *testing.T) {
	s := store(t, comparison(folder.Axes{}, "global", "rwlock", "lockfree"))
	chart := s.chart("Use of root.batch")
	assert.Equal(t, []string{"lockfree", "global", "guarantee", "lost containers to preemption"}, chart.Legend)
	assert.Equal(t, []report.Point{{Strategy: "lockfree", X: 1, Y: 0.6, Shape: "triangle"}, {Strategy: "global", X: 1, Y: 0.6, Shape: "triangle"}},
		slices.DeleteFunc(chart.Points, func(p report.Point) bool { return p.Shape == "" }))
}

func TestAForecastHasOnlyTheFlameGraphOfLag(t *testing.T) {
	study, dir := forecastStudy(), t.TempDir()
	addProfiles(t, study, dir)
	page := render(t, study, dir)
	assert.Equal(t, []string{"Lag"}, matches(`<iframe title="([^"]+)"`, page))
	assert.Empty(t, matches(`(\S+) is not in the result folder`, page))
}

func TestAStrategyKeepsAColorOfItsOwn(t *testing.T) {
	colorsOf := func(page, name string) []string {
		return slices.Compact(matches(`color: (#\w+)"></i>`+name+`<`, page))
	}
	page := render(t, comparison(folder.Axes{}, strategies...), t.TempDir())
	taken := map[string]bool{}
	for _, name := range strategies {
		colors := colorsOf(page, name)
		require.Len(t, colors, 1, name)
		assert.True(t, strings.Contains(page, "stroke:"+colors[0]), "%s is in no chart", name)
		taken[colors[0]] = true
	}
	assert.Len(t, taken, len(strategies))
	alone := render(t, comparison(folder.Axes{}, "rwlock"), t.TempDir())
	assert.Equal(t, colorsOf(page, "rwlock"), colorsOf(alone, "rwlock"))
}

func TestUsersNamesStayText(t *testing.T) {
	study, dir := awkwardStudy(), t.TempDir()
	addProfiles(t, study, dir)
	page := render(t, study, dir)
	assert.Equal(t, 1, strings.Count(page, "<script"))
	assert.Zero(t, strings.Count(page, "<img")+strings.Count(page, "<b>b"))
	assert.Equal(t, strings.Count(page, "<svg"), strings.Count(page, "</svg>"))
	assert.Equal(t, "rmbench: "+awkward, matches(`<title>(.*)</title>`, page)[0])
}

func TestAMissingOrDamagedProfileCostsOnlyItsOwnGraph(t *testing.T) {
	study, dir := comparison(folder.Axes{}, "global"), t.TempDir()
	addProfiles(t, study, dir)
	require.NoError(t, os.Remove(filepath.Join(dir, "profiles/0/cpu.pprof")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "profiles/0/heap.pprof"), []byte("notes"), 0o600))
	page := render(t, study, dir)
	assert.Equal(t, []string{"Lag", "Lock holders", "Lock waiters"}, matches(`<iframe title="([^"]+)"`, page))
	notices := matches(`<p class="notice">(.*?)</p>`, page)
	require.Len(t, notices, 2)
	assert.Contains(t, notices[0], "profiles/0/cpu.pprof is not in the result folder")
	assert.Contains(t, notices[1], "heap.pprof: expected a pprof profile")
}

func TestABadStudyLeavesTheEarlierPage(t *testing.T) {
	dir := t.TempDir()
	require.ErrorContains(t, report.Write(dir), folder.StudyFile)
	before := render(t, comparison(folder.Axes{}, "global"), dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, folder.StudyFile), []byte(`{"version": 99}`), 0o600))
	require.ErrorContains(t, report.Write(dir), "version is 99")
	after, err := os.ReadFile(filepath.Join(dir, folder.ReportFile))
	require.NoError(t, err)
	assert.Equal(t, before, string(after))
}
