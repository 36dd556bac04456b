package core

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Request asks for Count containers of one Size.
type Request struct {
	Count    int64
	Size     resource.Amount
	Priority int
	// Hosts are where it would rather run, and Strict allows nowhere else.
	Hosts  []NodeID
	Strict bool
	// Master asks again for a master that was killed or lost. It may run on
	// any node, and is ignored while the application's master is pending.
	Master bool
	Launch Launch
}

// Launch travels untouched from a request to the nodes that run it.
type Launch struct {
	Asked time.Duration
	// Run is how long a container runs. Zero is until it is stopped.
	Run time.Duration
	// Varies makes Run a mean.
	Varies bool
}

type ask struct {
	// Fixed when it is made.
	Request
	app    *app
	serial int64

	// Guarded by the application's lock.
	pending      int64
	slot         ranking.Slot[ask] // in the application's ranking, unless it is strict or the master
	listings     []listing         // on its hosts, if it is strict
	holds        []*hold
	older, newer *ask

	// proposed counts the placements that are on their way to the committer. Searches that overlap may overshoot it.
	proposed atomic.Int64
}

// Ask adds requests to an application.
func (s *Scheduler) Ask(a *kit.Actor, id AppID, requests []Request) error {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpAsk, func() error { return s.Ask(a, id, requests) })
	}
	var full error
	err := s.call(a, locking.OpAsk, id, func(app *app) {
		if app.asks.Len()+len(requests) > ranking.MaxSlots {
			full = fmt.Errorf("application %d has more than %d requests pending", id, ranking.MaxSlots)
			return
		}
		s.addObjectCost(a, locking.OpAsk, len(requests))
		s.addAsks(a, app, requests...)
	})
	if err != nil {
		return err
	}
	return full
}

// Withdraw drops an application's pending asks, but not that for its master.
func (s *Scheduler) Withdraw(a *kit.Actor, id AppID) error {
	if a.MustDelegate() {
		return kit.Delegated(a, locking.OpWithdraw, func() error { return s.Withdraw(a, id) })
	}
	return s.call(a, locking.OpWithdraw, id, func(app *app) { s.withdrawAll(a, app) })
}

// The rest of this file needs the application's lock, and no node's.

// addAsks tells the queues once for the whole call, since that takes their locks and reranks their path.
func (s *Scheduler) addAsks(a *kit.Actor, app *app, requests ...Request) {
	var amount resource.Amount
	var count int64
	var spare []ask
	for i := range requests {
		if r := &requests[i]; r.Count > 0 && (!r.Master || app.master == nil) {
			if len(spare) == 0 {
				spare = make([]ask, asksAtOnce(len(requests)-i))
			}
			k := &spare[0]
			spare = spare[1:]
			k.Request = *r
			s.list(a, app, k)
			amount, count = amount.Add(k.Size.Times(k.Count)), count+k.Count
		}
	}
	if count > 0 {
		const usualNotices = 16 // between two polls; room for them is made now, and not grant by grant
		app.notices = slices.Grow(app.notices, int(min(count, usualNotices)))
		s.changePending(a, app, amount, count)
	}
}

// asksAtOnce is how many asks to allocate in one piece. Any of them keeps the rest in memory, so only a large call has pieces.
func asksAtOnce(left int) int {
	const piece = 32
	if left < piece {
		return 1
	}
	return piece
}

// list completes an ask that has only its request.
func (s *Scheduler) list(a *kit.Actor, app *app, k *ask) {
	k.Size = s.counted(k.Size)
	k.Strict = k.Strict && len(k.Hosts) > 0 && !k.Master
	app.asked++
	app.requests++
	s.countGangAsk(app, 1)
	k.app = app
	k.serial = app.asked
	k.pending = k.Count
	k.older = app.newestAsk
	if k.older != nil {
		k.older.newer = k
	}
	app.newestAsk = k
	s.observeAsk(Asked, k)
	switch {
	case k.Master:
		app.master = k
		s.relistStrict(a, app)
	case k.Strict:
		s.listStrict(a, k)
	default:
		k.slot = app.asks.Add(kit.Guarded, k)
		k.slot.Set(kit.Guarded, k.demand())
		s.index(k)
	}
}

func (s *Scheduler) withdrawAll(a *kit.Actor, app *app) {
	for k := app.newestAsk; k != nil; {
		older := k.older
		if !k.Master {
			s.addObjectCost(a, locking.OpWithdraw, 1)
			s.withdraw(a, k)
		}
		k = older
	}
	if app.gang != nil {
		app.gang.killedFor.Store(false)
	}
}

func (s *Scheduler) withdraw(a *kit.Actor, k *ask) {
	s.observeAsk(Withdrawn, k)
	dropped := k.pending
	k.pending = 0
	s.unlist(k)
	s.changePending(a, k.app, k.Size.Times(-dropped), -dropped)
	s.dropSurplus(a, k)
}

func (s *Scheduler) changePending(a *kit.Actor, app *app, amount resource.Amount, count int64) {
	leaf := app.leaf.Load()
	leaf.lockPath(a)
	s.countPending(app, amount, count)
	s.rerank(app)
	leaf.unlockPath(a)
}

// demand is by priority, then by age.
func (k *ask) demand() ranking.Demand {
	const serialBits = 26
	return ranking.Demand{Rank: int64(k.Priority)<<serialBits | k.serial%(1<<serialBits), Smallest: k.Size.Pack()}
}

func (s *Scheduler) index(k *ask) {
	app := k.app
	if len(k.Hosts) > 0 && app.onHost == nil {
		app.onHost, app.onRack = map[NodeID][]*ask{}, map[RackID][]*ask{}
	}
	for _, host := range k.Hosts {
		rack := s.known[host].rack
		app.onHost[host] = append(app.onHost[host], k)
		app.onRack[rack] = append(app.onRack[rack], k)
	}
}

// unlist takes an ask with nothing pending out of its application. It takes no lock, so a commit can call it.
func (s *Scheduler) unlist(k *ask) {
	app := k.app
	if k.older != nil {
		k.older.newer = k.newer
	}
	if k.newer != nil {
		k.newer.older = k.older
	} else {
		app.newestAsk = k.older
	}
	k.older, k.newer = nil, nil
	app.requests--
	s.countGangAsk(app, -1)
	switch {
	case k.Master:
		app.master = nil
	case !k.Strict:
		app.asks.Remove(kit.Guarded, k.slot)
		for _, host := range k.Hosts {
			unindex(app.onHost, host, k)
			unindex(app.onRack, s.known[host].rack, k)
		}
		if len(k.Hosts) > 0 && len(app.onHost) == 0 {
			app.declined.Store(0)
		}
	}
}

func unindex[Place comparable](index map[Place][]*ask, at Place, k *ask) {
	switch asks := index[at]; {
	case len(asks) == 1:
		delete(index, at)
	case asks[0] == k:
		index[at] = asks[1:]
	default:
		index[at] = without(asks, k)
	}
}

func without[T comparable](items []T, item T) []T {
	i := slices.Index(items, item)
	return slices.Delete(items, i, i+1)
}

// dropSurplus removes from the nodes what an ask no longer needs.
func (s *Scheduler) dropSurplus(a *kit.Actor, k *ask) {
	for int64(len(k.holds)) > k.pending {
		s.releaseHold(a, k.leastUsefulHold())
	}
	if k.pending > 0 {
		return
	}
	s.unlistStrict(a, k)
	if k.Master {
		s.relistStrict(a, k.app)
	}
}
