package forecast

import (
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/machine"
)

const (
	// starvesAfter is how long a waiter may be overtaken before the mutex turns fair.
	starvesAfter = time.Millisecond
	// A goroutine spins a few times before it parks, if no other is waiting for a core.
	spins     = 4
	spinRound = time.Microsecond
)

// mutex behaves as sync.Mutex does.
type mutex struct {
	word
	locked  bool
	fair    bool // each Unlock hands the lock, and its core, to the first waiter
	waking  bool // a waiter is on its way to compete, so no other need be woken
	waiters []*task
}

func (l *mutex) TryLock() bool {
	l.touch()
	if l.locked {
		return false
	}
	l.locked = true
	return true
}

func (l *mutex) Lock() {
	if l.spin() {
		return
	}
	m := l.machine
	began := m.now
	l.waiters = append(l.waiters, m.current)
	for {
		m.park(machine.Forever)
		starved := m.now-began > starvesAfter
		if l.fair {
			l.fair = starved && len(l.waiters) > 0
			return
		}
		won := l.spin()
		l.waking = false
		if won {
			return
		}
		l.fair = starved
		l.waiters = slices.Insert(l.waiters, 0, m.current)
	}
}

// spin reports whether it got the lock. If it did not, the lock is held at this instant.
func (l *mutex) spin() bool {
	m := l.machine
	for round := 0; !l.TryLock(); round++ {
		if round == spins || l.fair || m.config.Cores == 1 || len(m.ready) > 0 {
			return false
		}
		m.advance(spinRound)
	}
	return true
}

func (l *mutex) Unlock() {
	m := l.machine
	l.touch()
	l.locked = l.fair
	if len(l.waiters) == 0 || l.waking || m.current == nil {
		return
	}
	first := l.waiters[0]
	l.waiters = l.waiters[1:]
	l.waking = !l.fair
	if l.fair {
		m.handOver(first)
	} else {
		m.wake(first)
	}
}

// rwMutex behaves as sync.RWMutex does.
type rwMutex struct {
	writers mutex
	readers int
	closed  bool    // to new readers: a writer holds the lock, or waits for those inside
	writer  *task   // that waits for them
	shutOut []*task // readers, who all go in before the next writer
}

func (l *rwMutex) TryRLock() bool {
	l.writers.touch()
	if l.closed {
		return false
	}
	l.readers++
	return true
}

func (l *rwMutex) RLock() {
	if m := l.writers.machine; !l.TryRLock() {
		l.shutOut = append(l.shutOut, m.current)
		m.park(machine.Forever)
	}
}

func (l *rwMutex) RUnlock() {
	l.writers.touch()
	l.readers--
	if l.readers == 0 && l.writer != nil {
		l.writers.machine.wake(l.writer)
		l.writer = nil
	}
}

func (l *rwMutex) TryLock() bool {
	l.writers.touch()
	if l.readers > 0 || l.writers.locked {
		return false
	}
	l.writers.locked, l.closed = true, true
	return true
}

func (l *rwMutex) Lock() {
	l.writers.Lock()
	l.closed = true
	if l.readers > 0 {
		m := l.writers.machine
		l.writer = m.current
		m.park(machine.Forever)
	}
}

func (l *rwMutex) Unlock() {
	l.writers.touch()
	l.closed, l.readers = false, len(l.shutOut)
	for _, reader := range l.shutOut {
		l.writers.machine.wake(reader)
	}
	l.shutOut = l.shutOut[:0]
	l.writers.Unlock()
}
