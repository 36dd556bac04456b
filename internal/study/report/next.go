package report

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
)

// command is one to try next: an edit of the study's load, and the command's own settings, zero where not given.
type command struct {
	name       string
	load       input.Options
	strategies []string
	metric     sample.Unit
	vary       folder.Dimension
	// maxLag is in seconds.
	maxLag               float64
	count, procs, target int
	confirm              bool
}

// args is the command line, without the program's name.
func (c command) args() []string {
	load := c.load
	load.Strategy = "" // it reads better after the load, beside the command's own flags
	args := append([]string{c.name}, load.Flags()...)
	add := func(given bool, flag ...string) {
		if given {
			args = append(args, flag...)
		}
	}
	add(c.load.Strategy != "", "--strategy", c.load.Strategy)
	add(c.strategies != nil, "--strategies", strings.Join(c.strategies, ","))
	add(c.metric != "", "--metric", string(c.metric))
	add(c.count > 0, "--count", strconv.Itoa(c.count))
	add(c.procs > 0, "--procs", strconv.Itoa(c.procs))
	add(c.vary != "", "--vary", string(c.vary))
	add(c.maxLag > 0, "--max-lag", sample.Exact(c.maxLag))
	add(c.target > 0, "--target-nodes", strconv.Itoa(c.target))
	add(c.confirm, "--confirm")
	return args
}

// commandLines are none for an older folder, which did not store its load.
func (r result) commandLines(commands []command) (lines [][]string) {
	if r.Load == nil {
		return nil
	}
	for _, c := range commands {
		lines = append(lines, c.args())
	}
	return lines
}

// given is the load as the user gave it. It is empty for an older folder.
func (r result) given() input.Options { return *cmp.Or(r.Load, &input.Options{}) }

// loadWith is the load at the point that the ruling is about, with some edits.
func (r result) loadWith(edits ...input.Options) input.Options {
	at := r.Point()
	point := input.Options{Nodes: at.Nodes, Workers: at.Workers, ForecastCores: cmp.Or(at.ForecastCores, r.Parameters.ForecastCores)}
	return r.given().With(point).With(edits...)
}

// loadOf is the load under one strategy, with some edits.
func (r result) loadOf(strategy string, edits ...input.Options) input.Options {
	return r.loadWith(input.Options{Strategy: strategy}).With(edits...)
}

func measured(load input.Options) input.Options {
	load.ForecastCores = 0
	return load
}

// afterComparison gives the command that would settle an open question, if there is one, and then advise.
func (r result) afterComparison() []command {
	unforecast, _ := r.ownLocks()
	switch doubt := r.Ranking.Doubt; {
	case unforecast != nil:
		return []command{{name: "compare", load: measured(r.loadWith()), strategies: r.names(r.Strategies), metric: r.Metric}}
	case doubt.Kind == decide.AllOverloaded && !r.Parameters.ClosedLoop:
		return []command{{name: "capacity", load: r.loadWith(), strategies: r.names(r.Strategies)}, r.advise()}
	case doubt.Count > 0 && r.Ranking.Outcome == decide.Inconclusive:
		return []command{r.again(doubt), r.advise()}
	}
	return []command{r.advise()}
}

// again is the same experiment with more samples, for the two strategies that it could not tell apart. They keep their order.
func (r result) again(doubt decide.Doubt) command {
	two := slices.DeleteFunc(slices.Clone(r.Strategies), func(name string) bool { return !slices.Contains(doubt.About, name) })
	c := command{name: "compare", load: r.loadWith(input.Options{Unmetered: r.Parameters.Unmetered}), strategies: r.names(two), metric: r.Metric, count: doubt.Count}
	if procs := cmp.Or(r.Point().Procs, r.Machine.Procs); !r.IsForecast() && (procs != r.Machine.Cores || len(r.Axes.Procs) > 0) {
		c.procs = procs
	}
	return c
}

// advise is the command that looks for what to change in the baseline. It forecasts, so it needs costs.
// It ranks changes by capacity, which a closed loop does not have: there a profile is the next step.
func (r result) advise() command {
	load := r.loadOf(r.Strategies[0])
	if r.Parameters.ClosedLoop {
		load.Profile = "profiles"
		return command{name: "run", load: load}
	}
	if r.CostModel == nil {
		load.CostModel = "yarn"
	}
	_, maxLag := r.Searched()
	return command{name: "advise", load: load, maxLag: maxLag}
}

// names are the strategies of some rows as --strategies takes them: global.2 is global again.
func (r result) names(labels []string) (names []string) {
	for _, label := range labels {
		if name := strings.TrimSuffix(label, path.Ext(label)); slices.Contains(r.Strategies, name) {
			label = name
		}
		names = append(names, label)
	}
	return names
}

func (r result) afterCapacity() []command {
	if unforecast, _ := r.ownLocks(); unforecast != nil {
		vary, maxLag := r.Searched()
		return []command{{name: "capacity", load: measured(r.loadWith()), strategies: r.Strategies, vary: vary, maxLag: maxLag}}
	}
	return []command{r.advise()}
}

func (r result) afterRun() []command {
	run := r.Samples[0]
	isScheduler := run.Strategy != sample.NoScheduler
	switch standing := r.Last().Rows[0].Standing(); {
	case standing == decide.NotForecast:
		return []command{{name: "run", load: measured(r.loadOf(run.Strategy))}}
	case standing == decide.Invalid && run.Why.Window > 0:
		return []command{{name: "run", load: r.loadOf(run.Strategy, input.Options{Duration: run.Why.Window})}}
	case standing == decide.Invalid:
		return nil
	case standing == decide.Overloaded && !run.ClosedLoop && isScheduler:
		return []command{{name: "capacity", load: r.loadOf(run.Strategy)}}
	case isScheduler && r.Usual != nil && !slices.Contains(r.Usual, run.Strategy):
		return []command{{name: "compare", load: r.loadWith(), strategies: append(slices.Clone(r.Usual), run.Strategy)}}
	}
	return []command{{name: "compare", load: r.loadWith()}}
}

func (r result) afterAdvice() []command {
	a, load := r.Advice, r.loadOf(r.Strategies[0])
	switch r.Doubt.Kind {
	case decide.OwnLock:
		return []command{{name: "capacity", load: measured(load), maxLag: a.MaxLag}}
	case decide.Interrupted, decide.ChangesOpen:
		return nil
	case decide.NotTheScheduler:
		return []command{{name: "run", load: load}}
	}
	next := afterRanking(a, load)
	if i := slices.IndexFunc(a.Changes, func(c folder.Change) bool { return c.OwnLocks != nil }); i >= 0 {
		both := []string{a.Baseline.Strategy, a.Changes[i].Strategy}
		next = append(next[:1], command{name: "capacity", load: measured(r.loadWith()), strategies: both, maxLag: a.MaxLag})
	}
	return next
}

func afterRanking(a *folder.Advice, load input.Options) []command {
	capacity := func(c folder.Change) command {
		return command{name: "capacity", load: load.With(c.Edits...), maxLag: a.MaxLag}
	}
	switch gains := a.With(folder.Gains); {
	case len(a.Path) > 0:
		return []command{capacity(a.Reached())}
	case len(gains) > 0 && len(a.Confirmed) == 0:
		return []command{capacity(gains[0]), {name: "advise", load: load, maxLag: a.MaxLag, confirm: true}}
	case len(gains) > 0 && a.Target > 0:
		return []command{capacity(gains[0])}
	case a.Target == 0 && a.Baseline.Nodes > 0:
		return []command{{name: "advise", load: load, maxLag: a.MaxLag, target: 2 * a.Baseline.Nodes}}
	}
	return []command{{name: "run", load: load}}
}
