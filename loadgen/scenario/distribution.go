package scenario

import (
	"math"
	"slices"
	"sort"
)

// Distribution is a number that is drawn at random, and always lies from Min to Max.
// Its unit is that of the key that has it: nanoseconds, MiB, or a count.
type Distribution struct {
	Min, Max float64

	kind distributionKind
	// Of a log-normal one.
	median, sigma float64
	// Of a Pareto one.
	alpha float64
	// Of a list. shares[i] is the chance of values[i] or of one before it.
	values, shares []float64
}

type distributionKind uint8

const (
	logNormal distributionKind = iota
	pareto
	weightedList
)

// At returns the value at a rank from 0 to 1, so a uniform rank gives a draw.
// The tails beyond the bounds are cut off, not heaped up on them.
func (d *Distribution) At(rank float64) float64 {
	var x float64
	switch d.kind {
	case logNormal:
		erf := func(bound float64) float64 { return math.Erf(math.Log(bound/d.median) / d.sigma / math.Sqrt2) }
		low, high := erf(d.Min), erf(d.Max)
		x = d.median * math.Exp(d.sigma*math.Sqrt2*math.Erfinv(min(low+rank*(high-low), 1)))
	case pareto:
		x = d.Min * math.Pow(1-rank*(1-math.Pow(d.Min/d.Max, d.alpha)), -1/d.alpha)
	case weightedList:
		x = d.values[sort.Search(len(d.values)-1, func(i int) bool { return rank < d.shares[i] })]
	}
	return min(max(x, d.Min), d.Max)
}

// Whole is At, rounded to a whole number of at least 1.
func (d *Distribution) Whole(rank float64) int64 { return max(1, int64(math.Round(d.At(rank)))) }

// meanOr estimates the mean, for the limits. Without a distribution it is fixed.
func (d *Distribution) meanOr(fixed float64) float64 {
	if d == nil {
		return fixed
	}
	var sum, before float64
	for i, share := range d.shares {
		sum, before = sum+(share-before)*d.values[i], share
	}
	if d.kind == weightedList {
		return sum
	}
	// The steps shrink towards the top, where a heavy tail has most of its mean.
	const steps = 256
	rank := func(step float64) float64 { return 1 - math.Pow(1-step/steps, 4) }
	for step := 0.0; step < steps; step++ {
		sum += (rank(step+1) - rank(step)) * d.At(rank(step+0.5))
	}
	return sum
}

// times returns the distribution of values that are factor times as large. It is nil for nil.
func (d *Distribution) times(factor float64) *Distribution {
	if d == nil {
		return nil
	}
	scaled := *d
	scaled.Min, scaled.Max, scaled.median, scaled.values = d.Min*factor, d.Max*factor, d.median*factor, slices.Clone(d.values)
	for i := range scaled.values {
		scaled.values[i] *= factor
	}
	return &scaled
}
