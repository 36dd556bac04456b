package metered_test

import (
	"io"
	"os"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/rmbench/rmbench/locking/metered"
	"github.com/rmbench/rmbench/profiles"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	durations = map[string]time.Duration
	counts    = map[string]int64
)

func TestAWaitIsChargedToEachWriterInTurn(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.Mutex
	first := holding(alpha, &m)
	clock.Advance(5 * ms)
	second := waiting(beta, &m)
	clock.Advance(10 * ms)
	third := waiting(gamma, &m)
	clock.Advance(20 * ms)
	first.leave()
	second.enter()
	clock.Advance(70 * ms)
	second.leave()
	third.enter().leave()

	got := stop()
	assert.Equal(t, durations{"beta for alpha": 30 * ms, "gamma for alpha": 20 * ms, "gamma for beta": 70 * ms}, got.delay)
	assert.Equal(t, counts{"beta for alpha": 1, "gamma for alpha": 0, "gamma for beta": 1}, got.contentions)
	assert.Equal(t, durations{"alpha": 35 * ms, "beta": 70 * ms, "gamma": 0}, got.hold)
	assert.Equal(t, counts{"alpha": 1, "beta": 1, "gamma": 1}, got.acquisitions)
	assert.Equal(t, int64(105*ms), got.DurationNanos)
}

func TestReadersShareTheBlame(t *testing.T) {
	for _, hot := range []bool{false, true} {
		clock, stop := metered.UseFakeClock(t), startProfile(t)
		var m metered.RWMutex
		if hot {
			heat(m.RLocker())
		}
		long, short := holding(alpha, m.RLocker()), holding(beta, m.RLocker())
		writer := waiting(delta, &m)
		clock.Advance(20 * ms)
		short.leave()
		late := waiting(gamma, m.RLocker())
		clock.Advance(60 * ms)
		long.leave()
		writer.enter()
		clock.Advance(5 * ms)
		writer.leave()
		late.enter().leave()

		got := stop()
		assert.Equal(t, durations{
			"delta for alpha": 70 * ms, "delta for beta": 10 * ms, "gamma for alpha": 60 * ms, "gamma for delta": 5 * ms,
		}, got.delay, "hot: %v", hot)
		assert.Equal(t, 80*ms, got.hold["alpha"])
		assert.Equal(t, 20*ms, got.hold["beta"])
	}
}

func TestAWaiterIsNotBlamedForItsOwnEarlierRead(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.RWMutex
	beta(m.RLocker(), nothing)
	writer := holding(alpha, &m)
	readers := []*actor{waiting(beta, m.RLocker()), waiting(beta, m.RLocker()), waiting(beta, m.RLocker())}
	clock.Advance(10 * ms)
	writer.leave()
	for _, reader := range readers {
		reader.enter().leave()
	}
	got := stop()
	assert.Equal(t, durations{"beta for alpha": 30 * ms}, got.delay)
	assert.Equal(t, int64(3), got.contentions["beta for alpha"])
}

func TestAStuckProgramIsCountedInEachProfile(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.Mutex
	holder, waiter := holding(alpha, &m), waiting(beta, &m)
	clock.Advance(30 * ms)
	got := stop()
	assert.Equal(t, durations{"beta for alpha": 30 * ms}, got.delay)
	assert.Equal(t, counts{"beta for alpha": 1}, got.contentions)
	assert.Equal(t, durations{"alpha": 30 * ms}, got.hold)

	clock.Advance(time.Minute)
	stop = startProfile(t)
	clock.Advance(7 * ms)
	got = stop()
	assert.Equal(t, durations{"beta for alpha": 7 * ms}, got.delay)
	assert.Equal(t, durations{"alpha": 7 * ms}, got.hold)
	assert.Equal(t, counts{"alpha": 0}, got.acquisitions)

	holder.leave()
	waiter.enter().leave()
	assert.Empty(t, startProfile(t)().Sample)
	kept, _ := metered.Kept()
	assert.Zero(t, kept)
}

func TestWaitsFromBeforeTheProfile(t *testing.T) {
	clock := metered.UseFakeClock(t)
	var freed metered.Mutex
	var stuck metered.RWMutex
	holder, waiter := holding(alpha, &freed), waiting(beta, &freed)
	stuckHolder, stuckReader := holding(delta, &stuck), waiting(gamma, stuck.RLocker())
	clock.Advance(time.Minute)

	stop := startProfile(t)
	clock.Advance(10 * ms)
	holder.leave()
	waiter.enter().leave()
	clock.Advance(30 * ms)
	got := stop()
	assert.Equal(t, durations{"beta for alpha": 10 * ms, "gamma for unknown": 40 * ms}, got.delay)
	assert.Equal(t, counts{"beta for alpha": 1, "gamma for unknown": 1}, got.contentions)
	assert.Equal(t, 10*ms, got.hold["alpha"])

	stuckHolder.leave()
	stuckReader.enter().leave()
	kept, _ := metered.Kept()
	assert.Zero(t, kept)
}

func TestTimesAreRealUnderSynctest(t *testing.T) {
	inBubble := func() {
		var m metered.Mutex
		alpha(&m, func() { time.Sleep(time.Hour) })
	}
	for name, profiled := range map[string]func() sums{
		"started outside": func() sums {
			stop := startProfile(t)
			synctest.Test(t, func(*testing.T) { inBubble() })
			return stop()
		},
		"started inside": func() (got sums) {
			synctest.Test(t, func(t *testing.T) {
				stop := startProfile(t)
				inBubble()
				got = stop()
			})
			return got
		},
	} {
		got := profiled()
		assert.Equal(t, counts{"alpha": 1}, got.acquisitions, name)
		assert.Less(t, got.DurationNanos, int64(time.Hour), name)
		assert.LessOrEqual(t, int64(got.hold["alpha"]), got.DurationNanos, name)
	}
}

func openOne(m *metered.RWMutex)     { m.RLock() }
func openAnother(m *metered.RWMutex) { m.RLock() }

func TestReadsThatCannotBeToldApartAreUnknown(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.RWMutex
	openOne(&m)
	openAnother(&m)
	for range 2 {
		clock.Advance(10 * ms)
		done := make(chan int)
		go giveBack(m.RLocker(), done)
		<-done
	}
	clock.Advance(time.Second)
	assert.Equal(t, durations{metered.Unknown: 30 * ms}, stop().hold)
}

func TestARowSaysHowALockIsUsed(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	shards := make([]metered.RWMutex, 4)
	for i := range shards {
		alpha(&shards[i], nothing)
	}
	var readers []*actor
	for range 6 {
		readers = append(readers, holding(beta, shards[0].RLocker()))
	}
	clock.Advance(30 * ms)
	for _, reader := range readers {
		reader.leave()
	}
	clock.Advance(70 * ms)
	locks := stop().Locks.Locks
	require.Len(t, locks, 1)
	assert.Equal(t, int64(4), locks[0].Instances)
	assert.InDeltaSlice(t, []float64{0.6, 0.7, 0.3}, []float64{locks[0].ReadShare, locks[0].BusiestShare, locks[0].HeldShare}, 0.001)
}

func take(l sync.Locker)                      { l.Lock() }
func giveBack(l sync.Locker, done chan<- int) { l.Unlock(); close(done) }

func TestAnotherGoroutineMayUnlock(t *testing.T) {
	var m metered.RWMutex
	for name, lock := range map[string]sync.Locker{"write": &m, "read": m.RLocker()} {
		t.Run(name, func(t *testing.T) {
			clock, stop := metered.UseFakeClock(t), startProfile(t)
			take(lock)
			clock.Advance(10 * ms)
			done := make(chan int)
			go giveBack(lock, done)
			<-done
			clock.Advance(10 * ms)
			assert.Equal(t, durations{"take": 10 * ms}, stop().hold)
		})
	}
}

func TestTryLock(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.Mutex
	var rw metered.RWMutex
	require.True(t, m.TryLock())
	require.False(t, m.TryLock())
	require.True(t, rw.TryRLock())
	require.False(t, rw.TryLock())
	clock.Advance(ms)
	rw.RUnlock()
	require.True(t, rw.TryLock())
	require.False(t, rw.TryRLock())
	rw.Unlock()
	m.Unlock()
	got := stop()
	assert.Equal(t, counts{"TestTryLock": 3}, got.acquisitions)
	assert.Equal(t, durations{"TestTryLock": 2 * ms}, got.hold)
	assert.Empty(t, got.delay)
	assert.Equal(t, []profiles.Wait{{Waiter: own + "TestTryLock", Holder: own + "TestTryLock", FailedTries: 3}}, got.Waits)
}

func TestWaitingOnAConditionIsNeitherAHoldNorAWait(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var m metered.Mutex
	ready := sync.NewCond(&m)
	m.Lock()
	go func() {
		alpha(&m, nothing)
		clock.Advance(time.Second)
		ready.Signal()
	}()
	ready.Wait()
	m.Unlock()
	got := stop()
	assert.Equal(t, counts{"alpha": 1, t.Name(): 2}, got.acquisitions)
	assert.Zero(t, got.hold[t.Name()])
	assert.Empty(t, got.delay)
}

type wrapper struct{ mu metered.Mutex }

func (w *wrapper) Lock()   { w.lock() }
func (w *wrapper) lock()   { w.mu.Lock() }
func (w *wrapper) Unlock() { w.mu.Unlock() }

func TestWrappersAreSkipped(t *testing.T) {
	clock, stop := metered.UseFakeClock(t), startProfile(t)
	var w wrapper
	holder, waiter := holding(alpha, &w), waiting(beta, &w)
	clock.Advance(ms)
	holder.leave()
	waiter.enter().leave()
	assert.Equal(t, durations{"beta for alpha": ms}, stop().delay)
	assert.False(t, metered.IsWrapper("main.(*Chain).addBlock"))
	assert.False(t, metered.IsWrapper("example.com/sync.Run"))
}

func TestLocksExcludeWhileProfilesComeAndGo(t *testing.T) {
	var m metered.RWMutex
	var workers sync.WaitGroup
	total := 0
	for range 4 {
		workers.Go(func() {
			for range 1000 {
				alpha(&m, func() { total++; runtime.Gosched() })
				beta(m.RLocker(), func() { assert.Positive(t, total); runtime.Gosched() })
			}
		})
	}
	for range 20 {
		stop := startProfile(t)
		runtime.Gosched()
		got := stop()
		for pair, delay := range got.delay {
			assert.Positive(t, delay, pair)
			assert.LessOrEqual(t, int64(delay), 4*got.DurationNanos, pair)
		}
	}
	workers.Wait()
	assert.Equal(t, 4000, total)
	startProfile(t)()
	kept, _ := metered.Kept()
	assert.Zero(t, kept)
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, os.ErrClosed }

func TestCallsOutOfTurn(t *testing.T) {
	require.ErrorIs(t, metered.StopProfile(), metered.ErrNotRunning)
	require.Error(t, metered.StartProfile(nil))
	require.NoError(t, metered.StartProfile(failingWriter{}))
	require.ErrorIs(t, metered.StartProfile(io.Discard), metered.ErrRunning)
	require.ErrorIs(t, metered.StopProfile(), os.ErrClosed)
	require.ErrorIs(t, metered.StopProfile(), metered.ErrNotRunning)
}
