package metered

import "time"

// ending is what a lock knows of a hold as it ends.
type ending struct {
	ticket ticket
	at     time.Duration
	// since is when the hold began. It is 0 for one from before the profile.
	since time.Duration
	// weight is how many holds it stands for, unless it is traced. It is 0 for one that is not to be counted.
	weight float64
	// readers is how many hold the lock, with this one. It is 0 if that is not known, and for a write.
	readers int64
}

// end decides by its length whether a hold that is not traced is to be recorded.
func (m *meter) end(t ticket) ending {
	e := ending{ticket: t, at: readClock()}
	length := t.age(e.at)
	e.since = e.at - length
	switch {
	case t.kind() == traced:
	case length >= long:
		e.weight = 1
	case t.kind() == timed && length >= notable:
		if chance := m.class.load().holdChance(length); happens(chance) {
			e.weight = t.odds().weight(chance)
		}
	}
	return e
}

func (m *meter) releaseWrite(t ticket) {
	e := ending{weight: 1}
	if t != 0 {
		e = m.end(t)
	} else {
		e.at = readClock()
	}
	if t.kind() == traced || e.weight > 0 || m.tracedReads.load() != 0 {
		m.report(write, e)
	}
}

func (m *RWMutex) releaseRead(onStack *byte) {
	t, seat := seatAt(m, onStack).find()
	readers, tracedReads := m.readers(), m.meter.tracedReads.load()
	since := time.Duration(m.readSince.load())
	var e ending
	switch {
	case t != 0 && !t.isRoutine():
		e = m.meter.end(t)
		if e.since < since-long { // it was left behind by a read that is over
			e = ending{at: e.at}
		}
	case t == 0 && readers == 1 && (coarseTime()-since >= suspect || m.meter.profile.load() != coarse.profile.load()):
		// The last reader has most likely been there since the lock was last free.
		e = ending{at: readClock(), since: since}
		if e.at-since >= long {
			e.weight = 1
		}
	}
	if t != 0 {
		seat.free(e.at - e.since)
	}
	// A release with no ticket may end a traced read. One with a ticket must, if there is no other.
	concerned := tracedReads >> 32
	if e.ticket != 0 || t.isRoutine() {
		concerned = int64(int32(tracedReads))
	} else if concerned > 0 && m.meter.class.load().odds(otherReads, coarseTime()).traced == 0 {
		concerned = readers // every read that is handed on is traced
	}
	if e.ticket.kind() == traced || e.weight > 0 || concerned > 0 && readers <= concerned {
		if e.at == 0 {
			e = ending{ticket: t, at: readClock()}
		}
		e.readers = readers
		m.meter.report(read, e)
	}
}

func (m *meter) report(mode mode, e ending) {
	calls := calls{mode: mode}
	switch hasRivals := int32(m.tracedReads.load()) > 1; {
	case e.ticket.kind() != traced:
		calls = callers(mode, wholeStack)
	case hasRivals || happens(0.25): // otherwise the ticket will do, and a few are enough to learn where holds end
		calls = callers(mode, shortStack)
	}
	update(func(l *ledger) {
		by := l.site(&calls)
		l.release(l.account(m, by), by, e)
		l.spend(e.at)
	})
}
