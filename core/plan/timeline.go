package plan

import (
	"math"

	"github.com/rmbench/rmbench/core/resource"
)

// forever is a step later than any booking. Sums of a few such steps do not overflow.
const forever = 1 << 60

// timeline is an amount as a step function of time, counted in plan steps.
//
// It is a treap of the points at which the amount changes. Each point sums up
// its subtree, so adding an interval and asking for a peak or an integral cost
// the logarithm of the number of points, however long the interval is.
type timeline struct {
	root *point
	// horizon is the step before which the function is no longer known.
	horizon int64
}

type point struct {
	at          int64
	delta       resource.Amount
	left, right *point

	// Of the subtree: the sum of its deltas, their highest running sum, and the sum of delta times at.
	sum, peak resource.Amount
	moment    area
	size      int // its points
}

// area is an amount times a number of steps, which an integer might not hold.
type area struct{ memory, vcores float64 }

func areaOf(a resource.Amount, steps float64) area {
	return area{float64(a.Memory) * steps, float64(a.VCores) * steps}
}

func (a area) add(b area) area   { return area{a.memory + b.memory, a.vcores + b.vcores} }
func (a area) sub(b area) area   { return area{a.memory - b.memory, a.vcores - b.vcores} }
func (a area) fits(in area) bool { return a.memory <= in.memory && a.vcores <= in.vcores }

// add raises the function by amount over [from, to).
func (t *timeline) add(from, to int64, amount resource.Amount) {
	t.root = t.root.insert(from, amount).insert(to, amount.Times(-1))
}

// forget folds all that lies before step into one point.
func (t *timeline) forget(step int64) {
	if step <= t.horizon {
		return
	}
	t.horizon = step
	past, _ := t.upTo(step)
	t.root = t.root.after(step)
	if !past.IsZero() {
		t.root = t.root.insert(step, past)
	}
}

// upTo returns the sum and the moment of the points at or before step.
func (t *timeline) upTo(step int64) (sum resource.Amount, moment area) {
	for p := t.root; p != nil; {
		if p.at > step {
			p = p.left
			continue
		}
		sum, moment = sum.Add(p.delta), moment.add(areaOf(p.delta, float64(p.at)))
		if p.left != nil {
			sum, moment = sum.Add(p.left.sum), moment.add(p.left.moment)
		}
		p = p.right
	}
	return sum, moment
}

// integral returns the area under the function over [from, to).
func (t *timeline) integral(from, to int64) area {
	until := func(step int64) area {
		sum, moment := t.upTo(step)
		return areaOf(sum, float64(step)).sub(moment)
	}
	return until(to).sub(until(from))
}

// around returns the last point at or before step and the first one after it, or -forever and forever.
func (t *timeline) around(step int64) (previous, next int64) {
	previous, next = -forever, forever
	for p := t.root; p != nil; {
		if p.at > step {
			next, p = p.at, p.left
		} else {
			previous, p = p.at, p.right
		}
	}
	return previous, next
}

// peak returns the highest value of each resource over [from, to).
func (t *timeline) peak(from, to int64) resource.Amount {
	first, _ := t.upTo(from)
	return t.root.highest(from, to, resource.Amount{}, first)
}

// blockedFrom finds the first stretch of the function that meets [from, to)
// and exceeds limit, and returns its start, which may lie before from.
func (t *timeline) blockedFrom(from, to int64, limit resource.Amount) (int64, bool) {
	if first, _ := t.upTo(from); !first.Fits(limit) {
		start, _ := t.around(from)
		return start, true
	}
	return t.root.firstAbove(from, to, resource.Amount{}, limit)
}

// highest raises best to the values at the points strictly between from and
// to, given the value before the subtree. A side that needs no check is passed
// down as the extreme integer.
func (p *point) highest(from, to int64, before, best resource.Amount) resource.Amount {
	if p == nil {
		return best
	}
	if from == math.MinInt64 && to == math.MaxInt64 {
		return best.Max(before.Add(p.peak))
	}
	value := before.Add(p.left.total()).Add(p.delta)
	switch {
	case p.at <= from:
		return p.right.highest(from, to, value, best)
	case p.at >= to:
		return p.left.highest(from, to, before, best)
	}
	best = p.left.highest(from, math.MaxInt64, before, best.Max(value))
	return p.right.highest(math.MinInt64, to, value, best)
}

// firstAbove returns the first point strictly between from and to whose value exceeds limit.
func (p *point) firstAbove(from, to int64, before, limit resource.Amount) (int64, bool) {
	if p == nil || before.Add(p.peak).Fits(limit) {
		return 0, false
	}
	value := before.Add(p.left.total()).Add(p.delta)
	if p.at > from {
		if at, found := p.left.firstAbove(from, to, before, limit); found || p.at >= to {
			return at, found
		}
		if !value.Fits(limit) {
			return p.at, true
		}
	}
	return p.right.firstAbove(from, to, value, limit)
}

func (p *point) total() resource.Amount {
	if p == nil {
		return resource.Amount{}
	}
	return p.sum
}

func (p *point) count() int {
	if p == nil {
		return 0
	}
	return p.size
}

// priority scrambles at, which balances the treap without a source of randomness.
func (p *point) priority() uint64 {
	const odd = 0x9e3779b97f4a7c15
	x := uint64(p.at) * odd
	x = (x ^ x>>32) * odd
	return (x ^ x>>29) * odd
}

// summarize recomputes what p knows of its subtree.
func (p *point) summarize() *point {
	sum, moment := p.left.total().Add(p.delta), areaOf(p.delta, float64(p.at))
	peak := sum
	p.size = 1 + p.left.count() + p.right.count()
	if l := p.left; l != nil {
		peak, moment = peak.Max(l.peak), moment.add(l.moment)
	}
	if r := p.right; r != nil {
		peak = peak.Max(sum.Add(r.peak))
		sum = sum.Add(r.sum)
		moment = moment.add(r.moment)
	}
	p.sum, p.peak, p.moment = sum, peak, moment
	return p
}

// insert adds a delta, which is not zero, at a step, and returns the subtree's new root.
func (p *point) insert(at int64, delta resource.Amount) *point {
	switch {
	case p == nil:
		p = &point{at: at, delta: delta}
	case at < p.at:
		p.left = p.left.insert(at, delta)
		if l := p.left; l != nil && l.priority() > p.priority() {
			p.left = l.right
			l.right, p = p.summarize(), l
		}
	case at > p.at:
		p.right = p.right.insert(at, delta)
		if r := p.right; r != nil && r.priority() > p.priority() {
			p.right = r.left
			r.left, p = p.summarize(), r
		}
	default:
		p.delta = p.delta.Add(delta)
		if p.delta.IsZero() {
			return join(p.left, p.right)
		}
	}
	return p.summarize()
}

func join(early, late *point) *point {
	switch {
	case early == nil:
		return late
	case late == nil:
		return early
	case early.priority() > late.priority():
		early.right = join(early.right, late)
		return early.summarize()
	}
	late.left = join(early, late.left)
	return late.summarize()
}

// after drops the points at or before step.
func (p *point) after(step int64) *point {
	if p == nil {
		return nil
	}
	if p.at <= step {
		return p.right.after(step)
	}
	p.left = p.left.after(step)
	return p.summarize()
}

// each visits the subtree's points in order of time.
func (p *point) each(visit func(*point)) {
	if p != nil {
		p.left.each(visit)
		visit(p)
		p.right.each(visit)
	}
}
