package core_test

import (
	"flag"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/internal/runner/model"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
	_ "github.com/rmbench/rmbench/strategies"
)

// maxNodes may join a fixture, in two racks.
const maxNodes = 6

// fixture is a scheduler under the lock checker, whose events go to the model.
type fixture struct {
	*core.Scheduler
	t     require.TestingT
	kit   *kit.Kit
	actor *kit.Actor
	model *model.Model
	now   time.Duration

	mu       sync.Mutex // guards events
	events   []core.Event
	replayed int
}

func newFixture(t require.TestingT, strategy locking.Strategy, config core.Config, with kit.Instruments) *fixture {
	with.Check = true
	r := &fixture{t: t, kit: kit.New(strategy, with), model: model.New(config)}
	r.actor = r.kit.NewActor(kit.RoleSetup)
	r.Scheduler = core.New(config, []core.RackID{0, 0, 0, 1, 1, 1}, r.kit, core.Hooks{Observe: func(e core.Event) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.events = append(r.events, e)
	}})
	return r
}

// eachStrategy runs a test on a new fixture for each strategy, and verifies what it leaves.
func eachStrategy(t *testing.T, config core.Config, test func(*testing.T, *fixture)) {
	for _, strategy := range locking.Strategies() {
		t.Run(strategy.Name, func(t *testing.T) {
			r := newFixture(t, strategy, config, kit.Instruments{})
			test(t, r)
			r.verify()
		})
	}
}

// checkSeeded runs a property on the same cases each time, unless -rapid.seed names others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}

// verify must be called at rest.
func (r *fixture) verify() {
	for ; r.replayed < len(r.events); r.replayed++ {
		if err := r.model.Apply(r.events[r.replayed]); err != nil {
			require.NoError(r.t, err, "after %+v", r.events[max(0, r.replayed-10):r.replayed+1])
		}
	}
	require.NoError(r.t, r.model.Check(r.Totals()))
	require.NoError(r.t, r.Audit())
}

// slots is n GiB and n vcores.
func slots(n int64) resource.Amount { return resource.Amount{Memory: n * 1024, VCores: n} }

func leaf(name string, share float64) core.QueueConfig {
	return core.QueueConfig{Name: name, Share: share, Max: 1}
}

func want(count, size int64) core.Request { return core.Request{Count: count, Size: slots(size)} }

// join adds nodes 0, 1 and so on, with these numbers of slots.
func (r *fixture) join(sizes ...int64) {
	for id, size := range sizes {
		r.Join(r.actor, core.NodeID(id), slots(size))
	}
}

func (r *fixture) submit(id core.AppID, queue string, requests ...core.Request) {
	require.NoError(r.t, r.Submit(r.actor, r.now, core.Submission{ID: id, Queue: queue}))
	r.ask(id, requests...)
}

func (r *fixture) ask(id core.AppID, requests ...core.Request) {
	require.NoError(r.t, r.Ask(r.actor, id, requests))
}

func (r *fixture) beat(id core.NodeID, finished ...*core.Container) core.Reply {
	var reply core.Reply
	r.Heartbeat(r.actor, r.now, id, finished, &reply)
	return reply
}

func (r *fixture) resize(id core.NodeID, size int64, grace time.Duration) []core.Order {
	var reply core.Reply
	r.Resize(r.actor, r.now, id, slots(size), r.now+grace, &reply)
	return reply.Orders
}

// round runs the preemption policy a second later.
func (r *fixture) round() []core.Order {
	r.now += time.Second
	return r.Preempt(r.actor, r.now, nil)
}

func (r *fixture) apply(orders []core.Order) {
	for _, order := range orders {
		r.Apply(r.actor, r.now, order)
	}
}

func (r *fixture) count(kind core.EventKind) (n int) {
	for _, e := range r.events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func (r *fixture) queue(path string) core.Status {
	for _, status := range r.Totals().Queues {
		if status.Queue == path {
			return status
		}
	}
	require.Fail(r.t, "no queue "+path)
	return core.Status{}
}
