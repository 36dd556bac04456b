package machine

import (
	"math"
	"sync"
	"time"
)

// longestStep is far more than a reading of the clock takes. On a fine clock, a longer gap was time off the core.
const longestStep = 20 * time.Microsecond

// grain is how finely a clock ticks. Windows's ticks every 0.5 to 16 ms, and so cannot time a cost.
// A cost is then paid by counting readings of the clock, each of which is worth a known time.
type grain struct {
	// reading is the nanoseconds that one reading takes, or zero for a clock that is fine enough.
	reading float64
}

var (
	started  = time.Now()
	ownGrain = sync.OnceValue(func() grain { return measureGrain(sinceStart) })
)

func sinceStart() time.Duration { return time.Since(started) }

// measureGrain takes the tick in which readings came fastest, since the others may hold time off the core.
func measureGrain(now func() time.Duration) grain {
	const ticks = 8
	fastest := math.Inf(1)
	last, _ := nextTick(now, now())
	for range ticks {
		next, readings := nextTick(now, last)
		if next-last <= longestStep {
			return grain{}
		}
		fastest = min(fastest, float64(next-last)/float64(readings))
		last = next
	}
	return grain{reading: fastest}
}

func nextTick(now func() time.Duration, last time.Duration) (next time.Duration, readings int) {
	for next = last; next == last; readings++ {
		next = now()
	}
	return next, readings
}

// onCore is the nanoseconds of CPU between two readings that were a step apart.
func (g grain) onCore(step time.Duration) float64 {
	if g.reading > 0 || step > longestStep {
		return g.reading
	}
	return float64(step)
}
