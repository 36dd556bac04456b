// Package profiles writes pprof profiles of a run's measured window, draws them, and reads lock profiles.
//
// Go's mutex, block and heap profiles count from the start of the process, so
// a [Capture] subtracts what they held when the window opened. It also removes
// what would hide the scheduler: yields, idle goroutines and the lock
// wrappers. The profiles say where in the code the time goes; the lock meter of
// package locking is the better measure of how much.
package profiles

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/google/pprof/profile"
)

// cumulative lists the runtime's profiles that cannot be reset, with what each delta needs to be read well.
var cumulative = []struct {
	name string
	tidy func(*profile.Profile)
}{
	{"mutex", tidyMutex},
	{"block", tidyBlock},
	{"heap", tidyHeap},
}

// Capture is an open profiling window. The runtime allows one at a time.
// Its methods are for one goroutine.
type Capture struct {
	dir           string
	opened        time.Time
	cpu           bytes.Buffer // written by the runtime until StopCPUProfile returns
	before        [][]byte     // in the order of cumulative
	mutexFraction int          // to restore
	stopped       bool
}

// Files names all the profiles that a run can write.
func Files() []string {
	return []string{"cpu.pprof", "mutex.pprof", "block.pprof", "heap.pprof", "lag.pprof", "locks.pprof"}
}

// Start opens a window whose profiles [Capture.Stop] writes to dir, which is
// created if need be. It collects garbage first, so call it before the load starts.
func Start(dir string) (*Capture, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	before, err := snapshot()
	if err != nil {
		return nil, err
	}
	c := &Capture{dir: dir, before: before}
	if err := pprof.StartCPUProfile(&c.cpu); err != nil {
		return nil, fmt.Errorf("cannot profile while another CPU profile is running (go test -cpuprofile, perhaps): %w", err)
	}
	c.mutexFraction = runtime.SetMutexProfileFraction(1)
	runtime.SetBlockProfileRate(1)
	c.opened = time.Now()
	return c, nil
}

// Stop closes the window, restores the profiling rates and writes cpu.pprof,
// mutex.pprof, block.pprof and heap.pprof. A second call does nothing.
func (c *Capture) Stop() error {
	if c.stopped {
		return nil
	}
	c.stopped = true
	window := time.Since(c.opened)
	runtime.SetMutexProfileFraction(c.mutexFraction)
	runtime.SetBlockProfileRate(outerBlockRate())
	pprof.StopCPUProfile()

	after, err := snapshot()
	if err != nil {
		return err
	}
	write := func(name string, tidy func(*profile.Profile), before, after []byte) error {
		p, err := delta(before, after)
		if err != nil {
			return fmt.Errorf("%s profile: %w", name, err)
		}
		tidy(p)
		p.TimeNanos, p.DurationNanos = c.opened.UnixNano(), window.Nanoseconds()
		return save(c.dir, name, p)
	}
	err = write("cpu", tidyCPU, nil, c.cpu.Bytes())
	for i, kind := range cumulative {
		err = errors.Join(err, write(kind.name, kind.tidy, c.before[i], after[i]))
	}
	return err
}

// outerBlockRate is the block profile rate outside a window. The runtime has
// no getter for it, so go test's flags are the only record of one.
func outerBlockRate() int {
	if file := flag.Lookup("test.blockprofile"); file == nil || file.Value.String() == "" {
		return 0
	}
	return flag.Lookup("test.blockprofilerate").Value.(flag.Getter).Get().(int)
}

// snapshot returns the cumulative profiles, encoded.
func snapshot() ([][]byte, error) {
	runtime.GC() // the heap profile is as of the last collection
	var encoded [][]byte
	for _, kind := range cumulative {
		var buf bytes.Buffer
		if err := pprof.Lookup(kind.name).WriteTo(&buf, 0); err != nil {
			return nil, fmt.Errorf("%s profile: %w", kind.name, err)
		}
		encoded = append(encoded, buf.Bytes())
	}
	return encoded, nil
}

// delta returns after minus before, which may be nil.
func delta(before, after []byte) (*profile.Profile, error) {
	p, err := profile.ParseData(after)
	if err != nil || before == nil {
		return p, err
	}
	base, err := profile.ParseData(before)
	if err != nil {
		return nil, err
	}
	base.Scale(-1)
	return profile.Merge([]*profile.Profile{p, base})
}

// save merges equal samples and frames, and leaves out what is zero.
func save(dir, name string, p *profile.Profile) error {
	var buf bytes.Buffer
	if err := p.Compact().Write(&buf); err != nil {
		return fmt.Errorf("%s profile: %w", name, err)
	}
	return os.WriteFile(filepath.Join(dir, name+".pprof"), buf.Bytes(), 0o666)
}
