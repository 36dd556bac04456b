package dispatch

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"runtime/pprof"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// group is goroutines that stop together, under a watchdog.
type group struct {
	// Fixed before run.
	machine    machine.Machine
	kit        *kit.Kit
	timeout    time.Duration
	goroutines []*goroutine
	watchdog   machine.Sleeper
	labels     map[kit.Role]*labels

	stopped atomic.Bool
	failure atomic.Pointer[error] // the first
	running atomic.Int32
}

// goroutine is one of a group.
type goroutine struct {
	group      *group
	role       kit.Role
	actor      *kit.Actor
	sleeper    machine.Sleeper // stopping the group wakes it
	parker     machine.Sleeper // for an operation that another goroutine runs
	pay        func(cpu, block time.Duration)
	body       func() error
	labels     *labels
	operations uint64

	operation atomic.Uint64    // the number of the one under way, or idling
	payments  atomic.Uint64    // odd while it pays a cost
	_         cpu.CacheLinePad // like the package's other pads, it keeps goroutines off each other's cache lines
}

const idling = 0

// labels name a role in profiles, and with it the operation whose cost is being paid.
type labels struct {
	role   context.Context
	paying [locking.OpCount]context.Context
}

func (g *group) labelsOf(role kit.Role) *labels {
	if g.labels[role] == nil {
		l := &labels{role: pprof.WithLabels(context.Background(), pprof.Labels("role", role.String()))}
		for op := range locking.OpCount {
			l.paying[op] = pprof.WithLabels(l.role, pprof.Labels("op", op.String()))
		}
		g.labels[role] = l
	}
	return g.labels[role]
}

// progress tells the watchdog that another operation has begun.
func (m *goroutine) progress() {
	m.operations++
	m.operation.Store(m.operations)
}

func (m *goroutine) markIdle() { m.operation.Store(idling) }

// The next five make it its actor's Host.

// Pay goes by instalments, so that no cost, however long, outlasts the run.
func (m *goroutine) Pay(op locking.Op, cpu, block time.Duration) (paid bool) {
	const instalment = 100 * time.Millisecond
	m.payments.Add(1)
	pprof.SetGoroutineLabels(m.labels.paying[op])
	for cpu+block > 0 && !m.group.stopped.Load() {
		onCore := min(cpu, instalment)
		offCore := min(block, instalment-onCore)
		m.pay(onCore, offCore)
		cpu -= onCore
		block -= offCore
	}
	m.Label()
	m.payments.Add(1)
	return cpu+block == 0
}

func (m *goroutine) Label()  { pprof.SetGoroutineLabels(m.labels.role) }
func (m *goroutine) Park()   { m.parker.Sleep(machine.Forever) }
func (m *goroutine) Unpark() { m.parker.Wake() }

func (m *goroutine) Go(f func()) {
	m.group.machine.Go(func() {
		defer func() { m.failOn(recover()) }()
		f()
	})
}

func newGroup(config Config, on machine.Machine) *group {
	return &group{machine: on, kit: config.Kit, timeout: config.Patience, watchdog: on.NewSleeper(), labels: map[kit.Role]*labels{}}
}

// add returns a goroutine whose body is still to be set.
func (g *group) add(role kit.Role) *goroutine {
	m := &goroutine{group: g, role: role, actor: g.kit.NewActor(role), sleeper: g.machine.NewSleeper(), labels: g.labelsOf(role)}
	m.pay, m.parker, m.actor.Host = g.machine.NewPayer(), g.machine.NewSleeper(), m
	g.goroutines = append(g.goroutines, m)
	return m
}

// run starts the goroutines, waits for them to end, and returns the first failure. It gives up on a group that hangs.
func (g *group) run(ctx context.Context) error {
	g.running.Store(int32(len(g.goroutines)))
	// A virtual machine calls stop only between its tasks, and this reaches the one that is running.
	defer context.AfterFunc(ctx, func() { g.stopped.Store(true) })()
	g.machine.Run(ctx, g.stop, func() {
		for _, m := range g.goroutines {
			g.machine.Go(m.run)
		}
		g.supervise()
	})
	if failure := g.failure.Load(); failure != nil {
		return *failure
	}
	return ctx.Err()
}

// run calls the body under its role's profile label. An error or a panic stops the whole group.
func (m *goroutine) run() {
	g := m.group
	defer func() {
		if cause := recover(); cause != nil {
			m.failOn(cause)
			m.actor.Abandon()
		}
		m.markIdle()
		if g.running.Add(-1) == 0 {
			g.watchdog.Wake()
		}
	}()
	m.Label()
	if err := m.body(); errors.Is(err, ErrDone) {
		g.stop()
	} else if err != nil {
		g.fail(err)
	}
}

// failOn takes what recover returned.
func (m *goroutine) failOn(cause any) {
	if fault, ok := cause.(*kit.Fault); ok {
		m.group.fail(fault)
	} else if cause != nil {
		m.group.fail(fmt.Errorf("panic in the %s goroutine: %v\n%s", m.role, cause, debug.Stack()))
	}
}

func (g *group) stop() {
	g.stopped.Store(true)
	for _, m := range g.goroutines {
		m.sleeper.Wake()
	}
}

func (g *group) fail(err error) {
	g.failure.CompareAndSwap(nil, &err)
	g.stop()
}
