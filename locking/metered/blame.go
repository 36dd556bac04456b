package metered

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// blame splits waits among holders. Its fields are scratch space.
type blame struct {
	edges  []edge
	shares []share
}

// edge is the start or the end of a hold, as far as it lies within a wait.
type edge struct {
	at     time.Duration
	change int // +1 or -1
	who    who
}

type share struct {
	who  who
	time float64
}

// handOver is about as long as a goroutine takes to wake.
const handOver = 100 * time.Microsecond

// split returns at least one share. The time that the lock takes to change hands goes to its last holder.
func (b *blame) split(a *account, w waiter, until time.Duration) []share {
	first := sort.Search(len(a.history), func(i int) bool { return a.history[i].until >= w.since })
	spans := a.history[first:]
	if w.site.mode == read {
		// A writer lets all the waiting readers in, so those who then wake first keep no one out.
		for i, s := range slices.Backward(spans) {
			if s.mode == write {
				spans = spans[:i+1]
				break
			}
		}
	}
	b.edges, b.shares = b.edges[:0], b.shares[:0]
	for i := range spans {
		if s := &spans[i]; s.since <= until {
			b.edges = append(b.edges, edge{max(s.since, w.since), +1, s.who}, edge{min(s.until, until), -1, s.who})
		}
	}
	slices.SortStableFunc(b.edges, func(x, y edge) int { return cmp.Compare(x.at, y.at) })

	last, at := amongSampled, w.since
	if first > 0 && w.since-a.history[first-1].until < handOver {
		last = a.history[first-1].who
	} else if len(b.edges) > 0 && b.edges[0].at-w.since < handOver && !a.class.isSampled() {
		last = b.edges[0].who // it had the lock a moment before it could say so
	}
	// Each is the time that one holder would have had so far. A hold's share is the difference between its two ends.
	holders, each := 0, 0.0
	for _, e := range b.edges {
		if holders == 0 {
			b.addGap(a, last, at, e.at)
		} else {
			each += float64(e.at-at) / float64(holders)
		}
		b.add(e.who, -float64(e.change)*each)
		holders += e.change
		last, at = e.who, e.at
	}
	b.addGap(a, last, at, until)
	if len(b.shares) == 0 {
		b.add(last, 0)
	}
	return b.shares
}

// addGap charges a time in which the history has no holder. Where holds are sampled, others came and went in it unseen.
func (b *blame) addGap(a *account, last who, since, until time.Duration) {
	gap := until - since
	if gap <= 0 {
		return
	}
	if gap > handOver && (a.class.isSampled() || since < a.forgotten) {
		b.add(amongSampled, float64(gap-handOver))
		gap = handOver
	}
	b.add(last, float64(gap))
}

func (b *blame) add(holder who, time float64) {
	for i := range b.shares {
		if b.shares[i].who == holder {
			b.shares[i].time += time
			return
		}
	}
	b.shares = append(b.shares, share{holder, time})
}
