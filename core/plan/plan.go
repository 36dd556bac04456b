package plan

import (
	"container/heap"
	"container/list"
	"fmt"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/resource"
)

// Plan is the reservations of one queue. It has no clock and no lock: its
// caller passes the time and guards every field.
type Plan struct {
	policy Policy
	// window is the average limit's window in steps, and 0 when there is no such limit.
	window   int64
	capacity resource.Amount
	// shrunk says that capacity has fallen since the last Advance.
	shrunk bool
	// step is that of the last Advance.
	step int64

	load     timeline
	bookings map[ID]*booking
	// accepted lists the bookings, oldest first; acceptances numbers them.
	accepted    list.List
	acceptances uint64
	bookingHeap bookingHeap

	// users is empty when the policy limits no user. idle lists those without a booking, longest idle first.
	users map[string]*user
	idle  list.List

	// deleted awaits the next Advance, and grown is that call's scratch space.
	deleted, grown []Change
}

// New returns an empty plan with no capacity. A policy without a Step gets one second.
func New(policy Policy) *Plan {
	if policy.Step <= 0 {
		policy.Step = time.Second
	}
	p := &Plan{policy: policy, bookings: map[ID]*booking{}, users: map[string]*user{}}
	if policy.AverageShare < 1 && policy.Window > 0 {
		p.window = p.stepsUp(policy.Window)
	}
	return p
}

// SetCapacity sets what the plan may book. Bookings that no longer fit are dropped by the next Advance.
func (p *Plan) SetCapacity(capacity resource.Amount) {
	p.shrunk = p.shrunk || !p.capacity.Fits(capacity)
	p.capacity = capacity
}

// Admit books d, or returns the reason why not. Submitting a booked definition again changes nothing.
func (p *Plan) Admit(now time.Duration, d Definition) error {
	if old := p.bookings[d.ID]; old != nil {
		if !old.definition.equal(d) {
			return fmt.Errorf("reservation %q is already booked with a different definition", d.ID)
		}
		return nil
	}
	owner := p.userNamed(d.User)
	pieces, err := p.place(now, d, owner, nil)
	if err != nil {
		return err
	}
	b := &booking{owner: owner, reportedFixed: d.hasGroups()}
	b.entry = p.accepted.PushBack(b)
	p.bookings[d.ID] = b
	p.retain(owner)
	p.accept(b, d, pieces)
	heap.Push(&p.bookingHeap, b)
	return nil
}

// Update replaces the booking of d.ID. What has passed stays as it was, and counts towards d. The rest of d is placed
// as if the old booking were not there. It then counts as the most recently accepted.
// On failure the old booking stands.
func (p *Plan) Update(now time.Duration, d Definition) error {
	b := p.bookings[d.ID]
	if b == nil {
		return fmt.Errorf("reservation %q is not booked", d.ID)
	}
	if d.User != b.definition.User {
		return fmt.Errorf("reservation %q belongs to user %q and cannot pass to %q", d.ID, b.definition.User, d.User)
	}
	p.charge(b.owner, -1, b.pieces...)
	pieces, err := p.place(now, d, b.owner, b.pieces)
	if err != nil {
		p.charge(b.owner, +1, b.pieces...)
		return err
	}
	p.accept(b, d, pieces)
	p.accepted.MoveToBack(b.entry)
	b.due = p.step // the follower may hold an amount that the new pieces lack
	p.bookingHeap.fix(b)
	return nil
}

// Delete gives a reservation up, and reports whether it was booked. Its room
// is free at once; the next Advance reports it as Deleted.
func (p *Plan) Delete(id ID) bool {
	b := p.bookings[id]
	if b == nil {
		return false
	}
	p.deleted = append(p.deleted, p.end(b, Deleted))
	return true
}

// Has reports whether id is booked, and whether it has groups.
func (p *Plan) Has(id ID) (fixed, ok bool) {
	b := p.bookings[id]
	return b != nil && b.definition.hasGroups(), b != nil
}

// Advance moves the plan to now and appends what has changed since the last
// call. Reservations that end or shrink come before those that grow. One whose
// amount has always been zero is not mentioned until it ends.
func (p *Plan) Advance(now time.Duration, changes []Change) []Change {
	p.step = p.stepAt(now)
	changes = append(changes, p.deleted...)
	p.deleted, p.grown = p.deleted[:0], p.grown[:0]
	if p.shrunk {
		changes = p.replan(changes)
		p.shrunk = false
	}
	for len(p.bookingHeap) > 0 && p.bookingHeap[0].due <= p.step {
		b := p.bookingHeap[0].booking
		if !b.seek(p.step) {
			changes = append(changes, p.end(b, Expired))
			continue
		}
		p.bookingHeap.fix(b)
		change := Change{ID: b.definition.ID, Kind: Resized, Amount: b.amount, Fixed: b.definition.hasGroups()}
		switch {
		case !change.Amount.Fits(b.reported):
			p.grown = append(p.grown, change)
		case change.Amount != b.reported || change.Fixed != b.reportedFixed:
			changes = append(changes, change)
		}
		b.reported, b.reportedFixed = change.Amount, change.Fixed
	}
	p.load.forget(p.step)
	p.forgetIdleUsers()
	return append(changes, p.grown...)
}

// replan drops bookings, newest first, until the rest fit. It spares those that touch no overbooked instant.
func (p *Plan) replan(changes []Change) []Change {
	overbooked := p.overbooked(p.step, forever)
	for entry := p.accepted.Back(); overbooked && entry != nil; {
		b := entry.Value.(*booking)
		entry = entry.Prev()
		if slices.ContainsFunc(b.pieces, func(pc piece) bool { return p.overbooked(max(pc.from, p.step), pc.to) }) {
			changes = append(changes, p.end(b, Dropped))
			overbooked = p.overbooked(p.step, forever)
		}
	}
	return changes
}

func (p *Plan) overbooked(from, to int64) bool {
	return from < to && !p.load.peak(from, to).Fits(p.capacity)
}

// Breakpoints is the number of times at which the plan's load changes, from the last Advance on.
func (p *Plan) Breakpoints() int { return p.load.root.count() }

// accept records pieces, already charged, as the placement of b.
func (p *Plan) accept(b *booking, d Definition, pieces []piece) {
	p.acceptances++
	b.number = p.acceptances
	b.definition = d
	b.definition.Stages = slices.Clone(d.Stages)
	b.setPieces(pieces)
}

// end removes b. Only an expired booking still counts toward its user's average.
func (p *Plan) end(b *booking, kind ChangeKind) Change {
	if kind != Expired {
		p.charge(b.owner, -1, b.pieces...)
	}
	delete(p.bookings, b.definition.ID)
	p.accepted.Remove(b.entry)
	heap.Remove(&p.bookingHeap, b.slot)
	p.release(b.owner)
	return Change{ID: b.definition.ID, Kind: kind, Fixed: b.definition.hasGroups()}
}

// charge adds pieces to the load of the plan and of their owner, or with a sign of -1 takes them off.
func (p *Plan) charge(owner *user, sign int64, pieces ...piece) {
	for _, pc := range pieces {
		if pc.from == pc.to {
			continue
		}
		p.load.add(pc.from, pc.to, pc.amount.Times(sign))
		if owner != nil {
			owner.load.add(pc.from, pc.to, pc.amount.Times(sign))
		}
	}
}

// stepAt returns the step that holds now. Callers may read their clocks out of order, so it never goes back.
func (p *Plan) stepAt(now time.Duration) int64 { return max(p.step, p.stepsDown(now)) }

func (p *Plan) stepsDown(d time.Duration) int64 { return min(int64(d/p.policy.Step), forever-1) }

// stepsUp rounds a positive duration up.
func (p *Plan) stepsUp(d time.Duration) int64 { return p.stepsDown(d-1) + 1 }

func (p *Plan) timeOf(step int64) time.Duration { return time.Duration(step) * p.policy.Step }
