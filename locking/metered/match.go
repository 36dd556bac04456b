package metered

import "strings"

// release is a place where holds end. It is known with its callers, and without.
type release struct {
	chain Chain
	mode  mode
}

// requestFor makes out where a hold began from where it ended.
func (l *ledger) requestFor(c *class, by *site) *site {
	request, known := c.requestOf[release{by.chain, by.mode}]
	if !known {
		request, known = c.requestOf[release{Chain{by.function()}, by.mode}]
		if request != nil && request.function() == by.function() {
			return by // the same function, for other callers
		}
	}
	switch {
	case !known:
		return by
	case request == nil:
		return l.unknownSite(by.mode)
	}
	return request
}

// learn notes that a hold which began at one site ended at another.
func (c *class) learn(request, by *site) {
	if by.who == whoUnknown {
		return
	}
	for _, chain := range []Chain{by.chain, {by.function()}} {
		key := release{chain, by.mode}
		if before, known := c.requestOf[key]; !known || before != nil && before.function() == request.function() {
			c.requestOf[key] = request
		} else {
			c.requestOf[key] = nil
		}
	}
}

// How well a release fits a traced read.
const (
	noFit = iota
	unlikely
	possible
	seenBefore
	sameFunction
)

func (c *class) fit(request, by *site) int {
	before := c.requestOf[release{Chain{by.function()}, read}]
	switch {
	case by.who == whoUnknown:
		return possible
	case request.function() == by.function():
		return sameFunction
	case before != nil && before.function() == request.function():
		return seenBefore
	case c.readers[by.function()]:
		return noFit // it releases a read of its own
	case strings.HasPrefix(by.function(), request.function()+"."), request.chain[1] == by.function():
		return seenBefore // a deferred closure, or the caller of a helper
	case before != nil:
		return unlikely
	}
	return possible
}

// match finds the traced hold that a release ends, or returns -1.
//
// RUnlock does not say which reader is leaving, so the function that calls it must, and then its ticket.
// Where neither does, the reads that it could be are all put in doubt.
func (a *account) match(by *site, e ending) int {
	const searched = 255 // of the latest, so that a crowd of readers costs no more than a few
	last := len(a.holds) - 1
	switch {
	case last < 0, a.holds[last].site.mode != by.mode, e.ticket != 0 && e.ticket.kind() != traced:
		return -1
	case by.mode == write:
		a.class.learn(a.holds[last].site, by)
		return last
	}
	found, best, rivals := -1, 0, false
	for i := last; i >= max(last-searched, 0); i-- {
		h := a.holds[i]
		score := 2 * a.class.fit(h.site, by)
		if e.ticket.ends(h) {
			score++
		}
		rivals = rivals || found >= 0 && score/2 == best/2 && h.site.function() != a.holds[found].site.function()
		if score > best {
			rivals = rivals && score/2 == best/2
			found, best = i, score
		}
	}
	switch {
	case found < 0:
	case best/2 < seenBefore && best%2 == 0 && e.readers > int64(len(a.holds)):
		return -1 // it is as likely to end a read that is not traced
	case rivals && !e.ticket.ends(a.holds[found]):
		for i := max(last-searched, 0); i <= last; i++ {
			a.holds[i].doubtful = a.holds[i].doubtful || a.class.fit(a.holds[i].site, by) == best/2
		}
	case best/2 > possible || !rivals:
		h := &a.holds[found]
		if h.doubtful = h.doubtful && best/2 <= possible; !h.doubtful {
			a.class.learn(h.site, by)
		}
		if e.ticket == 0 && best/2 < sameFunction {
			a.class.handsOn[h.site.function()] = true
		}
	}
	return found
}
