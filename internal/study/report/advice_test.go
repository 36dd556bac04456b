package report_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

// adviceStudy has invented sizes for a baseline of 1,000 nodes.
func adviceStudy(edit func(*results.Advice)) *results.Study {
	advice := &results.Advice{
		MaxLag: 1, Seeds: []uint64{1, 2},
		Baseline: results.Change{Strategy: "global", Nodes: 1000, Ending: results.Ending{Limit: results.SchedulerLimit, Bottleneck: "propose (scheduler lock)"}},
		Changes: []results.Change{
			change(results.OtherStrategy, "lockfree", 1470, "--strategy", "lockfree"),
			change(results.Faster, "propose", 1120, "--cost-scale", "propose=0.5"),
			change(results.Unlock, "cluster-report", 1060, "--cost-under", "cluster-report=none"),
			change(results.OtherStrategy, "fair", 1000, "--strategy", "fair"),
			change(results.OtherLane, "", 1000, "--preempt-on", "goroutine"),
			change(results.OtherLane, "", 1000, "--preempt-on", "scheduler"),
			change(results.MoreCores, "", 1000, "--forecast-cores", "16"),
			change(results.Flat, "propose", 1000, "--cost-flat", "propose"),
			change(results.Faster, "heartbeat", 1000, "--cost-scale", "heartbeat=0.5"),
			change(results.MoreWorkers, "", 800, "--workers", "8"),
		},
	}
	edit(advice)
	study := comparison(results.Axes{}, "global")
	study.Samples, study.Advice, study.Parameters.ForecastCores = nil, advice, 8
	study.CostModel = &sample.CostModel{Name: "yarn", Source: "measured"}
	return study
}

func change(kind results.Kind, subject string, nodes int, flags ...string) results.Change {
	c := results.Change{
		Kind: kind, Operation: subject, Nodes: nodes, Gain: float64(nodes) / 1000, Effect: results.NoGain, Flags: flags,
		Ending: results.Ending{Limit: results.SchedulerLimit, Bottleneck: "plan-step (membership lock)"},
	}
	if kind == results.OtherStrategy {
		c.Strategy, c.Operation = subject, ""
	}
	if nodes > 1000 {
		c.Effect = results.Gains
	} else if nodes < 1000 {
		c.Effect = results.Loses
	}
	return c
}

func addPath(a *results.Advice) {
	a.Target = 2700
	a.Path = []results.Change{
		change(results.OtherStrategy, "lockfree", 1470, "--strategy", "lockfree"),
		change(results.Flat, "plan-step", 1470, "--strategy", "lockfree", "--cost-flat", "plan-step"),
		change(results.MoreWorkers, "", 2860, "--strategy", "lockfree", "--cost-flat", "plan-step", "--workers", "8"),
	}
	a.Path[1].WithNext = true
}

func adviceOutcomes() map[string]*results.Study {
	measured := func(low, high int) results.Search {
		return results.Search{Vary: results.VaryNodes, Sustained: low, Failed: high, Ending: results.Ending{Limit: results.SchedulerLimit}}
	}
	return map[string]*results.Study{
		"advice":      adviceStudy(func(*results.Advice) {}),
		"advice-path": adviceStudy(addPath),
		"advice-unreachable": adviceStudy(func(a *results.Advice) {
			addPath(a)
			a.Target, a.Obstacle = 5000, "plan-step (membership lock), even with every change that is left"
		}),
		"advice-confirmed": adviceStudy(func(a *results.Advice) {
			a.Confirmed = []results.Confirmation{
				{Forecast: a.Baseline, Cores: 2, Measured: measured(840, 1000)}, {Forecast: a.Changes[0], Cores: 2, Measured: measured(1470, 1750)},
			}
		}),
		"advice-unranked": adviceStudy(func(a *results.Advice) {
			for i := range 3 {
				c := &a.Changes[i]
				c.Effect, c.Limit, c.Bottleneck, c.Reason = results.Unranked, results.InvalidLimit, "", "at 1,500 nodes, no container was preempted"
			}
		}),
		"advice-invalid": adviceStudy(func(a *results.Advice) {
			a.Changes = nil
			a.Baseline = results.Change{Strategy: "global", Nodes: 1000, Ending: results.Ending{Limit: results.InvalidLimit, Reason: "at 1,030 nodes, no container was preempted"}}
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
