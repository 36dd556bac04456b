package operation

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// Caller is one goroutine's share of a cluster, and the memory that it reuses. Only that goroutine touches it.
type Caller struct {
	*Cluster
	actor   *kit.Actor
	isFirst bool
	// firstIsDone is shared by all the callers.
	firstIsDone *atomic.Bool

	node, app, polled, tenant cycle
	poll, step, turn          cycle
	source                    rand.PCG
	random                    *rand.Rand

	reply   core.Reply
	listing core.Report
	notices []core.Notice
	orders  []core.Order
	booking plan.Definition

	made, idle int
	err        error

	_ cpu.CacheLinePad
}

// cycle counts from one number up to another, again and again.
type cycle struct{ from, until, at int }

func (c *cycle) next() int {
	c.at++
	if c.at >= c.until {
		c.at = c.from
	}
	return c.at
}

// share is one caller's part of so many things. If they are too few, callers have one in common.
func share(things, index, callers int) cycle {
	from := things * index / callers
	return cycle{from: from, until: things * (index + 1) / callers, at: from}
}

// Callers divides the cluster among so many goroutines. As under the dispatcher, a node has only one. It replaces any earlier callers.
func (c *Cluster) Callers(count int) ([]*Caller, error) {
	if count > len(c.nodes) {
		return nil, fmt.Errorf("%d goroutines need a node each, and there are only %d", count, len(c.nodes))
	}
	// A step may visit every reservation, so a larger plan takes them more seldom.
	admissionsPerStep := max(c.size.Reservations, 1000)
	callers, firstIsDone := make([]*Caller, count), new(atomic.Bool)
	for i := range callers {
		caller := &Caller{
			Cluster: c, actor: c.kit.NewActor(kit.RoleScheduler), isFirst: i == 0, firstIsDone: firstIsDone,
			node: share(len(c.nodes), i, count), app: share(c.apps(), i, count), polled: share(c.apps(), i, count),
			tenant: cycle{until: len(c.tenants), at: i % len(c.tenants)},
			poll:   cycle{until: heartbeatsPerPoll}, step: cycle{until: admissionsPerStep}, turn: cycle{until: mixLength},
			booking: plan.Definition{ID: plan.ID("admitted-" + strconv.Itoa(i)), Stages: []plan.Stage{{Count: 1, Group: 1, Size: slot}}},
		}
		caller.source.Seed(1, uint64(i))
		caller.random = rand.New(&caller.source)
		caller.actor.Host = make(host, 1)
		callers[i] = caller
	}
	c.scheduler.FollowPlans(callers[0].actor, 0) // so that these do not pay for what earlier ones gave up
	return callers, nil
}

// Run makes an operation each time that next says so. A scheduler has one preemption
// monitor, so only the first caller makes rounds, and the others read reports until it has finished.
func (c *Caller) Run(next func() bool) {
	if c.operation.alone && !c.isFirst {
		for !c.firstIsDone.Load() {
			c.report()
		}
		return
	}
	for next() {
		c.made++
		if !c.operation.do(c) {
			c.idle++
		}
	}
	c.firstIsDone.Store(true)
}

// host lets an actor wait for a combiner. It has no costs to pay.
type host chan struct{}

func (host) Pay(locking.Op, time.Duration, time.Duration) bool { return true }

func (host) Label()      {}
func (h host) Park()     { <-h }
func (h host) Unpark()   { h <- struct{}{} }
func (host) Go(f func()) { go f() }
