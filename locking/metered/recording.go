package metered

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Recording is a profile as the meter took it, before its locks have names. It is no stable format.
type Recording struct {
	Began  time.Time
	Length time.Duration
	// Overhead is the meter's own time, on all goroutines together.
	Overhead time.Duration
	Stacks   [][]Frame // innermost first, with the program's own wrappers
	Classes  []Class
}

const folderVariable = "RMBENCH_LOCKS"

// Frame is one call of a stack.
type Frame struct {
	Function, File string
	Line           int
}

// Chain is a function and its callers, innermost first. Those that are not known are empty.
type Chain [3]string

// Class is the locks that were first taken at one place.
type Class struct {
	Instances float64
	// Busiest is the most acquisitions of one instance, and LongestHeld the most nanoseconds for which one was held.
	Busiest, LongestHeld float64
	Entries              []Entry
}

// Entry is the holds of one stack, or its waits and failed tries behind one holder.
type Entry struct {
	Stack  int
	Mode   string
	Holder Chain
	Tally
}

// Tally is estimates, which are not whole. Times are in nanoseconds.
type Tally struct {
	Acquisitions, Hold, Contentions, Delay, FailedTries float64
	// Stuck is the waits that had been long when the profile ended in them.
	Stuck float64
}

// recording leaves the stacks to withStacks, which is too slow for the ledger's mutex.
func (l *ledger) recording(length time.Duration) (r *Recording, sites []*site) {
	r = &Recording{Began: l.running.began, Length: length}
	numbers := map[*site]int{}
	number := func(s *site) int {
		if _, found := numbers[s]; !found {
			numbers[s] = len(sites)
			sites = append(sites, s)
		}
		return numbers[s]
	}
	var acquisitions float64
	for _, c := range l.classes {
		if len(c.tallies) == 0 {
			continue
		}
		c.spreadSampled()
		class := Class{Instances: max(c.instances, float64(c.seen)), Busiest: c.busiest, LongestHeld: c.longestHeld}
		for pair, t := range c.tallies {
			acquisitions += t.Acquisitions
			entry := Entry{Stack: number(pair.site), Mode: pair.site.mode.String(), Tally: *t}
			if pair.holder != (who{}) {
				entry.Holder = pair.holder.Value()
			}
			class.Entries = append(class.Entries, entry)
		}
		r.Classes = append(r.Classes, class)
	}
	r.Overhead = l.spent + time.Duration(l.readings*float64(l.clockCost)+acquisitions*float64(l.routineCost))
	return r, sites
}

func (r *Recording) withStacks(sites []*site) *Recording {
	for _, s := range sites {
		r.Stacks = append(r.Stacks, s.frames())
	}
	return r
}

// spreadSampled shares the waiting that no one hold explains among the sampled holders, by the time that they held.
func (c *class) spreadSampled() {
	holders := [...][]share{write: c.sampledShares(write), read: c.sampledShares(read)}
	for pair, t := range maps.Clone(c.tallies) {
		if pair.holder != amongSampled {
			continue
		}
		delete(c.tallies, pair)
		for _, h := range holders[pair.site.mode] {
			to := c.tally(pair.site, h.who)
			to.Contentions += h.time * t.Contentions
			to.Delay += h.time * t.Delay
			to.FailedTries += h.time * t.FailedTries
			to.Stuck += h.time * t.Stuck
		}
	}
}

// sampledShares add up to 1. A reader is kept out by writers.
func (c *class) sampledShares(waiter mode) (shares []share) {
	const maxHolders = 32
	for h, held := range c.sampledHolders {
		if waiter == write || h.mode == write {
			shares = append(shares, share{h.who, held})
		}
	}
	if len(shares) == 0 {
		return []share{{whoUnknown, 1}}
	}
	slices.SortFunc(shares, func(a, b share) int { return cmp.Compare(b.time, a.time) })
	shares = shares[:min(len(shares), maxHolders)]
	var total float64
	for _, s := range shares {
		total += s.time
	}
	for i := range shares {
		shares[i].time /= total
	}
	return shares
}
