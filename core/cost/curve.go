package cost

import (
	"math"
	"sort"
	"time"
)

// Point is the CPU time at one value of a count, which is at least 1.
type Point struct {
	At  int
	CPU time.Duration
}

// Curve is CPU time as a function of a count, given by points in rising order. A count of zero is free, so a curve
// of one point is proportional to the count. Copies of a model share their curves, which are never changed.
type Curve []Point

// steepest bounds the power that continues a curve, or two noisy points close together would send it anywhere.
const steepest = 2

// At returns the time for a count, which is at most [Max]. Between two points the curve is the power of the count
// that joins them, so it is exact for lines through zero and for squares alike. The last such power goes on beyond them.
func (c Curve) At(count int) time.Duration {
	if len(c) == 0 || count <= 0 {
		return 0
	}
	next := sort.Search(len(c)-1, func(i int) bool { return c[i].At >= count })
	from, to := Point{}, c[next]
	if next > 0 {
		from = c[next-1]
	}
	return time.Duration(math.Round(min(through(from, to, count), float64(Max))))
}

func through(from, to Point, count int) float64 {
	if from.CPU == 0 || to.CPU == 0 { // no power reaches zero, so this part is straight
		slope := float64(to.CPU-from.CPU) / float64(to.At-from.At)
		return max(0, float64(to.CPU)+slope*float64(count-to.At))
	}
	power := math.Log(float64(to.CPU)/float64(from.CPU)) / math.Log(float64(to.At)/float64(from.At))
	if count > to.At {
		power = min(max(power, 0), steepest)
	}
	return float64(to.CPU) * math.Pow(float64(count)/float64(to.At), power)
}

func (c Curve) scaled(factor float64) Curve {
	var scaled Curve
	for _, p := range c {
		scaled = append(scaled, Point{p.At, times(p.CPU, factor)})
	}
	return scaled
}

// flat stays at what the curve gives for a count of 1.
func (c Curve) flat() Curve {
	if one := c.At(1); one > 0 {
		return Curve{{1, one}, {2, one}}
	}
	return nil
}

func (c Curve) isZero() bool {
	for _, p := range c {
		if p.CPU > 0 {
			return false
		}
	}
	return true
}

// times saturates far above [Max], and below an overflow.
func times(d time.Duration, factor float64) time.Duration {
	return time.Duration(math.Round(min(float64(d)*factor, 1<<62)))
}
