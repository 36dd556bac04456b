package core

import (
	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// A strict ask is listed on its hosts, so that no other node's heartbeat has to step over it. It is
// in no group while its application waits for a master, and so cannot be in the way then either.

// strictAsks is the strict asks that name one node. It is guarded by the node's lock.
type strictAsks struct {
	groups ranking.Tree[strictGroup]
	ofUser map[*user]*strictGroup
	// Each listing has a number, which breaks ties of rank whatever the groups are.
	issued int64
	free   []int64
}

// strictGroup is those of one user in one leaf. The same limits block them all, so a heartbeat passes them in one step.
type strictGroup struct {
	// Fixed when it is made.
	leaf *queue
	user *user
	slot ranking.Slot[strictGroup] // keyed as its first ask is

	// Guarded by the node's lock.
	asks    ranking.Tree[ask]
	largest resource.Amount // of all that it has had
}

// listing is an ask's place on one host.
type listing struct {
	number int64
	group  *strictGroup // or nil
	slot   ranking.Slot[ask]
}

// These three need the application's lock, and no node's.

func (s *Scheduler) listStrict(a *kit.Actor, k *ask) {
	s.strictAsks.Add(1)
	k.listings = make([]listing, len(k.Hosts))
	for i, host := range k.Hosts {
		n := &s.known[host]
		n.lock.Write(a)
		if n.strict == nil {
			n.strict = &strictAsks{ofUser: map[*user]*strictGroup{}}
		}
		k.listings[i].number = n.strict.takeNumber()
		n.strict.group(k, &k.listings[i])
		n.lock.Unlock(a)
	}
}

func (s *Scheduler) unlistStrict(a *kit.Actor, k *ask) {
	for i := range k.listings {
		n := &s.known[k.Hosts[i]]
		n.lock.Write(a)
		n.strict.ungroup(&k.listings[i])
		n.strict.free = append(n.strict.free, k.listings[i].number)
		if int64(len(n.strict.free)) == n.strict.issued {
			n.strict = nil
		}
		n.lock.Unlock(a)
	}
	if k.listings != nil {
		s.strictAsks.Add(-1)
	}
	k.listings = nil
}

// relistStrict follows a change of an application's leaf, or of whether its master is pending.
func (s *Scheduler) relistStrict(a *kit.Actor, app *app) {
	for k := app.newestAsk; k != nil; k = k.older {
		for i := range k.listings {
			n := &s.known[k.Hosts[i]]
			n.lock.Write(a)
			n.strict.ungroup(&k.listings[i])
			n.strict.group(k, &k.listings[i])
			n.lock.Unlock(a)
		}
	}
}

func (ps *strictAsks) takeNumber() (number int64) {
	if last := len(ps.free) - 1; last >= 0 {
		number, ps.free = ps.free[last], ps.free[:last]
		return number
	}
	ps.issued++
	return ps.issued - 1
}

// group needs the application's lock too.
func (ps *strictAsks) group(k *ask, p *listing) {
	if k.app.master != nil {
		return
	}
	g := ps.ofUser[k.app.user]
	if g == nil {
		g = &strictGroup{leaf: k.app.leaf.Load(), user: k.app.user}
		g.slot, ps.ofUser[g.user] = ps.groups.Add(kit.Guarded, g), g
	}
	at := k.demand()
	p.group = g
	p.slot = g.asks.Add(kit.Guarded, k)
	g.largest = g.largest.Max(k.Size)
	p.slot.SetKey(ranking.Key(at.Rank, p.number), at.Smallest)
	g.slot.SetKey(g.asks.Best())
}

func (ps *strictAsks) ungroup(p *listing) {
	g := p.group
	if g == nil {
		return
	}
	p.group = nil
	g.asks.Remove(kit.Guarded, p.slot)
	if g.asks.Len() > 0 {
		g.slot.SetKey(g.asks.Best())
		return
	}
	ps.groups.Remove(kit.Guarded, g.slot)
	delete(ps.ofUser, g.user)
}

// fromStrictAsks returns the first strict ask for this node that its queue and user may have.
func (o *offer) fromStrictAsks() (best *ask) {
	o.misses = 0
	before := int64(ranking.Absent)
	for key := int64(ranking.First); ; {
		var g *strictGroup
		var largest resource.Amount
		o.node.lock.Read(o.a)
		if o.node.strict != nil {
			g, key = o.node.strict.groups.Next(key, o.largestUseful(resource.Unlimited))
			if g != nil {
				largest = g.largest
			}
		}
		o.node.lock.Unlock(o.a)
		if g == nil || key >= before {
			return best
		}
		if k, at := o.fromStrictGroup(g, largest, before); k != nil {
			best, before = k, at
		}
	}
}

// fromStrictGroup returns the group's first ask that the node can take, and its key, if that comes before another.
func (o *offer) fromStrictGroup(g *strictGroup, largest resource.Amount, before int64) (*ask, int64) {
	allowed := o.limitsFor(g.leaf, g.user, largest).grant
	// A few that are blocked but due are looked at as well, so that room is kept for them.
	due := allowed
	if g.leaf.underCap {
		due = allowed.Max(o.guaranteedRoom(g.leaf))
	}
	for k, key, looks := (*ask)(nil), int64(ranking.First), 0; ; looks++ {
		if looks == maxMisses {
			due = allowed
		}
		o.node.lock.Read(o.a)
		k, key = g.asks.Next(key, o.largestUseful(due))
		o.node.lock.Unlock(o.a)
		if k == nil || key >= before {
			return nil, ranking.Absent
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
