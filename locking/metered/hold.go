package metered

import (
	"slices"
	"time"
)

// hold is a traced hold that has not ended.
type hold struct {
	site   *site
	odds   odds
	serial uint8
	since  time.Duration
	shared time.Duration // the account's, as it began
	// level is how many readers the lock had with this one. Only a release from that many or fewer is asked whether it ends it.
	level int64
	// doubtful says that a release could not be told from another, so this may be the wrong one that is left.
	doubtful bool
}

// acquire begins a traced hold. Its ticket has no time yet.
func (l *ledger) acquire(a *account, s *site, r request, entered time.Duration) ticket {
	l.list(a)
	l.countTrace(r.class, r.sampledAs(), entered)
	l.readings += 2 * oneIn(r.odds.timed) / oneIn(r.odds.traced)
	if r.first && !a.counted {
		a.counted = true
		a.class.instances += 1 / oneIn(r.odds.traced)
	}
	a.serial++
	h := hold{site: s, odds: r.odds, serial: a.serial}
	if lock := r.side.readLock(); lock != nil {
		h.level = max(lock.readers(), int64(len(a.holds)+1))
		a.class.readers[s.function()] = true
	} else {
		l.keepOnly(a, 0, entered)
	}
	h.since = l.spend(entered)
	h.shared = a.share(h.since)
	a.holds = append(a.holds, h)
	a.publish()
	// One quick read, as on an error path, must not make a function that hands reads on pass for a getter.
	if s.mode == read && !a.class.handsOn[s.function()] && happens(1.0/16) {
		return tracedTicket(h.serial) | quickBit
	}
	return tracedTicket(h.serial)
}

// share brings the account's shared time up to a moment. It comes before each change of the holds.
func (a *account) share(at time.Duration) time.Duration {
	if len(a.holds) > 0 && at > a.sharedAt {
		a.shared += (at - a.sharedAt) / time.Duration(len(a.holds))
	}
	a.sharedAt = max(a.sharedAt, at)
	return a.shared
}

// publish tells the lock which releases of reads the ledger must hear of.
func (a *account) publish() {
	var reads int64
	if last := len(a.holds) - 1; last >= 0 && a.holds[last].site.mode == read {
		reads = a.holds[last].level<<32 | int64(len(a.holds))
	}
	a.meter.tracedReads.store(reads)
}

// release ends a hold at the site by.
func (l *ledger) release(a *account, by *site, e ending) {
	if i := a.match(by, e); i >= 0 {
		h := &a.holds[i]
		if e.ticket.ends(*h) && h.since >= l.start && e.since > h.since && e.since-h.since < long {
			h.since = e.since // the ticket's time leaves out more of the meter's own
		}
		l.endTraced(a, i, e.at, a.weigh(*h, e))
	} else if e.weight > 0 {
		l.endUntraced(a, by, e)
	}
	if by.mode == write || e.readers > 0 {
		l.keepOnly(a, max(e.readers-1, 0), e.at)
	}
	a.publish()
}

// weigh is the inverse of the chance that a hold like this one is recorded, whether or not it is traced from its start.
func (a *account) weigh(h hold, e ending) float64 {
	length, hasTicket := e.at-h.since, e.ticket.ends(h)
	switch {
	case length >= long && (hasTicket || e.readers <= 1):
		return 1
	case hasTicket:
		return h.odds.weight(a.class.holdChance(length))
	}
	return h.odds.weight(0)
}

// keepOnly ends the holds for which the lock has no readers left. Their releases were taken for others'.
func (l *ledger) keepOnly(a *account, readers int64, at time.Duration) {
	for int64(len(a.holds)) > readers {
		last := len(a.holds) - 1
		a.holds[last].doubtful = true
		l.endTraced(a, last, at, a.weigh(a.holds[last], ending{at: at}))
	}
	for i := len(a.holds) - 1; i >= 0 && a.holds[i].level > readers; i-- {
		a.holds[i].level = readers
		readers--
	}
}

func (l *ledger) endTraced(a *account, i int, at time.Duration, weight float64) {
	h := a.holds[i]
	if h.doubtful {
		h.site = l.unknownSite(h.site.mode)
	}
	alone := a.share(at) - h.shared
	a.holds = slices.Delete(a.holds, i, i+1)
	l.count(a, h.site, h.since, at, alone, weight)
}

// endUntraced counts a hold that is known only by its end.
func (l *ledger) endUntraced(a *account, by *site, e ending) {
	if e.ticket == 0 {
		e.since = max(e.since, a.lastLongRead) // until then, another reader explains why the lock was not free
	}
	a.class.holdLevel.store(a.class.holds.add(e.at, l.lengthSpacing(), lengthsPerLevel))
	alone := (e.at - max(e.since, l.start)) / time.Duration(max(e.readers, 1))
	l.count(a, l.requestFor(a.class, by), e.since, e.at, alone, e.weight)
}

const mostFromOneHold = 50 * time.Millisecond

// count adds a hold to the profile. Alone is its part of the time for which the lock was held.
func (l *ledger) count(a *account, s *site, since, until, alone time.Duration, weight float64) {
	c, t := a.class, a.class.tally(s, who{})
	if since >= l.start {
		t.Acquisitions += weight
		a.acquisitions += weight
	} else {
		since, weight = l.start, 1
		a.early = true
	}
	length := float64(max(until-since-2*l.clockCost, 0)) // that much lies between the two readings of an empty hold
	if weight > 1 {
		// One hold that was interrupted must not pass for thousands.
		length = min(length, (length+max(float64(mostFromOneHold), t.Hold/20))/weight)
	}
	t.Hold += weight * length
	a.held += weight * min(float64(alone), length)
	c.busiest = max(c.busiest, a.acquisitions)
	c.longestHeld = max(c.longestHeld, a.held)
	if s.mode == read && until-since >= long {
		a.lastLongRead = until
	}
	if weight < 1.001 {
		a.remember(span{since, until, s.who, s.mode})
		return
	}
	c.addSampled(holder{s.who, s.mode}, weight*length)
}

func (c *class) addSampled(h holder, held float64) {
	if c.sampledHolders == nil {
		c.sampledHolders = map[holder]float64{}
	}
	c.sampledHolders[h] += max(held, 1)
}
