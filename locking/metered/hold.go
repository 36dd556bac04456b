package metered

import (
	"slices"
	"time"
)

// hold is one goroutine's hold on a lock.
type hold struct {
	site   *site
	since  time.Duration
	weight int64 // the acquisitions that it stands for: none, if it began before the profile
}

// remove finds the traced hold that a release ends, if there is one.
//
// RUnlock does not say which reader is leaving, so its call site must. A function that takes read locks
// releases its own, or one that was not traced. Any other function releases one that was handed on.
func (a *account) remove(by *site) (h hold, traced bool) {
	found, best := -1, 0
	for i, candidate := range a.holds {
		if score := match(candidate.site, by); score > best {
			found, best = i, score
		}
		if best == sameCaller {
			break
		}
	}
	if found < 0 {
		return hold{}, false
	}
	h = a.holds[found]
	if h.site.mode == read && by != nil && best >= sameFunction {
		by.function.releasesOwnReads = true
	}
	a.holds = slices.Delete(a.holds, found, found+1)
	return h, true
}

// How well a release matches a hold.
const (
	noMatch = iota
	handedOn
	sameFunction
	sameCaller
)

func match(taken, released *site) int {
	switch {
	case taken.mode == write:
		return sameCaller
	case released == nil || released.mode == write:
		return noMatch
	case taken.function != released.function:
		if taken.function.releasesOwnReads || released.function.takenAt[read] != nil {
			return noMatch
		}
		return handedOn
	case len(taken.frames) > 1 && len(released.frames) > 1 && taken.frames[1].PC != released.frames[1].PC:
		return sameFunction
	}
	return sameCaller
}
