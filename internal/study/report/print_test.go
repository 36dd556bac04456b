package report_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/loadgen/input"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// ladder has invented runs of four strategies, with a p99 for each in the dispatcher and at the scheduler's workers.
func ladder(dispatcher, scheduler [4]float64) *folder.Study {
	names := []string{"global", "preempt-goroutine", "rwlock", "lockfree"}
	study := comparison(folder.Axes{}, names...)
	study.CostModel = &sample.CostModel{Name: "yarn", Source: "measured"}
	return changeRuns(study, func(s *sample.Sample) {
		i := slices.Index(names, s.Strategy)
		if i < 0 {
			return
		}
		spread := 1 + float64(s.Seed)/200
		for _, station := range sample.Stations() {
			setLag(s, station, 0.0004*spread, behindTheScan)
		}
		setLag(s, sample.Dispatcher, dispatcher[i]*spread, behindTheScan)
		setLag(s, sample.Scheduler, scheduler[i]*spread, behindTheKills)
	})
}

func outcomes() map[string]*folder.Study {
	cured, even := [4]float64{0.03, 0.0005, 0.0007, 0.0006}, [4]float64{0.001, 0.001, 0.001, 0.001}
	winner := func() *folder.Study { return ladder(cured, [4]float64{0.042, 0.043, 0.036, 0.017}) }
	capacity := capacitySearch("global", "rwlock", "lockfree", "mine")
	run := winner()
	run.Strategies, run.Samples, run.Count = run.Strategies[:1], run.Samples[:1], 0
	return map[string]*folder.Study{
		"winner": winner(),
		"tie":    ladder(cured, [4]float64{0.04, 0.041, 0.04, 0.0405}),
		"inconclusive": changeRuns(ladder(even, [4]float64{0.01, 0.009, 0.0095, 0.008}), func(s *sample.Sample) {
			if s.Strategy != sample.NoScheduler {
				setLag(s, sample.Scheduler, s.Metrics[sample.P99SchedLag]*float64(1+(int(s.Seed)+len(s.Strategy))%4), behindTheKills)
			}
		}),
		"overloaded": changeRuns(ladder(even, [4]float64{1.9, 1.8, 1.2, 0.6}), func(s *sample.Sample) {
			s.Verdict, s.Behind = sample.Overloaded, sample.Scheduler
		}),
		"sweep":    readersStudy(),
		"forecast": forecastStudy(),
		"capacity": capacity,
		"run":      run,
	}
}

func show(screen *terminal.Screen, study *folder.Study, verbose bool) (next [][]string) {
	if len(study.Samples) == 1 {
		return report.PrintRun(screen, study, verbose)
	}
	return report.Print(screen, study, verbose)
}

func printed(t *testing.T, study *folder.Study, verbose bool) string {
	var out strings.Builder
	screen := terminal.New(&out, false)
	next := show(screen, study, verbose)
	screen.Gap()
	screen.Next(next...)
	require.NoError(t, screen.Flush())
	for line := range strings.Lines(out.String()) {
		assert.LessOrEqual(t, uniseg.StringWidth(line), terminal.Width, line)
	}
	return out.String()
}

func assertGolden(t *testing.T, name string, study *folder.Study) {
	study.Load = &input.Options{Scenario: "preemption-storm"}
	got, golden := printed(t, study, false), filepath.Join("testdata", name+".txt")
	if *update {
		require.NoError(t, os.WriteFile(golden, []byte(got), 0o600))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, string(want), got)
	assert.Less(t, strings.Count(got, "\n"), 35, "with room for the report's path")
}

func TestEachOutcomeAsItIsPrinted(t *testing.T) {
	for name, study := range outcomes() {
		t.Run(name, func(t *testing.T) {
			assertGolden(t, name, study)
			assert.Contains(t, printed(t, study, true), "Why it waited")
		})
	}
}

func TestAwkwardNamesFitTheScreen(t *testing.T) {
	study := awkwardStudy()
	study.Load = &input.Options{Scenario: strings.Repeat(awkward, 3)}
	assert.NotContains(t, printed(t, study, true), "\x01")
}
