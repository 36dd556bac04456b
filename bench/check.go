package bench

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rmbench/rmbench/internal/results"
	"github.com/rmbench/rmbench/internal/scenario"
	"github.com/rmbench/rmbench/loadgen"
	"github.com/rmbench/rmbench/locking"
	_ "github.com/rmbench/rmbench/strategies" // registers the built-in ones
)

// InputError is a fault of the options or of a file that they name. Nothing was run.
type InputError struct{ err error }

func (e *InputError) Error() string { return e.err.Error() }

func (e *InputError) Unwrap() error { return e.err }

// Load describes the load that some options choose.
type Load struct {
	Scenario            string
	Nodes, Reservations int
	Seed                uint64
	// Duration is zero when the run lasts until its jobs end.
	Warmup, Duration time.Duration
	ClosedLoop       bool
	// Warnings say what of the input is not modelled.
	Warnings []string
}

// Check reads and validates what a run would use, without running it. Its error is an [*InputError].
func Check(options Options) (Load, error) {
	p, err := prepare(options)
	if err != nil {
		return Load{}, err
	}
	return p.load(), nil
}

// prepared is options with their files read and their names looked up.
type prepared struct {
	sc       *scenario.Scenario
	warnings []string
	strategy locking.Strategy // its PreemptOn is the run's
	workers  int
}

const maxWorkers = 256

func prepare(o Options) (*prepared, error) {
	p := &prepared{workers: cmp.Or(o.Workers, 1)}
	var err error
	if p.workers < 1 || p.workers > maxWorkers {
		return nil, &InputError{fmt.Errorf("--workers: expected 1 to %d, found %d", maxWorkers, p.workers)}
	}
	if p.strategy, err = lookup(cmp.Or(o.Strategy, "global")); err != nil {
		return nil, &InputError{fmt.Errorf("--strategy: %w", err)}
	}
	if o.PreemptOn != "" {
		if p.strategy.PreemptOn, err = locking.ParseLane(o.PreemptOn); err != nil {
			return nil, &InputError{fmt.Errorf("--preempt-on: %w", err)}
		}
	}
	p.sc, p.warnings, err = loadgen.Load(loadgen.Inputs{
		Scenario: o.Scenario, Queues: o.Queues, Trace: o.Trace, Topology: o.Topology,
		Nodes: o.Nodes, Reservations: o.Reservations, Duration: o.Duration, Seed: o.Seed, Speed: o.Speed, Costs: o.Costs,
	})
	if err != nil {
		return nil, &InputError{err}
	}
	return p, nil
}

func lookup(name string) (locking.Strategy, error) {
	if strings.EqualFold(strings.TrimSpace(name), results.NoScheduler) {
		return locking.Strategy{Name: results.NoScheduler}, nil
	}
	return locking.Lookup(name)
}

func (p *prepared) hasScheduler() bool { return p.strategy.Name != results.NoScheduler }

func (p *prepared) needScheduler(command string) error {
	if p.hasScheduler() {
		return nil
	}
	return &InputError{fmt.Errorf("--strategy: %s needs a scheduler, and %s is the harness alone", command, results.NoScheduler)}
}

func (p *prepared) load() Load {
	sc := p.sc
	load := Load{Scenario: sc.Name, Seed: sc.Seed, Warmup: sc.Warmup, Duration: sc.Duration, ClosedLoop: sc.Burst != nil, Warnings: p.warnings}
	for _, n := range sc.Nodes {
		if !n.Absent {
			load.Nodes++
		}
	}
	if sc.Reservations != nil {
		load.Reservations = sc.Reservations.Active
	}
	return load
}

// withSeed adds to a failure what is needed to repeat it.
func (p *prepared) withSeed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s under %s, seed %d: %w", p.sc.Name, p.strategy.Name, p.sc.Seed, err)
}
