package core

import "github.com/rmbench/rmbench/core/resource"

// first is the key to pass to next in order to start.
const first = -1

// next returns the best item after a key whose floor fits room, and its key, or nil.
func (r *ranking[T]) next(after int64, room resource.Amount) (*T, int64) {
	return r.nextWithin(after, room, resource.Unlimited)
}

// nextWithin also passes over the items that use more than limit, if the ranking tracks that.
func (r *ranking[T]) nextWithin(after int64, room, limit resource.Amount) (*T, int64) {
	root := r.root.Load()
	if root == nil {
		return nil, absent
	}
	if after == first && root.height > 0 && root.uses == nil {
		if item, key := root.front(room); item != nil {
			return item, key
		}
	}
	return root.next(after, absent, room, limit)
}

// front returns the best item of all if its floor fits room, as it usually does. The best key holds the number of its slot, and so the way down.
func (b *block[T]) front(room resource.Amount) (*T, int64) {
	key, entries := int64(absent), b.issued()
	for i := range entries {
		key = min(key, entries[i].key.Load())
	}
	for key != absent && b != nil {
		i := key % maxSlots >> (fanBits * b.height) % fan
		if b.below != nil {
			b = b.below[i].Load()
		} else if e := &b.entries[i]; e.key.Load() == key && amountOf(&e.floor).Fits(room) {
			return b.items[i].Load(), key
		} else {
			break
		}
	}
	return nil, absent
}

func (b *block[T]) next(after, before int64, room, limit resource.Amount) (item *T, key int64) {
	var visited uint8
	entries := b.issued()
	for {
		at, least := -1, before
		for i := range entries {
			e := &entries[i]
			// An inner entry at or before the starting key may still have later items below it.
			if k := e.key.Load(); k < least && (k > after || b.below != nil) && visited>>i&1 == 0 && amountOf(&e.floor).Fits(room) &&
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
		if item, before = found, foundKey; foundKey <= least {
			return item, before
		}
	}
}
