package metered

import (
	"math/rand/v2"
	"time"
)

// sampler chooses which uncontended acquisitions of one lock, in one mode, are traced.
//
// It cuts them into blocks and picks one at random from each, which stands for the whole block.
// Counts are then unbiased whatever the blocks' lengths, so each length can follow the site last
// seen: 1 for a site that is rare or holds for long, and thousands for a getter in a loop.
type sampler struct {
	stamp  word // the tick of the latest acquisition
	toSkip word // before the next pick
	block  word // the pick's
}

const (
	// rested is the number of idle ticks after which a lock forgets its block. Profiles are this far apart.
	rested = 50
	// maxPeriod is the length of the longest block.
	maxPeriod = 4096
)

// block is packed to keep locks small: firstBlock | its length <<16 | how much of it follows the pick.
type block int32

const firstBlock block = 1 << 30

func (b block) isFirst() bool { return b&firstBlock != 0 }
func (b block) length() int64 { return max(int64(b&^firstBlock>>16), 1) }
func (b block) rest() int32   { return int32(b & 0xffff) }

func (s *sampler) restamp(now tick) {
	if now != notProfiling && uint32(now-s.stamp.swap(now)+rested) > 2*rested {
		s.draw(0, coarse.firstPeriod.load(), firstBlock)
	}
}

// draw picks from a new block, which begins after the rest of the last one.
func (s *sampler) draw(rest, length int32, flags block) {
	pick := rand.Int32N(length)
	s.block.store(int32(flags) | length<<16 | (length - 1 - pick))
	s.toSkip.store(rest + pick)
}

// heldLong reports whether the coarse clock has ticked twice since the latest acquisition.
func (s *sampler) heldLong() bool {
	return loadTick() != notProfiling && coarse.previous.load()-s.stamp.load() > 0
}

// period is the length of block for a site that has made so many requests. A site keeps an error of
// about 1% while the whole program is within its allowance of traces, and all sites give way beyond that.
func (l *ledger) period(requests int64) int32 {
	const (
		mostPicks, fewestPicks = 8192, 64 // each time that a site's requests grow by a factor of e
		startingAllowance      = 48_000
		oneMoreEvery           = 100 * time.Microsecond
		halvedEvery            = 4096
	)
	overdrawn := l.traces - startingAllowance - int64((now()-l.start)/oneMoreEvery)
	picks := max(int64(mostPicks)>>max(overdrawn/halvedEvery, 0), fewestPicks)
	return int32(min(1+requests/picks, maxPeriod))
}

// longestPeriod has a site traced as often as costs about 1% of the time that it holds its locks.
func (s *site) longestPeriod() int32 {
	const heldForEachTrace = 100 * time.Microsecond
	return int32(min(1+heldForEachTrace/max(s.meanHold(), 1), maxPeriod))
}
