//go:build amd64 || arm64

package prefetch

import "unsafe"

// bytes prefetches each line of a range that is not empty, unless from is nil.
//
//go:noescape
func bytes(from unsafe.Pointer, size uintptr)
