package metered

import "time"

// The real clock. Tests replace both.
var (
	now       = func() time.Duration { return time.Since(processStart) }
	newTicker = func() (ticks <-chan time.Time, stop func()) {
		ticker := time.NewTicker(time.Millisecond)
		return ticker.C, ticker.Stop
	}
)

var processStart = time.Now()

// A tick is a reading of the coarse clock, which counts the milliseconds for which profiles have run.
// Reading the real clock costs several times as much as a lock, and reading this one next to nothing.
// It may wrap around, so ticks are compared by their difference.
type tick = int32

const notProfiling tick = 0

// coarse is read by every lock and seldom written, so it has a cache line to itself.
var coarse struct {
	_           [128]byte
	latest      word // a tick
	first       word // the profile's first tick
	previous    word // the one before the latest, which is more than a millisecond earlier if the cores were busy
	firstPeriod word // the length of the first block of a lock in this profile
	_           [128]byte
}

func loadTick() tick { return coarse.latest.load() }

func setTick(previous, latest tick) {
	if latest == notProfiling {
		latest++
	}
	coarse.previous.store(previous)
	coarse.latest.store(latest)
}

// keepTime advances the coarse clock from first, which it showed at start, until stop is called.
func keepTime(first tick, start time.Duration) (stop func()) {
	ticks, stopTicker := newTicker()
	stopping := make(chan struct{})
	go func() {
		for {
			select {
			case <-ticks:
				setTick(loadTick(), first+tick((now()-start).Milliseconds()))
			case <-stopping:
				return
			}
		}
	}()
	return func() {
		stopping <- struct{}{}
		stopTicker()
	}
}
