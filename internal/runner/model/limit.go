package model

import (
	"fmt"
	"math"
	"sort"

	"github.com/rmbench/rmbench/core/resource"
)

type amount struct{ memory, vcores int64 }

// beyondAnyCluster bounds a product, so that it fits an int64 whatever the factor.
const beyondAnyCluster = 1 << 60

var unlimited = amount{math.MaxInt64, math.MaxInt64}

func amountOf(a resource.Amount) amount { return amount{a.Memory, a.VCores} }

func (a amount) plus(b amount) amount  { return amount{a.memory + b.memory, a.vcores + b.vcores} }
func (a amount) minus(b amount) amount { return amount{a.memory - b.memory, a.vcores - b.vcores} }
func (a amount) exceeds(b amount) bool { return a.memory > b.memory || a.vcores > b.vcores }
func (a amount) String() string        { return fmt.Sprintf("%d MiB and %d vcores", a.memory, a.vcores) }

func (a amount) atLeast(b amount) amount {
	return amount{max(a.memory, b.memory), max(a.vcores, b.vcores)}
}

// limit is an amount that may change while heartbeats are using it. The core
// lowers one before it says so and raises it after, so the model's is never the lower.
type limit struct {
	now amount
	// past is what it has been, and relied what earlier grants may have read.
	past, relied peaks
}

func (l *limit) set(clock int64, to amount) {
	l.past.add(clock, l.now)
	l.now = to
}

// forGrant is the most that a grant may count on, if its node was offered at the given clock.
//
// Its heartbeat read the limit at some time since then. But without a queue lock
// another heartbeat, which read it earlier still, may charge the queue after
// this one and yet be observed before it. So what that one relied on counts too.
func (l *limit) forGrant(offered, clock int64) amount {
	own := l.past.raise(l.now, offered)
	most := l.relied.raise(own, offered)
	l.relied.add(clock, own)
	return most
}

// peaks remembers the highest amount since any clock.
type peaks struct{ memory, vcores staircase }

func (p *peaks) add(clock int64, a amount) {
	p.memory.add(clock, a.memory)
	p.vcores.add(clock, a.vcores)
}

func (p *peaks) raise(a amount, since int64) amount {
	return amount{max(a.memory, p.memory.highest(since)), max(a.vcores, p.vcores.highest(since))}
}

// staircase is values that fall as their clocks rise. One that a later value has matched is forgotten.
type staircase []stair

type stair struct{ clock, value int64 }

func (s *staircase) add(clock, value int64) {
	kept := *s
	for len(kept) > 0 && kept[len(kept)-1].value <= value {
		kept = kept[:len(kept)-1]
	}
	*s = append(kept, stair{clock, value})
}

func (s staircase) highest(since int64) int64 {
	if i := sort.Search(len(s), func(i int) bool { return s[i].clock > since }); i < len(s) {
		return s[i].value
	}
	return 0
}
