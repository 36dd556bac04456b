package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// Audit recounts the load of the plan and of each user from the bookings. It
// fails if they differ, or if the plan is overbooked with no shrink awaiting Advance.
func (p *Plan) Audit() error {
	if n := len(p.bookings); len(p.bookingHeap) != n || p.accepted.Len() != n {
		return fmt.Errorf("the plan has %d bookings, but %d on its agenda and %d accepted", n, len(p.bookingHeap), p.accepted.Len())
	}
	var all []piece
	byUser := map[string][]piece{}
	for _, b := range p.bookings {
		all = append(all, b.pieces...)
		byUser[b.definition.User] = append(byUser[b.definition.User], b.pieces...)
	}
	peak, err := p.recount(&p.load, all)
	if err != nil {
		return fmt.Errorf("the plan's load %w", err)
	}
	if !p.shrunk && !peak.Fits(p.capacity) {
		return fmt.Errorf("the plan is overbooked: %v of %v", peak, p.capacity)
	}
	for _, name := range slices.Sorted(maps.Keys(p.users)) {
		if _, err := p.recount(&p.users[name].load, byUser[name]); err != nil {
			return fmt.Errorf("the load of user %q %w", name, err)
		}
	}
	return nil
}

// recount compares load with the sum of pieces from the current step on, and returns the peak of that sum.
func (p *Plan) recount(load *timeline, pieces []piece) (peak resource.Amount, err error) {
	deltas := map[int64]resource.Amount{}
	shift := func(at int64, by resource.Amount) {
		at = max(at, p.step)
		deltas[at] = deltas[at].Add(by)
	}
	for _, pc := range pieces {
		shift(pc.from, pc.amount)
		shift(pc.to, pc.amount.Times(-1))
	}
	load.root.each(func(pt *point) { shift(pt.at, resource.Amount{}) })
	var booked resource.Amount
	for _, at := range slices.Sorted(maps.Keys(deltas)) {
		booked = booked.Add(deltas[at])
		peak = peak.Max(booked)
		if held, _ := load.upTo(at); held != booked {
			return peak, fmt.Errorf("is %v at %v, but the bookings add up to %v", held, p.timeOf(at), booked)
		}
	}
	return peak, nil
}
