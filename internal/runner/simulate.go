package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen"
	"github.com/rmbench/rmbench/loadgen/input"
)

// Simulate plays a run on one goroutine in virtual time, and writes its journal.
// The same options give the same bytes under every strategy.
func Simulate(ctx context.Context, run *input.Run, w io.Writer) error {
	if err := needScheduler(run, "simulate"); err != nil {
		return err
	}
	return withSeed(run, simulate(ctx, run, w))
}

func simulate(ctx context.Context, run *input.Run, w io.Writer) error {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var h *harness
	journal := loadgen.NewJournal(run.Scenario, w, func() time.Duration { return h.driver.Now() })
	h = newHarness(run, instruments{journal: journal, observe: func(e core.Event) {
		journal.Observe(e)
		if journal.Err() != nil {
			giveUp()
		}
	}})
	// One nanosecond more, so that what is due at the very end is played.
	if err := h.driver.Play(ctx, min(h.world.End(), dispatch.Never-1)+1); err != nil {
		return cmp.Or(journal.Err(), err)
	}
	if err := h.audit(); err != nil {
		return err
	}
	journal.Summarize(h.scheduler.Totals())
	if unfinished := h.world.Unfinished(); unfinished.Kind != "" && run.Scenario.Duration == 0 {
		return fmt.Errorf("the run is invalid: %s", unfinished)
	}
	return journal.Err()
}
