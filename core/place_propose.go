package core

import (
	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// offer is one heartbeat's search for asks. It holds one read lock at a time
// and only for a moment, so what it proposes may be stale: the commit checks again.
type offer struct {
	s         *Scheduler
	a         *kit.Actor
	node      *node
	serial    int64 // differs from that of any other heartbeat
	hasStrict bool  // some strict ask names the node
	// stalled says that no container has left the node for another preempt.HoldPatience heartbeats.
	stalled bool

	total, capacity, free resource.Amount

	// A search that is spreading passes over applications that another worker is committing to.
	// It comes back to them only if it finds no other.
	spreading, passedOver bool

	delayed bool // an application has declined the node, to wait for a nearer one

	// guaranteedOnly lets no leaf borrow for the rest of the heartbeat, since a hold has given way.
	guaranteedOnly bool

	misses, declines int
	kept             []keptRoom
	userCursors      []userCursor // by the latest search of a leaf
}

// proposal is an ask to grant, or to hold the node for if it does not fit.
type proposal struct {
	ask   *ask
	local bool  // the node is its host, or in its rack
	fills *hold // or nil
}

// The bounds that keep a heartbeat's work from growing with the number of asks.
const (
	maxMisses   = 8  // asks that neither fit nor may hold, before only those that fit are looked at
	maxDeclines = 64 // applications that wait for a better node, or asks for their commit, before the heartbeat gives up
	maxNearby   = 16 // of an application's asks for this host or rack
)

// limits is what the maximums above a leaf leave for a grant, and for a hold.
type limits struct{ grant, hold resource.Amount }

func (o *offer) propose() proposal {
	o.s.addCost(o.a, locking.OpPropose, 0)
	for {
		p := o.fromRoot()
		if o.hasStrict {
			if strict := o.fromStrictAsks(); strict != nil && (p.ask == nil || o.precedes(strict, p.ask)) {
				p = proposal{ask: strict, local: true}
			}
		}
		if p.ask == nil || !p.ask.app.leaf.Load().underCap || !o.keepRoomFrom(p.ask) {
			return p
		}
	}
}

// fromRoot spreads workers over applications, or all would pick the first and queue behind its lock.
// It takes a busy one if there is no other. A lone worker never meets one, and so keeps the exact order.
func (o *offer) fromRoot() proposal {
	o.spreading, o.passedOver = true, false
	p := o.fromQueue(o.s.root, resource.Unlimited)
	if p.ask == nil && o.passedOver {
		o.spreading, o.passedOver = false, false
		p = o.fromQueue(o.s.root, resource.Unlimited)
	}
	return p
}

// mayHold is false on a node with nothing free, as in YARN.
func (o *offer) mayHold() bool {
	return o.misses < maxMisses && (o.free.VCores > 0 || o.capacity.VCores == 0)
}

// largestUseful is the largest ask worth looking at.
func (o *offer) largestUseful(headroom resource.Amount) resource.Amount {
	if o.mayHold() {
		return headroom.Min(o.capacity)
	}
	return headroom.Min(o.free)
}

// fromQueue searches a subtree, most under-served child first.
func (o *offer) fromQueue(q *queue, above resource.Amount) proposal {
	if q.isLeaf() {
		return o.fromLeaf(q, above)
	}
	for child, key := (*queue)(nil), int64(ranking.First); o.declines < maxDeclines; {
		q.lock.Read(o.a)
		headroom := q.underMaximum(above, o.total)
		entering, wasShort := key == ranking.First, ranking.RankOf(key) < fullRank
		child, key = q.children.Next(key, o.largestUseful(headroom))
		if entering && child != nil {
			o.s.addObjectCost(o.a, locking.OpPropose, q.children.Len())
			o.s.addCountCost(o.a, locking.OpPropose, locking.Queues, q.children.Len())
		}
		q.lock.Unlock(o.a)
		if child == nil || o.passedOver && !entering && wasShort && ranking.RankOf(key) >= fullRank {
			break // spreading never puts a queue that has its guarantee before one that has not
		}
		if p := o.fromQueue(child, headroom); p.ask != nil {
			return p
		}
		if o.limitsBorrowing() && !q.nested && ranking.RankOf(key) >= fullRank {
			above = above.Min(o.borrowable(q)) // the leaves that follow have their guarantees, so most can be skipped
		}
	}
	return proposal{}
}

func (o *offer) fromLeaf(leaf *queue, above resource.Amount) proposal {
	if o.limitsBorrowing() {
		above = above.Min(o.unkept(leaf))
	}
	entering := true
	for t := (appCursor{key: ranking.First}); o.declines < maxDeclines; entering = false {
		leaf.lock.Read(o.a)
		room := leaf.limits(above, o.total)
		candidate := o.nextApp(leaf, &t, o.largestUseful(room.grant))
		if candidate != nil {
			o.s.addObjectCost(o.a, locking.OpPropose, 1)
		}
		if entering && candidate != nil {
			o.s.addLeafCost(o.a, leaf)
		}
		leaf.lock.Unlock(o.a)
		if candidate == nil {
			break
		}
		if o.spreading && candidate.committing.Load() > 0 {
			o.passedOver = true
			continue
		}
		candidate.lock.Read(o.a)
		p := o.fromApp(candidate, room)
		candidate.lock.Unlock(o.a)
		if p.ask != nil {
			return p
		}
	}
	return proposal{}
}

// limits needs the leaf's lock.
func (q *queue) limits(above, total resource.Amount) limits {
	headroom := q.underMaximum(above, total)
	return limits{headroom, headroom.Sub(amountOf(&q.held))}
}

// fromApp takes an application's asks by priority. One that cannot be met does not block the next.
func (o *offer) fromApp(app *app, room limits) proposal {
	if k := app.master; k != nil {
		if app.offers(k) && o.takes(k, room) {
			return proposal{ask: k}
		}
		return proposal{}
	}
	for k, key := app.asks.Next(ranking.First, o.largestUseful(room.grant)); k != nil; k, key = app.asks.Next(key, o.largestUseful(room.grant)) {
		if o.takes(k, room) {
			return o.closest(k, room)
		}
	}
	return proposal{}
}

// takes reports whether the node can be granted to an ask, or held for it.
func (o *offer) takes(k *ask, room limits) bool {
	unproposed := k.pending - k.proposed.Load()
	if unproposed <= 0 {
		o.declines++
		return false
	}
	if k.Size.Fits(o.free.Min(room.grant)) ||
		o.mayHold() && int64(len(k.holds)) < unproposed && k.Size.Fits(o.capacity.Min(room.hold)) {
		return true
	}
	o.misses++
	return false
}

// closest is delay scheduling. It prefers to best an ask of the same priority
// that names this host; failing that, the application declines some offers
// before it takes its rack, and some more before it takes anything.
func (o *offer) closest(best *ask, room limits) proposal {
	app := best.app
	if len(app.onHost) == 0 {
		return proposal{ask: best}
	}
	if k := o.nearby(app.onHost[o.node.id], best, room); k != nil {
		return proposal{ask: k, local: true}
	}
	if len(best.Hosts) == 0 {
		return proposal{ask: best}
	}
	declined := app.declined.Load()
	if app.lastOffer.Swap(o.serial) != o.serial {
		declined = app.declined.Add(1)
	}
	forHost, forRack := o.s.delays()
	if declined > forHost {
		if k := o.nearby(app.onRack[o.node.rack], best, room); k != nil {
			return proposal{ask: k, local: true}
		}
	}
	if declined > forHost+forRack {
		return proposal{ask: best}
	}
	o.declines++
	o.delayed = true
	return proposal{}
}

// delays never exceed one offer from every node.
func (s *Scheduler) delays() (forHost, forRack int64) {
	nodes := s.nodeCount.Load()
	forHost = min(nodes, int64(s.config.NodeDelay))
	if s.config.RackDelay < 0 {
		return forHost, forHost
	}
	return forHost, min(nodes, int64(s.config.RackDelay))
}

func (o *offer) nearby(asks []*ask, best *ask, room limits) *ask {
	for _, k := range asks[:min(len(asks), maxNearby)] {
		if k == best || k.Priority <= best.Priority && k.proposed.Load() < k.pending && k.Size.Fits(o.free.Min(room.grant)) {
			return k
		}
	}
	return nil
}

// limitsOf is what an ask's queues and user may still have. The caller has the application's lock.
func (o *offer) limitsOf(k *ask) limits { return o.limitsFor(k.app.leaf.Load(), k.app.user, k.Size) }

func (o *offer) limitsFor(leaf *queue, u *user, size resource.Amount) limits {
	a, total, room := o.a, o.total, limits{grant: resource.Unlimited}
	if o.limitsBorrowing() {
		room.grant = o.unkept(leaf)
	}
	for _, q := range leaf.path {
		q.lock.Read(a)
		room = q.limits(room.grant, total)
		if q == leaf && !leaf.userMayGrow(u, size, total) {
			room = limits{}
		}
		q.lock.Unlock(a)
	}
	return room
}

// precedes orders two asks as the search from root would.
func (o *offer) precedes(k, other *ask) bool {
	if k.app == other.app {
		return k.Priority <= other.Priority
	}
	theirs := other.app.leaf.Load().path
	for depth, q := range k.app.leaf.Load().path {
		if q != theirs[depth] {
			return o.rankOf(q) <= o.rankOf(theirs[depth])
		}
	}
	return o.rankOfApp(k.app) <= o.rankOfApp(other.app)
}

func (o *offer) rankOf(q *queue) int64 {
	q.lock.Read(o.a)
	rank := q.rank(o.total)
	q.lock.Unlock(o.a)
	return rank
}

func (o *offer) rankOfApp(app *app) int64 {
	app.lock.Read(o.a)
	rank := app.rank()
	app.lock.Unlock(o.a)
	return rank
}
