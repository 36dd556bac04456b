package ranking

import (
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// First is the key to pass to Next in order to start.
const First = -1

// Next returns the best item after a key whose smallest request fits room, and its key, or nil.
func (r *Tree[T]) Next(after int64, room resource.Amount) (*T, int64) {
	return r.NextWithin(after, room, resource.Unlimited)
}

// NextWithin also passes over the items that use more than limit, if the ranking tracks that.
func (r *Tree[T]) NextWithin(after int64, room, limit resource.Amount) (*T, int64) {
	root := r.root.Load()
	if root == nil {
		return nil, Absent
	}
	if after == First && root.height > 0 && root.uses == nil {
		if item, key := root.front(room); item != nil {
			return item, key
		}
	}
	return root.next(after, Absent, room, limit)
}

// front returns the best item of all if its smallest request fits room, as it usually does. The best key holds the number of its slot, and so the way down.
func (b *block[T]) front(room resource.Amount) (*T, int64) {
	key, entries := int64(Absent), b.issued()
	for i := range entries {
		key = min(key, entries[i].key.Load())
	}
	for key != Absent && b != nil {
		i := key % MaxSlots >> (fanBits * b.height) % fan
		if b.below != nil {
			b = b.below[i].Load()
		} else if e := &b.entries[i]; e.key.Load() == key && amountOf(&e.smallest).Fits(room) {
			return b.items[i].Load(), key
		} else {
			break
		}
	}
	return nil, Absent
}

func (b *block[T]) next(after, before int64, room, limit resource.Amount) (item *T, key int64) {
	var visited uint8
	entries := b.issued()
	for {
		at, least := -1, before
		for i := range entries {
			e := &entries[i]
			// An inner entry at or before the starting key may still have later items below it.
			if k := e.key.Load(); k < least && (k > after || b.below != nil) && visited>>i&1 == 0 && amountOf(&e.smallest).Fits(room) &&
				(b.uses == nil || amountOf(&b.uses[i]).Fits(limit)) {
				at, least = i, k
			}
		}
		if at < 0 {
			return item, before
		}
		visited |= 1 << at
		found, foundKey := b.items[at].Load(), least
		if b.below != nil {
			found, foundKey = b.below[at].Load().next(after, before, room, limit)
		}
		if found == nil {
			continue
		}
		item, before = found, foundKey
		if foundKey <= least {
			return item, before
		}
	}
}

func amountOf(w *kit.Word) resource.Amount { return resource.Unpack(w.Load()) }
