package core

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// scanRequests lists the asks of the leaves that have waited long, and if needed of all that are starved. It lists gangs in any case.
func (s *Scheduler) scanRequests(a *kit.Actor, needed bool) {
	sc := &s.scan
	var apps []*app
	for i, leaf := range sc.queues {
		all := leaf.short.long || needed && sc.isStarved(i)
		if !all && !sc.mayServeGang(i) {
			continue
		}
		apps = leaf.listApps(a, apps)
		allowed, from := map[*user]resource.Amount{}, len(sc.asks)
		for _, app := range apps {
			if (all || app.gang != nil) && len(sc.asks)-from < maxScannedAsks {
				app.lock.Read(a)
				s.addObjectCost(a, locking.OpScan, 1)
				s.scanApp(a, app, i, allowed)
				app.lock.Unlock(a)
			}
		}
	}
}

func (s *Scheduler) scanHosts(a *kit.Actor, needed bool) {
	sc := &s.scan
	if !needed && len(sc.Overdue)+len(sc.Gangs) == 0 && len(sc.marked) == 0 {
		return
	}
	for i, k := range sc.asks {
		request := &sc.Requests[i]
		for _, host := range k.Hosts {
			n := &s.known[host]
			request.Racks = append(request.Racks, int(n.rack))
			if index := s.scanNode(a, n); index >= 0 {
				request.Hosts = append(request.Hosts, index)
			}
		}
	}
}

// listApps returns the applications of a leaf in order of submission. It reuses the memory of an old list.
func (q *queue) listApps(a *kit.Actor, old []*app) []*app {
	apps := old[:0]
	q.lock.Read(a)
	for u := range q.allUsers() {
		apps = slices.AppendSeq(apps, u.apps.All())
	}
	q.lock.Unlock(a)
	slices.SortFunc(apps, func(a, b *app) int { return cmp.Compare(a.serial, b.serial) })
	return apps
}

// needsAncestor reports whether an amount more is too much for a leaf's guarantee, and fits an ancestor's.
func (sc *scan) needsAncestor(queue int, more resource.Amount) bool {
	q := &sc.Queues[queue]
	return !q.Used.Add(q.Claimed).Add(more).Fits(q.Guarantee) && sc.guarantees.Cover(queue, more)
}

// scanApp lists all of an application's asks, not just the first (YARN-6956),
// as far as its user may still be allowed: nothing is killed for the rest.
func (s *Scheduler) scanApp(a *kit.Actor, app *app, queue int, allowed map[*user]resource.Amount) {
	sc, leaf := &s.scan, app.leaf.Load()
	if leaf != sc.queues[queue] {
		return
	}
	if app.gang != nil {
		s.scanGang(a, app, queue, allowed)
		return
	}
	var asks []*ask
	for k := app.newestAsk; k != nil; k = k.older {
		if app.offers(k) && k.unclaimed() > 0 && s.sizes.anyFits(k.Size) {
			asks = append(asks, k)
		}
	}
	slices.SortFunc(asks, func(a, b *ask) int { return cmp.Compare(a.demand().Rank, b.demand().Rank) })
	for _, k := range asks[:min(len(asks), maxScannedAsks)] {
		count := k.unclaimed()
		if leaf.limitsUsers() {
			leaf.lock.Read(a)
			room := leaf.userLimit(k.Size, sc.Total).Sub(amountOf(&app.user.used)).Sub(app.claimed).Sub(allowed[app.user])
			if leaf.sharesAmongUsers() && sc.needsAncestor(queue, k.Size.Times(leaf.activeUsers.Load())) {
				room = room.Add(k.Size) // past the guarantee the limit follows the leaf's use, so users grow only by passing it
			}
			leaf.lock.Unlock(a)
			count = min(count, k.Size.TimesIn(room))
		}
		if count > 0 {
			// An ask that may prove impossible uses up none of the allowance of those behind it.
			if leaf.limitsUsers() && !k.Strict {
				allowed[app.user] = allowed[app.user].Add(k.Size.Times(count))
			}
			sc.asks = append(sc.asks, k)
			sc.Requests = append(sc.Requests, preempt.Request{Queue: queue, Size: k.Size, Count: count, Strict: k.Strict})
		}
	}
}
