package plan

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/resource"
)

// maxPieces bounds the work and the memory that one reservation can cost.
const maxPieces = 10_000

var errNoRoom = errors.New("the plan has no room between arrival and deadline")

// ceiling is a load and the most that it may reach.
type ceiling struct {
	load  *timeline
	limit resource.Amount
}

// placement is one attempt to place a definition. Its pieces are charged as
// they are found, so that later ones see them, and taken off if it fails.
type placement struct {
	plan     *Plan
	owner    *user
	ceilings []ceiling
	pieces   []piece
}

// place finds pieces for d and charges them. On failure it leaves the loads as they were.
func (p *Plan) place(now time.Duration, d Definition, owner *user) ([]piece, error) {
	from, to, err := p.validate(now, d)
	if err != nil {
		return nil, err
	}
	ceilings := []ceiling{{&p.load, p.capacity}}
	if owner != nil {
		owner.load.forget(p.step - p.window)
		if p.policy.InstantShare < 1 {
			ceilings = append(ceilings, ceiling{&owner.load, p.instantLimit()})
		}
	}
	attempt := placement{plan: p, owner: owner, ceilings: ceilings}
	if err := attempt.stages(d, from, to); err != nil {
		// The user's limit is to blame if the plan alone would have had room.
		unlimited := placement{plan: p, ceilings: ceilings[:1]}
		if len(ceilings) > 1 && unlimited.stages(d, from, to) == nil {
			unlimited.undo()
			return nil, fmt.Errorf("user %q would exceed the instantaneous limit of %v", d.User, p.instantLimit())
		}
		return nil, err
	}
	if p.window > 0 {
		if first, end := extent(attempt.pieces); p.exceedsAverage(owner, first, end) {
			attempt.undo()
			return nil, fmt.Errorf("user %q would exceed the average limit of %.6g%% of the plan over %v", d.User, 100*p.policy.AverageShare, p.policy.Window)
		}
	}
	return attempt.pieces, nil
}

// stages places the stages of d within [from, to), the last one first.
func (a *placement) stages(d Definition, from, to int64) error {
	for i, s := range slices.Backward(d.Stages) {
		placed := len(a.pieces)
		err := a.stage(s, from, to)
		if err == nil && d.Order == InOrderNoGap && hasGap(a.pieces[max(placed-1, 0):]) {
			err = errors.New("the plan has no room without a gap")
		}
		if err != nil {
			a.undo()
		}
		switch {
		case d.Order == Any && err == nil:
			return nil
		case d.Order == Any:
		case err != nil:
			return fmt.Errorf("stage %d: %w", i+1, err)
		case d.Order.sequential():
			to = a.pieces[len(a.pieces)-1].from
		}
	}
	if d.Order == Any {
		return fmt.Errorf("no stage fits: %w", errNoRoom)
	}
	return nil
}

// stage puts as many gangs as fit in the latest stretch that holds any, and repeats with the rest.
func (a *placement) stage(s Stage, from, to int64) error {
	for _, c := range a.ceilings {
		if s.Gang > howMany(s.Size, c.limit) {
			return errNoRoom
		}
	}
	gang, length := s.Size.Times(s.Gang), a.plan.stepsUp(s.Duration)
	for left := s.Count / s.Gang; left > 0; {
		start := to - length
		if start < from {
			return errNoRoom
		}
		gangs, end := left, to
		for _, c := range a.ceilings {
			if at, blocked := c.load.blockedFrom(start, to, c.limit.Sub(gang)); blocked {
				end = min(end, at)
			} else if gangs > 1 {
				gangs = min(gangs, howMany(gang, c.limit.Sub(c.load.peak(start, to))))
			}
		}
		if end < to {
			to = end
			continue
		}
		if len(a.pieces) == maxPieces {
			return fmt.Errorf("it would be split into more than %d pieces", maxPieces)
		}
		pc := piece{start, to, gang.Times(gangs)}
		a.plan.charge(a.owner, +1, pc)
		a.pieces = append(a.pieces, pc)
		left -= gangs
	}
	return nil
}

func (a *placement) undo() {
	a.plan.charge(a.owner, -1, a.pieces...)
	a.pieces = a.pieces[:0]
}

// hasGap reports whether pieces, latest first, leave a step uncovered between them.
func hasGap(pieces []piece) bool {
	for i := 1; i < len(pieces); i++ {
		if pieces[i].to < pieces[i-1].from {
			return true
		}
	}
	return false
}

func extent(pieces []piece) (from, to int64) {
	from = forever
	for _, pc := range pieces {
		from, to = min(from, pc.from), max(to, pc.to)
	}
	return from, to
}
