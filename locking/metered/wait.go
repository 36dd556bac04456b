package metered

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// waiter is a wait that was traced from its start.
type waiter struct {
	site  *site
	since time.Duration
}

// span is a hold that has ended, and that stands for itself alone.
type span struct {
	since, until time.Duration
	who          who
	mode         mode
}

// attempt is a failed try that stands for weight of them.
type attempt struct {
	site   *site
	at     time.Duration
	weight float64
}

func (a *account) hasWaiters() bool { return len(a.waiters) > 0 || a.meter.unnamed.load() != 0 }

func (l *ledger) join(m *meter, calls *calls, entered time.Duration) *waiter {
	w := &waiter{site: l.site(calls)}
	a := l.account(m, w.site)
	l.list(a)
	if a.waiters == nil {
		a.waiters = map[*waiter]bool{}
	}
	a.waiters[w] = true
	w.since = l.spend(entered)
	return w
}

// leave ends a wait that was traced from its start.
func (l *ledger) leave(a *account, w *waiter, until time.Duration, o odds) {
	chance := a.class.waitChance(until - max(w.since, l.start))
	l.endWait(a, *w, until, 1/either(oneIn(o.traced), chance))
	delete(a.waiters, w)
}

// remember adds a hold to the history.
func (a *account) remember(s span) {
	const maxHistory = 256
	a.settleAttempts(s)
	switch {
	case !a.hasWaiters() && !a.early:
		a.history = a.history[:0]
	case len(a.history) == maxHistory:
		a.shortenHistory(s.until)
	}
	a.history = append(a.history, s)
}

// shortenHistory keeps the quarter that came last, and the quarter that was longest for its age. The rest count as sampled.
func (a *account) shortenHistory(at time.Duration) {
	worth := func(s span) float64 { return float64(s.until-s.since) / float64(max(at-s.since, 1)) }
	quarter := len(a.history) / 4
	old, recent := a.history[:3*quarter], a.history[3*quarter:]
	slices.SortFunc(old, func(x, y span) int { return cmp.Compare(worth(y), worth(x)) })
	slices.SortFunc(old[:quarter], func(x, y span) int { return cmp.Compare(x.until, y.until) })
	for _, s := range old[quarter:] {
		a.class.addSampled(holder{s.who, s.mode}, float64(s.until-s.since))
	}
	a.forgotten = recent[0].since
	a.history = append(old[:quarter], recent...)
}

// endWait charges each moment of a wait, in equal shares, to those who then held the lock.
// It counts the wait once, against the holder with the largest share, and returns that tally.
func (l *ledger) endWait(a *account, w waiter, until time.Duration, weight float64) *Tally {
	w.since = max(w.since, l.start)
	until = max(until, w.since)
	a.class.waitLevel.store(a.class.waits.add(until, l.lengthSpacing(), lengthsPerLevel))
	l.readings += 3 * weight
	shares := l.blame.split(a, w, until)
	worst := shares[0]
	for _, s := range shares {
		a.class.tally(w.site, s.who).Delay += weight * s.time
		if s.time > worst.time {
			worst = s
		}
	}
	t := a.class.tally(w.site, worst.who)
	t.Contentions += weight
	return t
}

// fail gives a failed try to the oldest traced holder, or keeps it until a hold ends.
func (l *ledger) fail(a *account, try attempt) {
	c := a.class
	l.countTrace(c, failedTries, try.at)
	if len(a.holds) > 0 && !a.holds[0].doubtful && (a.holds[0].site.mode == write || a.holds[0].level == 1) {
		c.tally(try.site, a.holds[0].site.who).FailedTries += try.weight
		return
	}
	l.list(a)
	if len(a.attempts) == cap(a.attempts) {
		a.foldAttempts(try.at)
	}
	a.attempts = append(a.attempts, try)
}

// foldAttempts joins the tries of each site that came close together, for their age.
func (a *account) foldAttempts(at time.Duration) {
	latest := map[*site]int{}
	kept := a.attempts[:0]
	for _, try := range a.attempts {
		if i, found := latest[try.site]; found && try.at-kept[i].at <= (at-try.at)/64 {
			kept[i].weight += try.weight
			continue
		}
		latest[try.site] = len(kept)
		kept = append(kept, try)
	}
	a.attempts = slices.Grow(kept, len(kept))
}

// settleAttempts gives a hold the tries that failed during it. One that failed
// before it was behind a sampled hold, or else met the lock as it changed hands.
func (a *account) settleAttempts(s span) {
	for _, try := range a.attempts {
		holder := s.who
		switch last := len(a.history) - 1; {
		case try.at >= s.since:
		case a.class.isSampled():
			holder = amongSampled
		case last >= 0 && try.at-a.history[last].until < s.since-try.at:
			holder = a.history[last].who
		}
		a.class.tally(try.site, holder).FailedTries += try.weight
	}
	a.attempts = a.attempts[:0]
}

// abandonAttempts settles the tries after which no hold was seen to end.
func (a *account) abandonAttempts() {
	a.settleAttempts(span{since: math.MaxInt64 / 2, who: whoUnknown})
}
