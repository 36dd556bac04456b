// Package prefetch asks the processor to load memory that will soon be needed.
//
// A large cluster is far bigger than the caches, and an operation follows a chain of pointers, so it
// waits for one miss after another. Misses that are asked for together overlap. A prefetch
// changes nothing and cannot fault, so it needs no lock, and its pointer may be nil or stale.
package prefetch

import "unsafe"

// Line is the usual size of a cache line.
const Line = 64

// Object loads all of *p.
func Object[T any](p *T) { bytes(unsafe.Pointer(p), unsafe.Sizeof(*p)) }

// Head loads the first size bytes of *p.
func Head[T any](p *T, size uintptr) { bytes(unsafe.Pointer(p), size) }

// Array loads the start of a slice's array. It reads only the slice's pointer, so the slice may be changing.
//
//go:norace
func Array[T any](s *[]T) { bytes(*(*unsafe.Pointer)(unsafe.Pointer(s)), 1) }

// Value loads the start of what the value in an interface points to. I must be an interface type.
func Value[I any](i *I) { bytes((*[2]unsafe.Pointer)(unsafe.Pointer(i))[1], 1) }
