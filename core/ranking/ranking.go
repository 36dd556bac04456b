// Package ranking answers "which is the first that might fit here?" for the children
// of a queue, the applications of a user and the asks of an application.
//
// A sorted slice or a heap would move items about, and so need a lock under
// every strategy. This is a tournament tree: an item keeps its slot, and each
// inner entry holds the best key and the smallest request below it. A change
// rewrites one path, which works with plain stores under a lock, and with atomic
// ones without. A search skips any subtree whose smallest request does not fit,
// so blocked asks cost nothing however many there are.
package ranking

import (
	"iter"
	"math"
	"sync/atomic"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// Tree ranks items of one kind. Its zero value is empty.
// Calls to Add and Remove must be serial. Everything else is as safe as the Counters in use.
type Tree[T any] struct {
	root      atomic.Pointer[block[T]]
	size      kit.Word
	issued    int32
	TracksUse bool    // its blocks have uses; set before the first add
	free      Slot[T] // the latest to be freed, or zero
}

const (
	fanBits  = 3
	fan      = 1 << fanBits
	slotBits = 22
)

// A key is a rank followed by the slot's number, which makes keys unique and breaks ties.
const (
	MaxSlots = 1 << slotBits
	MaxRank  = 1<<(62-slotBits) - 1
	Absent   = math.MaxInt64 // the key, and the smallest request, of an item that wants nothing
)

type block[T any] struct {
	parent atomic.Pointer[block[T]]
	index  uint8                          // in parent
	height uint8                          // 0 for a block of items
	width  atomic.Int32                   // entries that have been issued; most rankings have one or two
	below  *[fan]atomic.Pointer[block[T]] // nil for a block of items
	uses   *uses                          // or nil

	entries     [fan]entry
	items       [fan]atomic.Pointer[T]
	freedBefore [fan]int32 // for a free slot, the number of the one freed before it, or -1
}

type entry struct{ key, smallest kit.Word }

func (b *block[T]) issued() []entry { return b.entries[:b.width.Load()] }

// Slot is an item's place in a [Tree].
type Slot[T any] struct {
	block  *block[T]
	number int32
}

// Demand is what an item wants.
type Demand struct {
	// Rank orders the items, lower first.
	Rank int64
	// Smallest is a packed Amount. No request of the item is smaller in either resource.
	Smallest int64
}

// NoDemand is that of an item which wants nothing.
var NoDemand = Demand{Absent, Absent}

func (r *Tree[T]) newBlock(height uint8) *block[T] {
	b := &block[T]{height: height}
	if r.TracksUse {
		b.uses = newUses()
	}
	for i := range b.entries {
		kit.Guarded.Store(&b.entries[i].key, Absent)
		kit.Guarded.Store(&b.entries[i].smallest, Absent)
	}
	if height > 0 {
		b.below = new([fan]atomic.Pointer[block[T]])
	}
	return b
}

// Len counts the items.
func (r *Tree[T]) Len() int { return int(r.size.Load()) }

// Add gives item a slot, in which it wants nothing yet.
func (r *Tree[T]) Add(c kit.Counters, item *T) Slot[T] {
	s := r.free
	if s.block == nil {
		s = r.issue(c)
	} else {
		r.free = r.slot(s.block.freedBefore[s.number%fan])
	}
	s.block.items[s.number%fan].Store(item)
	c.Add(&r.size, 1)
	return s
}

// slot finds an issued slot by its number, which spells the way down to it.
func (r *Tree[T]) slot(number int32) Slot[T] {
	if number < 0 {
		return Slot[T]{}
	}
	b := r.root.Load()
	for b.height > 0 {
		b = b.below[number>>(fanBits*b.height)%fan].Load()
	}
	return Slot[T]{b, number}
}

func (r *Tree[T]) issue(c kit.Counters) Slot[T] {
	number := r.issued
	r.issued++
	b := r.root.Load()
	if b == nil {
		b = r.newBlock(0)
		r.root.Store(b)
	} else if number>>(fanBits*(b.height+1)) > 0 {
		// The new root is made current before it is published, so the ranking never looks empty.
		old := b
		b = r.newBlock(old.height + 1)
		b.below[0].Store(old)
		b.width.Store(1)
		old.parent.Store(b)
		old.promote(c)
		if r.TracksUse {
			old.promoteUse(c)
		}
		r.root.Store(b)
	}
	for b.height > 0 {
		i := number >> (fanBits * b.height) % fan
		if b.below[i].Load() == nil {
			child := r.newBlock(b.height - 1)
			child.index = uint8(i)
			child.parent.Store(b)
			b.below[i].Store(child)
			b.width.Store(i + 1)
		}
		b = b.below[i].Load()
	}
	b.width.Store(number%fan + 1)
	return Slot[T]{b, number}
}

// Reset makes an empty ranking number its slots from the start again.
func (r *Tree[T]) Reset() {
	r.root.Store(nil)
	r.issued, r.free = 0, Slot[T]{}
}

// Remove frees a slot.
func (r *Tree[T]) Remove(c kit.Counters, s Slot[T]) {
	s.Set(c, NoDemand)
	s.block.items[s.number%fan].Store(nil)
	before := int32(-1)
	if r.free.block != nil {
		before = r.free.number
	}
	s.block.freedBefore[s.number%fan] = before
	r.free = s
	c.Add(&r.size, -1)
}

// Set records an item's demand, and reports whether that changed anything.
func (s Slot[T]) Set(c kit.Counters, to Demand) bool {
	if !s.block.write(c, s.number%fan, s.key(to), to.Smallest) {
		return false
	}
	s.block.promote(c)
	return true
}

// SetKey is Set, under a lock, for an item whose ties another number breaks.
func (s Slot[T]) SetKey(key, smallest int64) {
	if s.block.write(kit.Guarded, s.number%fan, key, smallest) {
		s.block.promote(kit.Guarded)
	}
}

func (s Slot[T]) key(of Demand) int64 {
	if of.Rank == Absent {
		return Absent
	}
	return Key(of.Rank, int64(s.number))
}

func (b *block[T]) write(c kit.Counters, i int32, key, smallest int64) (changed bool) {
	e := &b.entries[i]
	if e.key.Load() != key {
		c.Store(&e.key, key)
		changed = true
	}
	if e.smallest.Load() != smallest {
		c.Store(&e.smallest, smallest)
		changed = true
	}
	return changed
}

// promote carries a block's best towards the root. Without a lock a writer may
// store a value that has just gone stale, so it looks again until it has nothing
// to correct: the last store is then always right.
func (b *block[T]) promote(c kit.Counters) {
	for parent := b.parent.Load(); parent != nil; b, parent = parent, parent.parent.Load() {
		if key, smallest := b.best(); !parent.write(c, int32(b.index), key, smallest) {
			return
		}
		for again := c == kit.Atomic; again; {
			key, smallest := b.best()
			again = parent.write(c, int32(b.index), key, smallest)
		}
	}
}

func (b *block[T]) best() (key, smallest int64) {
	key, smallest = Absent, Absent
	vcores := int64(resource.MaxVCores)
	entries := b.issued()
	for i := range entries {
		e := &entries[i]
		key = min(key, e.key.Load())
		each := e.smallest.Load()
		smallest = min(smallest, each)
		vcores = min(vcores, each&resource.MaxVCores)
	}
	return key, smallest&^resource.MaxVCores | vcores
}

// Best is the least key and the smallest request of all the items.
func (r *Tree[T]) Best() (key, smallest int64) {
	if root := r.root.Load(); root != nil {
		return root.best()
	}
	return Absent, Absent
}

// Top is the same as a demand.
func (r *Tree[T]) Top() Demand {
	if key, smallest := r.Best(); key != Absent {
		return Demand{RankOf(key), smallest}
	}
	return NoDemand
}

// Key orders items by rank, and then by a number below [MaxSlots].
func Key(rank, number int64) int64 { return rank<<slotBits | number }

// RankOf is the rank in a key.
func RankOf(key int64) int64 { return key >> slotBits }

// All visits every item, whatever it wants, in order of slot.
func (r *Tree[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) { r.root.Load().eachItem(yield) }
}

func (b *block[T]) eachItem(yield func(*T) bool) bool {
	if b == nil {
		return true
	}
	for i := range b.issued() {
		if b.below != nil {
			if !b.below[i].Load().eachItem(yield) {
				return false
			}
		} else if item := b.items[i].Load(); item != nil && !yield(item) {
			return false
		}
	}
	return true
}

// Shows reports whether a slot records this smallest request, and every block above it the best of the one below.
func (s Slot[T]) Shows(smallest int64) bool {
	b := s.block
	if e := &b.entries[s.number%fan]; e.smallest.Load() != smallest || (e.key.Load() == Absent) != (smallest == Absent) {
		return false
	}
	for parent := b.parent.Load(); parent != nil; b, parent = parent, parent.parent.Load() {
		e := &parent.entries[b.index]
		if key, least := b.best(); e.key.Load() != key || e.smallest.Load() != least {
			return false
		}
	}
	return true
}
