// Package forecast is a machine with any number of cores, in virtual time.
//
// Each goroutine of a run becomes a coroutine, and one runs at a time. Its code takes no time: the clock
// moves only for declared costs, their overhead, sleeps, wake-ups and lock words. So the real core, dispatcher and load
// run unchanged, and one seed always gives the same order of events.
package forecast

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// The machine's own costs, as the benchmarks of this package measured them on 2 vCPUs of an AMD EPYC.
const (
	DefaultWakeUp       = 97 * time.Microsecond
	DefaultLockTransfer = 74 * time.Nanosecond
)

// Overhead is the CPU that a measured run uses beyond its declared costs.
type Overhead struct {
	// Payment is rmbench's own work for each cost that is paid: the scheduler's real code, the meter and the load.
	Payment time.Duration
	// Sleep is what the runtime and the kernel take to put a goroutine to sleep, and to wake it.
	Sleep time.Duration
	// CoreLoss is what interrupts and yields add to a CPU cost, as a fraction of it.
	CoreLoss float64
}

// MeasuredOverhead is from BenchmarkSleep and BenchmarkCoreLoss here, and BenchmarkOwnCPU in package runner.
var MeasuredOverhead = Overhead{Payment: 1250 * time.Nanosecond, Sleep: 2100 * time.Nanosecond, CoreLoss: 0.024}

// Config is the shape of a machine.
type Config struct {
	Cores int
	Seed  uint64
	// WakeUp is how long an idle core takes to start a goroutine that has become ready.
	WakeUp time.Duration
	// LockTransfer is how long a lock's word takes to reach a core that was not the last to touch it.
	LockTransfer time.Duration
	Overhead     Overhead
	// Variation spreads each cost evenly within this fraction of its mean.
	Variation float64
}

// Machine is a [machine.Machine]. Nothing in it is for use by two real goroutines at once.
type Machine struct {
	config Config
	random *rand.Rand
	now    time.Duration
	events []event // the next one last

	current *task // nil outside Run, between tasks, and while those that are left are stopped
	tasks   map[*task]struct{}
	ready   []*task // waiting for a core, oldest first
	idle    int     // cores

	// The virtual locks that stand for real ones, made before the run and during it.
	lasting  map[locking.Locker]locking.Locker
	recent   kit.RecentLocks[locking.Locker]
	models   map[string]struct{}
	ownLocks map[string]struct{}
}

// task is one goroutine. It has a core while it is current, and while it waits for a resume event.
type task struct {
	resume  func() (struct{}, bool)
	stop    func()
	suspend func(struct{}) bool

	waits     uint64        // the times that it has become ready
	woke      wait          // of the last task that it woke, which takes over its core if no other has started it yet
	unyielded time.Duration // CPU cost since it last yielded
}

// wait is one stay of a task off the cores. Several things may end it, and only the first counts.
type wait struct {
	task   *task
	number uint64
}

func (t *task) wait() wait { return wait{t, t.waits} }

func (w wait) isUnderWay() bool { return w.task != nil && w.task.waits == w.number }

// event resumes a task that has a core, or ends the wait of one that has none.
type event struct {
	at time.Duration
	wait
	hasCore bool
}

// New returns a machine whose cores are idle.
func New(config Config) *Machine {
	const stream = 1 << 40 // apart from the load's
	return &Machine{
		config: config, random: rand.New(rand.NewPCG(config.Seed, stream)), idle: config.Cores,
		tasks: map[*task]struct{}{}, lasting: map[locking.Locker]locking.Locker{}, models: map[string]struct{}{}, ownLocks: map[string]struct{}{},
	}
}

// Now is the virtual time, which never goes back.
func (m *Machine) Now() time.Duration { return m.now }

// Run implements [machine.Machine]. Tasks that outlast main are unwound by a panic.
func (m *Machine) Run(ctx context.Context, interrupt, main func()) {
	done := false
	m.Go(func() {
		main()
		done = true
	})
	for interrupted := false; !done && len(m.events) > 0; {
		if !interrupted && ctx.Err() != nil {
			interrupted = true
			interrupt()
		}
		e := m.events[len(m.events)-1]
		m.events = m.events[:len(m.events)-1]
		m.now = e.at
		switch {
		case e.hasCore:
			m.current = e.task
			e.task.resume()
			m.current = nil
		case e.isUnderWay():
			m.makeReady(e.task)
		}
	}
	for t := range m.tasks {
		t.stop()
	}
	clear(m.tasks)
	m.events, m.ready, m.idle = nil, nil, m.config.Cores
}

// abandoned is the panic that unwinds a task.
type abandoned struct{}

// Go implements [machine.Machine].
func (m *Machine) Go(f func()) {
	t := &task{}
	t.resume, t.stop = iter.Pull(func(suspend func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil && cause != (abandoned{}) {
				panic(cause)
			}
		}()
		t.suspend = suspend
		f()
		delete(m.tasks, t)
		if m.current == t {
			m.releaseCore()
		}
	})
	m.tasks[t] = struct{}{}
	m.wake(t)
}

func (m *Machine) switchAway() {
	if !m.current.suspend(struct{}{}) {
		panic(abandoned{})
	}
}

// advance keeps the current task on its core for a while.
func (m *Machine) advance(d time.Duration) {
	if len(m.events) == 0 || m.events[len(m.events)-1].at > m.now+d {
		m.now += d
		return
	}
	m.schedule(event{at: m.now + d, wait: m.current.wait(), hasCore: true})
	m.switchAway()
}

// park takes the current task off its core until it is woken or, unless that is [machine.Forever], for a time.
func (m *Machine) park(atMost time.Duration) {
	if atMost < machine.Forever-m.now {
		m.readyAfter(m.current, atMost)
	}
	m.releaseCore()
	m.switchAway()
}

// wake makes a parked task ready. As in Go, it is next in line on the waker's core, and an idle core needs time to take it from there.
func (m *Machine) wake(t *task) {
	if m.current == nil || m.idle == 0 {
		m.makeReady(t)
		return
	}
	t.waits++
	m.readyAfter(t, m.config.WakeUp)
	m.current.woke = t.wait()
}

// Yield implements [machine.Machine].
func (m *Machine) Yield() {
	m.current.unyielded = 0
	if next := m.successor(); next != nil {
		m.handOver(next)
	}
}

// handOver gives the current task's core to one that has none, and waits for another.
func (m *Machine) handOver(next *task) {
	self := m.current
	m.start(next)
	if m.idle == 0 {
		m.makeReady(self)
	} else {
		m.readyAfter(self, m.config.WakeUp)
		next.woke = self.wait()
	}
	m.switchAway()
}

// successor takes the task that is to have the current one's core, if any wants it.
func (m *Machine) successor() (next *task) {
	woke := m.current.woke
	m.current.woke = wait{}
	if woke.isUnderWay() {
		woke.task.waits++
		return woke.task
	}
	if len(m.ready) == 0 {
		return nil
	}
	next, m.ready = m.ready[0], m.ready[1:]
	return next
}

func (m *Machine) releaseCore() {
	if next := m.successor(); next != nil {
		m.start(next)
	} else {
		m.idle++
	}
}

func (m *Machine) readyAfter(t *task, d time.Duration) {
	m.schedule(event{at: m.now + d, wait: t.wait()})
}

func (m *Machine) makeReady(t *task) {
	t.waits++
	if m.idle == 0 {
		m.ready = append(m.ready, t)
		return
	}
	m.idle--
	m.start(t)
}

// schedule puts an event after all that are no later. Most are due soon, so a sorted slice moves few.
func (m *Machine) schedule(e event) {
	i := sort.Search(len(m.events), func(i int) bool { return m.events[i].at <= e.at })
	m.events = slices.Insert(m.events, i, e)
}

func (m *Machine) start(t *task) { m.schedule(event{at: m.now, wait: t.wait(), hasCore: true}) }
