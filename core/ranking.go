package core

import (
	"iter"
	"math"
	"sync/atomic"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// ranking answers "which is the first that might fit here?" for the children
// of a queue, the applications of a user and the asks of an application.
//
// A sorted slice or a heap would move items about, and so need a lock under
// every strategy. This is a tournament tree: an item keeps its slot, and each
// inner entry holds the best key and the smallest request below it. A change
// rewrites one path, which works with plain stores under a lock, and with atomic
// ones without. A search skips any subtree whose smallest request does not fit,
// so blocked asks cost nothing however many there are.
//
// Calls to add and remove must be serial. Everything else is as safe as the Counters in use.
type ranking[T any] struct {
	root      atomic.Pointer[block[T]]
	size      kit.Word
	issued    int32
	tracksUse bool // its blocks have uses; set before the first add
	free      []slot[T]
}

const (
	fanBits = 3
	fan     = 1 << fanBits

	// A key is a rank followed by the slot's number, which makes keys unique and breaks ties.
	slotBits = 22
	maxSlots = 1 << slotBits
	maxRank  = 1<<(62-slotBits) - 1
	absent   = math.MaxInt64 // the key, and the floor, of an item that wants nothing
)

type block[T any] struct {
	parent atomic.Pointer[block[T]]
	index  uint8                          // in parent
	height uint8                          // 0 for a block of items
	width  atomic.Int32                   // entries that have been issued; most rankings have one or two
	below  *[fan]atomic.Pointer[block[T]] // nil for a block of items
	uses   *uses                          // or nil

	entries [fan]entry
	items   [fan]atomic.Pointer[T]
}

type entry struct{ key, floor kit.Word }

func (b *block[T]) issued() []entry { return b.entries[:b.width.Load()] }

type slot[T any] struct {
	block  *block[T]
	number int32
}

// standing is an item's rank, lower first, and its floor: no request of the
// item is smaller in either resource. The floor is a packed Amount.
type standing struct{ rank, floor int64 }

var wantsNothing = standing{absent, absent}

func (r *ranking[T]) newBlock(height uint8) *block[T] {
	b := &block[T]{height: height}
	if r.tracksUse {
		b.uses = newUses()
	}
	for i := range b.entries {
		kit.Guarded.Store(&b.entries[i].key, absent)
		kit.Guarded.Store(&b.entries[i].floor, absent)
	}
	if height > 0 {
		b.below = new([fan]atomic.Pointer[block[T]])
	}
	return b
}

func (r *ranking[T]) len() int { return int(r.size.Load()) }

// add gives item a slot, in which it wants nothing yet.
func (r *ranking[T]) add(c kit.Counters, item *T) slot[T] {
	var s slot[T]
	if last := len(r.free) - 1; last >= 0 {
		s, r.free = r.free[last], r.free[:last]
	} else {
		s = r.issue(c)
	}
	s.block.items[s.number%fan].Store(item)
	c.Add(&r.size, 1)
	return s
}

func (r *ranking[T]) issue(c kit.Counters) slot[T] {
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
		if old.promote(c); r.tracksUse {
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
	return slot[T]{b, number}
}

// reset makes an empty ranking number its slots from the start again.
func (r *ranking[T]) reset() {
	r.root.Store(nil)
	r.issued, r.free = 0, nil
}

func (r *ranking[T]) remove(c kit.Counters, s slot[T]) {
	s.set(c, wantsNothing)
	s.block.items[s.number%fan].Store(nil)
	r.free = append(r.free, s)
	c.Add(&r.size, -1)
}

// set records an item's standing, and reports whether that changed anything.
func (s slot[T]) set(c kit.Counters, to standing) bool {
	if !s.block.write(c, s.number%fan, s.key(to), to.floor) {
		return false
	}
	s.block.promote(c)
	return true
}

// setKey is set, under a lock, for an item whose ties another number breaks.
func (s slot[T]) setKey(key, floor int64) {
	if s.block.write(kit.Guarded, s.number%fan, key, floor) {
		s.block.promote(kit.Guarded)
	}
}

func (s slot[T]) key(of standing) int64 {
	if of.rank == absent {
		return absent
	}
	return of.rank<<slotBits | int64(s.number)
}

func (b *block[T]) write(c kit.Counters, i int32, key, floor int64) (changed bool) {
	e := &b.entries[i]
	if e.key.Load() != key {
		c.Store(&e.key, key)
		changed = true
	}
	if e.floor.Load() != floor {
		c.Store(&e.floor, floor)
		changed = true
	}
	return changed
}

// promote carries a block's best towards the root. Without a lock a writer may
// store a value that has just gone stale, so it looks again until it has nothing
// to correct: the last store is then always right.
func (b *block[T]) promote(c kit.Counters) {
	for parent := b.parent.Load(); parent != nil; b, parent = parent, parent.parent.Load() {
		if key, floor := b.best(); !parent.write(c, int32(b.index), key, floor) {
			return
		}
		for again := c == kit.Atomic; again; {
			key, floor := b.best()
			again = parent.write(c, int32(b.index), key, floor)
		}
	}
}

func (b *block[T]) best() (key, floor int64) {
	key, floor = absent, absent
	vcores := int64(resource.MaxVCores)
	entries := b.issued()
	for i := range entries {
		e := &entries[i]
		key = min(key, e.key.Load())
		each := e.floor.Load()
		floor, vcores = min(floor, each), min(vcores, each&resource.MaxVCores)
	}
	return key, floor&^resource.MaxVCores | vcores
}

// top is the best rank and the smallest floor of all the items.
func (r *ranking[T]) top() standing {
	if root := r.root.Load(); root != nil {
		if key, floor := root.best(); key != absent {
			return standing{rankOf(key), floor}
		}
	}
	return wantsNothing
}

func rankOf(key int64) int64 { return key >> slotBits }

// all visits every item, whatever it wants, in order of slot.
func (r *ranking[T]) all() iter.Seq[*T] {
	return func(yield func(*T) bool) { r.root.Load().visit(yield) }
}

func (b *block[T]) visit(yield func(*T) bool) bool {
	if b == nil {
		return true
	}
	for i := range b.issued() {
		if b.below != nil {
			if !b.below[i].Load().visit(yield) {
				return false
			}
		} else if item := b.items[i].Load(); item != nil && !yield(item) {
			return false
		}
	}
	return true
}
