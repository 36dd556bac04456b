package metered

import (
	"math/rand/v2"
	"time"
)

// meter is the part of a lock that decides what the ledger hears of. It runs on the program's goroutines.
type meter struct {
	writer  word // the ticket of the write hold
	profile word // the latest in which the lock was taken
	class   link[class]

	// The ledger writes these three.
	account     link[account]
	listed      word // 1 if the ledger will look at this lock when the profile stops
	tracedReads word // the level of the highest traced read <<32 | how many there are

	unnamed word // a queue: the waits that are not traced unless they prove long
}

// queue is the sum of the microseconds at which some waits began <<24 | their number.
type queue int64

func queueOfOne(began time.Duration) int64 { return began.Microseconds()<<24 | 1 }

func (q queue) length() int64 { return int64(q & (1<<24 - 1)) }

// meanWait needs a queue that is not empty. The sum wraps around, but the difference does not.
func (q queue) meanWait(at time.Duration) time.Duration {
	total := (q.length()*queueOfOne(at) - int64(q)) >> 24
	return time.Duration(total/q.length()) * time.Microsecond
}

// skips reports whether an acquisition that need not wait can go untimed.
func (m *meter) skips(u use, at time.Duration, dice uint32) bool {
	c := m.class.load()
	// This reads the odds as class.odds does, but is short enough to be inlined.
	return c != nil && m.profile.load() == coarse.profile.load() &&
		uint8(c.standing[u].load())&uint8(dice) != 0 && int64(at)<<6 < c.standing[u].load()
}

// request is an acquisition that is off the fast path.
type request struct {
	side  side
	use   use
	class *class // whose odds it has
	odds  odds
	first bool // of this lock in this profile
}

func (r request) sampledAs() use {
	if r.first {
		return firstUses
	}
	return r.use
}

func (m *meter) request(s side, u use) request {
	profile := coarse.profile.load()
	r := request{side: s, use: u, class: m.class.load(), first: m.profile.load() != profile}
	if r.class == nil {
		r.class = &newcomers
		m.class.store(r.class)
	}
	if r.first {
		m.profile.store(profile)
	}
	r.odds = r.class.odds(r.sampledAs(), coarseTime())
	return r
}

func (m *meter) acquire(s side, u use, dice uint32) ticket {
	r := m.request(s, u)
	if r.odds.traces(dice) {
		return m.acquireTraced(r)
	}
	if s.tryLock() {
		return m.admit(r, dice)
	}
	return m.wait(r)
}

// try returns 0 if the lock is taken.
func (m *meter) try(s side, u use) ticket {
	if !s.tryLock() {
		m.fail(modeOf(s))
		return 0
	}
	r, dice := m.request(s, u), rand.Uint32()
	if !r.odds.traces(dice) {
		return m.admit(r, dice)
	}
	return m.traceHeld(r, nil)
}

// traceHeld traces an acquisition that has the lock already.
func (m *meter) traceHeld(r request, w *waiter) ticket {
	entered := readClock()
	calls := callers(modeOf(r.side), wholeStack)
	return m.beginHold(r, &calls, entered, w)
}

// admit makes the ticket of a hold that is not traced.
func (m *meter) admit(r request, dice uint32) ticket {
	if r.odds.times(dice) {
		return m.issue(r, newTicket(timed, r.odds, readClock()))
	}
	return m.issue(r, newTicket(untimed, odds{}, coarseTime()))
}

// issue keeps a writer's ticket. A reader's is left by the lock's own method, whose stack is as deep as the release's.
func (m *meter) issue(r request, t ticket) ticket {
	switch r.use {
	case writes:
		m.writer.store(int64(t))
	case quickReads:
		t |= quickBit
	}
	return t
}

// acquireTraced walks the stack before it takes the lock, so as to keep no one waiting for that.
func (m *meter) acquireTraced(r request) ticket {
	entered := readClock()
	calls := callers(modeOf(r.side), wholeStack)
	if r.side.tryLock() {
		return m.beginHold(r, &calls, entered, nil)
	}
	w := record(func(l *ledger) *waiter { return l.join(m, &calls, entered) })
	r.side.lock()
	r.odds.timed = 0
	return m.beginHold(r, &calls, readClock(), w)
}

// beginHold traces a hold, and ends the wait for it if there was one.
func (m *meter) beginHold(r request, calls *calls, entered time.Duration, w *waiter) ticket {
	t := record(func(l *ledger) ticket {
		s := l.site(calls)
		a := l.account(m, s)
		if w != nil {
			w.site = s
			l.leave(a, w, entered, r.odds)
		}
		return l.acquire(a, s, r, entered)
	})
	return m.issue(r, t|ticket(now())<<timeShift)
}

// wait times a wait whose acquisition is not traced. The longer it was, the likelier it is to be recorded.
func (m *meter) wait(r request) ticket {
	began := readClock()
	m.unnamed.add(queueOfOne(began))
	if m.listed.load() == 0 {
		calls := callers(modeOf(r.side), wholeStack)
		update(func(l *ledger) { l.list(l.account(m, l.site(&calls))) })
	}
	r.side.lock()
	ended := readClock()
	if chance := r.class.waitChance(ended - began); happens(chance) {
		m.recordWait(r, began, ended, chance)
		ended = now()
	}
	m.unnamed.add(-queueOfOne(began))
	return m.issue(r, newTicket(timed, odds{traced: r.odds.traced}, ended))
}

func (m *meter) recordWait(r request, began, ended time.Duration, chance float64) {
	calls := callers(modeOf(r.side), wholeStack)
	update(func(l *ledger) {
		s := l.site(&calls)
		a := l.account(m, s)
		l.endWait(a, waiter{s, began}, ended, 1/either(oneIn(r.odds.traced), chance))
		l.spend(ended)
	})
}

// waitedSinceStart records an acquisition that was requested before the profile began.
func (m *meter) waitedSinceStart(s side) {
	r := m.request(s, [...]use{write: writes, read: otherReads}[modeOf(s)])
	r.odds = odds{}
	m.traceHeld(r, &waiter{})
}

// fail records a failed try.
func (m *meter) fail(mode mode) {
	var o odds
	if c := m.class.load(); c != nil {
		o = c.odds(failedTries, coarseTime())
	}
	if o.traces(rand.Uint32()) {
		at := readClock()
		calls := callers(mode, wholeStack)
		update(func(l *ledger) {
			s := l.site(&calls)
			l.fail(l.account(m, s), attempt{s, at, 1 / oneIn(o.traced)})
			l.spend(at)
		})
	}
}

// either is the chance of at least one of two independent events.
func either(a, b float64) float64 { return a + b - a*b }
