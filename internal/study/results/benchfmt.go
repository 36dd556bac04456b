package results

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"

	"golang.org/x/perf/benchfmt"
)

// WriteBench writes the study in Go's benchmark format, with one configuration, so that benchstat makes
// one table of it. Invalid samples are left out, and all those of a strategy that failed.
func (s *Study) WriteBench(w io.Writer) error {
	if err := s.writeHeader(w); err != nil {
		return err
	}
	lines := benchfmt.NewWriter(w)
	for _, result := range slices.Concat(s.sampleResults(), s.searchResults(), s.adviceResults()) {
		if err := lines.Write(result); err != nil {
			return err
		}
	}
	return nil
}

func (s *Study) writeHeader(w io.Writer) error {
	var header strings.Builder
	for _, setting := range s.Settings() {
		fmt.Fprintf(&header, "%s: %s\n", setting.Key, strings.Join(strings.Fields(setting.Value), " "))
	}
	vary, _ := s.searched()
	if vary != "" {
		unit := Search{Vary: vary}.unit()
		header.WriteString(sample.UnitLine(unit, sample.Higher))
		if s.IsForecast() { // the same seed gives the same size, so one search is enough for diff
			fmt.Fprintf(&header, "Unit %s assume=exact\n", unit)
		}
	}
	if _, err := io.WriteString(w, header.String()); err != nil || vary != "" {
		return err
	}
	return sample.WriteUnits(w)
}

// Setting is one fact about a study's machine or load.
type Setting struct{ Key, Value string }

// Settings lists the machine and the parameters, without those that are unset or swept.
func (s *Study) Settings() []Setting {
	m, p := s.Machine, s.Parameters
	fixed := func(value int, axis []int) string {
		if value == 0 || len(axis) > 0 {
			return ""
		}
		return strconv.Itoa(value)
	}
	var settings []Setting
	add := func(key, value string) {
		if value != "" {
			settings = append(settings, Setting{key, value})
		}
	}
	add("goos", m.OS)
	add("goarch", m.Arch)
	add("cpu", m.CPU)
	add("cores", fixed(m.Cores, nil))
	if s.IsForecast() {
		add("forecast-cores", fixed(p.ForecastCores, s.Axes.ForecastCores))
	} else {
		add("gomaxprocs", fixed(m.Procs, s.Axes.Procs))
	}
	add("go", m.GoVersion)
	add("seed", strconv.FormatUint(p.Seed, 10))
	if p.Duration > 0 && !p.ClosedLoop { // there it is only a bound
		add("duration", sample.Seconds(p.Duration))
	}
	if vary, maxLag := s.searched(); vary != "" {
		add("max-lag", sample.Seconds(maxLag))
		if len(s.Searches) > 0 && s.Searches[0].LongWindow > 0 {
			add("long-window", sample.Seconds(s.Searches[0].LongWindow))
		}
	} else {
		add("reservations", fixed(p.Reservations, s.Axes.Nodes))
	}
	add("workers", fixed(p.Workers, s.Axes.Workers))
	add("preempt-on", p.PreemptOn)
	if p.Speed != 0 {
		add("speed", fmt.Sprint(p.Speed))
	}
	if model := s.CostModel; model != nil {
		add("cost-model", model.Name)
		add("cost-source", model.Source)
		add("costs", sample.Sample{CostModel: model}.DeclaredCosts())
		if model.Asleep {
			add("cpu-costs-paid", "asleep")
		}
	}
	add("queues", p.Queues)
	add("trace", p.Trace)
	add("topology", p.Topology)
	if p.Unmetered {
		add("unmetered", "true")
	}
	for _, name := range slices.Sorted(maps.Keys(p.Other)) {
		add(name, p.Other[name])
	}
	return settings
}

// sampleResults goes strategy by strategy, because benchstat takes the first that it sees for the baseline.
func (s *Study) sampleResults() []*benchfmt.Result {
	var all []*benchfmt.Result
	for _, strategy := range append(slices.Clone(s.Strategies), sample.NoScheduler) {
		for _, point := range s.Axes.Points() {
			for _, measured := range s.SamplesOf(strategy, point) {
				if measured.Verdict == sample.Invalid || s.HasFailed(strategy, point) {
					continue
				}
				keys := Point{measured.Nodes, point.Workers, point.Procs, measured.ForecastCores}.keys()
				result := &benchfmt.Result{Name: []byte(sample.BenchName("Scenario", measured.Scenario, keys, strategy)), Iters: 1}
				for _, unit := range sample.Units() {
					if value, ok := measured.Metrics[unit]; ok {
						result.Values = append(result.Values, benchfmt.Value{Value: value, Unit: string(unit)})
					}
				}
				all = append(all, result)
			}
		}
	}
	return all
}

func (s *Study) searchResults() []*benchfmt.Result {
	var all []*benchfmt.Result
	for _, search := range s.Searches {
		if search.HasResult() {
			all = append(all, &benchfmt.Result{
				Name:   []byte(sample.BenchName("Capacity", s.Parameters.Scenario, Point{ForecastCores: s.Parameters.ForecastCores}.keys(), search.Strategy)),
				Iters:  1,
				Values: []benchfmt.Value{{Value: float64(search.Sustained), Unit: string(search.unit())}},
			})
		}
	}
	return all
}

// adviceResults has a line for the baseline and for each change, if the scheduler limited it.
func (s *Study) adviceResults() (all []*benchfmt.Result) {
	if s.Advice == nil {
		return nil
	}
	for _, c := range append([]Change{s.Advice.Baseline}, s.Advice.Changes...) {
		if c.Limit == SchedulerLimit {
			keys := append(Point{ForecastCores: s.Parameters.ForecastCores}.keys(), "change="+sample.Token(c.String()))
			all = append(all, &benchfmt.Result{
				Name:   []byte(sample.BenchName("Advice", s.Parameters.Scenario, keys, s.Strategies[0])),
				Iters:  1,
				Values: []benchfmt.Value{{Value: float64(c.Nodes), Unit: string(Search{Vary: VaryNodes}.unit())}},
			})
		}
	}
	return all
}
