package metered

import (
	"slices"
	"time"
)

// account is the holds and waits under way at one lock. It charges each moment of a wait, in equal shares, to
// those who then held the lock, and the time that the lock takes to change hands to the last of them.
//
// A reader that was not traced is unknown until it leaves. So time is charged only when the lock is next
// acquired, by when every holder has been seen.
type account struct {
	holds   []hold
	ended   []departure // since settled, in order
	waiters crowd
	holders crowd // scratch space for settle

	settled, contendedSince time.Duration
	last, lastWriter        *site         // the last to release the lock as of settled, and the last to take it to write
	lastAt                  time.Duration // of the latest release
	// caused is the time that each site has held a lock that was held as the profile began, and is nil for
	// other locks. Those who were waiting by then make themselves known only when their waits end.
	caused map[*site]time.Duration
}

type departure struct {
	site *site
	at   time.Duration
}

// crowd counts goroutines by site, so that a long queue costs no more than a short one.
type crowd []peers

type peers struct {
	site  *site
	count int64
	since time.Duration // when a new waiter began, until the time is next settled and it joins its peers; otherwise 0
}

// add takes goroutines away if count is negative.
func (c *crowd) add(s *site, count int64) {
	switch i := slices.IndexFunc(*c, func(p peers) bool { return p.site == s }); {
	case i < 0:
		*c = append(*c, peers{site: s, count: count})
	case (*c)[i].count+count == 0:
		*c = slices.Delete(*c, i, i+1)
	default:
		(*c)[i].count += count
	}
}

// waits is the time that each site has waited for each other.
type waits map[[2]*site]waited

type waited struct {
	count int64
	delay time.Duration
}

func (w waits) add(waiter, holder *site, count int64, delay time.Duration) {
	pair := [2]*site{waiter, holder}
	sum := w[pair]
	w[pair] = waited{sum.count + count, sum.delay + delay}
}

func (a *account) isContended() bool { return len(a.waiters) > 0 || a.caused != nil }

func (a *account) restart(start time.Duration) {
	for i := range a.holds {
		a.holds[i].since, a.holds[i].weight = start, 0
	}
	for i := range a.waiters {
		a.waiters[i].since = start
	}
	a.ended = a.ended[:0]
	a.last = nil
	a.lastAt = 0
	a.settled = start
	a.contendedSince = start
}

func (a *account) join(s *site, began time.Duration) {
	if len(a.waiters) == 0 {
		a.contendedSince = began
		if a.caused == nil {
			a.settled = began
		}
		if a.lastAt < began-time.Millisecond {
			a.last = nil // others may have come and gone since, untraced
		}
	}
	a.waiters = append(a.waiters, peers{site: s, count: 1, since: max(began, 1)})
}

func (a *account) released(s *site, at time.Duration) {
	a.lastAt = at
	if a.isContended() {
		a.ended = append(a.ended, departure{s, at})
	} else {
		a.last = s
	}
}

// settle charges the waiting up to a moment. Every acquisition settles, so since the last time holders have only left.
func (a *account) settle(l *ledger, until time.Duration) {
	a.holders = a.holders[:0]
	for _, h := range a.holds {
		a.holders.add(h.site, 1)
	}
	for _, d := range a.ended {
		a.holders.add(d.site, 1)
	}
	present := int64(len(a.holds) + len(a.ended))
	for _, d := range a.ended {
		a.charge(l, present, min(d.at, until), false)
		a.holders.add(d.site, -1)
		a.last = d.site
		present--
	}
	if present == 0 {
		if a.last == nil {
			a.last = l.unknown()
		}
		a.holders.add(a.last, 1)
	}
	a.charge(l, max(present, 1), until, true)
	a.ended = a.ended[:0]

	merged := a.waiters[:0]
	for _, w := range a.waiters {
		merged.add(w.site, w.count)
	}
	a.waiters = merged
}

// charge shares the time from settled to until among those present. In the final stretch of a settlement
// the new waits are also counted, each once, against the holder that stayed longest.
func (a *account) charge(l *ledger, present int64, until time.Duration, final bool) {
	writerWaits := slices.ContainsFunc(a.waiters, func(w peers) bool { return w.site.mode == write })
	for _, h := range a.holders {
		share := func(since time.Duration) time.Duration {
			return max(until-max(since, a.settled), 0) * time.Duration(h.count) / time.Duration(present)
		}
		if a.caused != nil {
			a.caused[h.site] += share(0)
		}
		for _, w := range a.waiters {
			holder := h.site
			if w.site.mode == read && holder.mode == read && !writerWaits && a.lastWriter != nil {
				holder = a.lastWriter // it let these readers in together, and some have yet to wake
			}
			var count int64
			if final && w.since != 0 {
				count = w.count
			}
			l.waits.add(w.site, holder, count, share(w.since)*time.Duration(w.count))
		}
		final = false
	}
	a.settled = max(a.settled, until)
}
