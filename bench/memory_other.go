//go:build !linux

package bench

import "runtime"

func resetPeakMemory() {}

// peakMemory stands in for the resident peak with what the Go runtime holds at the end of the window.
func peakMemory() uint64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.Sys - memory.HeapReleased
}
