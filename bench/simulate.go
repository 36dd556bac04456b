package bench

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen"
)

// Simulate plays a run on one goroutine in virtual time, and writes its journal.
// The same options give the same bytes under every strategy.
func Simulate(ctx context.Context, options Options, w io.Writer) error {
	p, err := prepare(options)
	if err != nil {
		return err
	}
	if err := p.needScheduler("simulate"); err != nil {
		return err
	}
	return p.withSeed(p.simulate(ctx, w))
}

func (p *prepared) simulate(ctx context.Context, w io.Writer) error {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var r *rig
	journal := loadgen.NewJournal(p.sc, w, func() time.Duration { return r.driver.Now() })
	r = p.newRig(instruments{journal: journal, observe: func(e core.Event) {
		if journal.Observe(e); journal.Err() != nil {
			giveUp()
		}
	}})
	// One nanosecond more, so that what is due at the very end is played.
	if err := r.driver.Play(ctx, min(r.world.End(), dispatch.Never-1)+1); err != nil {
		return cmp.Or(journal.Err(), err)
	}
	if err := r.audit(); err != nil {
		return err
	}
	journal.Summarize(r.scheduler.Totals())
	if unfinished := r.world.Unfinished(); unfinished != "" && p.sc.Duration == 0 {
		return errors.New("the run is invalid: " + unfinished)
	}
	return journal.Err()
}
