// Package folder is what a study stores: plain data, read and written. Every older shape is brought up to date
// as it is read, so no other package knows of one. Package decide says what the data shows.
package folder

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
)

// Version is the format version of a result folder and of the object that `run --format json` prints.
const Version = 1

// Study is everything that one compare, capacity or advise command measured.
type Study struct {
	Version int `json:"version"`
	// Command is the command line that made the study.
	Command    string     `json:"command"`
	Started    time.Time  `json:"started"`
	Machine    Machine    `json:"machine"`
	Parameters Parameters `json:"parameters"`
	// Load is the options of the load as they were given. It is nil in an older folder.
	Load *input.Options `json:"-"`
	// Digests identify what was in the file of each load flag that named one. An older folder has none.
	Digests map[string]string `json:"digests,omitempty"`
	// Strategies label the rows in order; the first is the baseline. The second listing of a strategy is NAME.2.
	// NoScheduler is not among them.
	Strategies []string `json:"strategies"`
	// Usual are those that a comparison would take unasked. Only a single run has them, and that is not stored.
	Usual []string `json:"-"`
	// Descriptions say in a line what each of Strategies is. An older folder has none.
	Descriptions map[string]string `json:"descriptions,omitempty"`
	// CostModel is nil when operations had no costs.
	CostModel *sample.CostModel `json:"costModel,omitempty"`
	// Complete is false while the command runs, and stays so if it was interrupted.
	Complete bool `json:"complete"`

	// Count is the number of samples planned for each strategy at each point. It is zero in a capacity study.
	Count int  `json:"count,omitempty"`
	Axes  Axes `json:"axes,omitzero"`
	// Samples are compare's timing runs in the order taken, the noise floor's included.
	Samples  []sample.Sample `json:"samples,omitempty"`
	Failures []Failure       `json:"failures,omitempty"`
	Profiles []Profile       `json:"profiles,omitempty"`

	// Searches has one for each of Strategies in a capacity study.
	Searches []Search `json:"searches,omitempty"`
	// Advice is nil unless the command was advise. The baseline is then the one strategy, and no samples are kept.
	Advice *Advice `json:"advice,omitempty"`
}

// Machine is where a study was measured.
type Machine struct {
	OS        string `json:"os"`
	Arch      string `json:"arch"`
	CPU       string `json:"cpu,omitempty"`
	Cores     int    `json:"cores"`
	Procs     int    `json:"gomaxprocs"`
	GoVersion string `json:"goVersion"`
}

// Parameters is the load that all strategies got. A swept or searched size overrides the one here.
type Parameters struct {
	Scenario string `json:"scenario"`
	// Description is the scenario's own, and may be empty.
	Description  string `json:"description,omitempty"`
	Nodes        int    `json:"nodes"`
	Reservations int    `json:"reservations"`
	// Seed is the first round's; each later round adds one.
	Seed uint64 `json:"seed"`
	// Duration is the measured window in seconds, or zero for a run that lasts until its jobs end.
	Duration   float64 `json:"duration"`
	ClosedLoop bool    `json:"closedLoop,omitempty"`
	sample.Stretch
	// Metric is the one that decides a comparison. It is fixed before anything is measured.
	Metric sample.Unit `json:"metric,omitempty"`
	// ForecastCores is zero for measurements.
	ForecastCores int  `json:"forecastCores,omitempty"`
	Workers       int  `json:"workers,omitempty"`
	Unmetered     bool `json:"unmetered,omitempty"`
	// Costs are those that --cost set.
	Costs []string `json:"costs,omitempty"`
	// Given has, by name, the flags that a result keeps as they were given. See storedParameters.
	Given map[string]string `json:"-"`
}

// NewStudy records this machine, the time, and the load of a run, which was resolved from the given flags and the command's own defaults.
func NewStudy(run *input.Run, given input.Options, command string) *Study {
	sc, o := run.Scenario, run.Options
	p := Parameters{
		Scenario: sc.Name, Description: sc.Description, Metric: sc.Measure, ForecastCores: o.ForecastCores,
		Nodes: run.Nodes(), Reservations: run.Reservations(), Seed: sc.Seed, Workers: run.Workers, Unmetered: o.Unmetered,
		Duration: sc.Duration.Seconds(), Stretch: run.Stretch(), ClosedLoop: run.ClosedLoop(), Given: map[string]string{},
	}
	for _, setting := range o.Given() {
		if slices.ContainsFunc(input.Flags(), func(f input.Flag) bool { return f.Name == setting.Name && f.Record == input.AsGiven }) {
			p.Given[setting.Name] = setting.Value
		}
	}
	for _, change := range o.Costs {
		if change.Kind == input.CostSet {
			p.Costs = append(p.Costs, change.String())
		}
	}
	if p.ClosedLoop {
		p.Metric = cmp.Or(p.Metric, sample.GrantRate)
	}
	p.Metric = cmp.Or(p.Metric, sample.P99Worst)
	given.Strategy, given.Profile, given.Unmetered, given.Files = "", "", false, nil // they are no part of the load
	return &Study{
		Version: Version, Command: command, Started: time.Now().UTC().Truncate(time.Second),
		Parameters: p, Load: &given, CostModel: run.CostModel(), Digests: o.Files.Digests(),
		Machine: Machine{
			OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: cpuid.CPU.BrandName,
			Cores: runtime.NumCPU(), Procs: runtime.GOMAXPROCS(0), GoVersion: runtime.Version(),
		},
	}
}

// IsForecast reports whether the samples were forecast on virtual cores, not measured.
func (s *Study) IsForecast() bool {
	return s.Parameters.ForecastCores > 0 || len(s.Axes.ForecastCores) > 0
}

// Runs returns every stored sample: a comparison's, or the probes of the searches.
func (s *Study) Runs() (runs []*sample.Sample) {
	for i := range s.Samples {
		runs = append(runs, &s.Samples[i])
	}
	for _, search := range s.Searches {
		for i := range search.Probes {
			runs = append(runs, &search.Probes[i].Sample)
		}
	}
	return runs
}

// LockModels say how a forecast treated each kind of lock, by strategy. A measurement has none.
func (s *Study) LockModels(strategy string) []string {
	for _, run := range s.Runs() {
		if run.Strategy == strategy {
			return run.LockModels
		}
	}
	return nil
}

// Run is one run that a study asks for.
type Run struct {
	Strategy string
	// Point places the run in a comparison, and Size in a search.
	Point Point
	Size  int
	Seed  uint64
	// Window replaces the study's, unless it is zero.
	Window time.Duration
	// Profile is the folder for profiles, relative to the result folder. It is empty in a measured timing run.
	Profile string
}

// Failure is a run that gave no sample: a failed audit, a deadlock or a crash.
type Failure struct {
	Strategy string `json:"strategy"`
	Point    Point  `json:"point,omitzero"`
	Message  string `json:"message"`
}

// Profile locates the profiles of one strategy, taken in a run of their own.
type Profile struct {
	Strategy string `json:"strategy"`
	Point    Point  `json:"point,omitzero"`
	// Dir holds cpu.pprof, mutex.pprof, block.pprof, heap.pprof and lag.pprof.
	// It is slash-separated, and relative to the result folder, which it never leaves.
	Dir string `json:"dir"`
}

// SamplesOf returns a strategy's samples at a point, invalid ones included.
func (s *Study) SamplesOf(strategy string, at Point) []sample.Sample {
	var found []sample.Sample
	for i := range s.Samples {
		if measured := &s.Samples[i]; measured.Strategy == strategy && at.holds(measured) {
			found = append(found, *measured)
		}
	}
	return found
}

// HasFailed reports whether a run of a strategy failed at a point.
func (s *Study) HasFailed(strategy string, at Point) bool {
	return slices.ContainsFunc(s.Failures, func(f Failure) bool { return f.Strategy == strategy && f.Point == at })
}

// ProfileDir is where a strategy's profiles go, relative to the result folder.
func ProfileDir(strategy string) string { return path.Join("profiles", sample.Token(strategy)) }

// Searched is what a study searches over and the bound on its lag, or else nothing.
func (s *Study) Searched() (vary Dimension, maxLag float64) {
	switch {
	case s.Advice != nil:
		return VaryNodes, s.Advice.MaxLag
	case len(s.Searches) > 0:
		return s.Searches[0].Vary, s.Searches[0].MaxLag
	}
	return "", 0
}
