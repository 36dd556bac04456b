package forecast

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/machine"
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

// whilePaying keeps every core busy with costs of one size for as long as the benchmark lasts, and returns the CPU time that did not go to them.
func whilePaying(cost time.Duration, work func(*machine.Real)) (lost time.Duration, payments int64) {
	on, cores := new(machine.Real), runtime.GOMAXPROCS(0)
	var done atomic.Bool
	var paid atomic.Int64
	on.Run(context.Background(), func() {}, func() {
		var payers sync.WaitGroup
		began := time.Now()
		for range cores {
			payers.Go(func() {
				var own int64
				for pay := on.NewPayer(); !done.Load(); own++ {
					pay(cost, 0)
				}
				paid.Add(own)
			})
		}
		work(on)
		done.Store(true)
		payers.Wait()
		lost = time.Duration(cores)*time.Since(began) - time.Duration(paid.Load())*cost
	})
	return lost, paid.Load()
}

// BenchmarkCoreLoss measures Overhead.CoreLoss: what interrupts, the host and yields take from busy cores, for each second that they pay.
func BenchmarkCoreLoss(b *testing.B) {
	const cost = time.Millisecond
	lost, payments := whilePaying(cost, func(*machine.Real) {
		for b.Loop() {
			time.Sleep(cost)
		}
	})
	b.ReportMetric(float64(lost)/float64(time.Duration(payments)*cost), "lost/paid")
}

// BenchmarkSleep measures Overhead.Sleep: what one timed sleep takes from busy cores, less their loss without any.
func BenchmarkSleep(b *testing.B) {
	const cost, sleepers = time.Millisecond, 16
	var sleeps atomic.Int64
	began := time.Now()
	lost, _ := whilePaying(cost, func(on *machine.Real) {
		var done atomic.Bool
		var running sync.WaitGroup
		for range sleepers {
			running.Go(func() {
				for s := on.NewSleeper(); !done.Load(); sleeps.Add(1) {
					s.Sleep(cost)
				}
			})
		}
		for b.Loop() {
			time.Sleep(cost)
		}
		done.Store(true)
		running.Wait()
	})
	took := time.Since(began)
	anyway, _ := whilePaying(cost, func(*machine.Real) { time.Sleep(took) })
	b.ReportMetric(float64(lost-anyway)/float64(sleeps.Load()), "ns/op")
}
