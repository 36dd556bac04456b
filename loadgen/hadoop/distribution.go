package hadoop

import (
	"cmp"
	"math"
	"math/rand/v2"
	"sort"
)

// weightedChoice picks among entries in proportion to their weights.
type weightedChoice struct {
	// ends is the running total of the weights.
	ends    []float64
	weighed bool
}

const maxSampleWeight = 1e15

func (l *weightedChoice) total() float64 {
	if len(l.ends) == 0 {
		return 0
	}
	return l.ends[len(l.ends)-1]
}

func (l *weightedChoice) add(weight float64) { l.ends = append(l.ends, l.total()+weight) }

// read adds an entry, whose weight is zero if it gives none.
func (l *weightedChoice) read(entry object, key string) {
	l.weighed = l.weighed || entry.has(key)
	l.add(entry.number(key, 0, 0, maxSampleWeight))
}

// check refuses weights that are all zero, but makes entries equal if none has a weight.
func (l *weightedChoice) check(o object, key string) {
	if !l.weighed {
		for i := range l.ends {
			l.ends[i] = float64(i + 1)
		}
	}
	if l.total() == 0 {
		o.fail(key, "expected at least one weight above zero")
	}
}

func (l *weightedChoice) pick(rng *rand.Rand) int {
	ticket := rng.Float64() * l.total()
	return sort.Search(len(l.ends)-1, func(i int) bool { return l.ends[i] > ticket })
}

// distribution is one of SYNTH's: discrete, or else log-normal or normal with this mean and deviation.
type distribution struct {
	mean, deviation float64
	normal          bool
	discrete        []float64
	weights         weightedChoice
	// most bounds the tail.
	most float64
}

func (s *distribution) draw(rng *rand.Rand) float64 {
	value := s.mean
	switch {
	case len(s.discrete) > 0:
		value = s.discrete[s.weights.pick(rng)]
	case s.deviation == 0:
	case s.normal:
		value += s.deviation * rng.NormFloat64()
	case s.mean > 0:
		variance := math.Log1p(math.Pow(min(s.deviation/s.mean, 1e100), 2))
		value *= math.Exp(math.Sqrt(variance)*rng.NormFloat64() - variance/2)
	}
	return min(max(value, 0), s.most)
}

func (s *distribution) whole(rng *rand.Rand) int64 { return int64(math.Round(s.draw(rng))) }

// required, as a default, says that there is none.
const required = -1

// requiredIf is the default of a quantity that is zero where nothing uses it.
func requiredIf(used bool) float64 {
	if used {
		return required
	}
	return 0
}

// distributionReader reads the distribution of one quantity in one of SYNTH's two forms.
type distributionReader func(o object, key string, fallback, most float64) distribution

// olderSample reads key_avg and key_stddev.
func olderSample(o object, key string, fallback, most float64) distribution {
	if fallback == required {
		o.need(key + "_avg")
	}
	given := o.has(key + "_avg")
	s := distribution{mean: o.number(key+"_avg", fallback, 0, most), deviation: o.number(key+"_stddev", 0, 0, most), most: most}
	if given {
		s.defaultDeviation()
	}
	return s
}

// defaultDeviation is Hadoop's: to it, a deviation of zero is one that was not given.
func (s *distribution) defaultDeviation() { s.deviation = cmp.Or(s.deviation, s.mean/6) }

// newerSample reads {val}, {val, std, dist} or {discrete, weights}, or a bare number.
func newerSample(parent object, key string, fallback, most float64) distribution {
	if fallback == required {
		parent.need(key)
	}
	if !parent.has(key) || parent.fields[key][0] != '{' {
		return distribution{mean: parent.number(key, fallback, 0, most), most: most}
	}
	o := parent.child(key, parent.take(key))
	defer o.finish()
	if o.has("discrete") {
		return discreteSample(o, most)
	}
	o.need("val")
	varies := o.has("std")
	s := distribution{mean: o.number("val", 0, 0, most), deviation: o.number("std", 0, 0, most), most: most}
	if varies {
		s.defaultDeviation()
	}
	dist := o.word("dist", "lognorm")
	s.normal = dist == "norm"
	if !s.normal && dist != "lognorm" {
		o.fail("dist", "unknown distribution %q; the known ones are LOGNORM, NORM", dist)
	}
	return s
}

func discreteSample(o object, most float64) distribution {
	if o.has("val") {
		o.fail("val", "expected val or discrete, found both")
	}
	s := distribution{discrete: o.numbers("discrete", most), most: most}
	weights := o.numbers("weights", maxSampleWeight)
	if len(s.discrete) == 0 || weights != nil && len(weights) != len(s.discrete) {
		o.fail("discrete", "expected at least one value, and as many weights as values or none")
		return s
	}
	s.weights.weighed = weights != nil
	if weights == nil {
		weights = make([]float64, len(s.discrete))
	}
	for _, weight := range weights {
		s.weights.add(weight)
	}
	s.weights.check(o, "weights")
	return s
}
