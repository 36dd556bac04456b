package metered

import (
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// sampler chooses which uncontended acquisitions of one lock, in one mode, are traced.
//
// It cuts them into blocks and picks one at random from each, which stands for the whole block.
// Counts are then unbiased whatever the blocks' lengths, so each length can follow the site last
// seen: 1 for a site that is rare or holds for long, and thousands for a getter in a loop.
type sampler struct {
	cursor atomic.Int64 // a cursor, so that an acquisition costs one atomic write
	block  word         // that of the next pick
}

const (
	// idleLimit is the number of idle ticks after which a lock forgets its block. Profiles are this far apart.
	idleLimit = 50
	// maxPeriod is the length of the longest block.
	maxPeriod = 1 << 14
)

// block is packed to keep locks small: firstBlock | its length <<15 | how much of it follows the pick.
type block int32

const firstBlock block = 1 << 30

func (b block) isFirst() bool { return b&firstBlock != 0 }
func (b block) length() int64 { return max(int64(b&^firstBlock>>15), 1) }
func (b block) rest() int32   { return int32(b & 0x7fff) }

// depth is how far to walk the stack of the block's pick. Where there are many picks, the outer calls are sampled again.
func (b block) depth() int {
	if b.length() >= 16 && rand.N(4) != 0 {
		return shortStack
	}
	return wholeStack
}

// cursor is the tick of the latest acquisition <<32 | the number to skip before the next pick.
type cursor int64

// drawing is the number to skip from the time of a pick until the next has been drawn.
const drawing = -1

func newCursor(stamp tick, toSkip int32) cursor { return cursor(stamp)<<32 | cursor(uint32(toSkip)) }
func (c cursor) stamp() tick                    { return tick(c >> 32) }
func (c cursor) toSkip() int32                  { return int32(c) }

func (s *sampler) load() cursor {
	hideSync()
	c := cursor(s.cursor.Load())
	showSync()
	return c
}

func (s *sampler) replace(old, c cursor) bool {
	hideSync()
	replaced := s.cursor.CompareAndSwap(int64(old), int64(c))
	showSync()
	return replaced
}

// skips is the common case of advance, small enough to be inlined. If it returns false it has done nothing.
func (s *sampler) skips(now tick) bool {
	hideSync()
	old := s.cursor.Load()
	idle := now - tick(old>>32)
	skipped := uint32(idle) <= idleLimit && int32(old) > 0 && s.cursor.CompareAndSwap(old, old+int64(idle)<<32-1)
	showSync()
	return skipped
}

// advance notes some acquisitions, one or none, and returns how many were to be skipped before them.
func (s *sampler) advance(now tick, acquisitions int32) (toSkip int32) {
	for {
		old := s.load()
		toSkip = old.toSkip()
		if idle := now - old.stamp(); idle > idleLimit || idle < -idleLimit {
			toSkip = s.restart(old.stamp())
		}
		if s.replace(old, newCursor(now, max(toSkip-acquisitions, drawing))) {
			return toSkip
		}
	}
}

// restart drops the block of a lock that has been idle, since it may now be put to a rarer use.
func (s *sampler) restart(stamp tick) (pick int32) {
	length := coarse.firstPeriod.load()
	if stamp-coarse.first.load() < 0 {
		return s.draw(length, firstBlock)
	}
	return s.draw(min(length, int32(block(s.block.load()).length())), 0)
}

// draw begins a block, and returns the place of its pick.
func (s *sampler) draw(length int32, flags block) (pick int32) {
	pick = rand.Int32N(length)
	s.block.store(int32(flags) | length<<15 | (length - 1 - pick))
	return pick
}

// follow begins the block that comes after the rest of the last one.
func (s *sampler) follow(last block, length int32) {
	toSkip := last.rest() + s.draw(length, 0)
	for old := s.load(); !s.replace(old, newCursor(old.stamp(), toSkip)); {
		old = s.load()
	}
}

// heldLong reports whether the coarse clock has ticked twice since the latest acquisition.
func (s *sampler) heldLong() bool {
	return loadTick() != notProfiling && coarse.previous.load()-s.load().stamp() > 0
}

// A site is traced this many times each time that its requests grow by a factor of e. The most gives
// its count an error of 1%, and the fewest, for a program with a great many busy sites, of 12%.
const (
	mostPicks   = 4096
	fewestPicks = 32
)

// nextBlock counts the block that a site has just been picked from, and returns the length of the next.
func (l *ledger) nextBlock(s *site, ended block) int32 {
	if s.requests < fewestPicks && s.requests+ended.length() >= fewestPicks {
		l.busySites++
	}
	s.requests += ended.length()
	picks := min(max(fewestPicks*mostPicks/max(l.busySites*l.busySites, 1), fewestPicks), mostPicks)
	if ended.isFirst() && int64(ended.rest()) == ended.length()-1 {
		// A lock may be taken only once, so first blocks grow with the number of them. This one's first acquisition was picked.
		l.firstBlocks += ended.length()
		coarse.firstPeriod.store(int32(min(1+l.firstBlocks/max(picks, mostPicks/8), maxPeriod)))
	}
	// A trace costs little beside this much holding, so long holds are always timed.
	const heldForEachTrace = 500 * time.Microsecond
	return int32(min(1+s.requests/picks, 1+int64(heldForEachTrace/max(s.meanHold(), 1)), maxPeriod))
}
