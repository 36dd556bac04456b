package loadgen

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// arrivalTimes is a Poisson process whose rate has bursts and a daily peak.
//
// Gaps are drawn at a constant rate in weighted time, in which a burst lasts Factor times as long, and turned back into
// real time. That rate is the daily peak's, and draws are then dropped in proportion. So an arrival costs the same
// however long it is in coming.
type arrivalTimes struct {
	*scenario.Arrivals
	random *rand.Rand
	zero   float64 // the end of the warm-up
	clock  burstClock

	weighted float64 // since the clock's origin
}

func newArrivalTimes(settings *scenario.Arrivals, warmup time.Duration, random *rand.Rand) arrivalTimes {
	clock := newBurstClock(settings.Bursts, warmup)
	return arrivalTimes{Arrivals: settings, random: random, zero: float64(warmup), clock: clock, weighted: clock.start}
}

func (t *arrivalTimes) next() time.Duration {
	peak := 1 + t.Daily.Swing
	for {
		t.weighted += t.random.ExpFloat64() * float64(time.Second) / (t.Rate * peak)
		at := t.clock.unweigh(t.weighted)
		if due := saturate(at); due == dispatch.Never || t.random.Float64()*peak < t.dailyFactor(at) {
			return due
		}
	}
}

func (t *arrivalTimes) dailyFactor(at float64) float64 {
	d := t.Daily
	if d.Period == 0 {
		return 1
	}
	return 1 + d.Swing*math.Cos(2*math.Pi*(at-t.zero-float64(d.At))/float64(d.Period))
}
