package hadoop

import (
	"math"

	"github.com/rmbench/rmbench/core/resource"
)

// This file is the queue mode that is not legacy: siblings may mix kinds, and each resource is divided on its own.

// dimension is one resource.
type dimension struct {
	of   func(*resource.Amount) *int64
	part func(capacity) part
}

var dimensions = []dimension{
	{func(a *resource.Amount) *int64 { return &a.Memory }, func(c capacity) part { return c.memory }},
	{func(a *resource.Amount) *int64 { return &a.VCores }, func(c capacity) part { return c.vcores }},
}

// written is a part's number as Hadoop holds it.
func (p part) written() float64 { return float64(float32(p.number)) }

func quotient(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// divideVectors serves absolute amounts first, then percentages of what they leave, and weights from the rest.
// Among siblings that ask for too much, the last go short. A queue without a capacity gets no maximum either.
func (t *tree) divideVectors(parent *queue, children []*queue) {
	for resourceIndex, d := range dimensions {
		left := *d.of(&parent.guarantee)
		for _, kind := range []capacityKind{absolute, percent, weight} {
			b := newBatch(d, kind, children)
			b.cluster, b.whole, b.pool = float64(*d.of(&t.total)), float64(*d.of(&parent.guarantee)), float64(left)
			for _, q := range b.queues {
				most := b.maximum(d.part(q.maximum), *d.of(&parent.max))
				own := b.guarantee(d.part(q.capacity).written())
				if resourceIndex > 0 && q.guarantee.Memory == 0 {
					own = 0
				}
				if own > min(most, left) {
					t.notes.add(q.path, "the guarantee is cut, as in Hadoop, to the maximum or to what the siblings leave")
				}
				own = min(own, most, left)
				*d.of(&q.guarantee), *d.of(&q.max), left = own, most, left-own
			}
		}
	}
	for _, q := range children {
		// Hadoop 3.5.0 leaves this at zero for weights, and for percentages in brackets.
		q.share = q.capacity.fraction(0) * parent.share
		if q.capacity.bracketed && q.capacity.has(absolute) {
			q.share = t.ratio(q.guarantee, parent.guarantee) * parent.share
		}
	}
}

// batch is the siblings that give one resource in the same way.
type batch struct {
	kind   capacityKind
	queues []*queue
	// sum is of their numbers, whole is the parent's guarantee, and pool what earlier batches have left of it.
	sum, cluster, whole, pool float64
}

func newBatch(d dimension, kind capacityKind, siblings []*queue) batch {
	b := batch{kind: kind}
	for _, q := range siblings {
		if p := d.part(q.capacity); q.capacity.given && p.kind == kind {
			b.queues, b.sum = append(b.queues, q), b.sum+p.written()
		}
	}
	return b
}

// guarantee multiplies in the order that Hadoop does, so that it rounds as Hadoop does.
func (b batch) guarantee(number float64) int64 {
	fraction := quotient(b.whole, b.cluster) * quotient(b.pool, b.whole)
	switch {
	case b.kind == percent:
		return int64(b.cluster * (fraction * number / 100))
	case b.kind == weight:
		return int64(math.Round(b.cluster * (fraction * quotient(number, b.sum))))
	case b.sum > b.whole:
		return int64(float64(float32(b.whole)/float32(b.sum)) * number)
	}
	return int64(number)
}

// maximum takes zero for no maximum of the queue's own.
func (b batch) maximum(p part, ofParent int64) int64 {
	most := p.written()
	if p.kind == percent {
		most = b.cluster * (quotient(float64(ofParent), b.cluster) * most / 100)
	}
	if most < 1 {
		return ofParent
	}
	return min(int64(most), ofParent)
}
