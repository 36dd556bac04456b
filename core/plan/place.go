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

var (
	errNoRoom = errors.New("the plan has no room between arrival and deadline")
	errGap    = errors.New("the plan has no room without a gap")
)

// ceiling is a load and the most that it may reach.
type ceiling struct {
	load  *timeline
	limit resource.Amount
}

// placement is one attempt to place a definition. Its pieces are charged as
// they are found, so that later ones see them, and taken off if it fails.
type placement struct {
	plan     *Plan
	progress *progress
	owner    *user
	ceilings []ceiling
	pieces   []piece
}

// place finds pieces for d, which takes over from the old ones, and charges them. On failure it leaves the loads as they were.
func (p *Plan) place(now time.Duration, d Definition, owner *user, old []piece) ([]piece, error) {
	if err := p.validate(now, d); err != nil {
		return nil, err
	}
	pr := p.progressOf(old, d, p.stepAt(now))
	from, to, err := p.windowFor(now, d, &pr)
	if err != nil {
		return nil, err
	}
	if owner != nil {
		owner.load.forget(p.step - p.window)
	}
	p.charge(owner, +1, pr.past...)
	if pr.isOver() {
		return pr.past, nil
	}
	pieces, err := p.placeRest(d, &pr, owner, from, to)
	if err != nil {
		p.charge(owner, -1, pr.past...)
		return nil, err
	}
	return append(pieces, pr.past...), nil
}

func (p *Plan) placeRest(d Definition, pr *progress, owner *user, from, to int64) ([]piece, error) {
	ceilings := []ceiling{{&p.load, p.capacity}}
	if owner != nil && p.policy.InstantShare < 1 {
		ceilings = append(ceilings, ceiling{&owner.load, p.instantLimit()})
	}
	attempt := placement{plan: p, progress: pr, owner: owner, ceilings: ceilings}
	if err := attempt.all(d, from, to); err != nil {
		// The user's limit is to blame if the plan alone would have had room.
		unlimited := placement{plan: p, progress: pr, ceilings: ceilings[:1]}
		if len(ceilings) > 1 && unlimited.all(d, from, to) == nil {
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

// all places what is left of d. Stages that must follow a begun one without a gap cannot wait for a late deadline.
func (a *placement) all(d Definition, from, to int64) error {
	if d.Order == InOrderNoGap && a.progress.stage >= 0 {
		end := a.progress.end
		for i, s := range d.Stages {
			if a.progress.left[i] > 0 {
				end = min(to, end+a.plan.stepsUp(s.Duration))
			}
		}
		if end < to && a.stages(d, from, end) == nil {
			return nil
		}
	}
	return a.stages(d, from, to)
}

// stages extends what is running, and places the other stages of d within [from, to), the last one first.
func (a *placement) stages(d Definition, from, to int64) error {
	if err := a.extend(d); err != nil {
		a.undo()
		return err
	}
	pr, extended := a.progress, len(a.pieces)
	chooses := d.Order == Any && pr.stage < 0
	for i, s := range slices.Backward(d.Stages) {
		if pr.left[i] == 0 {
			continue
		}
		s.Count = pr.left[i]
		earliest, placed := from, len(a.pieces)
		if d.Order.sequential() && i > pr.stage {
			earliest = max(from, pr.end)
		}
		err := a.stage(i, s, earliest, to)
		if err == nil && d.Order == InOrderNoGap && hasGap(a.pieces[max(placed-1, extended):]) {
			err = errGap
		}
		if err != nil {
			a.undo()
		}
		switch {
		case chooses && err == nil:
			return nil
		case chooses:
		case err != nil:
			return fmt.Errorf("stage %d: %w", i+1, err)
		case d.Order.sequential():
			to = a.pieces[len(a.pieces)-1].from
		}
	}
	if chooses {
		return fmt.Errorf("no stage fits: %w", errNoRoom)
	}
	if d.Order == InOrderNoGap && pr.stage >= 0 && len(a.pieces) > extended && to > pr.end {
		a.undo()
		return errGap
	}
	return nil
}

// extend places the rest of the containers that are in force, from now on.
func (a *placement) extend(d Definition) error {
	for _, pc := range a.progress.running {
		size := d.Stages[pc.stage].Size
		for _, c := range a.ceilings {
			if pc.count > size.TimesIn(c.limit.Sub(c.load.peak(pc.from, pc.to))) {
				return fmt.Errorf("stage %d has begun, and the plan has no room for it to go on until %v", pc.stage+1, a.plan.timeOf(pc.to))
			}
		}
		pc.amount = size.Times(pc.count)
		a.add(pc)
	}
	return nil
}

func (a *placement) add(pc piece) {
	a.plan.charge(a.owner, +1, pc)
	a.pieces = append(a.pieces, pc)
}

// stage puts as many groups as fit in the latest stretch that holds any, and repeats with the rest.
func (a *placement) stage(index int, s Stage, from, to int64) error {
	for _, c := range a.ceilings {
		if s.Group > s.Size.TimesIn(c.limit) {
			return errNoRoom
		}
	}
	group, length := s.Size.Times(s.Group), a.plan.stepsUp(s.Duration)
	for left := s.Count / s.Group; left > 0; {
		start := to - length
		if start < from {
			return errNoRoom
		}
		groups, end := left, to
		for _, c := range a.ceilings {
			if at, blocked := c.load.blockedFrom(start, to, c.limit.Sub(group)); blocked {
				end = min(end, at)
			} else if groups > 1 {
				groups = min(groups, group.TimesIn(c.limit.Sub(c.load.peak(start, to))))
			}
		}
		if end < to {
			to = end
			continue
		}
		if len(a.pieces) == maxPieces {
			return fmt.Errorf("it would be split into more than %d pieces", maxPieces)
		}
		a.add(piece{from: start, to: to, amount: group.Times(groups), stage: index, began: start, count: groups * s.Group})
		left -= groups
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
