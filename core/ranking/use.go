package ranking

import (
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// uses is a third word for each entry of a block, in a ranking of users who have a limit: the least that
// any user below has, of those who want more. The limit moves with every grant, but it is the same for
// all of a leaf's users, so a search can skip each subtree whose least use is above it.
type uses [fan]kit.Word

func newUses() *uses {
	u := new(uses)
	for i := range u {
		kit.Guarded.Store(&u[i], Absent)
	}
	return u
}

func (u *uses) write(c kit.Counters, i int32, packed int64) (changed bool) {
	changed = u[i].Load() != packed
	if changed {
		c.Store(&u[i], packed)
	}
	return changed
}

func (u *uses) least() int64 {
	least := resource.Unlimited
	for i := range u {
		least = least.Min(amountOf(&u[i]))
	}
	return least.Pack()
}

// SetUse records what an item has, or Absent, and reports whether that changed anything.
func (s Slot[T]) SetUse(c kit.Counters, packed int64) bool {
	if !s.block.uses.write(c, s.number%fan, packed) {
		return false
	}
	s.block.promoteUse(c)
	return true
}

// promoteUse is [block.promote] for uses.
func (b *block[T]) promoteUse(c kit.Counters) {
	for parent := b.parent.Load(); parent != nil; b, parent = parent, parent.parent.Load() {
		if !parent.uses.write(c, int32(b.index), b.uses.least()) {
			return
		}
		for again := c == kit.Atomic; again; {
			again = parent.uses.write(c, int32(b.index), b.uses.least())
		}
	}
}

// ShowsUse reports whether a slot records this use, and every block above it the least of the one below.
func (s Slot[T]) ShowsUse(packed int64) bool {
	b := s.block
	shown := b.uses[s.number%fan].Load() == packed
	for parent := b.parent.Load(); parent != nil; b, parent = parent, parent.parent.Load() {
		shown = shown && parent.uses[b.index].Load() == b.uses.least()
	}
	return shown
}
