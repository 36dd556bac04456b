package hadoop

import (
	"math"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// This file is Hadoop's default queue mode. Its arithmetic is in float32, as Hadoop's is,
// because the error decides which way an amount rounds: 70% of 40 vcores is 27.

// siblingKind says how queues are sized. Mixed is false if they are all of one kind.
func siblingKind(siblings ...*queue) (kind capacityKind, mixed bool) {
	var isPercent, isWeight, isAbsolute bool
	for _, q := range siblings {
		// Hadoop forgets the percentages that come before an absolute capacity.
		isPercent = !q.capacity.isAbsolute() && (isPercent || q.capacity.fraction(0) > 0)
		isWeight = isWeight || q.capacity.isWeight()
		isAbsolute = isAbsolute || q.capacity.isAbsolute()
	}
	switch {
	case isWeight:
		return weight, isPercent || isAbsolute
	case isAbsolute:
		return absolute, isPercent
	}
	return percent, false
}

func absoluteSum(siblings []*queue) (sum resource.Amount) {
	for _, q := range siblings {
		sum = sum.Add(q.capacity.amount())
	}
	return sum
}

func (t *tree) checkSiblings(parent *queue, children []*queue) {
	key := parent.key("queues")
	kind, mixed := siblingKind(children...)
	parentKind, _ := siblingKind(parent)
	sum, limit := absoluteSum(children), parent.capacity.amount()
	switch {
	case mixed:
		t.fail(key, "the capacity of these queues must be all percentages, all weights or all absolute, unless %s is false", legacyKey)
	case (kind == absolute) != (parentKind == absolute) && parent.depth > 0:
		t.fail(key, "below root, a parent and its children must both have an absolute capacity, or neither")
	case !limit.IsZero() && t.exceeds(sum, limit):
		t.fail(key, "the capacity of these queues totals %s; expected at most the parent's %s", t.figure("%v", sum), t.figure("%v", limit))
	case kind == percent:
		t.checkPercentages(parent, children, parentKind != percent)
	case kind == absolute && slices.ContainsFunc(children, func(q *queue) bool { return q.capacity.fraction(0) > 0 }):
		t.notes.add(parent.path, "the children mix percentages with absolute capacities, which Hadoop lets pass in this order and may promise twice")
	}
}

func (t *tree) checkPercentages(parent *queue, children []*queue, anySum bool) {
	const tolerance float32 = 0.0005
	var sum float32
	for _, q := range children {
		sum += q.capacity.fraction(0)
	}
	own := parent.capacity.fraction(0)
	if parent.depth == 0 {
		own = 1
	}
	key := parent.key("queues")
	anySum = anySum || parent.allowsZeroSum
	switch isWhole := max(1-sum, sum-1) <= tolerance; {
	case isWhole && own == 0 && !anySum:
		t.fail(key, "these queues have capacity and their parent has none; give it some, or set allow-zero-capacity-sum")
	case !isWhole && (sum > tolerance || own > tolerance && !anySum):
		t.fail(key, "the capacity of these queues totals %s; expected 100%s", t.figure("%.5g", 100*sum), t.missingCapacity(children))
	}
}

// missingCapacity points at the likeliest cause of a wrong total.
func (t *tree) missingCapacity(siblings []*queue) string {
	for _, q := range siblings {
		if !q.capacity.given {
			return ", and " + t.shownKey(q.key("capacity")) + " is not set"
		} else if q.capacity.bracketed {
			return ", and percentages in brackets count only if " + legacyKey + " is false"
		}
	}
	return ""
}

// divideLegacy works out the guarantee and the maximum of each child.
func (t *tree) divideLegacy(parent *queue, children []*queue) {
	var weights float32
	for _, q := range children {
		if q.capacity.isWeight() {
			weights += float32(q.capacity.memory.number)
		}
	}
	sum := absoluteSum(children)
	for _, q := range children {
		t.noteIgnoredByLegacy(q)
		if q.capacity.isAbsolute() {
			t.sizeAbsolute(q, parent, sum)
			continue
		}
		share := q.capacity.fraction(0)
		if q.capacity.isWeight() && weights > 1e-6 {
			share = float32(q.capacity.memory.number) / weights
		}
		q.share, q.maxShare = share*parent.share, q.maximum.fraction(1)*parent.maxShare
		q.guarantee, q.max = timesDown(t.total, q.share), timesDown(t.total, q.maxShare)
	}
}

func timesDown(a resource.Amount, by float32) resource.Amount {
	down := func(n int64) int64 { return int64(math.Min(float64(n)*float64(by), resource.MaxMemory)) }
	return resource.Amount{Memory: down(a.Memory), VCores: down(a.VCores)}
}

// sizeAbsolute scales siblings whose sum is too large to fit their parent, in each resource on its own.
func (t *tree) sizeAbsolute(q, parent *queue, sum resource.Amount) {
	q.guarantee = q.capacity.amount()
	if t.isLarger(sum, parent.guarantee) {
		fit := func(own, sum, available int64) int64 {
			return int64(float32(own) * (float32(available) / float32(max(1, sum))))
		}
		q.guarantee = resource.Amount{
			Memory: fit(q.guarantee.Memory, sum.Memory, parent.guarantee.Memory),
			VCores: fit(q.guarantee.VCores, sum.VCores, parent.guarantee.VCores),
		}
	}
	q.max = parent.absoluteMax
	if q.max.IsZero() {
		q.max = parent.max
	}
	if !q.absoluteMax.IsZero() && !t.isLarger(q.absoluteMax, q.max) {
		q.max = q.absoluteMax
	}
	q.share, q.maxShare = t.ratio(q.guarantee, parent.guarantee)*parent.share, t.ratio(q.max, parent.max)*parent.maxShare
}

// shares returns an amount's dominant share of the cluster, and then its other share.
func (t *tree) shares(a resource.Amount) []float64 {
	a = t.counted(a)
	memory, vcores := resource.Amount{Memory: a.Memory}.Share(t.total), resource.Amount{VCores: a.VCores}.Share(t.total)
	return []float64{max(memory, vcores), min(memory, vcores)}
}

func (t *tree) isLarger(a, b resource.Amount) bool {
	return slices.Compare(t.shares(a), t.shares(b)) > 0
}

func (t *tree) ratio(a, b resource.Amount) float32 {
	return float32(quotient(t.shares(a)[0], t.shares(b)[0]))
}

// noteIgnoredByLegacy warns of what Hadoop drops without a word.
func (t *tree) noteIgnoredByLegacy(q *queue) {
	sharesInBrackets := func(c capacity) bool { return c.bracketed && (c.has(percent) || c.has(weight)) }
	if sharesInBrackets(q.capacity) || sharesInBrackets(q.maximum) {
		t.notes.add(q.path, "percentages and weights in brackets are ignored, as in Hadoop, unless "+legacyKey+" is false")
	} else if q.maximum.given && q.maximum.fraction(0) < 1 && q.maximum.isAbsolute() != q.capacity.isAbsolute() {
		t.notes.add(q.path, "the maximum is ignored, as in Hadoop, because only one of it and the capacity is absolute")
	}
}
