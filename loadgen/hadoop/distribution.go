package hadoop

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
)

// weights are the running total of those of some entries.
type weights []float64

const maxSampleWeight = 1e15

// newWeights refuses weights that are all zero.
func newWeights(o object, key string, each []float64) (w weights) {
	var total float64
	for _, weight := range each {
		total += weight
		w = append(w, total)
	}
	if total == 0 {
		o.fail(key, "expected at least one weight above zero")
	}
	return w
}

// pick chooses among the entries in proportion to their weights.
func (w weights) pick(rng *rand.Rand) int {
	ticket := rng.Float64() * w[len(w)-1]
	return sort.Search(len(w)-1, func(i int) bool { return w[i] > ticket })
}

// weightedObjects is objects for entries that have weights. A missing one is zero, but entries are equal if none has one.
func (o object) weightedObjects(key, weightKey string, visit func(object)) weights {
	var each []float64
	anyGiven := false
	o.objects(key, func(entry object) {
		anyGiven = anyGiven || entry.has(weightKey)
		each = append(each, entry.number(weightKey, 0, 0, maxSampleWeight))
		visit(entry)
	})
	if !anyGiven {
		each = slices.Repeat([]float64{1}, len(each))
	}
	return newWeights(o, key, each)
}

// distribution is one of SYNTH's: discrete, or else log-normal or normal with this mean and deviation.
type distribution struct {
	mean, deviation float64
	normal          bool
	discrete        []float64
	weights         weights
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
	return readMeanAndDeviation(o, key+"_avg", key+"_stddev", o.has(key+"_avg"), fallback, most)
}

// readMeanAndDeviation reads a distribution that is constant unless it varies. To Hadoop, a deviation of zero is one that was not given.
func readMeanAndDeviation(o object, meanKey, deviationKey string, varies bool, fallback, most float64) distribution {
	if fallback == required {
		o.need(meanKey)
	}
	s := distribution{mean: o.number(meanKey, fallback, 0, most), deviation: o.number(deviationKey, 0, 0, most), most: most}
	if varies {
		s.deviation = cmp.Or(s.deviation, s.mean/6)
	}
	return s
}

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
	s := readMeanAndDeviation(o, "val", "std", o.has("std"), required, most)
	s.normal = o.choice("dist", "distribution", "LOGNORM", "NORM") == "norm"
	return s
}

func discreteSample(o object, most float64) distribution {
	if o.has("val") {
		o.fail("val", "expected val or discrete, found both")
	}
	values, each := o.numbers("discrete", most), o.numbers("weights", maxSampleWeight)
	if each == nil {
		each = slices.Repeat([]float64{1}, len(values))
	}
	if len(values) == 0 || len(each) != len(values) {
		o.fail("discrete", "expected at least one value, and as many weights as values or none")
	}
	return distribution{discrete: values, weights: newWeights(o, "weights", each), most: most}
}
