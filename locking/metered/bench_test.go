package metered_test

import (
	"io"
	"runtime"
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

type rwLocker interface {
	sync.Locker
	RLock()
	RUnlock()
}

// BenchmarkContended has eight goroutines do nothing but take one lock, which is the meter's worst case.
func BenchmarkContended(b *testing.B) {
	loads := []struct {
		name          string
		bare, metered func(n int)
	}{
		{"Mutex", func(n int) { addUp(new(sync.Mutex), n) }, func(n int) { addUp(new(metered.Mutex), n) }},
		{"RWMutex", func(n int) { mostlyRead(new(sync.RWMutex), n) }, func(n int) { mostlyRead(new(metered.RWMutex), n) }},
	}
	for _, load := range loads {
		b.Run("lock="+load.name+"/kind=sync", func(b *testing.B) { load.bare(b.N) })
		b.Run("lock="+load.name+"/kind=mutexprofile", func(b *testing.B) {
			defer runtime.SetMutexProfileFraction(runtime.SetMutexProfileFraction(1))
			load.bare(b.N)
		})
		b.Run("lock="+load.name+"/kind=profiled", func(b *testing.B) {
			require.NoError(b, metered.StartProfile(io.Discard))
			b.ResetTimer()
			load.metered(b.N)
			b.StopTimer()
			require.NoError(b, metered.StopProfile())
		})
	}
}

// shareOut has eight goroutines take n steps between them.
func shareOut(n int, step func(i int)) {
	const goroutines = 8
	var workers sync.WaitGroup
	for range goroutines {
		workers.Go(func() {
			for i := range n / goroutines {
				step(i)
			}
		})
	}
	workers.Wait()
}

func addUp(mu sync.Locker, n int) {
	total := 0
	shareOut(n, func(int) {
		mu.Lock()
		total++
		mu.Unlock()
	})
}

// mostlyRead has one write in ten.
func mostlyRead(mu rwLocker, n int) {
	values := map[int]int{}
	shareOut(n, func(i int) {
		if i%10 == 0 {
			mu.Lock()
			values[0]++
			mu.Unlock()
			return
		}
		mu.RLock()
		_ = values[0]
		mu.RUnlock()
	})
}
