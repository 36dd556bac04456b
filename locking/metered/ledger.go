package metered

import (
	"sync"
	"time"
)

// books is the process's ledger. It outlives a profile, so that the next one knows the waits and holds still under way.
var books = ledger{
	sites: map[calls]*site{}, latest: map[calls]*site{}, functions: map[string]*function{}, locks: map[*meter]*account{},
}

// ledger keeps the traced holds and the waits. Locks reach it through record.
type ledger struct {
	mu sync.Mutex // guards the rest, and all that it points to

	sites     map[calls]*site
	latest    map[calls]*site // by the short stack that they begin with
	functions map[string]*function
	locks     map[*meter]*account // only those with a hold or wait under way, or that were held at the start
	spare     []*account
	running   *session // or nil

	// Of the running or the latest profile:
	start       time.Duration
	firstTick   tick
	waits       waits
	busySites   int64 // those with enough requests to be sampled
	firstBlocks int64 // an estimate of how many have begun
}

func (l *ledger) update(change func(*ledger)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(l)
}

// begin starts a profile. What is under way counts from now on.
func (l *ledger) begin(start time.Duration) {
	l.firstTick += tick((start - l.start).Milliseconds()) + 2*idleLimit
	l.start = start
	l.waits = waits{}
	l.busySites = 0
	l.firstBlocks = 0
	for _, s := range l.sites {
		s.tally = tally{}
	}
	for m, a := range l.locks {
		a.restart(start)
		l.forgetIfIdle(m, a)
	}
}

// finish counts what is still under way, as far as it has come.
func (l *ledger) finish(end time.Duration) {
	const longestHandOver = 100 * time.Millisecond
	for m, a := range l.locks {
		for _, h := range a.holds {
			h.site.hold += end - h.since
			h.site.acquisitions += min(h.weight, 1)
		}
		if len(a.holds) == 0 && len(a.waiters) > 0 && (a.last == nil || end-a.lastAt > longestHandOver) {
			a.last = nil
			l.unknown().hold += end - max(a.contendedSince, a.lastAt)
		}
		a.settle(l, end)
		a.caused = nil
		l.forgetIfIdle(m, a)
	}
}

func (l *ledger) account(m *meter) *account {
	a := l.locks[m]
	if a != nil {
		return a
	}
	if last := len(l.spare) - 1; last >= 0 {
		a, l.spare = l.spare[last], l.spare[:last]
	} else {
		a = &account{}
	}
	l.locks[m] = a
	return a
}

func (l *ledger) forgetIfIdle(m *meter, a *account) {
	const maxSpare = 256
	if len(a.holds) > 0 || m.hasWaiters() || a.caused != nil {
		return
	}
	delete(l.locks, m)
	if len(l.spare) < maxSpare {
		*a = account{holds: a.holds, ended: a.ended[:0], waiters: a.waiters, holders: a.holders}
		l.spare = append(l.spare, a)
	}
}

// acquire begins a hold that stands for weight acquisitions.
func (l *ledger) acquire(m *meter, s *site, weight int64) {
	a := l.account(m)
	if a.isContended() {
		if a.last == nil && len(a.holds) == 0 {
			a.last = s // it held the lock for a moment before it could say so
		}
		a.settle(l, now())
	}
	l.beginHold(m, a, s, weight)
}

func (l *ledger) beginHold(m *meter, a *account, s *site, weight int64) {
	// A reader whose release was not recognised must not stay for ever.
	const maxHolds = 1 << 14
	if s.mode == write {
		a.holds, a.lastWriter = a.holds[:0], s
	}
	s.function.takenAt[s.mode] = s
	if len(a.holds) == maxHolds {
		a.holds = a.holds[maxHolds/2:]
	}
	a.holds = append(a.holds, hold{site: s, weight: weight})
	m.traced.store(int32(len(a.holds)))
	a.holds[len(a.holds)-1].since = now() // last, to leave out the meter's own time
}

func (l *ledger) endWait(m *meter, s *site) {
	a := l.account(m)
	a.settle(l, now())
	a.waiters.add(s, -1)
	l.beginHold(m, a, s, 1)
}

// endEarlyWait charges a wait that began before the profile to those who have held the lock since the start.
func (l *ledger) endEarlyWait(m *meter, s *site) {
	a := l.account(m)
	at := now()
	a.settle(l, at)
	unexplained, longest := at-l.start, l.unknown()
	for holder, caused := range a.caused {
		l.waits.add(s, holder, 0, caused)
		unexplained -= caused
		if caused > a.caused[longest] {
			longest = holder
		}
	}
	l.waits.add(s, longest, 1, max(unexplained, 0))
	l.beginHold(m, a, s, 1)
}

// release ends a hold at the site by, which is nil if the hold is a writer's and seems to be traced.
func (l *ledger) release(m *meter, by *site, end ending) {
	// A hold that keeps others waiting for so long is counted whether or not it was picked, like a long one.
	const noticeable = 50 * time.Microsecond
	// One that is this long, and that the coarse clock missed, most likely lost its core. It stands for no others.
	const stalled = 4 * time.Millisecond
	a := l.account(m)
	noticed := end.long || len(a.waiters) > 0 && end.at-a.contendedSince >= noticeable
	if by != nil {
		l.moveToRequest(by)
	}
	h, traced := a.remove(by)
	if end.mode == write {
		a.holds = a.holds[:0] // any reader that is still here left unrecognised
	}
	m.traced.store(int32(len(a.holds)))
	if !traced {
		h = l.untraced(a, by, end)
	}
	if traced || noticed || h.weight == 0 {
		if noticed || end.at-h.since >= stalled {
			h.weight = min(h.weight, 1)
		}
		h.site.acquisitions += h.weight
		h.site.addHold(max(end.at-h.since-end.overhead, 0), max(h.weight, 1))
	}
	a.released(h.site, end.at)
	l.forgetIfIdle(m, a)
}

// untraced makes out what it can of a hold from its end.
func (l *ledger) untraced(a *account, by *site, end ending) hold {
	if by == nil {
		by = l.unknown()
	}
	h := hold{site: by, since: a.contendedSince, weight: 1}
	switch ticks := end.stamp - l.firstTick; {
	case ticks < 0:
		h.since, h.weight = l.start, 0
		if a.caused == nil && loadTick() != notProfiling {
			a.caused = map[*site]time.Duration{}
			a.settled = max(a.settled, l.start)
		}
	case end.long:
		// Both the tick and the acquisition come half a millisecond into their spans, on average.
		h.since = l.start + time.Duration(ticks+1)*time.Millisecond
		if len(a.waiters) > 0 {
			h.since = min(h.since, a.contendedSince)
		}
	}
	return h
}
