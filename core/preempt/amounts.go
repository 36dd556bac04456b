package preempt

import (
	"math"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// none is the index of no queue, node or position.
const none = -1

// dimension is one of the two resources.
type dimension bool

const memory, vcores dimension = false, true

func (d dimension) of(a *resource.Amount) *int64 {
	if d == memory {
		return &a.Memory
	}
	return &a.VCores
}

func positive(a resource.Amount) resource.Amount { return a.Max(resource.Amount{}) }

// family is a parent and the totals of its children.
type family struct {
	parent, firstChild int32
	used, preemptable  resource.Amount
	// least and most are the totals of the bounds on the children's ideal shares.
	least, most resource.Amount
	// assured is the total once each child has all that it wants within its guarantee.
	assured resource.Amount
	// wanted is the total that the children could use.
	wanted resource.Amount
	// pressed says that the parent or an ancestor is one of siblings for which there is not enough.
	pressed bool
}

// division is the state of one call of Amounts. Until a queue's family has
// been divided, its Share holds the bounds on its ideal share: the most in
// Ideal, and the least in Take.
type division struct {
	policy   Policy
	roundCap resource.Amount
	queues   []Queue
	shares   []Share
	families []family
	// familyOf is a parent's index in families plus one, and 0 for a leaf.
	familyOf, nextSibling []int32
	// wanted is what each queue could use within its maximum.
	wanted    []resource.Amount
	claimants []claimant
}

// Amounts returns one Share for each queue, reusing the memory of shares.
//
// From root down, siblings first keep what they use within their guarantee and
// what cannot be preempted. The rest goes to the least served, in proportion
// to guarantee, and then in equal parts to those with no guarantee. A parent
// lays claim to its whole guarantee if its leaves could use it, and shares what
// they are not guaranteed themselves in the same way. Beyond that no leaf's
// ideal exceeds both its guarantee and its usage. Each resource is divided on
// its own, so Take is zero in a resource that is not scarce.
func Amounts(p Policy, total resource.Amount, queues []Queue, shares []Share) []Share {
	n := len(queues)
	shares = slices.Grow(shares[:0], n)[:n]
	if n == 0 {
		return shares
	}
	d := division{
		policy: p, roundCap: total.Scale(p.PerRound), queues: queues, shares: shares,
		familyOf: make([]int32, n), nextSibling: make([]int32, n), wanted: make([]resource.Amount, n),
	}
	for i := n - 1; i > 0; i-- {
		d.bound(i)
	}
	shares[0] = Share{Ideal: total}
	for i, index := range d.familyOf {
		if index == 0 {
			continue
		}
		f := &d.families[index-1]
		if parent := queues[i].Parent; parent != none {
			above := &d.families[d.familyOf[parent]-1]
			f.pressed = above.pressed || !above.most.Fits(shares[parent].Ideal)
		}
		d.divide(f, memory)
		d.divide(f, vcores)
		d.setTakes(f)
	}
	return shares
}

// bound works out the least and the most that queue i can get, and adds it to its family. Its children come first.
func (d *division) bound(i int) {
	q := &d.queues[i]
	var used, wanted, most, preemptable resource.Amount
	if index := d.familyOf[i]; index > 0 {
		own := &d.families[index-1]
		used = own.used
		wanted = own.wanted
		most = own.most
		preemptable = own.preemptable
	} else {
		used = q.Used
		wanted = q.Used.Add(q.Pending).Sub(q.Barred)
		most = q.Used
		if !q.Unpreemptable {
			preemptable = used
		}
	}
	preemptable = preemptable.Min(positive(used.Sub(q.Guarantee)))
	least := used.Sub(preemptable)
	most = most.Max(wanted.Min(q.Guarantee)).Min(q.Max).Max(least)
	d.wanted[i] = wanted.Min(q.Max).Max(most)
	d.shares[i] = Share{Ideal: most, Take: least}

	if d.familyOf[q.Parent] == 0 {
		d.families = append(d.families, family{parent: int32(q.Parent), firstChild: none})
		d.familyOf[q.Parent] = int32(len(d.families))
	}
	f := &d.families[d.familyOf[q.Parent]-1]
	d.nextSibling[i], f.firstChild = f.firstChild, int32(i)
	f.used = f.used.Add(used)
	f.preemptable = f.preemptable.Add(preemptable)
	f.least, f.most = f.least.Add(least), f.most.Add(most)
	f.wanted = f.wanted.Add(d.wanted[i])
	f.assured = f.assured.Add(most.Min(q.Guarantee).Max(least))
}

// divide shares the parent's ideal in one resource among its children.
func (d *division) divide(f *family, dim dimension) {
	pool := *dim.of(&d.shares[f.parent].Ideal)
	ideal := func(i int32) int64 { return *dim.of(&d.shares[i].Ideal) }
	least := func(i int32) int64 { return *dim.of(&d.shares[i].Take) }
	switch most, assured := *dim.of(&f.most), *dim.of(&f.assured); {
	case pool > most && f.pressed:
		// The rest is owed to the parent, or to an ancestor. Where there is enough for all, heartbeats hand it out.
		d.share(f, dim, pool-most, func(i int32) (int64, int64) { return ideal(i), *dim.of(&d.wanted[i]) })
	case pool >= most:
	case pool >= assured:
		// Guarantees can nearly always be met, which settles most children without fill.
		d.share(f, dim, pool-assured, func(i int32) (int64, int64) {
			return max(least(i), min(ideal(i), *dim.of(&d.queues[i].Guarantee))), ideal(i)
		})
	default:
		d.share(f, dim, pool-*dim.of(&f.least), func(i int32) (int64, int64) { return least(i), ideal(i) })
	}
}

// share sets the ideal of each child of f between its bounds, by handing out spare on top of the lower ones.
func (d *division) share(f *family, dim dimension, spare int64, bounds func(child int32) (least, most int64)) {
	if d.claimants == nil {
		d.claimants = make([]claimant, len(d.queues))
	}
	// Children with a guarantee are gathered at the front, and the others at the back.
	front, back := 0, len(d.claimants)
	for i := f.firstChild; i != none; i = d.nextSibling[i] {
		least, most := bounds(i)
		guarantee := *dim.of(&d.queues[i].Guarantee)
		if least == most {
			continue
		}
		if c := (claimant{i, float64(guarantee), float64(least), float64(most)}); guarantee > 0 {
			d.claimants[front] = c
			front++
		} else {
			back--
			c.weight = 1
			d.claimants[back] = c
		}
	}
	grant := func(queue int32, amount int64) { *dim.of(&d.shares[queue].Ideal) = amount }
	fill(d.claimants[back:], fill(d.claimants[:front], float64(spare), grant), grant)
}

// setTakes gives each leaf of f its part of the excess, scaled to the round's cap and damped.
func (d *division) setTakes(f *family) {
	var need resource.Amount
	for i := f.firstChild; i != none; i = d.nextSibling[i] {
		used := d.queues[i].Used
		if index := d.familyOf[i]; index > 0 {
			used = d.families[index-1].used
		}
		d.shares[i].Take = positive(used.Sub(d.shares[i].Ideal))
		need = need.Add(d.shares[i].Take)
	}
	if need.IsZero() {
		return
	}
	factor := func(dim dimension) float64 {
		return d.policy.Damping * min(1, float64(*dim.of(&d.roundCap))/float64(max(*dim.of(&need), 1)))
	}
	memoryFactor, vcoreFactor := factor(memory), factor(vcores)
	for i := f.firstChild; i != none; i = d.nextSibling[i] {
		take, q := &d.shares[i].Take, &d.queues[i]
		switch {
		case take.IsZero():
		case d.familyOf[i] > 0:
			*take = resource.Amount{}
		default:
			take.Memory = d.damp(take.Memory, q.Used.Memory, q.Guarantee.Memory, memoryFactor)
			take.VCores = d.damp(take.VCores, q.Used.VCores, q.Guarantee.VCores, vcoreFactor)
		}
	}
}

// damp returns the part of a leaf's excess in one resource that this round takes.
func (d *division) damp(excess, used, guarantee int64, factor float64) int64 {
	if excess == 0 || factor <= 0 || leavesAlone(d.policy.DeadZone, used, guarantee) {
		return 0
	}
	// Rounding down to nothing would leave the last few vcores with the wrong queue for good.
	return max(1, int64(math.Floor(float64(excess)*factor+0.5)))
}

// leavesAlone reports whether a leaf's use of one resource is within its guarantee and the dead zone.
func leavesAlone(deadZone float64, used, guarantee int64) bool {
	const tolerance = 1 + 1e-12 // a queue exactly on the dead zone's edge is inside it
	return float64(used-guarantee) <= float64(guarantee)*deadZone*tolerance
}
