package runner

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheCoresThatTheRunMayUseAreCounted(t *testing.T) {
	const stat = "cpu  1 900 900 900 900 900 900 900 0 0\ncpu0 1 2 3 100 100 100 100 4 0 0\ncpu1 10 20 30 100 100 100 100 40 0 0\nintr 5 6\n"
	assert.Equal(t, cpuTimes{stolen: 400 * time.Millisecond, others: 600 * time.Millisecond}, parseCPUTimes(stat, func(core int) bool { return core == 1 }))
}

func TestAQuotasThrottlingIsRead(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	for name, root := range map[string]fstest.MapFS{
		"version 2, with the quota on a parent": {
			"proc/self/cgroup":                 file("0::/pod/box\n"),
			"sys/fs/cgroup/pod/box/cpu.stat":   file("usage_usec 9000000\nthrottled_usec 0\n"),
			"sys/fs/cgroup/pod/cpu.stat":       file("nr_throttled 7\nthrottled_usec 1500000\n"),
			"sys/fs/cgroup/pod/other/cpu.stat": file("throttled_usec 8000000\n"),
		},
		"version 1, mounted as the root": {
			"proc/self/cgroup":                   file("5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n"),
			"sys/fs/cgroup/cpu,cpuacct/cpu.stat": file("nr_throttled 7\nthrottled_time 1500000000\n"),
		},
	} {
		assert.Equal(t, 1500*time.Millisecond, new(throttling).read(root), name)
	}
	assert.Zero(t, new(throttling).read(fstest.MapFS{}))
}

func TestAParentsOldThrottlingDoesNotHideNewThrottling(t *testing.T) {
	own := &fstest.MapFile{Data: []byte("throttled_usec 0\n")}
	root := fstest.MapFS{
		"proc/self/cgroup":               {Data: []byte("0::/pod/box\n")},
		"sys/fs/cgroup/pod/cpu.stat":     {Data: []byte("throttled_usec 9000000\n")},
		"sys/fs/cgroup/pod/box/cpu.stat": own,
	}
	var clock throttling
	before := clock.read(root)
	own.Data = []byte("throttled_usec 250000\n")
	assert.Equal(t, 250*time.Millisecond, clock.read(root)-before)
}

func TestOthersOnALargeHostDisturbOnlyWhenTheyLeaveTooFewCores(t *testing.T) {
	taken := func(busyCores time.Duration) float64 {
		return cpuTimes{others: 2 * busyCores * time.Second, cores: 64}.takenSince(cpuTimes{}, 2, 4)
	}
	assert.Negative(t, taken(30))
	assert.InDelta(t, 2, taken(62), 0)
}
