package dispatch

import (
	"context"
	"errors"
	"runtime/pprof"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// group is goroutines that stop together, under a watchdog.
type group struct {
	// Fixed before they start.
	*Driver
	until      time.Duration
	goroutines []*goroutine
	watchdog   machine.Sleeper

	collector collector
	stopped   atomic.Bool
	failure   atomic.Pointer[error] // the first
	running   atomic.Int32
}

func (d *Driver) newGroup(until time.Duration) group {
	return group{Driver: d, until: until, watchdog: d.Machine.NewSleeper()}
}

// add sets up a goroutine, which may lie inside a larger struct.
func (g *group) add(m *goroutine, role kit.Role, body func()) {
	*m = goroutine{
		group: g, role: role, body: body, actor: g.Kit.NewActor(role), labels: newLabels(role),
		sleeper: g.Machine.NewSleeper(), parker: g.Machine.NewSleeper(), pauser: g.Machine.NewSleeper(),
		pay:        g.Machine.NewPayer(),
		standStill: func(sleep func()) { sleep() },
	}
	m.actor.Host = m
	g.goroutines = append(g.goroutines, m)
}

// spawn adds a goroutine that needs no state of its own.
func (g *group) spawn(role kit.Role, body func(*goroutine)) {
	m := new(goroutine)
	g.add(m, role, func() { body(m) })
}

// labels name a role in profiles, and with it the operation whose cost is being paid.
type labels struct {
	role   context.Context
	paying [locking.OpCount]context.Context
}

func newLabels(role kit.Role) *labels {
	l := &labels{role: pprof.WithLabels(context.Background(), pprof.Labels("role", role.String()))}
	for op := range locking.OpCount {
		l.paying[op] = pprof.WithLabels(l.role, pprof.Labels("op", op.String()))
	}
	return l
}

// execute starts the goroutines, waits for them to end, and returns the first failure. It gives up on a group that hangs.
func (g *group) execute(ctx context.Context) error {
	g.running.Store(int32(len(g.goroutines)))
	// A virtual machine calls stop only between its tasks, and this reaches the one that is running.
	defer context.AfterFunc(ctx, func() { g.stopped.Store(true) })()
	g.Machine.Run(ctx, g.stop, func() {
		for _, m := range g.goroutines {
			g.Machine.Go(m.main)
		}
		g.supervise()
	})
	if failure := g.failure.Load(); failure != nil {
		return *failure
	}
	return ctx.Err()
}

func (g *group) stop() {
	g.stopped.Store(true)
	for _, m := range g.goroutines {
		m.sleeper.Wake()
	}
}

// stopFor fails the group, unless the error is ErrDone.
func (g *group) stopFor(err error) {
	if !errors.Is(err, ErrDone) {
		g.failure.CompareAndSwap(nil, &err)
	}
	g.stop()
}
