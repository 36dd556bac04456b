package metered

import (
	"sync"
	"time"
	_ "unsafe" // for go:linkname
)

// nanotime is real even in a bubble of testing/synctest, where all of package time is fake.
//
//go:linkname nanotime runtime.nanotime
func nanotime() int64

// The real clock, which is never 0. Tests replace both.
var (
	now       = func() time.Duration { return time.Duration(nanotime() - processStart) }
	startTick = tickEveryMillisecond
)

var processStart = nanotime() - int64(time.Second)

// coarse is read by every lock and seldom written, so it has a cache line to itself.
var coarse struct {
	_ [128]byte
	// time is the real clock of at most about a millisecond ago. Reading the real one costs several times as much as a lock.
	time word
	// profile numbers the running profile, and is 0 if there is none.
	profile word
	_       [128]byte
}

func isProfiling() bool         { return coarse.profile.load() != 0 }
func coarseTime() time.Duration { return time.Duration(coarse.time.load()) }

// readClock reads the real clock. It also moves the coarse one, whose timer is late when every core is busy.
func readClock() time.Duration {
	const step = 100 * time.Microsecond
	at := now()
	if at-coarseTime() >= step {
		coarse.time.store(int64(at))
	}
	return at
}

// tickEveryMillisecond keeps no goroutine between ticks, since a program's tests may look for leaked ones.
// It returns nil in a bubble of testing/synctest, whose fake time a timer would keep running.
func tickEveryMillisecond() (stop func()) {
	if t := time.Now(); t == t.Round(0) { //nolint:staticcheck // only a bubble's time has no monotonic part
		return nil
	}
	var mu sync.Mutex // guards timer, which is nil once stopped
	var timer *time.Timer
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(time.Millisecond, func() {
		mu.Lock()
		defer mu.Unlock()
		if timer != nil {
			readClock()
			timer.Reset(time.Millisecond)
		}
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
		timer = nil
	}
}
