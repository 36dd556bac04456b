//go:build !linux

package runner

import (
	"runtime"
)

func resetPeakMemory() {}

func readCPUTimes() cpuTimes { return cpuTimes{} }

// PeakMemory stands in for the resident peak with what the Go runtime holds at the end of the window.
func PeakMemory() uint64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.Sys - memory.HeapReleased
}
