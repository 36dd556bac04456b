package runner

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/forecast"
	"github.com/rmbench/rmbench/loadgen"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking/kit"
	_ "github.com/rmbench/rmbench/strategies" // registers the built-in ones
)

// harness is a scheduler, its load and the goroutines between them, for one run.
type harness struct {
	*input.Run
	machine   machine.Machine
	clock     dispatch.Clock
	scheduler *core.Scheduler // nil for the harness alone
	world     *loadgen.World
	driver    *dispatch.Driver
	costs     cost.Table // empty until the window opens
}

// instruments are what a harness observes.
type instruments struct {
	metered bool
	check   bool // also has goroutines overtake each other, as the seed says
	observe func(core.Event)
	journal *loadgen.Journal
	virtual *forecast.Machine // nil for a run on this machine
}

const (
	// patience is how long an operation may take before the watchdog calls it a deadlock.
	patience = 10 * time.Second
	// inFlight keeps the workers of a closed loop fed, without a backlog so long that heartbeats coalesce.
	inFlight = 2048
	// chartedLeaves is as many as a chart can show.
	chartedLeaves = 6
)

func newHarness(run *input.Run, with instruments) *harness {
	sc := run.Scenario
	hasCosts := !sc.CostModel.Table.IsZero()
	h := &harness{Run: run, machine: &machine.Real{Asleep: sc.CostModel.Asleep}}
	forKit := kit.Instruments{Check: with.check, YieldSeed: sc.Seed | 1<<63, Costs: hasCosts}
	if v := with.virtual; v != nil {
		h.machine, forKit.Virtualize = v, v.Virtualize
		if with.check {
			forKit.Shuffle = v.NewShuffler()
		}
	}
	if with.metered {
		forKit.Now = h.clock.Now
	}
	config := dispatch.Config{
		Kit: kit.New(run.Strategy, forKit), Clock: &h.clock, Machine: h.machine, Workers: run.Workers, PreemptOn: run.Strategy.PreemptOn,
		Blame: with.metered, Patience: patience,
	}
	if run.ClosedLoop() {
		config.InFlight = min(inFlight, len(sc.Nodes))
	}
	scheduler := loadgen.NoScheduler()
	if run.HasScheduler() {
		// A pause lets run whoever the last unlock woke. Go queues them on the caller's core, and the others look there only when idle.
		hooks := core.Hooks{Observe: with.observe, Pause: h.machine.Yield, Now: h.clock.Now}
		if hasCosts {
			hooks.Costs = &h.costs
		}
		h.scheduler = core.New(sc.Scheduler, loadgen.Racks(sc), config.Kit, hooks)
		scheduler = h.scheduler
		if !run.ClosedLoop() {
			config.Leaves = h.scheduler.PeekLeaves(chartedLeaves)
		}
	}
	h.world = loadgen.NewWorld(sc, scheduler, with.journal)
	config.PreemptFrom, config.PreemptEvery = h.world.Rounds()
	config.Collector, config.CollectorPhase = sc.CostModel.Collector, rand.New(rand.NewPCG(sc.Seed, 0)).Float64()
	config.PlanPhase = h.world.PlanPhase()
	if placer, ok := scheduler.(dispatch.Placer); ok && sc.Scheduler.Async != nil {
		config.Async = &dispatch.Async{Async: *sc.Scheduler.Async, Placer: placer, Heartbeat: sc.Heartbeat, Nodes: len(sc.Nodes), Start: h.world.Start}
	}
	h.driver = dispatch.New(config, h.world, scheduler)
	return h
}

// warmUp fills the cluster in virtual time, and readies the window.
func (h *harness) warmUp(ctx context.Context) error {
	if err := h.driver.Play(ctx, h.Scenario.Opens()); err != nil {
		return err
	}
	h.costs = h.Scenario.CostModel.Table
	h.world.OpenWindow()
	return nil
}

func (h *harness) audit() error {
	if h.scheduler == nil {
		return nil
	}
	if err := h.scheduler.Audit(); err != nil {
		return fmt.Errorf("the audit failed: %w", err)
	}
	return nil
}

func needScheduler(run *input.Run, command string) error {
	if run.HasScheduler() {
		return nil
	}
	return input.Errorf("--strategy: %s needs a scheduler, and %s is the harness alone", command, sample.NoScheduler)
}

// withSeed adds to a failure what is needed to repeat it.
func withSeed(run *input.Run, err error) error {
	if err == nil || input.IsError(err) {
		return err
	}
	return fmt.Errorf("%s under %s, seed %d: %w", run.Scenario.Name, run.Strategy.Name, run.Scenario.Seed, err)
}
