package core

import (
	"slices"
	"sync/atomic"

	"github.com/rmbench/rmbench/core/resource"
)

// nodeSizes answers "does this fit any node?" without visiting the nodes.
type nodeSizes struct {
	count map[resource.Amount]int // guarded by the scheduler's nodesLock
	// largest is the sizes that fit in no other. It is replaced under that lock, never changed.
	largest atomic.Pointer[[]resource.Amount]
}

func (z *nodeSizes) list() []resource.Amount {
	if largest := z.largest.Load(); largest != nil {
		return *largest
	}
	return nil
}

func (z *nodeSizes) anyFits(size resource.Amount) bool { return fitsAny(size, z.list()) }

// bound is the most of each resource that any node has.
func (z *nodeSizes) bound() (most resource.Amount) {
	for _, size := range z.list() {
		most = most.Max(size)
	}
	return most
}

func (z *nodeSizes) add(size resource.Amount) {
	if z.count == nil {
		z.count = map[resource.Amount]int{}
	}
	z.count[size]++
	if !z.anyFits(size) {
		largest := withLargest(slices.Clone(z.list()), size)
		z.largest.Store(&largest)
	}
}

func (z *nodeSizes) remove(size resource.Amount) {
	z.count[size]--
	if z.count[size] > 0 {
		return
	}
	delete(z.count, size)
	if !slices.Contains(z.list(), size) {
		return
	}
	var largest []resource.Amount
	for each := range z.count {
		if !fitsAny(each, largest) {
			largest = withLargest(largest, each)
		}
	}
	z.largest.Store(&largest)
}

func fitsAny(size resource.Amount, rooms []resource.Amount) bool {
	return slices.ContainsFunc(rooms, size.Fits)
}

func withLargest(sizes []resource.Amount, size resource.Amount) []resource.Amount {
	return append(slices.DeleteFunc(sizes, func(each resource.Amount) bool { return each.Fits(size) }), size)
}
