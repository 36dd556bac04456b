package report_test

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
)

// adviceStudy has invented sizes for a baseline of 1,000 nodes.
func adviceStudy(edit func(*folder.Advice)) *folder.Study {
	advice := &folder.Advice{
		MaxLag: 1, Seeds: []uint64{1, 2},
		Baseline: folder.Change{Strategy: "global", Nodes: 1000, Ending: heldBy("propose", "scheduler")},
		Changes: []folder.Change{
			change(folder.OtherStrategy, "lockfree", 1470, "--strategy", "lockfree"),
			change(folder.Faster, "propose", 1120, "--cost-scale", "propose=0.5"),
			change(folder.Unlock, "cluster-report", 1060, "--cost-under", "cluster-report=none"),
			change(folder.OtherStrategy, "fair", 1000, "--strategy", "fair"),
			change(folder.OtherLane, "", 1000, "--preempt-on", "goroutine"),
			change(folder.OtherLane, "", 1000, "--preempt-on", "scheduler"),
			change(folder.MoreCores, "", 1000, "--forecast-cores", "16"),
			change(folder.Flat, "propose", 1000, "--cost-flat", "propose"),
			change(folder.Faster, "heartbeat", 1000, "--cost-scale", "heartbeat=0.5"),
			change(folder.MoreWorkers, "", 800, "--workers", "8"),
		},
	}
	edit(advice)
	study := comparison(folder.Axes{}, "global")
	study.Samples, study.Advice, study.Parameters.ForecastCores = nil, advice, 8
	study.CostModel = &sample.CostModel{Name: "yarn", Source: "measured"}
	return study
}

// parsed is for the flags of fixtures.
func parsed(flags ...string) input.Options {
	options, err := input.Parse(flags)
	if err != nil {
		panic(err)
	}
	return options
}

func heldBy(operation, lock string) folder.Ending {
	end := folder.Ending{Limit: folder.SchedulerLimit}
	end.Blame(folder.Culprit{Kind: folder.Holder, Operation: operation, Lock: lock})
	return end
}

func change(kind folder.Kind, subject string, nodes int, flags ...string) folder.Change {
	c := folder.Change{
		Kind: kind, Operation: subject, Nodes: nodes, Gain: float64(nodes) / 1000, Effect: folder.NoGain,
		Ending: heldBy("plan-step", "membership"),
	}
	for pair := range slices.Chunk(flags, 2) {
		c.Edits = append(c.Edits, parsed(pair...))
	}
	if kind == folder.OtherStrategy {
		c.Strategy, c.Operation = subject, ""
	}
	if nodes > 1000 {
		c.Effect = folder.Gains
	} else if nodes < 1000 {
		c.Effect = folder.Loses
	}
	return c
}

func addPath(a *folder.Advice) {
	a.Target = 2700
	a.Path = []folder.Change{
		change(folder.OtherStrategy, "lockfree", 1470, "--strategy", "lockfree"),
		change(folder.Flat, "plan-step", 1470, "--strategy", "lockfree", "--cost-flat", "plan-step"),
		change(folder.MoreWorkers, "", 2860, "--strategy", "lockfree", "--cost-flat", "plan-step", "--workers", "8"),
	}
	a.Path[1].WithNext = true
}

func adviceOutcomes() map[string]*folder.Study {
	measured := func(low, high int) folder.Search {
		return folder.Search{Vary: folder.VaryNodes, Sustained: low, Failed: high, Ending: folder.Ending{Limit: folder.SchedulerLimit}}
	}
	return map[string]*folder.Study{
		"advice":      adviceStudy(func(*folder.Advice) {}),
		"advice-path": adviceStudy(addPath),
		"advice-unreachable": adviceStudy(func(a *folder.Advice) {
			addPath(a)
			a.Target, a.Obstacle = 5000, "plan-step (membership lock), even with every change that is left"
		}),
		"advice-confirmed": adviceStudy(func(a *folder.Advice) {
			a.Confirmed = []folder.Confirmation{
				{Forecast: a.Baseline, Cores: 2, Measured: measured(840, 1000)}, {Forecast: a.Changes[0], Cores: 2, Measured: measured(1470, 1750)},
			}
		}),
		"advice-unranked": adviceStudy(func(a *folder.Advice) {
			for i := range 3 {
				c := &a.Changes[i]
				c.Effect, c.Ending = folder.Unranked, folder.Ending{Limit: folder.InvalidLimit, Reason: "at 1,500 nodes, no container was preempted"}
			}
		}),
		"advice-invalid": adviceStudy(func(a *folder.Advice) {
			a.Changes = nil
			a.Baseline = folder.Change{Strategy: "global", Nodes: 1000, Ending: folder.Ending{Limit: folder.InvalidLimit, Reason: "at 1,030 nodes, no container was preempted"}}
		}),
	}
}

func TestAdviceAsItIsPrinted(t *testing.T) {
	for name, study := range adviceOutcomes() {
		t.Run(name, func(t *testing.T) {
			assertGolden(t, name, study)
			assert.Contains(t, printed(t, study, true), "2 seeds")
			assert.Contains(t, render(t, study, t.TempDir()), "In this forecast")
		})
	}
}

func TestThePageOfAdviceFitsAPhone(t *testing.T) {
	dir := t.TempDir()
	render(t, adviceStudy(addPath), dir)
	b := openTab(t, dir)
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(360, 800)))
	assert.Empty(t, b.cutOff(t, ".lead tbody th, .lead td, #path svg, #ranking svg"))
	assert.Equal(t, 2, evaluate[int](t, b, `document.querySelectorAll('figure svg').length`))
}
