package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/internal/model"
	"github.com/rmbench/rmbench/internal/results"
	"github.com/rmbench/rmbench/locking"
)

// Verified is how much [Verify] checked.
type Verified struct {
	// Events were handled concurrently, and Commits are the changes that were replayed through the model.
	Events, Commits int64
	Runs            int
	// These count the rarer changes, when made concurrently. A check of what never happened proves nothing.
	Kills, Unmarks, Holds, Reservations, Lost int64
	// Conflicts are refused proposals. There are none under a single lock.
	Conflicts int64
}

// suite is the built-in scenarios on small clusters, played fast enough that goroutines meet on the same objects.
var suite = []Options{
	{Scenario: "preemption-storm", Nodes: 64, Speed: 40},
	{Scenario: "preemption-storm", Nodes: 32, Speed: 10}, // under -race, the one above falls too far behind to unmark or kill much
	{Scenario: "reservation-pressure", Nodes: 96, Speed: 200},
	{Scenario: "node-churn", Nodes: 48, Speed: 100},
	{Scenario: "read-heavy", Nodes: 48, Speed: 100},
	{Scenario: "steady", Nodes: 64, Speed: 400},
	{Scenario: "burst", Nodes: 2000},
}

const (
	verifyWorkers = 4
	verifyWindow  = 200 * time.Millisecond
	verifyBudget  = 5 * time.Second
	lanes         = int(locking.OnGoroutine) + 1
)

// Verify checks a strategy by concurrent runs, with the lock checker on and seeded
// yields at lock boundaries. It replays their commits through a serial model, and
// audits each. Options that name no load get a suite of scenarios. It goes round,
// with the next seed and lane each time, until it has checked this many events or, for 0, for a few seconds.
func Verify(ctx context.Context, options Options, events int64) (Verified, error) {
	var v Verified
	for round, began := 0, time.Now(); round == 0 || v.Events < events || events == 0 && hasTime(began, round); round++ {
		before := v.Events
		for _, o := range verifyRuns(options) {
			p, err := prepare(o)
			if err != nil {
				return v, err
			}
			if err := p.needScheduler("verify"); err != nil {
				return v, err
			}
			p.sc.Seed += uint64(round)
			if o.PreemptOn == "" {
				p.strategy.PreemptOn = locking.Lane((int(p.strategy.PreemptOn) + round) % lanes)
			}
			if err := p.verify(ctx, model.New(p.sc.Scheduler), &v); err != nil {
				return v, p.withSeed(fmt.Errorf("with --workers %d and --preempt-on %s: %w", p.workers, p.strategy.PreemptOn, err))
			}
		}
		if v.Events == before {
			return v, errors.New("the load has no event to check")
		}
	}
	return v, nil
}

// hasTime reports whether one more round like those so far would end within the budget.
func hasTime(began time.Time, rounds int) bool {
	spent := time.Since(began)
	return spent+spent/time.Duration(rounds) <= verifyBudget
}

func verifyRuns(given Options) []Options {
	given.Workers = cmp.Or(given.Workers, verifyWorkers)
	if given.Scenario != "" || given.Trace != "" {
		return []Options{given}
	}
	var runs []Options
	for _, entry := range suite {
		o := given
		o.Scenario, o.Speed, o.Duration = entry.Scenario, cmp.Or(o.Speed, entry.Speed), cmp.Or(o.Duration, verifyWindow)
		if o.Topology == "" {
			o.Nodes = cmp.Or(o.Nodes, entry.Nodes)
		}
		if entry.Scenario == "burst" {
			o.Duration = given.Duration
		}
		if entry.Scenario != "reservation-pressure" {
			o.Reservations = 0
		} else if o.Queues != "" {
			continue // a user's queues need not be reservable
		}
		runs = append(runs, o)
	}
	return runs
}

func (p *prepared) verify(ctx context.Context, serial *model.Model, v *Verified) error {
	log := &commitLog{model: serial, kinds: map[core.EventKind]int64{}}
	r := p.newRig(instruments{metered: true, check: true, yieldSeed: p.sc.Seed | 1<<63, observe: log.add})
	if err := r.warmUp(ctx); err != nil {
		return err
	}
	log.replay()
	clear(log.kinds) // the warm-up is serial
	conflicts := r.scheduler.Totals().Conflicts
	if err := r.driver.Run(ctx, r.world.End()); err != nil {
		return err
	}
	log.replay()
	if err := cmp.Or(log.fault, r.audit(), log.model.Check(r.scheduler.Totals())); err != nil {
		return err
	}
	s := r.driver.Sample()
	v.Runs, v.Commits, v.Events = v.Runs+1, v.Commits+log.count, v.Events+int64(s.Metrics[results.EventRate]*s.Duration+0.5)
	v.Kills += log.kinds[core.Killed]
	v.Unmarks += log.kinds[core.Unmarked]
	v.Holds += log.kinds[core.Held]
	v.Reservations += log.kinds[core.Admitted]
	v.Lost += log.kinds[core.Lost]
	v.Conflicts += r.scheduler.Totals().Conflicts - conflicts
	return nil
}

// commitLog puts commits in one order. It replays them in batches, so that memory
// stays bounded while its mutex is seldom held long enough to hide a race.
type commitLog struct {
	mu    sync.Mutex // guards the rest
	batch []core.Event
	model *model.Model
	count int64
	kinds map[core.EventKind]int64
	fault error // the first
}

func (l *commitLog) add(e core.Event) {
	const batchSize = 4096
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.batch = append(l.batch, e); len(l.batch) == batchSize {
		l.replay()
	}
}

func (l *commitLog) replay() {
	for _, e := range l.batch {
		if l.fault == nil {
			l.fault = l.model.Apply(e)
		}
		if e.Kind != core.Offered {
			l.count++
			l.kinds[e.Kind]++
		}
	}
	l.batch = l.batch[:0]
}
