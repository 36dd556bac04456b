package core_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// generator makes a configuration or an operation of one seed, so that a case is a list of seeds that shrinks.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

func oneOf[T any](d generator, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d generator) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d generator) amount(most int64) resource.Amount {
	if d.oneIn(3) {
		return resource.Amount{Memory: 512 * (1 + d.Int64N(2*most)), VCores: d.Int64N(most + 1)}
	}
	return slots(1 + d.Int64N(most))
}

func (d generator) node() core.NodeID { return core.NodeID(d.IntN(maxNodes)) }

func (d generator) seconds(most int) time.Duration {
	return time.Duration(d.IntN(most+1)) * time.Second
}

// layout is a random configuration, and the paths in it.
type layout struct {
	core.Config
	leaves, reservable []string
}

func (d generator) layout() *layout {
	l := &layout{Config: core.Config{
		MemoryOnly: d.oneIn(4), GrantsPerHeartbeat: oneOf(d, 0, 0, 0, 2), OffSwitchPerHeartbeat: oneOf(d, 0, 0, 0, 1),
		MinAllocation: oneOf(d, resource.Amount{}, resource.Amount{}, resource.Amount{Memory: 1536, VCores: 1}),
		NodeDelay:     d.IntN(3), RackDelay: d.IntN(3) - 1,
		Preemption: &preempt.Policy{
			KillAfter: d.seconds(2), PerRound: oneOf(d, 0.2, 1), DeadZone: oneOf(d, 0, 0.1), Damping: oneOf(d, 0.5, 1), ObserveOnly: d.oneIn(20),
		},
	}}
	l.Queues = d.queues(l, "root", 2)
	return l
}

func (d generator) queues(l *layout, parent string, depth int) []core.QueueConfig {
	queues, left := make([]core.QueueConfig, 2+d.IntN(2)), 1.0
	for i := range queues {
		q := &queues[i]
		q.Name, q.Share, q.Max = fmt.Sprint("q", i), left*oneOf(d, 0, 0.29, 0.5, 0.5), oneOf(d, 1, 1, 1, 0.7, 0.29)
		if i == len(queues)-1 {
			q.Share = left
		}
		left -= q.Share
		if d.oneIn(10) {
			q.Absolute = d.amount(12)
		}
		if d.oneIn(10) {
			q.AbsoluteMax = d.amount(20)
		}
		path := parent + "." + q.Name
		if depth > 0 && d.oneIn(4) {
			q.Children = d.queues(l, path, depth-1)
			continue
		}
		q.Unpreemptable, q.Stopped, q.Fair = d.oneIn(8), d.oneIn(20), d.oneIn(2)
		q.MinUserShare, q.UserFactor, q.MasterShare = oneOf(d, 0, 0, 0.3), oneOf(d, 0, 0, 0, 1.5), oneOf(d, 0, 0, 0.2)
		l.leaves = append(l.leaves, path)
		if d.oneIn(3) {
			q.Plan, l.reservable = &plan.Policy{Step: time.Second, InstantShare: 1, AverageShare: 1}, append(l.reservable, path)
		}
	}
	return queues
}

// world plays the nodes, the applications and the preemption lane. Several goroutines may step it at once.
type world struct {
	*fixture
	*layout
	// afterHeartbeat may be nil.
	afterHeartbeat func(core.NodeID)

	clock, lastApp atomic.Int64
	apps           [8]atomic.Int64 // each is replaced when it finishes
	nodes          [maxNodes]struct {
		sync.Mutex       // guards the rest, and keeps a node's heartbeats serial
		running, stopped []*core.Container
	}
	monitor  sync.Mutex // keeps rounds serial
	follower sync.Mutex // and plan steps

	lane   sync.Mutex // guards orders
	orders []core.Order
}

func newWorld(r *fixture, l *layout) *world {
	r.join(8, 8, 4, 8)
	return &world{fixture: r, layout: l}
}

func (w *world) time() time.Duration { return time.Duration(w.clock.Load()) }

// step does one random operation. Refusals, as of a call by an application that has finished, are part of the load.
func (w *world) step(a *kit.Actor, d generator) {
	slot := &w.apps[d.IntN(len(w.apps))]
	app := core.AppID(slot.Load())
	switch n := d.IntN(100); {
	case n < 30:
		w.heartbeat(a, d)
	case n < 45 && app == 0, n < 32:
		w.replace(a, d, slot)
	case n < 45:
		_ = w.Ask(a, app, []core.Request{d.request(), d.request()}[d.IntN(2):])
	case n < 47:
		_ = w.Withdraw(a, app)
	case n < 49:
		_ = w.Release(a, app, d.Int64N(4))
	case n < 51:
		_ = w.Collect(a, app, new([]core.Notice))
	case n < 57:
		w.changeNode(a, d)
	case n < 67:
		w.monitor.Lock()
		defer w.monitor.Unlock()
		w.send(w.Preempt(a, w.time(), nil))
	case n < 79:
		w.deliver(a, d)
	case n < 86:
		w.reservations(a, d)
	case n < 97:
		w.follower.Lock()
		defer w.follower.Unlock()
		w.clock.Add(int64(d.seconds(1)))
		w.FollowPlans(a, w.time())
	default:
		var report core.Report
		w.ClusterReport(a, w.time(), &report)
		report.Summary = oneOf(d, false, true)
		w.QueueReport(a, w.time(), oneOf(d, "root", oneOf(d, w.leaves...)), &report)
	}
}

func (d generator) request() core.Request {
	r := core.Request{Count: d.Int64N(8), Size: d.amount(oneOf[int64](d, 1, 2, 6)), Priority: oneOf(d, 0, 1, core.MaxPriority)}
	if d.oneIn(4) {
		r.Hosts, r.Strict = []core.NodeID{d.node(), d.node()}[d.IntN(2):], d.oneIn(2)
	}
	if d.oneIn(20) {
		r.Master, r.Count = true, 1
	}
	return r
}

func (d generator) reservation() plan.ID { return oneOf[plan.ID](d, "a", "b", "c") }

func (w *world) replace(a *kit.Actor, d generator, slot *atomic.Int64) {
	sub := core.Submission{ID: core.AppID(w.lastApp.Add(1)), Queue: oneOf(d, w.leaves...), User: oneOf(d, "ann", "bo"), Reservation: d.reservation()}
	if d.oneIn(3) {
		sub.Master = d.amount(1)
	}
	if w.Submit(a, w.time(), sub) == nil {
		_ = w.Ask(a, sub.ID, []core.Request{d.request()})
		_ = w.Finish(a, core.AppID(slot.Swap(int64(sub.ID))))
	}
}

// heartbeat may report a container twice, or one that was lost with its node.
func (w *world) heartbeat(a *kit.Actor, d generator) {
	id := d.node()
	n := &w.nodes[id]
	n.Lock()
	defer n.Unlock()
	var finished []*core.Container
	if !d.oneIn(4) {
		finished, n.stopped = n.stopped, nil
	}
	n.running = slices.DeleteFunc(n.running, func(c *core.Container) bool {
		ends := d.oneIn(8)
		if ends {
			finished = append(finished, c)
		}
		return ends
	})
	var reply core.Reply
	w.Heartbeat(a, w.time(), id, finished, &reply)
	n.running, n.stopped = append(n.running, reply.Start...), append(n.stopped, reply.Stop...)
	w.send(reply.Orders)
	if w.afterHeartbeat != nil {
		w.afterHeartbeat(id)
	}
}

func (w *world) changeNode(a *kit.Actor, d generator) {
	switch id, capacity := d.node(), d.amount(10); d.IntN(6) {
	case 0:
		w.Remove(a, id)
	case 1, 2:
		w.Join(a, id, capacity)
	default:
		var reply core.Reply
		w.Resize(a, w.time(), id, capacity, w.time()+d.seconds(2), &reply)
		w.send(reply.Orders)
	}
}

func (w *world) send(orders []core.Order) {
	w.lane.Lock()
	defer w.lane.Unlock()
	w.orders = append(w.orders, orders...)
}

// deliver applies most of the waiting orders, in any order, and keeps some of those to apply again.
func (w *world) deliver(a *kit.Actor, d generator) {
	w.lane.Lock()
	orders := w.orders
	w.orders = nil
	w.lane.Unlock()
	d.Shuffle(len(orders), func(i, j int) { orders[i], orders[j] = orders[j], orders[i] })
	for i, order := range orders {
		if !d.oneIn(5) {
			w.Apply(a, w.time(), order)
			if !d.oneIn(5) {
				continue
			}
		}
		w.send(orders[i : i+1])
	}
}

func (w *world) reservations(a *kit.Actor, d generator) {
	queue, now := oneOf(d, w.leaves...), w.time()
	if len(w.reservable) > 0 && !d.oneIn(10) {
		queue = oneOf(d, w.reservable...)
	}
	booking := plan.Definition{ID: d.reservation(), Arrival: now, Deadline: now + 4*time.Second + d.seconds(4), Order: plan.Order(d.IntN(4))}
	for range 1 + d.IntN(2) {
		group := 1 + d.Int64N(2)
		booking.Stages = append(booking.Stages, plan.Stage{Count: group * (1 + d.Int64N(2)), Group: group, Size: d.amount(2), Duration: time.Second + d.seconds(3)})
	}
	switch d.IntN(6) {
	case 0:
		_ = w.Unreserve(a, queue, booking.ID)
	case 1:
		_ = w.Rebook(a, now, queue, booking)
	default:
		_ = w.Reserve(a, now, queue, booking)
	}
}
