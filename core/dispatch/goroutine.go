package dispatch

import (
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

// goroutine is one of a group.
type goroutine struct {
	// Fixed before it starts.
	group      *group
	role       kit.Role
	actor      *kit.Actor
	labels     *labels
	sleeper    machine.Sleeper // stopping the group wakes it
	parker     machine.Sleeper // for an operation that another goroutine runs
	pauser     machine.Sleeper // for the collector's pauses, and never woken
	pay        func(cpu, block time.Duration)
	standStill func(sleep func()) // a station wraps the sleep, so as not to blame it on the operation
	body       func()

	// Its own.
	now, yielded time.Duration // its latest reading of the clock, and when it last got its core
	operations   uint64

	// Read by the watchdog.
	operation atomic.Uint64 // the number of the one under way, or idling
	payments  atomic.Uint64 // odd while it pays a cost

	_ cpu.CacheLinePad // like the package's other pads, it keeps goroutines off each other's cache lines
}

const idling = 0

// main calls the body under its role's profile label. A panic stops the whole group.
func (m *goroutine) main() {
	defer func() {
		if cause := recover(); cause != nil {
			m.failOn(cause)
			m.actor.Abandon()
		}
		m.markIdle()
		if m.group.running.Add(-1) == 0 {
			m.group.watchdog.Wake()
		}
	}()
	m.Label()
	m.body()
}

// failOn takes what recover returned.
func (m *goroutine) failOn(cause any) {
	if fault, ok := cause.(*kit.Fault); ok {
		m.group.stopFor(fault)
	} else if cause != nil {
		m.group.stopFor(fmt.Errorf("panic in the %s goroutine: %v\n%s", m.role, cause, debug.Stack()))
	}
}

// progress tells the watchdog that another operation has begun.
func (m *goroutine) progress() {
	m.operations++
	m.operation.Store(m.operations)
}

func (m *goroutine) markIdle() { m.operation.Store(idling) }

func (m *goroutine) inWindow() bool { return m.now < m.group.until && !m.group.stopped.Load() }

// await waits for a due time of the goroutine's own. It reports false when the run is over.
func (m *goroutine) await(due time.Duration) bool {
	m.markIdle()
	m.now = m.group.Clock.Now()
	switch {
	case due == Never:
		m.sleeper.Sleep(machine.Forever)
		m.resume()
	case due > m.now:
		m.sleeper.Sleep(due - m.now)
		m.resume()
	case m.mustYield(m.now - due):
		m.group.Machine.Yield()
		m.resume()
	}
	m.progress()
	return m.inWindow()
}

// resume follows a sleep or a yield.
func (m *goroutine) resume() {
	m.now = m.group.Clock.Now()
	m.yielded = m.now
}

// mustYield bounds how long a busy goroutine keeps its core. Go would take it away only after 10 ms or more, and that would be
// most of the measured lag. One that is late needs more than an equal share, and short turns would have it start each with cold caches.
func (m *goroutine) mustYield(lag time.Duration) bool {
	const usualTurn, lagPerTurn, longestTurn = 50 * time.Microsecond, 32, time.Millisecond
	if lag <= onTime {
		return m.now-m.yielded >= usualTurn
	}
	return m.now-m.yielded >= min(lag/lagPerTurn, longestTurn)
}

// The rest make it its actor's Host.

// Pay goes by instalments, so that no cost, however long, outlasts the run.
func (m *goroutine) Pay(op locking.Op, cpu, block time.Duration) (paid bool) {
	const instalment = 100 * time.Millisecond
	m.payments.Add(1)
	pprof.SetGoroutineLabels(m.labels.paying[op])
	for cpu+block > 0 && !m.group.stopped.Load() {
		onCore := min(cpu, instalment)
		offCore := min(block, instalment-onCore)
		m.awaitCollector(onCore)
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
	m.group.Machine.Go(func() {
		defer func() { m.failOn(recover()) }()
		f()
	})
}
