package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner/forecast"
	"github.com/rmbench/rmbench/internal/runner/model"
	"github.com/rmbench/rmbench/loadgen/input"
)

// Verified is bench.Verified.
type Verified struct {
	Events, Commits                           int64
	Runs, Interleavings                       int
	Kills, Unmarks, Holds, Reservations, Lost int64
	Conflicts                                 int64
}

const (
	verifyBudget = 5 * time.Second
	// interleavingCores are more than the workers, so that clients run beside them all.
	interleavingCores = 8
)

// InterleavingError is a failure that [VerifyInterleaving] repeats exactly.
type InterleavingError struct {
	Seed uint64
	Err  error
}

func (e *InterleavingError) Error() string {
	return fmt.Sprintf("in interleaving %d: %v", e.Seed, e.Err)
}

func (e *InterleavingError) Unwrap() error { return e.Err }

// Verify is bench.Verify, which says what is checked. Interleavings come first in each round, since their failures can be replayed.
func Verify(ctx context.Context, options input.Options, events int64) (v Verified, err error) {
	checks := checksFor(options)
	for round, began := 0, time.Now(); round == 0 || v.Events < events || events == 0 && hasTime(began, round); round++ {
		before := v.Events
		for i := range checks {
			if err := v.interleave(ctx, checks, uint64(round*len(checks)+i)); err != nil {
				return v, err
			}
		}
		for _, c := range checks {
			run, err := c.resolve(uint64(round))
			if err != nil {
				return v, err
			}
			if err := v.add(ctx, run, nil, model.New(run.Scenario.Scheduler)); err != nil {
				return v, withSettings(run, err)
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

// VerifyInterleaving makes the one run of [Verify] that has this seed.
func VerifyInterleaving(ctx context.Context, options input.Options, seed uint64) (v Verified, err error) {
	err = v.interleave(ctx, checksFor(options), seed)
	return v, err
}

// interleave checks a run on virtual cores. The seed chooses the load, its round, and where goroutines overtake each other.
func (v *Verified) interleave(ctx context.Context, checks []check, seed uint64) error {
	count := uint64(len(checks))
	run, err := checks[seed%count].resolve(seed / count)
	if err != nil {
		return err
	}
	virtual := forecast.New(virtualConfig(run, interleavingCores, seed^run.Scenario.Seed<<32))
	if err := v.add(ctx, run, virtual, model.New(run.Scenario.Scheduler)); err != nil {
		return withSettings(run, &InterleavingError{seed, err})
	}
	v.Interleavings++
	return nil
}

func withSettings(run *input.Run, err error) error {
	return withSeed(run, fmt.Errorf("with --workers %d and --preempt-on %s: %w", run.Workers, run.Strategy.PreemptOn, err))
}

// add checks one run, on a virtual machine or, if that is nil, on this one.
func (v *Verified) add(ctx context.Context, run *input.Run, virtual *forecast.Machine, serial *model.Model) error {
	log := &commitLog{model: serial, kinds: map[core.EventKind]int64{}}
	h := newHarness(run, instruments{metered: true, check: true, observe: log.add, virtual: virtual})
	if err := h.warmUp(ctx); err != nil {
		return err
	}
	log.replay()
	clear(log.kinds) // the warm-up is serial
	conflicts := h.scheduler.Totals().Conflicts
	if err := h.driver.Run(ctx, h.world.End()); err != nil {
		return err
	}
	log.replay()
	if err := cmp.Or(log.fault, h.audit(), log.model.Check(h.scheduler.Totals())); err != nil {
		return err
	}
	s := h.driver.Sample()
	v.Runs++
	v.Commits += log.count
	v.Events += int64(s.Metrics[sample.EventRate]*s.Duration + 0.5)
	v.Kills += log.kinds[core.Killed]
	v.Unmarks += log.kinds[core.Unmarked]
	v.Holds += log.kinds[core.Held]
	v.Reservations += log.kinds[core.Admitted]
	v.Lost += log.kinds[core.Lost]
	v.Conflicts += h.scheduler.Totals().Conflicts - conflicts
	return nil
}
