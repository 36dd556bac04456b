package results

import (
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"
)

var (
	unsafeInToken = regexp.MustCompile(`[^\pL\pN._-]+|^\.+`)
	procsSuffix   = regexp.MustCompile(`-(\d+)$`)
)

// Token makes a user's name safe as one part of a benchmark name or of a path.
func Token(name string) string {
	if name == "" {
		return "_"
	}
	// Readers of the format take a final -16 for GOMAXPROCS.
	return procsSuffix.ReplaceAllString(unsafeInToken.ReplaceAllString(name, "_"), "_$1")
}

// BenchName names a benchmark, without the word Benchmark: Scenario/scenario=steady/nodes=2700/strategy=global.
func BenchName(scenario string, nodes int, strategy string) string {
	return benchName("Scenario", scenario, Point{Nodes: nodes}.keys(), strategy)
}

func benchName(function, scenario string, keys []string, strategy string) string {
	parts := append([]string{function, "scenario=" + Token(scenario)}, keys...)
	return strings.Join(append(parts, "strategy="+Token(strategy)), "/")
}

// WriteUnits writes the lines that tell readers of the benchmark format which way each unit is better.
func WriteUnits(w io.Writer) error {
	var lines strings.Builder
	for _, info := range units {
		if info.better != Neither {
			lines.WriteString(unitLine(info.unit, info.better))
		}
	}
	_, err := io.WriteString(w, lines.String())
	return err
}

func unitLine(unit Unit, better Direction) string {
	if better == Higher {
		return fmt.Sprintf("Unit %s better=higher\n", unit)
	}
	return fmt.Sprintf("Unit %s better=lower\n", unit)
}

// WriteBench writes the study in Go's benchmark format, with one configuration, so that benchstat makes
// one table of it. Invalid samples are left out, and all those of a strategy that failed.
func (s *Study) WriteBench(w io.Writer) error {
	if err := s.writeHeader(w); err != nil {
		return err
	}
	lines := benchfmt.NewWriter(w)
	for _, result := range append(s.sampleResults(), s.searchResults()...) {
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
	if len(s.Searches) > 0 {
		header.WriteString(unitLine(s.Searches[0].unit(), Higher))
	}
	if _, err := io.WriteString(w, header.String()); err != nil || len(s.Searches) > 0 {
		return err
	}
	return WriteUnits(w)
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
	add("gomaxprocs", fixed(m.Procs, s.Axes.Procs))
	add("go", m.GoVersion)
	add("seed", strconv.FormatUint(p.Seed, 10))
	if p.Duration > 0 && !p.ClosedLoop { // there it is only a bound
		add("duration", Seconds(p.Duration))
	}
	if len(s.Searches) > 0 {
		add("max-lag", Seconds(s.Searches[0].MaxLag))
	} else {
		add("reservations", fixed(p.Reservations, s.Axes.Nodes))
	}
	add("workers", fixed(p.Workers, s.Axes.Workers))
	add("preempt-on", p.PreemptOn)
	if p.Speed != 0 {
		add("speed", fmt.Sprint(p.Speed))
	}
	add("costs", s.costs())
	add("queues", p.Queues)
	add("trace", p.Trace)
	add("topology", p.Topology)
	if p.Unmetered {
		add("unmetered", "true")
	}
	return settings
}

// costs prefers what a run reports, which includes the costs declared in the scenario's file.
func (s *Study) costs() string {
	if len(s.Samples) > 0 {
		return s.Samples[0].DeclaredCosts()
	}
	if len(s.Searches) > 0 && len(s.Searches[0].Probes) > 0 {
		return s.Searches[0].Probes[0].Sample.DeclaredCosts()
	}
	return strings.Join(s.Parameters.Costs, ",")
}

// DeclaredCosts reads like "kill=200µs,scan=1ms", as the --cost flag takes it. It is empty when there are none.
func (s Sample) DeclaredCosts() string {
	var costs []string
	for _, op := range slices.Sorted(maps.Keys(s.Costs)) {
		costs = append(costs, fmt.Sprintf("%s=%s", op, time.Duration(math.Round(s.Costs[op]*float64(time.Second)))))
	}
	return strings.Join(costs, ",")
}

// sampleResults goes strategy by strategy, because benchstat takes the first that it sees for the baseline.
func (s *Study) sampleResults() []*benchfmt.Result {
	var all []*benchfmt.Result
	for _, strategy := range append(slices.Clone(s.Strategies), NoScheduler) {
		for _, point := range s.Axes.Points() {
			for _, sample := range s.SamplesOf(strategy, point) {
				if sample.Verdict == Invalid || s.HasFailed(strategy, point) {
					continue
				}
				keys := Point{sample.Nodes, point.Workers, point.Procs}.keys()
				result := &benchfmt.Result{Name: []byte(benchName("Scenario", sample.Scenario, keys, strategy)), Iters: 1}
				for _, unit := range Units() {
					if value, ok := sample.Metrics[unit]; ok {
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
		if search.hasResult() {
			all = append(all, &benchfmt.Result{
				Name:   []byte(benchName("Capacity", s.Parameters.Scenario, nil, search.Strategy)),
				Iters:  1,
				Values: []benchfmt.Value{{Value: float64(search.Sustained), Unit: string(search.unit())}},
			})
		}
	}
	return all
}
