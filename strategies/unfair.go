package strategies

import (
	"sync"

	"github.com/rmbench/rmbench/locking"
)

// unfairLock follows the rules of Java's default ReentrantReadWriteLock. A release only wakes the first waiter, which must then
// compete with whoever is running. So a goroutine that takes the lock again at once keeps it for as long as it likes.
// Go's RWMutex would let the waiting readers in after each write, and a waiting writer after 1 ms.
type unfairLock struct {
	newParker func() locking.Parker

	mu      sync.Mutex // guards the rest
	written bool
	readers int
	waiters []*waiter
}

type waiter struct {
	locking.Parker
	writes bool
	awake  bool
}

func newUnfairLock() *unfairLock {
	return &unfairLock{newParker: func() locking.Parker { return make(channelParker, 1) }}
}

func (l *unfairLock) ParkWith(newParker func() locking.Parker) { l.newParker = newParker }

func (l *unfairLock) TryLock() bool  { return l.try(true) }
func (l *unfairLock) TryRLock() bool { return l.try(false) }
func (l *unfairLock) Lock()          { l.wait(true) }
func (l *unfairLock) RLock()         { l.wait(false) }

func (l *unfairLock) Unlock() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.written = false
	l.wakeFirst()
}

func (l *unfairLock) RUnlock() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.readers--; l.readers == 0 {
		l.wakeFirst()
	}
}

func (l *unfairLock) try(writes bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.overtake(writes)
}

func (l *unfairLock) wait(writes bool) {
	l.mu.Lock()
	if !l.overtake(writes) {
		self := &waiter{Parker: l.newParker(), writes: writes}
		l.waiters = append(l.waiters, self)
		for l.waiters[0] != self || !l.take(writes) {
			self.awake = false
			l.mu.Unlock()
			self.Park()
			l.mu.Lock()
		}
		l.waiters = l.waiters[1:]
		if !writes && !l.writerIsFirst() {
			l.wakeFirst() // readers go in together
		}
	}
	l.mu.Unlock()
}

// overtake is for a newcomer. A reader gives way only to a writer that is first in line.
func (l *unfairLock) overtake(writes bool) bool {
	return (writes || !l.writerIsFirst()) && l.take(writes)
}

func (l *unfairLock) take(writes bool) bool {
	switch {
	case l.written, writes && l.readers > 0:
		return false
	case writes:
		l.written = true
	default:
		l.readers++
	}
	return true
}

func (l *unfairLock) writerIsFirst() bool { return len(l.waiters) > 0 && l.waiters[0].writes }

func (l *unfairLock) wakeFirst() {
	if len(l.waiters) > 0 && !l.waiters[0].awake {
		l.waiters[0].awake = true
		l.waiters[0].Unpark()
	}
}

type channelParker chan struct{}

func (p channelParker) Park()   { <-p }
func (p channelParker) Unpark() { p <- struct{}{} }
