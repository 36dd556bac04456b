package bench

import (
	"fmt"
	"os"
	"strings"
)

// resetPeakMemory keeps a benchmark from inheriting the peak of the one before.
// Where the kernel refuses, the peak is the process's, which is still a bound.
func resetPeakMemory() { _ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) }

// peakMemory does not use getrusage, whose peak cannot be reset and is inherited from the parent process.
func peakMemory() (bytes uint64) {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &bytes)
	return bytes << 10
}
