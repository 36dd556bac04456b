package core

import (
	"slices"
	"sync/atomic"

	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// A gang can do no work until it has all its containers, so it and preemption agree on two things. A round makes
// room for all that the gang lacks, or for none of it. And the gang keeps its part for as long as rounds do so.

// gang is what the scheduler knows of an application that was submitted as one.
type gang struct {
	// keepsUntil is the last round through which it is to keep its part. Rounds and the application's asks both raise it.
	keepsUntil atomic.Int32
	// killedFor says that containers were killed for it since it last withdrew.
	killedFor atomic.Bool
}

// Yielded is the outcome of [Scheduler.Yield].
type Yielded uint8

// The outcomes.
const (
	// Kept withdraws nothing: the gang is whole by now, or room is being made for it, or no round has looked at it yet.
	Kept Yielded = iota
	// GaveWay is a withdrawal, and GaveWayAfterKills one by a gang for which containers had been killed.
	GaveWay
	GaveWayAfterKills
)

// Yield is Withdraw for a gang that has waited long, unless it is about to be whole.
func (s *Scheduler) Yield(a *kit.Actor, id AppID) (outcome Yielded, err error) {
	if a.MustDelegate() {
		a.Delegate(locking.OpWithdraw, func() { outcome, err = s.Yield(a, id) })
		return outcome, err
	}
	err = s.call(a, locking.OpWithdraw, id, func(app *app) {
		g := app.gang
		if g == nil || app.claimed == app.wanted || s.preempts() && s.rounds.Load() <= g.keepsUntil.Load() {
			return
		}
		outcome = GaveWay
		if g.killedFor.Load() {
			outcome = GaveWayAfterKills
		}
		s.withdrawAll(a, app)
	})
	return outcome, err
}

func (s *Scheduler) preempts() bool {
	return s.config.Preemption != nil && !s.config.Preemption.ObserveOnly
}

// countGangAsk counts an ask in or out, if it is a gang's. It needs the application's lock.
func (s *Scheduler) countGangAsk(app *app, n int32) {
	if app.gang == nil {
		return
	}
	app.leaf.Load().home.gangAsks.Add(n)
	if n > 0 {
		app.gang.keepsUntil.Store(s.rounds.Load() + 1) // a round that is under way may miss it
	}
}

// mayServeGang reports whether a gang may be waiting in a leaf that is short of a guarantee.
func (sc *scan) mayServeGang(queue int) bool {
	return sc.isOwed(queue) && sc.queues[queue].home.gangAsks.Load() > 0
}

// scanGang lists all that a gang lacks, even the asks behind its master, if a guarantee and its user's limit allow it all.
func (s *Scheduler) scanGang(a *kit.Actor, app *app, queue int, allowed map[*user]resource.Amount) {
	sc, leaf := &s.scan, app.leaf.Load()
	lacks := app.wanted.Sub(app.claimed)
	onlyMaster := app.master != nil && app.pending == 1 && app.running == 0
	if app.waiting || onlyMaster || lacks.IsZero() || !sc.guarantees.Cover(queue, lacks) {
		return
	}
	var asks []*ask
	for k := app.newestAsk; k != nil; k = k.older {
		if k.unclaimed() > 0 {
			asks = append(asks, k)
		}
	}
	if leaf.limitsUsers() {
		// A user is refused only when already above the limit, so the last container may pass it.
		last := asks[max(0, slices.IndexFunc(asks, func(k *ask) bool { return !k.Master }))].Size
		leaf.lock.Read(a)
		room := leaf.userLimit(last, sc.Total).Sub(amountOf(&app.user.used)).Sub(allowed[app.user])
		leaf.lock.Unlock(a)
		if !app.wanted.Sub(last).Fits(room) {
			return
		}
		allowed[app.user] = allowed[app.user].Add(app.wanted)
	}
	sc.Gangs = append(sc.Gangs, preempt.Gang{From: len(sc.asks), To: len(sc.asks) + len(asks), Size: lacks})
	for _, k := range slices.Backward(asks) {
		sc.asks = append(sc.asks, k)
		sc.Requests = append(sc.Requests, preempt.Request{Queue: queue, Size: k.Size, Count: k.unclaimed(), Strict: k.Strict})
	}
}

// gangOrders tells the gangs that a round serves to keep their parts, and orders the kills for those whose time has come.
func (sc *scan) gangOrders(d preempt.Decision, newClaim func(preempt.Claim) *claim, orders []Order) []Order {
	for _, i := range d.Served {
		sc.asks[sc.Gangs[i].From].app.gang.keepsUntil.Store(sc.round)
	}
	for _, places := range d.GangClaims {
		whole := &claim{}
		for _, place := range places {
			part := newClaim(place)
			whole.parts = append(whole.parts, part)
			whole.victims = append(whole.victims, part.victims...)
			whole.ask, whole.markedBy = part.ask, part.markedBy
		}
		orders = append(orders, Order{Kind: MakeRoomForGang, claim: whole})
	}
	return orders
}

// makeRoomForGang is makeRoom for all of a gang's claims. Nobody is killed until every one of them stands.
func (s *Scheduler) makeRoomForGang(a *kit.Actor, whole *claim) {
	victims, app := s.killable(a, whole), whole.ask.app
	holds := s.claimParts(a, whole.parts, victims)
	app.lock.Read(a)
	claimed := app.claimed == app.wanted
	app.lock.Unlock(a)
	if !claimed || isShort(s.roomUnderMaximums(a, whole.ask, victims)) {
		for _, h := range holds {
			s.abandon(a, h)
		}
		return
	}
	s.killFor(a, whole.ask, holds, victims)
}

// claimParts holds the node of each part that is still wanted, and for which the victims still make room.
func (s *Scheduler) claimParts(a *kit.Actor, parts []*claim, victims []*Container) (holds []*hold) {
	onNode := map[*node][]*Container{}
	for _, c := range victims {
		onNode[c.node] = append(onNode[c.node], c)
	}
	// The master goes first, because a heartbeat keeps the other claims only while the master has one.
	if at := slices.IndexFunc(parts, func(part *claim) bool { return part.ask.Master }); at > 0 {
		parts = slices.Concat(parts[at:at+1], parts[:at], parts[at+1:])
	}
	for _, part := range parts {
		h := part.newHold()
		wanted := func() bool {
			return part.ask.unclaimed() > 0 && part.ask.Size.Fits(roomOnNode(part.node, onNode[part.node]))
		}
		if s.replaceHold(a, h, wanted) {
			holds = append(holds, h)
		}
	}
	return holds
}

// followsMaster reports whether an ask is a gang's, and waits only for a master for which room has been claimed.
// The caller has the application's lock.
func (k *ask) followsMaster() bool {
	master := k.app.master
	return k.app.gang != nil && k.pending > 0 && master != nil && master != k && master.unclaimed() == 0
}

// waitsForMaster is followsMaster for a claim, and takes the lock.
func (h *hold) waitsForMaster(a *kit.Actor) bool {
	app := h.ask.app
	if !h.claim || app.gang == nil {
		return false
	}
	app.lock.Read(a)
	follows := h.ask.followsMaster()
	app.lock.Unlock(a)
	return follows
}
