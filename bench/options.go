package bench

import (
	"time"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

// Options chooses the load, the strategy and the instruments of one run. It has a field for each
// flag of `rmbench run`, and a field's zero value is that flag's default:
//
//	bench.Options{
//		Scenario: "steady", Nodes: 256, Duration: time.Second, Seed: new(uint64(7)),
//		Strategy: "rwlock", Workers: 4, PreemptOn: "scheduler", Costs: []string{"kill=50us"},
//	}
type Options struct {
	// Scenario is a built-in scenario's name or a file.
	Scenario string
	// Queues, YarnSite, Trace and Topology are Hadoop's files.
	Queues, YarnSite, Trace, Topology string
	Nodes, Reservations               int
	Duration                          time.Duration
	Seed                              *uint64
	Speed                             float64
	// CostModel is none, yarn or a file. The lists change single costs, and each item is spelt as its flag takes it.
	CostModel                             string
	Costs, CostUnder, CostScale, CostFlat []string

	Strategy  string
	Workers   int
	PreemptOn string

	ForecastCores int
	Profile       string
	Unmetered     bool
}

// Parse checks the fields that are text, and gives the options as the rest of rmbench has them.
func (o Options) Parse() (input.Options, error) {
	parsed := input.Options{
		Scenario: o.Scenario, Queues: o.Queues, YarnSite: o.YarnSite, Trace: o.Trace, Topology: o.Topology,
		Nodes: o.Nodes, Reservations: o.Reservations, Duration: o.Duration, Seed: o.Seed, Speed: o.Speed, CostModel: o.CostModel,
		Strategy: o.Strategy, Workers: o.Workers, ForecastCores: o.ForecastCores, Profile: o.Profile, Unmetered: o.Unmetered,
	}
	lists := [][]string{input.CostSet: o.Costs, input.CostUnder: o.CostUnder, input.CostScale: o.CostScale, input.CostFlat: o.CostFlat}
	for kind, list := range lists {
		changes, err := input.CostKind(kind).Parse(list...)
		if err != nil {
			return input.Options{}, err
		}
		parsed.Costs = append(parsed.Costs, changes...)
	}
	if o.PreemptOn != "" {
		lane, err := locking.ParseLane(o.PreemptOn)
		if err != nil {
			return input.Options{}, input.Errorf("--preempt-on: %w", err)
		}
		parsed.PreemptOn = &lane
	}
	return parsed, nil
}

func (o Options) resolve() (*input.Run, error) {
	parsed, err := o.Parse()
	if err != nil {
		return nil, err
	}
	return input.Resolve(parsed)
}
