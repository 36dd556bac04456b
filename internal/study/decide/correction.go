package decide

import (
	"slices"
)

// Alpha is the chance of calling equal things different, over all the tests that one question takes.
const Alpha = 0.05

// Level is the one correction for many comparisons, Holm's. Given the chances of all the tests that one question
// takes, it returns the level at or below which one of them stands.
// The p-values that are printed are not corrected.
func Level(chances []float64) float64 {
	for i, chance := range slices.Sorted(slices.Values(chances)) {
		if level := Alpha / float64(len(chances)-i); chance > level {
			return level
		}
	}
	return Alpha
}

// Chance is that of two sides lying so far apart by luck, before any correction. Once they no longer overlap, the
// U test has no smaller p-value to give, however far apart they are: with four a side it is never below 0.029.
// Welch's test then says how far.
func Chance(a, b []float64) float64 {
	p := RankTest(a, b)
	if apart := slices.Max(a) < slices.Min(b) || slices.Max(b) < slices.Min(a); apart && p <= Alpha {
		return min(p, WelchTest(a, b))
	}
	return p
}
