package results

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// afterComparison gives the command that would settle an open question, if there is one, and then advise.
func (s *Study) afterComparison(t Table) (next [][]string) {
	r := t.rank()
	switch {
	case t.AllOverloaded() && !s.Parameters.ClosedLoop:
		next = s.command("capacity", t.Point, "--strategies", s.names(s.Strategies...))
	case len(r.undecided) > 0 && len(r.beaten) == 0:
		if p := t.decisive(r); p.doubt == nil {
			next = s.again(t, p)
		}
	}
	return append(next, s.advise(t.Point)...)
}

// again is the same experiment with more samples, for the two strategies that it could not tell apart. They keep their order.
func (s *Study) again(t Table, p pair) [][]string {
	two := slices.DeleteFunc(slices.Clone(s.Strategies), func(name string) bool { return name != p.best.Strategy && name != p.other.Strategy })
	flags := []string{"--strategies", s.names(two...), "--metric", string(t.Headline), "--count", strconv.Itoa(p.moreSamples())}
	if procs := cmp.Or(t.Point.Procs, s.Machine.Procs); !s.IsForecast() && procs > 0 && (procs != s.Machine.Cores || len(s.Axes.Procs) > 0) {
		flags = append(flags, "--procs", strconv.Itoa(procs))
	}
	next := s.command("compare", t.Point, flags...)
	if next != nil && s.Parameters.Unmetered {
		next[0] = append(next[0], "--unmetered")
	}
	return next
}

// compareWith is a comparison that has the strategy of a single run.
func (s *Study) compareWith(strategy string) [][]string {
	if strategy == sample.NoScheduler || s.Usual == nil || slices.Contains(s.Usual, strategy) {
		return s.command("compare", Point{})
	}
	return s.command("compare", Point{}, "--strategies", strings.Join(append(slices.Clone(s.Usual), strategy), ","))
}

// advise is the command that looks for what to change in the baseline. It forecasts, so it needs costs.
// It ranks changes by capacity, which a closed loop does not have: there a profile is the next step.
func (s *Study) advise(at Point) [][]string {
	flags := []string{"--strategy", s.Strategies[0]}
	if s.Parameters.ClosedLoop {
		return s.command("run", at, append(flags, "--profile", "profiles")...)
	}
	if s.CostModel == nil {
		flags = append(flags, "--cost-model", "yarn")
	}
	if len(s.Searches) > 0 {
		flags = append(flags, "--max-lag", sample.Exact(s.Searches[0].MaxLag))
	}
	return s.command("advise", at, flags...)
}

// command is one for the study's load at a point, with flags and their values that replace the load's own.
func (s *Study) command(name string, at Point, flags ...string) [][]string {
	at.ForecastCores = cmp.Or(at.ForecastCores, s.Parameters.ForecastCores)
	at.Procs = 0 // only compare has the flag
	for _, axis := range at.Axes() {
		flags = append(flags, "--"+axis.Key, strconv.Itoa(axis.At(at)))
	}
	return s.withLoad(name, flags, nil)
}

// withLoad replaces some of the load's flags, and adds others. It has no command for an older folder, which did not store its load.
func (s *Study) withLoad(name string, replacing, added []string) [][]string {
	if s.Load == nil {
		return nil
	}
	args := []string{name}
	for _, setting := range s.Load {
		if flag, value, _ := strings.Cut(setting, "="); !slices.Contains(replacing, flag) {
			args = append(args, flag, value)
		}
	}
	return [][]string{slices.Concat(args, replacing, added)}
}

// names lists the strategies of some rows as --strategies takes them: global.2 is global again.
func (s *Study) names(labels ...string) string {
	var names []string
	for _, label := range labels {
		if name := strings.TrimSuffix(label, path.Ext(label)); slices.Contains(s.Strategies, name) {
			label = name
		}
		names = append(names, label)
	}
	return strings.Join(names, ",")
}
