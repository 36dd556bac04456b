package decide

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// RankTest is the two-sided p-value of the Mann-Whitney U test: twice the chance of a U this far to the same side.
// It is exact, ties included, for up to 25 values a side, and for up to 50 without ties.
func RankTest(a, b []float64) float64 {
	// The library reads the smaller U off the first side's distribution, which with ties is not the other side's.
	if lead(a, b) > 0 {
		a, b = b, a
	}
	return min(benchmath.AssumeNothing.Compare(sorted(a), sorted(b)).P, 1)
}

// lead counts the pairs in which a's value is the higher, less those in which b's is.
func lead(a, b []float64) (pairs int) {
	for _, x := range a {
		for _, y := range b {
			pairs += cmp.Compare(x, y)
		}
	}
	return pairs
}

func sorted(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// ShownBelow reports whether the ratio of a to b is below a factor, with the whole of its 95% interval.
func ShownBelow(a, b []float64, factor float64) bool {
	scaled := make([]float64, len(b))
	for i, value := range b {
		scaled[i] = value * factor
	}
	return lead(a, scaled) < 0 && RankTest(a, scaled) <= Alpha
}

// LeastSamples is the fewest a side with which a single comparison can be significant.
const LeastSamples = 4

// SamplesNeeded is the fewest samples a side with which one of so many comparisons can be significant.
func SamplesNeeded(comparisons int) int {
	var low, high []float64
	for n := 1; ; n++ {
		low = append(low, float64(-n))
		high = append(high, float64(n))
		if RankTest(low, high) <= Alpha/float64(max(comparisons, 1)) {
			return n
		}
	}
}

// WelchTest is the p-value of Welch's test, on the logarithms where there are any, since noise in times is a factor.
// It is for sides that the U test has told apart.
func WelchTest(a, b []float64) float64 {
	if slices.Min(a) == slices.Max(a) && slices.Min(b) == slices.Max(b) {
		return 0 // an exact count, such as allocs/op
	}
	x, y := sorted(a), sorted(b)
	if x.Values[0] > 0 && y.Values[0] > 0 {
		for _, values := range [][]float64{x.Values, y.Values} {
			for i, value := range values {
				values[i] = math.Log(value)
			}
		}
	}
	return benchmath.AssumeNormal.Compare(x, y).P
}
