package metered

import "time"

type mode uint8

const (
	write mode = iota
	read
)

func (m mode) String() string { return [...]string{"write", "read"}[m] }

// meter is one lock's link to the ledger, which knows the lock by the meter's address.
type meter struct {
	waiters word
	traced  word // the holds that the ledger is following
}

func (m *meter) hasWaiters() bool { return m.waiters.load() != 0 }

// isWatched reports whether the ledger must hear of a release.
func (m *meter) isWatched() bool { return m.waiters.load()|m.traced.load() != 0 }

// contend takes a lock that is held or has waiters. Each such acquisition is traced, so waiters know their holders.
func (m *meter) contend(mode mode, s *sampler, lock bareLock) {
	began := now()
	first := m.waiters.add(1) == 1
	held := first && lock.TryLock() // the holder may have left without seeing this waiter
	calls := callers(mode, wholeStack)
	if !first {
		began = now()
		held = lock.TryLock()
	}
	var waiter *site
	if !held {
		record(func(l *ledger) {
			waiter = l.site(&calls)
			l.account(m).join(waiter, max(began, l.start))
		})
		lock.Lock()
	}
	if tick := loadTick(); tick != notProfiling {
		s.advance(tick, 0)
	}
	record(func(l *ledger) {
		m.waiters.add(-1)
		if held {
			l.acquire(m, l.site(&calls), 1)
		} else {
			l.endWait(m, waiter)
		}
	})
}

// waitedSinceStart records an acquisition that was requested before the profile began.
func (m *meter) waitedSinceStart(mode mode) {
	calls := callers(mode, wholeStack)
	record(func(l *ledger) { l.endEarlyWait(m, l.site(&calls)) })
}

// tried records a TryLock that succeeded, and returns true.
func (m *meter) tried(mode mode, s *sampler) bool {
	switch tick := loadTick(); {
	case tick == notProfiling:
	case m.hasWaiters():
		calls := callers(mode, wholeStack)
		record(func(l *ledger) { l.acquire(m, l.site(&calls), 1) })
	default:
		m.count(mode, s, tick)
	}
	return true
}

// count notes an uncontended acquisition.
func (m *meter) count(mode mode, s *sampler, tick tick) {
	if toSkip := s.advance(tick, 1); toSkip <= 0 {
		m.sample(mode, s, toSkip != drawing)
	}
}

// sample traces a block's pick, or a reader that came before the next block was drawn and so stands for itself.
func (m *meter) sample(mode mode, s *sampler, picked bool) {
	ended := block(s.block.load())
	calls := callers(mode, ended.depth())
	record(func(l *ledger) {
		site := l.site(&calls)
		if !picked {
			l.acquire(m, site, 1)
			return
		}
		s.follow(ended, l.nextBlock(site, ended))
		l.acquire(m, site, ended.length())
	})
}

// release ends a hold. A hold that was not traced is named by the place where it ends.
func (m *meter) release(mode mode, s *sampler) {
	ended := now()
	end := ending{mode: mode, at: ended, overhead: 2 * (now() - ended), long: s.heldLong(), stamp: s.load().stamp()}
	if mode == write && m.traced.load() != 0 {
		record(func(l *ledger) { l.release(m, nil, end) })
		return
	}
	depth := shortStack
	if end.long || m.hasWaiters() {
		depth = wholeStack
	}
	calls := callers(mode, depth)
	record(func(l *ledger) { l.release(m, l.site(&calls), end) })
}

// ending is what a lock knows of a hold as it ends.
type ending struct {
	mode     mode
	at       time.Duration
	overhead time.Duration // the meter's part of a timed hold, which was measured at two readings of the clock
	long     bool          // by the coarse clock
	stamp    tick          // of the latest acquisition in this mode
}
