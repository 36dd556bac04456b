package bench

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen"
	"github.com/rmbench/rmbench/locking"
)

// rig is a scheduler, its load and the goroutines between them, for one run.
type rig struct {
	*prepared
	clock     dispatch.Clock
	scheduler *core.Scheduler // nil for the harness alone
	world     *loadgen.World
	driver    *dispatch.Driver
	now       func() time.Duration
	pay       func(cost time.Duration, clock func() time.Duration)

	// Set when the window opens.
	costs    [locking.OpAudit]time.Duration
	realTime bool
}

// instruments are what a rig observes.
type instruments struct {
	metered   bool
	check     bool
	yieldSeed uint64
	observe   func(core.Event)
	journal   *loadgen.Journal
}

const (
	// patience is how long an operation may take before the watchdog calls it a deadlock.
	patience = 10 * time.Second
	// costsInLine is how many declared costs an operation might honestly wait behind.
	costsInLine = 20
	// inFlight keeps the workers of a closed loop fed, without a queue so long that heartbeats coalesce.
	inFlight = 2048
)

func (p *prepared) newRig(with instruments) *rig {
	r, sc := &rig{prepared: p, pay: burn}, p.sc
	r.now = r.clock.Now
	forKit := locking.Instruments{Check: with.check, YieldSeed: with.yieldSeed}
	if with.metered {
		forKit.Now = r.now
	}
	config := dispatch.Config{
		Kit: locking.NewKit(p.strategy, forKit), Clock: &r.clock, Workers: p.workers, PreemptOn: p.strategy.PreemptOn,
		Blame: with.metered, Spin: true, Patience: patience,
	}
	hooks := core.Hooks{Observe: with.observe, Pause: r.pause}
	for _, cost := range sc.Costs {
		hooks.Work, config.Patience = r.spend, max(config.Patience, patience+costsInLine*cost)
	}
	if policy := sc.Scheduler.Preemption; policy != nil {
		config.PreemptFrom, config.PreemptEvery = sc.Warmup, policy.Interval
	}
	if sc.Burst != nil {
		config.InFlight = min(inFlight, len(sc.Nodes))
	}
	scheduler := loadgen.NoScheduler()
	if p.hasScheduler() {
		r.scheduler = core.New(sc.Scheduler, loadgen.Racks(sc), config.Kit, hooks)
		scheduler = r.scheduler
	}
	r.world = loadgen.NewWorld(sc, scheduler, with.journal)
	r.driver = dispatch.New(config, r.world, scheduler)
	return r
}

func (r *rig) spend(op locking.Op) {
	if cost := r.costs[op]; cost > 0 {
		r.pay(cost, r.now)
	}
}

// pause lets run whoever the caller's last unlock woke. Go queues them on the caller's
// core, and the other cores look there only when idle, which a spinning dispatcher's never is.
func (r *rig) pause() {
	if r.realTime {
		runtime.Gosched()
	}
}

// warmUp fills the cluster in virtual time, and readies the window.
func (r *rig) warmUp(ctx context.Context) error {
	if err := r.driver.Play(ctx, r.sc.Warmup); err != nil {
		return err
	}
	for op, cost := range r.sc.Costs {
		r.costs[op] = cost
	}
	r.realTime = true
	r.world.OpenWindow()
	return nil
}

func (r *rig) audit() error {
	if r.scheduler == nil {
		return nil
	}
	if err := r.scheduler.Audit(); err != nil {
		return fmt.Errorf("the audit failed: %w", err)
	}
	return nil
}
