package core

import (
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// A strict ask is pinned to its hosts, so that no other node's heartbeat has to step over it. It is
// in no group while its application waits for a master, and so cannot be in the way then either.

// pins is the strict asks that name one node. It is guarded by the node's lock.
type pins struct {
	groups ranking[pinGroup]
	ofUser map[*user]*pinGroup
	// Each pin has a number, which breaks ties of rank whatever the groups are.
	issued int64
	free   []int64
}

// pinGroup is those of one user in one leaf. The same limits block them all, so a heartbeat passes them in one step.
type pinGroup struct {
	// Fixed when it is made.
	leaf *queue
	user *user
	slot slot[pinGroup] // keyed as its first ask is

	// Guarded by the node's lock.
	asks    ranking[ask]
	largest resource.Amount // of all that it has had
}

// pin is an ask's place on one host.
type pin struct {
	number int64
	group  *pinGroup // or nil
	slot   slot[ask]
}

// These three need the application's lock, and no node's.

func (s *Scheduler) pin(a *kit.Actor, k *ask) {
	k.pins = make([]pin, len(k.Hosts))
	for i, host := range k.Hosts {
		n := &s.known[host]
		n.lock.Write(a)
		if n.pinned == nil {
			n.pinned = &pins{ofUser: map[*user]*pinGroup{}}
		}
		k.pins[i].number = n.pinned.takeNumber()
		n.pinned.group(k, &k.pins[i])
		n.lock.Unlock(a)
	}
}

func (s *Scheduler) unpin(a *kit.Actor, k *ask) {
	for i := range k.pins {
		n := &s.known[k.Hosts[i]]
		n.lock.Write(a)
		n.pinned.ungroup(&k.pins[i])
		if n.pinned.free = append(n.pinned.free, k.pins[i].number); int64(len(n.pinned.free)) == n.pinned.issued {
			n.pinned = nil
		}
		n.lock.Unlock(a)
	}
	k.pins = nil
}

// repin follows a change of an application's leaf, or of whether its master is pending.
func (s *Scheduler) repin(a *kit.Actor, app *app) {
	for k := app.newestAsk; k != nil; k = k.older {
		for i := range k.pins {
			n := &s.known[k.Hosts[i]]
			n.lock.Write(a)
			n.pinned.ungroup(&k.pins[i])
			n.pinned.group(k, &k.pins[i])
			n.lock.Unlock(a)
		}
	}
}

func (ps *pins) takeNumber() (number int64) {
	if last := len(ps.free) - 1; last >= 0 {
		number, ps.free = ps.free[last], ps.free[:last]
		return number
	}
	ps.issued++
	return ps.issued - 1
}

// group needs the application's lock too.
func (ps *pins) group(k *ask, p *pin) {
	if k.app.master != nil {
		return
	}
	g := ps.ofUser[k.app.user]
	if g == nil {
		g = &pinGroup{leaf: k.app.leaf.Load(), user: k.app.user}
		g.slot, ps.ofUser[g.user] = ps.groups.add(kit.Guarded, g), g
	}
	at := k.standing()
	p.group, p.slot, g.largest = g, g.asks.add(kit.Guarded, k), g.largest.Max(k.Size)
	p.slot.setKey(at.rank<<slotBits|p.number, at.floor)
	g.slot.setKey(g.asks.root.Load().best())
}

func (ps *pins) ungroup(p *pin) {
	g := p.group
	if g == nil {
		return
	}
	p.group = nil
	if g.asks.remove(kit.Guarded, p.slot); g.asks.len() > 0 {
		g.slot.setKey(g.asks.root.Load().best())
		return
	}
	ps.groups.remove(kit.Guarded, g.slot)
	delete(ps.ofUser, g.user)
}

// fromPins returns the first strict ask for this node that its queue and user may have.
func (o *offer) fromPins() (best *ask) {
	o.misses = 0
	before := int64(absent)
	for key := int64(first); ; {
		var g *pinGroup
		var largest resource.Amount
		o.node.lock.Read(o.a)
		if o.node.pinned != nil {
			if g, key = o.node.pinned.groups.next(key, o.reach(resource.Unlimited)); g != nil {
				largest = g.largest
			}
		}
		o.node.lock.Unlock(o.a)
		if g == nil || key >= before {
			return best
		}
		if k, at := o.fromPinGroup(g, largest, before); k != nil {
			best, before = k, at
		}
	}
}

// fromPinGroup returns the group's first ask that the node can take, and its key, if that comes before another.
func (o *offer) fromPinGroup(g *pinGroup, largest resource.Amount, before int64) (*ask, int64) {
	allowed := o.limitsFor(g.leaf, g.user, largest).grant
	// A few that are blocked but due are looked at as well, so that room is kept for them.
	due := allowed
	if g.leaf.underCap {
		due = allowed.Max(o.owed(g.leaf))
	}
	for k, key, looks := (*ask)(nil), int64(first), 0; ; looks++ {
		if looks == maxMisses {
			due = allowed
		}
		o.node.lock.Read(o.a)
		k, key = g.asks.next(key, o.reach(due))
		o.node.lock.Unlock(o.a)
		if k == nil || key >= before {
			return nil, absent
		}
		k.app.lock.Read(o.a)
		taken := k.app.offers(k) && o.takes(k, o.limitsOf(k))
		if !taken && k.app.leaf.Load().underCap {
			o.noteStrict(k)
		}
		k.app.lock.Unlock(o.a)
		if taken {
			return k, key
		}
	}
}
