package metered

import (
	"math/bits"
	"math/rand/v2"
	"time"
	"unsafe"
)

// generators has one for each depth of each goroutine's stack, give or take, since every acquisition needs
// a random number and a call of math/rand would cost half as much as the lock.
var generators [1 << 12]word

func seedGenerators() {
	for i := range generators {
		generators[i].store(rand.Int64())
	}
}

// roll takes a variable on the caller's stack.
func roll(onStack *byte) uint32 {
	state := &generators[uintptr(unsafe.Pointer(onStack))>>8%uintptr(len(generators))]
	next := state.load()*6364136223846793005 + 1442695040888963407 // Knuth's MMIX
	state.store(next)
	return uint32(next >> 32)
}

func happens(chance float64) bool { return rand.Float64() < chance }

// odds says how acquisitions are sampled: one in 1<<timed reads the clock, and one in 1<<traced also records its stack.
// What is recorded counts for the inverse of its chance, so the totals are right on average whatever the odds were.
type odds struct{ timed, traced uint8 }

func (o odds) times(dice uint32) bool  { return dice&(1<<(o.timed&31)-1) == 0 }
func (o odds) traces(dice uint32) bool { return dice&(1<<(o.traced&31)-1) == 0 }

func oneIn(shift uint8) float64 { return 1 / float64(uint32(1)<<shift) }

// weight is how many holds a recorded one stands for, if its length gave it this chance once it was timed.
func (o odds) weight(chance float64) float64 {
	return 1 / (oneIn(o.timed) * either(oneIn(o.traced-o.timed), chance))
}

const (
	// notable is the length from which a hold that was only timed may be traced as it ends.
	notable = 10 * time.Microsecond
	// long is the length from which the coarse clock finds every hold.
	long = 2 * time.Millisecond
	// suspect is how old a hold that is long must look by the coarse clock.
	suspect = long / 4
)

// class is the locks that were first taken at one place, such as the shards of a map.
// They are sampled together, so that a million locks cost no more than one.
type class struct {
	// Locks read these, and the ledger writes them.
	standing             [useCount]word // about the microsecond until which some odds stand <<16 | traced <<8 | 1<<timed - 1
	holdLevel, waitLevel word           // a hold or wait of notable<<level or more is always recorded
	_                    [128]byte

	// The ledger's mutex guards the rest.
	requestOf map[release]*site // where the holds that end at a place began; nil if that varies
	readers   map[string]bool   // the functions that take it to read
	handsOn   map[string]bool   // those of them whose reads have been released by another, with no ticket
	usage
}

// newcomers has the odds of the locks that no trace has yet put in a class.
var newcomers class

// use is a kind of request that has odds of its own, so that a busy kind does not thin the sample of another.
type use int

const (
	writes use = iota
	// quickReads come from a seat whose reads are soon over, as a getter's do.
	quickReads
	otherReads
	// firstUses are of a lock in a profile, in any mode. They count the instances.
	firstUses
	failedTries
	useCount
)

// odds are even for a use that has been quiet, since it may now have rarer callers.
func (c *class) odds(u use, at time.Duration) odds {
	packed := c.standing[u].load()
	if int64(at)<<6 >= packed {
		return odds{}
	}
	return odds{timed: uint8(bits.Len8(uint8(packed))), traced: uint8(packed >> 8)}
}

// isSampled reports whether some holds are left out.
func (c *class) isSampled() bool {
	return max(c.traces[writes].records, c.traces[quickReads].records, c.traces[otherReads].records) >= tracesPerLevel
}

// holdChance is the chance that a timed hold is traced for its length.
func (c *class) holdChance(length time.Duration) float64 {
	if length < notable {
		return 0
	}
	return min(float64(length)/float64(notable<<c.holdLevel.load()), 1)
}

// waitChance is the chance that a wait is traced for its length.
func (c *class) waitChance(length time.Duration) float64 {
	return min(float64(length)/float64(notable<<c.waitLevel.load()), 1)
}

// throttle is a leaky bucket of records. Each level that it fills halves the chance of the next record.
type throttle struct {
	records float64
	at      time.Duration
	peak    int64 // the highest level so far
	peakAt  time.Duration
}

// How many records fill a level.
const (
	tracesPerLevel    = 256
	firstUsesPerLevel = 2048 // so that a few thousand locks are counted exactly
	lengthsPerLevel   = 64
)

// add counts a record. One leaks away in each spacing.
func (t *throttle) add(at, spacing time.Duration, perLevel float64) (level int64) {
	const maxLevel = 24
	leaked := float64(max(at-t.at, 0)) / float64(spacing)
	t.records = min(max(t.records-leaked, 0)+1, maxLevel*perLevel)
	t.at = at
	level = int64(t.records / perLevel)
	if level > t.peak {
		t.peak, t.peakAt = level, at
	}
	return level
}

// isRising reports whether records come far faster than they will once the level has settled.
func (t *throttle) isRising() bool { return t.peak > 0 && t.at-t.peakAt < 5*time.Millisecond }

// spacing is the time between a busy class's records. It grows while the meter takes more than its budget,
// as it does where stacks are deep or many classes are busy.
func (l *ledger) spacing() time.Duration {
	const least, debtPerDoubling = 200 * time.Microsecond, 20 * time.Millisecond
	return least << min(l.debt/debtPerDoubling, 7)
}

// lengthSpacing is for the holds and waits that are recorded for their length. They matter most, so they are thinned least.
func (l *ledger) lengthSpacing() time.Duration { return min(l.spacing(), time.Millisecond) }

// spend counts the meter's own time since a moment, and returns the time.
func (l *ledger) spend(since time.Duration) time.Duration {
	const (
		descheduled = 200 * time.Microsecond
		budget      = 20 // one part in so many of one core
		maxDebt     = 200 * time.Millisecond
	)
	at := now()
	spent := min(at-since, descheduled)
	l.spent += spent
	l.debt = min(max(l.debt-(at-l.debtAt)/budget, 0)+spent, maxDebt)
	l.debtAt = at
	return at
}

// countTrace sets the odds of a class after one of its requests was traced.
func (l *ledger) countTrace(c *class, u use, at time.Duration) {
	perLevel := float64(tracesPerLevel)
	if u == firstUses {
		perLevel = firstUsesPerLevel
	}
	spacing := l.spacing()
	if u == otherReads && len(c.handsOn) > 0 {
		spacing /= 10 // only a trace can time such a read, and it does so best if all are traced
	}
	traced := c.traces[u].add(at, spacing, perLevel)
	timed := traced - 5 // timing costs a thirtieth of a trace
	switch {
	case l.stopTick == nil:
		timed = 0
	case c.traces[u].isRising():
		timed += 2
	}
	timed = min(max(timed, 0), 7)
	c.standing[u].store(int64(at+long+4*l.spacing())>>10<<16 | traced<<8 | (1<<timed - 1))
}
