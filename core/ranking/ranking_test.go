package ranking

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking/kit"
)

// ranked is an item of a ranking. A slice of them is the ranking's naive twin.
type ranked struct {
	slot     Slot[ranked]
	wants    bool
	rank     int64
	smallest resource.Amount
}

func randomAmount(random *rand.Rand) resource.Amount {
	return resource.Amount{Memory: 1 + random.Int64N(8), VCores: random.Int64N(8)}
}

func (item *ranked) change(c kit.Counters, random *rand.Rand) {
	item.wants, item.rank, item.smallest = random.IntN(4) > 0, []int64{0, 1, random.Int64N(50), MaxRank}[random.IntN(4)], randomAmount(random)
	if item.wants {
		item.slot.Set(c, Demand{item.rank, item.smallest.Pack()})
	} else {
		item.slot.Set(c, NoDemand)
	}
}

func requireSameAsTwin(t *testing.T, r *Tree[ranked], twin []*ranked, room resource.Amount) {
	twin = slices.SortedFunc(slices.Values(twin), func(a, b *ranked) int { return cmp.Compare(a.slot.number, b.slot.number) })
	require.True(t, slices.Equal(twin, slices.Collect(r.All())), "all")
	require.Equal(t, len(twin), r.Len())

	slices.SortStableFunc(twin, func(a, b *ranked) int { return cmp.Compare(a.rank, b.rank) })
	var fitting, found []*ranked
	rank, smallest := int64(Absent), resource.Unlimited
	for _, item := range twin {
		if !item.wants {
			continue
		}
		rank, smallest = min(rank, item.rank), smallest.Min(item.smallest)
		if item.smallest.Fits(room) {
			fitting = append(fitting, item)
		}
	}
	require.Equal(t, Demand{rank, smallest.Pack()}, r.Top())
	for item, key := r.Next(First, room); item != nil; item, key = r.Next(key, room) {
		found = append(found, item)
	}
	require.True(t, slices.Equal(fitting, found), "next finds %d items for %v, and the twin %d", len(found), room, len(fitting))
}

func TestRankingMatchesASortedSlice(t *testing.T) {
	for _, c := range []kit.Counters{kit.Guarded, kit.Atomic} {
		var r Tree[ranked]
		var twin []*ranked
		for random, step := rand.New(rand.NewPCG(1, uint64(c))), 0; len(twin) < fan*fan*fan+fan; step++ {
			switch n := random.IntN(6); {
			case n < 2 || len(twin) == 0:
				item := new(ranked)
				item.slot, twin = r.Add(c, item), append(twin, item)
			case n < 3:
				i := random.IntN(len(twin))
				r.Remove(c, twin[i].slot)
				twin = slices.Delete(twin, i, i+1)
			default:
				twin[random.IntN(len(twin))].change(c, random)
			}
			if step < 500 || step%16 == 0 {
				requireSameAsTwin(t, &r, twin, randomAmount(random))
			}
		}
		requireSameAsTwin(t, &r, twin, resource.Unlimited)
	}
}

func TestAnAtomicRankingSettlesAfterWritersRaceItsGrowth(t *testing.T) {
	const writers = 3
	for seed := range uint64(100) {
		var r Tree[ranked]
		var twin []*ranked
		var running sync.WaitGroup
		for i := range uint64(fan*fan + 1) {
			item := new(ranked)
			item.slot, twin = r.Add(kit.Atomic, item), append(twin, item)
			if i < writers {
				running.Go(func() {
					random := rand.New(rand.NewPCG(seed, i))
					for range 200 {
						item.change(kit.Atomic, random)
					}
				})
			}
		}
		running.Wait()
		requireSameAsTwin(t, &r, twin, resource.Unlimited)
	}
}
