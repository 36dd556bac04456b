package loadgen

import (
	"math"
	"time"

	"github.com/rmbench/rmbench/loadgen/scenario"
)

// burstClock keeps weighted time, in which a burst lasts Factor times as long. What comes at a
// constant rate in weighted time comes in bursts in real time. Its times are nanoseconds.
type burstClock struct {
	bursts scenario.Bursts
	origin float64 // the real start of a burst, no later than the start of the warm-up
	start  float64 // the weighted time from then to the start of the warm-up
}

func newBurstClock(b scenario.Bursts, warmup time.Duration) burstClock {
	if b.Every == 0 {
		return burstClock{}
	}
	since := float64(b.Every - (warmup+b.At)%b.Every)
	return burstClock{bursts: b, origin: -since, start: since + (b.Factor-1)*min(since, float64(b.Length))}
}

// unweigh turns weighted time since the origin into real time since the start of the warm-up.
func (c burstClock) unweigh(weighted float64) float64 {
	b := c.bursts
	if b.Every == 0 {
		return weighted
	}
	burst := b.Factor * float64(b.Length)
	cycle := burst + float64(b.Every-b.Length)
	cycles := math.Floor(weighted / cycle)
	rest := weighted - cycles*cycle
	return max(0, c.origin+(cycles*float64(b.Every)+min(rest, burst)/b.Factor+max(rest-burst, 0)))
}
