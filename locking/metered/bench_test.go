package metered_test

import (
	"io"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking/metered"
)

// pairs each take and release a lock of their own n times. They are written out so that no interface is timed.
var pairs = []struct {
	name          string
	bare, metered func(n int)
}{
	{"Mutex", func(n int) {
		m := &new(padded[sync.Mutex]).lock
		for range n {
			m.Lock()
			m.Unlock() //nolint:staticcheck // the empty hold is what is timed
		}
	}, func(n int) {
		m := &new(padded[metered.Mutex]).lock
		for range n {
			m.Lock()
			m.Unlock() //nolint:staticcheck // as above
		}
	}},
	{"RWMutex.Lock", func(n int) {
		m := &new(padded[sync.RWMutex]).lock
		for range n {
			m.Lock()
			m.Unlock() //nolint:staticcheck // as above
		}
	}, func(n int) {
		m := &new(padded[metered.RWMutex]).lock
		for range n {
			m.Lock()
			m.Unlock() //nolint:staticcheck // as above
		}
	}},
	{"RWMutex.RLock", func(n int) {
		m := &new(padded[sync.RWMutex]).lock
		for range n {
			m.RLock()
			m.RUnlock() //nolint:staticcheck // as above
		}
	}, func(n int) {
		m := &new(padded[metered.RWMutex]).lock
		for range n {
			m.RLock()
			m.RUnlock() //nolint:staticcheck // as above
		}
	}},
}

type padded[T any] struct {
	lock T
	_    [128]byte
}

// BenchmarkUncontended gives the time of a lock and an unlock. With two goroutines each has its own
// lock and does all of the iterations, so the time stays the same unless they slow each other.
func BenchmarkUncontended(b *testing.B) {
	for _, pair := range pairs {
		for _, goroutines := range []string{"1", "2"} {
			run := func(kind string, loop func(int)) {
				b.Run("lock="+pair.name+"/goroutines="+goroutines+"/kind="+kind, func(b *testing.B) {
					if kind == "profiled" {
						require.NoError(b, metered.StartProfile(io.Discard))
						defer func() { require.NoError(b, metered.StopProfile()) }()
					}
					b.ReportAllocs()
					b.ResetTimer()
					var other sync.WaitGroup
					if goroutines == "2" {
						other.Go(func() { loop(b.N) })
					}
					loop(b.N)
					other.Wait()
					b.StopTimer()
				})
			}
			run("sync", pair.bare)
			run("idle", pair.metered)
			run("profiled", pair.metered)
		}
	}
}
