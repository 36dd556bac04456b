package forecast

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func needTwoCores(b *testing.B) {
	if runtime.GOMAXPROCS(0) < 2 {
		b.Skip("needs two cores")
	}
}

// BenchmarkWakeUp measures DefaultWakeUp: from an Unlock, by a goroutine that stays busy, until the parked waiter runs.
func BenchmarkWakeUp(b *testing.B) {
	needTwoCores(b)
	const untilParked = 500 * time.Microsecond
	var delays []time.Duration
	for zero := time.Now(); b.Loop(); {
		var mu sync.Mutex
		var started, ran atomic.Int64
		mu.Lock()
		go func() {
			started.Store(int64(time.Since(zero)))
			mu.Lock()
			defer mu.Unlock()
			ran.Store(int64(time.Since(zero)))
		}()
		unlocked := time.Since(zero)
		for started.Load() == 0 || unlocked < time.Duration(started.Load())+untilParked {
			unlocked = time.Since(zero)
		}
		mu.Unlock()
		delays = append(delays, awaitNonZero(&ran)-unlocked)
	}
	slices.Sort(delays)
	b.ReportMetric(float64(delays[len(delays)/2]), "ns/op")
}

func awaitNonZero(word *atomic.Int64) time.Duration {
	for {
		if value := word.Load(); value != 0 {
			return time.Duration(value)
		}
	}
}

// BenchmarkLockTransfer measures DefaultLockTransfer: two cores pass one word back and forth.
func BenchmarkLockTransfer(b *testing.B) {
	needTwoCores(b)
	const ours, theirs, done = 0, 1, 2
	var turn atomic.Int64
	go func() {
		for seen := turn.Load(); seen != done; seen = turn.Load() {
			if seen == theirs {
				turn.CompareAndSwap(theirs, ours)
			}
		}
	}()
	for b.Loop() {
		turn.Store(theirs)
		for turn.Load() != ours {
			continue
		}
	}
	turn.Store(done)
	b.ReportMetric(float64(b.Elapsed())/float64(2*b.N), "ns/op")
}
