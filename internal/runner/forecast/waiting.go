package forecast

import (
	"time"

	"github.com/rmbench/rmbench/core/dispatch/machine"
)

// NewSleeper implements [machine.Machine].
func (m *Machine) NewSleeper() machine.Sleeper { return &sleeper{machine: m} }

type sleeper struct {
	machine *Machine
	sleep   wait // the latest
	woken   bool // ahead of the next sleep
}

func (s *sleeper) Sleep(d time.Duration) {
	m := s.machine
	if s.woken {
		s.woken = false
		return
	}
	s.sleep = m.current.wait()
	m.park(min(d, machine.Forever-m.config.WakeUp) + m.config.WakeUp)
	if cpu := m.config.Overhead.Sleep; cpu > 0 {
		m.advance(cpu)
	}
}

func (s *sleeper) Wake() {
	if s.sleep.isUnderWay() {
		s.machine.wake(s.sleep.task)
	} else {
		s.woken = true
	}
}

func (s *sleeper) Park()   { s.Sleep(machine.Forever) }
func (s *sleeper) Unpark() { s.Wake() }

// NewPayer implements [machine.Machine]. A block is not charged for a wake-up, since a real one makes up for its own.
func (m *Machine) NewPayer() func(cpu, block time.Duration) {
	return func(cpu, block time.Duration) {
		overhead := m.config.Overhead
		m.compute(m.vary(cpu) + overhead.Payment + time.Duration(overhead.CoreLoss*float64(cpu)))
		if block > 0 {
			m.park(m.vary(block))
		}
	}
}

func (m *Machine) vary(cost time.Duration) time.Duration {
	return cost + time.Duration(float64(cost)*m.config.Variation*(m.random.Float64()-0.5)*2)
}

// compute takes turns with other tasks, as a real cost does.
func (m *Machine) compute(cost time.Duration) {
	for self := m.current; cost > 0; {
		if self.unyielded >= machine.Timeslice {
			m.Yield()
		}
		slice := min(cost, machine.Timeslice-self.unyielded)
		cost -= slice
		self.unyielded += slice
		m.advance(slice)
	}
}

// NewShuffler returns a function that sometimes holds up its caller, so that other tasks overtake it.
// How often and for how long depends on the seed: some races need many short delays, and some a long one.
func (m *Machine) NewShuffler() func() {
	oneIn, longest := 2<<m.random.IntN(4), 8+m.random.IntN(8)
	return func() {
		if m.current != nil && m.random.IntN(oneIn) == 0 {
			m.advance(16 << m.random.IntN(longest))
		}
	}
}
