package profiles_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/profiles"
)

func read(t *testing.T, dir, name string) *profile.Profile {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name+".pprof"))
	require.NoError(t, err)
	p, err := profile.ParseData(data)
	require.NoError(t, err)
	return p
}

// byLeaf sums one value of the samples by the function that pprof -top would name.
func byLeaf(p *profile.Profile, value int) map[string]int64 {
	sums := map[string]int64{}
	for _, s := range p.Sample {
		_, name, _ := strings.Cut(s.Location[0].Line[0].Function.Name, "profiles_test.")
		sums[name] += s.Value[value]
	}
	return sums
}

func waiter(mu *sync.RWMutex, done chan<- struct{}) {
	mu.RLock()
	defer mu.RUnlock()
	close(done)
}

// holder makes one goroutine wait once for a lock, and itself waits on a channel.
func holder() {
	var mu sync.RWMutex
	done := make(chan struct{})
	mu.Lock()
	go waiter(&mu, done)
	stacks := make([]byte, 1<<16)
	for !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "[sync.RWMutex.RLock") {
		runtime.Gosched()
	}
	mu.Unlock()
	<-done
}

var kept []byte

//go:noinline
func allocate() { kept = make([]byte, 32<<20) }

func TestEachWindowHoldsOnlyItsOwnEvents(t *testing.T) {
	for _, repeats := range []int64{3, 1} {
		dir := filepath.Join(t.TempDir(), "new", "folder")
		capture, err := profiles.Start(dir)
		require.NoError(t, err)
		for range repeats {
			holder()
			allocate()
		}
		require.NoError(t, capture.Stop())

		assert.Equal(t, repeats, byLeaf(read(t, dir, "mutex"), 0)["holder"])
		assert.Equal(t, map[string]int64{"waiter": repeats}, byLeaf(read(t, dir, "block"), 0))
		assert.Equal(t, repeats*int64(len(kept)), byLeaf(read(t, dir, "heap"), 1)["allocate"])
		for _, name := range []string{"cpu", "mutex", "block", "heap"} {
			assert.Positive(t, read(t, dir, name).DurationNanos, name)
		}
	}
}

func TestStopRestoresTheMutexFractionOnce(t *testing.T) {
	defer runtime.SetMutexProfileFraction(runtime.SetMutexProfileFraction(7))
	capture, err := profiles.Start(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, capture.Stop())
	assert.Equal(t, 7, runtime.SetMutexProfileFraction(9))
	require.NoError(t, capture.Stop())
	assert.Equal(t, 9, runtime.SetMutexProfileFraction(-1))
}

func TestStartRefusesASecondCPUProfile(t *testing.T) {
	require.NoError(t, pprof.StartCPUProfile(io.Discard))
	defer pprof.StopCPUProfile()
	fraction := runtime.SetMutexProfileFraction(-1)
	_, err := profiles.Start(t.TempDir())
	require.ErrorContains(t, err, "another CPU profile is running")
	assert.Equal(t, fraction, runtime.SetMutexProfileFraction(-1))
}

func TestStartRefusesAFileForAFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "taken")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	_, err := profiles.Start(file)
	require.ErrorContains(t, err, file)
}

var blamed = sample.Sample{
	Duration: 2,
	Lags: map[sample.Station]sample.Lag{sample.Dispatcher: {Blame: sample.Blame{Total: 4, Parts: []sample.Part{
		{Cause: sample.Cause{Activity: sample.Waiting, Op: "kill", Class: "scheduler", HolderOp: "scan", HolderRole: "monitor"}, Lag: 3},
		{Cause: sample.Cause{Activity: sample.Handling, Op: "kill"}, Lag: 0.75},
		{Cause: sample.Cause{Activity: sample.NotRunning}, Lag: 0.25},
	}}}, sample.Scheduler: {Blame: sample.Blame{Total: 1, Parts: []sample.Part{{Cause: sample.Cause{Activity: sample.Upstream}, Lag: 1}}}}},
}

func TestLagStacksRunFromQueueToHolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, profiles.WriteLag(dir, blamed))
	p := read(t, dir, "lag")
	stacks := map[string]int64{}
	for _, s := range p.Sample {
		stack := ""
		for _, location := range s.Location {
			stack = "/" + location.Line[0].Function.Name + stack
		}
		stacks[stack] = s.Value[0]
	}
	assert.Equal(t, map[string]int64{
		"/dispatcher lag/handling kill/waiting for the scheduler lock/held by scan on the monitor goroutine": 3e9,
		"/dispatcher lag/handling kill":                              75e7,
		"/dispatcher lag/not running: Go scheduler, collector or OS": 25e7,
		"/scheduler lag/still in the central dispatcher":             1e9,
	}, stacks)
	assert.EqualValues(t, 2e9, p.DurationNanos)
}

func TestFlameGraph(t *testing.T) {
	for want, measured := range map[string]sample.Sample{
		"waiting for the scheduler lock": blamed,
		"no samples":                     {},
	} {
		dir := t.TempDir()
		require.NoError(t, profiles.WriteLag(dir, measured))
		page, err := profiles.FlameGraph(filepath.Join(dir, "lag.pprof"))
		require.NoError(t, err)
		assert.Contains(t, string(page), want)
		assert.NotRegexp(t, `<(script|link|img)[^>]* (src|href)=`, string(page))
	}
}

func TestFlameGraphNamesAFileThatIsNoProfile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cpu.pprof")
	_, err := profiles.FlameGraph(path)
	require.ErrorIs(t, err, os.ErrNotExist)
	require.NoError(t, os.WriteFile(path, []byte("notes"), 0o600))
	_, err = profiles.FlameGraph(path)
	require.ErrorContains(t, err, path+": expected a pprof profile")
}
