package runner

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// resetPeakMemory keeps a benchmark from inheriting the peak of the one before.
// Where the kernel refuses, the peak is the process's, which is still a bound.
func resetPeakMemory() { _ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) }

// PeakMemory is the most that this process has had resident.
// It does not use getrusage, whose peak cannot be reset and is inherited from the parent process.
func PeakMemory() (bytes uint64) {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &bytes)
	return bytes << 10
}

// readCPUTimes counts the cores that this process may run on.
func readCPUTimes() cpuTimes {
	var allowed unix.CPUSet
	var own unix.Rusage
	stat, _ := os.ReadFile("/proc/stat")
	_ = unix.SchedGetaffinity(0, &allowed)
	_ = unix.Getrusage(unix.RUSAGE_SELF, &own)
	times := parseCPUTimes(string(stat), allowed.IsSet)
	times.others -= time.Duration(own.Utime.Nano() + own.Stime.Nano())
	times.stolen += quotas.read(os.DirFS("/"))
	times.cores = allowed.Count()
	return times
}

// parseCPUTimes puts every process under others. The kernel counts in hundredths of a second.
func parseCPUTimes(stat string, counts func(core int) bool) (times cpuTimes) {
	const tick = 10 * time.Millisecond
	for line := range strings.Lines(stat) {
		var core int
		var user, nice, system, unused, stolen time.Duration
		if strings.HasPrefix(line, "cpu ") { // the sum
			continue
		}
		_, err := fmt.Sscanf(line, "cpu%d %d %d %d %d %d %d %d %d", &core, &user, &nice, &system, &unused, &unused, &unused, &unused, &stolen)
		if err == nil && counts(core) {
			times.stolen += stolen * tick
			times.others += (user + nice + system) * tick
		}
	}
	return times
}

// throttling is a clock that runs while a CPU quota keeps this process off the cores.
type throttling struct {
	mu     sync.Mutex
	levels map[string]time.Duration // at the last reading
	total  time.Duration
}

var quotas throttling

// read advances by the most that any level has since the last reading. The largest total would not do:
// what a parent suffered long ago would hide what its child suffers now.
func (t *throttling) read(root fs.FS) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	levels := throttled(root)
	var longest time.Duration
	for level, total := range levels {
		longest = max(longest, total-t.levels[level])
	}
	t.levels = levels
	t.total += longest
	return t.total
}

// throttled is how long CPU quotas have kept this process's control group, and each above it, off the cores.
func throttled(root fs.FS) map[string]time.Duration {
	levels := map[string]time.Duration{}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		controllers, group := fields[1], fields[2]
		key, unit := "throttled_usec", time.Microsecond // version 2, which names no controllers
		if slices.Contains(strings.Split(controllers, ","), "cpu") {
			key, unit = "throttled_time", time.Nanosecond
		} else if controllers != "" {
			continue
		}
		// A container often has its own group mounted as the root, so every level is tried.
		for mount, dir := path.Join("sys/fs/cgroup", controllers), path.Clean("/"+group); ; dir = path.Dir(dir) {
			stat, _ := fs.ReadFile(root, path.Join(mount, dir, "cpu.stat"))
			var count time.Duration
			_, value, _ := strings.Cut(string(stat), key)
			_, _ = fmt.Sscan(value, &count)
			levels[path.Join(mount, dir)] = count * unit
			if dir == "/" {
				break
			}
		}
	}
	return levels
}
