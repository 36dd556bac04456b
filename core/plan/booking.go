package plan

import (
	"cmp"
	"container/heap"
	"container/list"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// piece is some groups of one stage, placed over the steps [from, to).
type piece struct {
	from, to int64
	amount   resource.Amount
	// An update cuts a piece that is in force in two. The later part keeps the step at which the
	// containers began, and their count. The earlier part is then only history, and has a count of 0.
	stage        int
	began, count int64
}

// edge is a step at which a piece starts or ends.
type edge struct {
	at    int64
	delta resource.Amount
}

// booking is an accepted reservation.
type booking struct {
	definition Definition
	owner      *user // nil when the policy limits no user
	pieces     []piece

	// amount is the sum of the edges passed, and ahead the rest of them in order.
	amount resource.Amount
	ahead  []edge
	// reported and reportedFixed are what the follower knows.
	reported      resource.Amount
	reportedFixed bool

	// due is the step at which Advance must look at it again.
	due    int64
	number uint64        // its place in the order of acceptance
	slot   int           // in Plan.bookingHeap
	entry  *list.Element // in Plan.accepted
}

func (b *booking) setPieces(pieces []piece) {
	edges := make([]edge, 0, 2*len(pieces))
	for _, pc := range pieces {
		edges = append(edges, edge{pc.from, pc.amount}, edge{pc.to, pc.amount.Times(-1)})
	}
	slices.SortFunc(edges, func(x, y edge) int { return cmp.Compare(x.at, y.at) })
	b.pieces = pieces
	b.ahead = edges
	b.amount = resource.Amount{}
	b.due = edges[0].at
}

// seek passes the edges up to step, and reports whether any is left.
func (b *booking) seek(step int64) bool {
	for ; len(b.ahead) > 0; b.ahead = b.ahead[1:] {
		b.due = b.ahead[0].at
		if b.due > step {
			return true
		}
		b.amount = b.amount.Add(b.ahead[0].delta)
	}
	return false
}

// bookingHeap holds all bookings, the first due on top. Entries repeat their keys, so that a comparison misses no cache.
type bookingHeap []heapEntry

type heapEntry struct {
	due     int64
	number  uint64
	booking *booking
}

// fix follows a change of b's due step or number.
func (a *bookingHeap) fix(b *booking) {
	(*a)[b.slot] = heapEntry{b.due, b.number, b}
	heap.Fix(a, b.slot)
}

func (a bookingHeap) Len() int { return len(a) }

func (a bookingHeap) Less(i, j int) bool {
	return a[i].due < a[j].due || a[i].due == a[j].due && a[i].number < a[j].number
}

func (a bookingHeap) Swap(i, j int) {
	a[i], a[j] = a[j], a[i]
	a[i].booking.slot, a[j].booking.slot = i, j
}

func (a *bookingHeap) Push(x any) {
	b := x.(*booking)
	b.slot = len(*a)
	*a = append(*a, heapEntry{b.due, b.number, b})
}

func (a *bookingHeap) Pop() any {
	last := len(*a) - 1
	b := (*a)[last].booking
	*a = slices.Delete(*a, last, last+1)
	return b
}
