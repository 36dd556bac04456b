package folder

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/loadgen/text"
)

// WriteBench writes the study in Go's benchmark format, with one configuration, so that benchstat makes
// one table of it. Invalid samples are left out, and all those of a strategy that failed.
func (s *Study) WriteBench(w io.Writer) error {
	var header strings.Builder
	for _, setting := range s.Settings() {
		fmt.Fprintf(&header, "%s: %s\n", setting.Key, Abridge(words.Sentences(setting.Value)))
	}
	for _, gap := range s.Gaps() {
		fmt.Fprintln(&header, GapPrefix+gap)
	}
	if vary, _ := s.Searched(); vary == "" {
		header.WriteString(sample.UnitLines())
	} else {
		fmt.Fprintf(&header, "Unit %s better=higher\n", vary.Unit())
		if s.IsForecast() { // the same seed gives the same size, so one search is enough for diff
			fmt.Fprintf(&header, "Unit %s assume=exact\n", vary.Unit())
		}
	}
	_, err := io.WriteString(w, header.String())
	lines := benchfmt.NewWriter(w)
	firstSeed, taken := s.Parameters.Seed, map[string]uint64{}
	for _, result := range s.sampleResults() {
		name := result.Name.String()
		if result.seed != firstSeed+taken[name] { // a sample was left out
			firstSeed, taken = result.seed, map[string]uint64{}
			_, failure := io.WriteString(w, sample.SeedLine(firstSeed))
			err = cmp.Or(err, failure)
		}
		taken[name]++
		err = cmp.Or(err, lines.Write(result.Result))
	}
	for _, result := range s.sizeResults() {
		err = cmp.Or(err, lines.Write(result))
	}
	return err
}

// Abridge ends a long setting with a checksum of the whole, since benchstat gives up at a line of 64 KiB.
func Abridge(value string) string {
	const longest, kept = 4000, 200
	if len(value) <= longest {
		return value
	}
	return fmt.Sprintf("%s... (checksum %08x)", strings.ToValidUTF8(value[:kept], ""), crc32.ChecksumIEEE([]byte(value)))
}

// GapPrefix begins the line of each of a study's Gaps.
const GapPrefix = "# incomplete: "

// Gaps say why the benchmark lines are not all that was planned.
func (s *Study) Gaps() (gaps []string) {
	if !s.Complete {
		gaps = append(gaps, "the study was interrupted, or is still running")
	}
	for _, strategy := range s.Strategies {
		isInvalid := func(run sample.Sample) bool { return run.Strategy == strategy && run.Verdict == sample.Invalid }
		if slices.ContainsFunc(s.Failures, func(f Failure) bool { return f.Strategy == strategy }) {
			gaps = append(gaps, "a run of "+words.Printable(strategy)+" failed, so its samples are left out")
		} else if slices.ContainsFunc(s.Samples, isInvalid) {
			gaps = append(gaps, "the invalid samples of "+words.Printable(strategy)+" are left out")
		}
	}
	for _, search := range s.Searches {
		if s.Complete && !search.HasResult() {
			gaps = append(gaps, "the search of "+words.Printable(search.Strategy)+" has no result")
		}
	}
	return gaps
}

// Setting is one fact about a study's machine or load.
type Setting struct{ Key, Value string }

// Settings lists the machine and the parameters, without those that are unset or swept.
func (s *Study) Settings() []Setting {
	m, p := s.Machine, s.Parameters
	vary, maxLag := s.Searched()
	costs := cmp.Or(s.CostModel, &sample.CostModel{})
	fixed := func(value int, axis []int) string {
		return words.When(value != 0 && len(axis) == 0, strconv.Itoa(value))
	}
	var longWindow float64
	if len(s.Searches) > 0 {
		longWindow = s.Searches[0].LongWindow
	}
	settings := []Setting{
		{"goos", m.OS},
		{"goarch", m.Arch},
		{"cpu", m.CPU},
		{"cores", fixed(m.Cores, nil)},
		{"forecast-cores", fixed(p.ForecastCores, s.Axes.ForecastCores)},
		{"gomaxprocs", words.When(!s.IsForecast(), fixed(m.Procs, s.Axes.Procs))},
		{"go", m.GoVersion},
		{"seed", strconv.FormatUint(p.Seed, 10)},
		{"duration", words.When(p.Duration > 0 && !p.ClosedLoop, sample.Seconds(p.Duration))}, // in a closed loop it is only a bound
		{"max-lag", words.When(vary != "", sample.Seconds(maxLag))},
		{"long-window", words.When(longWindow > 0, sample.Seconds(longWindow))},
		{"reservations", words.When(vary == "", fixed(p.Reservations, s.Axes.Nodes))},
		{"workers", fixed(p.Workers, s.Axes.Workers)},
		{"cost-model", costs.Name},
		{"cost-source", costs.Source},
		{"costs", costs.List()},
		{"cpu-costs-paid", words.When(costs.Asleep, "asleep")},
	}
	for _, name := range slices.Sorted(maps.Keys(p.Given)) {
		settings = append(settings, Setting{name, p.Given[name]})
	}
	for _, flag := range slices.Sorted(maps.Keys(s.Digests)) {
		settings = append(settings, Setting{text.DigestKey(flag), s.Digests[flag]})
	}
	return slices.DeleteFunc(settings, func(setting Setting) bool { return setting.Value == "" })
}

type seededResult struct {
	*benchfmt.Result
	seed uint64
}

// sampleResults goes strategy by strategy, because benchstat takes the first that it sees for the baseline.
func (s *Study) sampleResults() (all []seededResult) {
	for _, strategy := range slices.Compact(append(slices.Clone(s.Strategies), sample.NoScheduler)) { // a single run may be of the harness alone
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
				all = append(all, seededResult{result, measured.Seed})
			}
		}
	}
	return all
}

// sizeResults has a line for each search that has a result, and for each change that the scheduler limited.
func (s *Study) sizeResults() (all []*benchfmt.Result) {
	add := func(function, strategy string, vary Dimension, size int, keys ...string) {
		keys = append(Point{ForecastCores: s.Parameters.ForecastCores}.keys(), keys...)
		all = append(all, &benchfmt.Result{
			Name:   []byte(sample.BenchName(function, s.Parameters.Scenario, keys, strategy)),
			Iters:  1,
			Values: []benchfmt.Value{{Value: float64(size), Unit: string(vary.Unit())}},
		})
	}
	for _, search := range s.Searches {
		if search.HasResult() && search.Limit != "" { // diff would take an interrupted one for a regression
			add("Capacity", search.Strategy, search.Vary, search.Sustained)
		}
	}
	if s.Advice == nil {
		return all
	}
	for _, c := range append([]Change{s.Advice.Baseline}, s.Advice.Changes...) {
		if c.Limit == SchedulerLimit {
			add("Advice", s.Strategies[0], VaryNodes, c.Nodes, "change="+sample.Token(c.String()))
		}
	}
	return all
}
