package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
)

// afterComparison gives the command that would settle an open question, if there is one, and then advise.
func (r result) afterComparison() (next [][]string) {
	at := r.Point()
	if unforecast, _ := r.ownLocks(); unforecast != nil {
		at.ForecastCores = 0
		return r.asMeasured().command("compare", at, "--strategies", r.names(r.Strategies...), "--metric", string(r.Metric))
	}
	switch doubt := r.Ranking.Doubt; {
	case doubt.Kind == decide.AllOverloaded && !r.Parameters.ClosedLoop:
		next = r.command("capacity", at, "--strategies", r.names(r.Strategies...))
	case doubt.Count > 0 && r.Ranking.Outcome == decide.Inconclusive:
		next = r.again(doubt)
	}
	return append(next, r.advise(at)...)
}

func (r result) afterCapacity() [][]string {
	if unforecast, _ := r.ownLocks(); unforecast != nil {
		vary, maxLag := r.Searched()
		return r.asMeasured().command("capacity", folder.Point{}, "--strategies", r.names(r.Strategies...), "--vary", string(vary), "--max-lag", sample.Exact(maxLag))
	}
	return r.advise(folder.Point{})
}

func (r result) afterRun() [][]string {
	run := r.Samples[0]
	switch standing := r.Last().Rows[0].Standing(); {
	case standing == decide.NotForecast:
		return r.asMeasured().command("run", folder.Point{}, "--strategy", run.Strategy)
	case standing == decide.Invalid && run.Why.Window > 0:
		return r.command("run", folder.Point{}, input.Options{Strategy: run.Strategy, Duration: run.Why.Window}.Flags()...)
	case standing == decide.Invalid:
		return nil
	case standing == decide.Overloaded && !run.ClosedLoop && run.Strategy != sample.NoScheduler:
		return r.command("capacity", folder.Point{}, "--strategy", run.Strategy)
	case run.Strategy == sample.NoScheduler || r.Usual == nil || slices.Contains(r.Usual, run.Strategy):
		return r.command("compare", folder.Point{})
	}
	return r.command("compare", folder.Point{}, "--strategies", strings.Join(append(slices.Clone(r.Usual), run.Strategy), ","))
}

func (r result) afterAdvice() [][]string {
	a := r.Advice
	measure := func(flag, strategies string) [][]string {
		return r.asMeasured().command("capacity", folder.Point{}, flag, strategies, "--max-lag", sample.Exact(a.MaxLag))
	}
	switch r.Doubt.Kind {
	case decide.OwnLock:
		return measure("--strategy", a.Baseline.Strategy)
	case decide.Interrupted, decide.ChangesOpen:
		return nil
	case decide.NotTheScheduler:
		return r.repeat("run", a.Baseline)
	}
	next := r.afterRanking(a.With(folder.Gains))
	if i := slices.IndexFunc(a.Changes, func(c folder.Change) bool { return c.OwnLocks != nil }); i >= 0 && next != nil {
		next = append(next[:1], measure("--strategies", a.Baseline.Strategy+","+a.Changes[i].Strategy)...)
	}
	return next
}

// again is the same experiment with more samples, for the two strategies that it could not tell apart. They keep their order.
func (r result) again(doubt decide.Doubt) [][]string {
	two := slices.DeleteFunc(slices.Clone(r.Strategies), func(name string) bool { return !slices.Contains(doubt.About, name) })
	flags := []string{"--strategies", r.names(two...), "--metric", string(r.Metric), "--count", strconv.Itoa(doubt.Count)}
	if procs := cmp.Or(r.Point().Procs, r.Machine.Procs); !r.IsForecast() && procs > 0 && (procs != r.Machine.Cores || len(r.Axes.Procs) > 0) {
		flags = append(flags, "--procs", strconv.Itoa(procs))
	}
	next := r.command("compare", r.Point(), flags...)
	if next != nil && r.Parameters.Unmetered {
		next[0] = append(next[0], "--unmetered")
	}
	return next
}

// asMeasured is a copy from which to make commands that measure.
func (r result) asMeasured() result {
	measured := *r.Study
	measured.Parameters.ForecastCores = 0
	measured.Load = slices.DeleteFunc(slices.Clone(r.Load), func(flag string) bool { return strings.HasPrefix(flag, "--forecast-cores=") })
	return result{&measured, r.Decision}
}

// advise is the command that looks for what to change in the baseline. It forecasts, so it needs costs.
// It ranks changes by capacity, which a closed loop does not have: there a profile is the next step.
func (r result) advise(at folder.Point) [][]string {
	flags := []string{"--strategy", r.Strategies[0]}
	if r.Parameters.ClosedLoop {
		return r.command("run", at, append(flags, "--profile", "profiles")...)
	}
	if r.CostModel == nil {
		flags = append(flags, "--cost-model", "yarn")
	}
	if len(r.Searches) > 0 {
		flags = append(flags, "--max-lag", sample.Exact(r.Searches[0].MaxLag))
	}
	return r.command("advise", at, flags...)
}

// command is one for the study's load at a point, with flags and their values that replace the load's own.
func (r result) command(name string, at folder.Point, flags ...string) [][]string {
	at.ForecastCores = cmp.Or(at.ForecastCores, r.Parameters.ForecastCores)
	at.Procs = 0 // only compare has the flag
	for _, axis := range at.Axes() {
		flags = append(flags, "--"+string(axis), strconv.Itoa(axis.At(at)))
	}
	return r.withLoad(name, flags, nil)
}

// withLoad replaces some of the load's flags, and adds others. It has no command for an older folder, which did not store its load.
func (r result) withLoad(name string, replacing, added []string) [][]string {
	if r.Load == nil {
		return nil
	}
	args := []string{name}
	for _, setting := range r.Load {
		if flag, value, _ := strings.Cut(setting, "="); !slices.Contains(replacing, flag) {
			args = append(args, flag, value)
		}
	}
	return [][]string{slices.Concat(args, replacing, added)}
}

// names lists the strategies of some rows as --strategies takes them: global.2 is global again.
func (r result) names(labels ...string) string {
	var names []string
	for _, label := range labels {
		if name := strings.TrimSuffix(label, path.Ext(label)); slices.Contains(r.Strategies, name) {
			label = name
		}
		names = append(names, label)
	}
	return strings.Join(names, ",")
}

func (r result) afterRanking(gains []folder.Change) [][]string {
	a := r.Advice
	switch {
	case len(a.Path) > 0:
		return r.repeat("capacity", a.Reached())
	case len(gains) > 0 && len(a.Confirmed) == 0:
		return append(r.repeat("capacity", gains[0]), r.repeat("advise", a.Baseline, "--confirm")...)
	case len(gains) > 0 && a.Target > 0:
		return r.repeat("capacity", gains[0])
	case a.Target == 0 && a.Baseline.Nodes > 0:
		return r.repeat("advise", a.Baseline, "--target-nodes", fmt.Sprint(2*a.Baseline.Nodes))
	}
	return r.repeat("run", a.Baseline)
}

// repeat is a command for the study's load with a change. A changed cost adds to the load's flags, and the rest replace them.
func (r result) repeat(name string, change folder.Change, last ...string) [][]string {
	flags := []string{"--strategy", r.Strategies[0], "--forecast-cores", fmt.Sprint(r.Parameters.ForecastCores)}
	if name != "run" {
		flags = append(flags, "--max-lag", sample.Exact(r.Advice.MaxLag))
	}
	var costs []string
	for pair := range slices.Chunk(change.Flags, 2) {
		switch i := slices.Index(flags, pair[0]); {
		case strings.HasPrefix(pair[0], "--cost"):
			costs = append(costs, pair...)
		case i >= 0:
			copy(flags[i:], pair)
		default:
			flags = append(flags, pair...)
		}
	}
	return r.withLoad(name, flags, append(costs, last...))
}
