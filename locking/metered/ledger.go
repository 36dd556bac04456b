package metered

import (
	"cmp"
	"sync"
	"time"
)

// books is the process's ledger. It outlives a profile, so that the next one knows the waits and holds still under way.
var books = ledger{sites: map[calls]*site{}, classes: map[[2]Frame]*class{}, listed: map[*account]bool{}}

// ledger keeps what is recorded. Locks reach it through update and record.
type ledger struct {
	mu sync.Mutex // guards the rest, and all that it points to

	sites   map[calls]*site
	classes map[[2]Frame]*class
	listed  map[*account]bool // all with a hold, wait or try under way, and some that are idle
	pruneAt int               // the size of listed at which the idle ones go
	blame   blame
	running *session // or nil

	// Of the running or the latest profile:
	number       int64
	start        time.Duration
	stopTick     func() // nil if the coarse clock has no timer
	clockCost    time.Duration
	routineCost  time.Duration
	debt, debtAt time.Duration // the time spent beyond the budget, and when that was
	spent        time.Duration
	readings     float64 // an estimate of how often locks have read the clock
}

// usage is what one profile has seen of a class. Counts are estimates, and so are not whole.
type usage struct {
	traces       [useCount]throttle
	holds, waits throttle

	instances      float64
	seen           int64   // the instances that have an account
	busiest        float64 // the most acquisitions of one instance
	longestHeld    float64 // the most nanoseconds for which one instance was held
	tallies        map[pairing]*Tally
	sampledHolders map[holder]float64 // by time held, in the holds that stand for others
}

// pairing is a site with whom it waited for. That is no one for its holds.
type pairing struct {
	site   *site
	holder who
}

type holder struct {
	who  who
	mode mode
}

func (c *class) tally(s *site, holder who) *Tally {
	if c.tallies == nil {
		c.tallies = map[pairing]*Tally{}
	}
	t := c.tallies[pairing{s, holder}]
	if t == nil {
		t = &Tally{}
		c.tallies[pairing{s, holder}] = t
	}
	return t
}

// update spins for longer than a mutex would. Its caller may hold a lock of the program's,
// and if it slept, it would keep that one until all the runnable goroutines had had their turns.
func (l *ledger) update(change func(*ledger)) {
	const patience = 200 * time.Microsecond
	for began := int64(0); !l.mu.TryLock(); {
		if began = cmp.Or(began, nanotime()); nanotime()-began > int64(patience) {
			l.mu.Lock()
			break
		}
	}
	defer l.mu.Unlock()
	change(l)
}

// record is update with a result. The result comes in a box, since the race detector sees no order in update's return.
func record[T any](change func(*ledger) T) T {
	var result box[T]
	update(func(l *ledger) { result.set(change(l)) })
	return result.get()
}

type box[T any] struct{ value T }

//go:norace
func (b *box[T]) set(value T) { b.value = value }

//go:norace
func (b *box[T]) get() T { return b.value }

// account is what is under way at one lock. It lives as long as the lock does.
type account struct {
	meter *meter
	class *class

	holds    []hold // the traced ones, oldest first
	serial   uint8  // of the latest of them
	waiters  map[*waiter]bool
	history  []span    // the holds that current waits may have been behind, in the order of their ends
	attempts []attempt // failed tries whose holder is not yet known

	instance
}

// instance is what one profile has seen of one lock.
type instance struct {
	profile      int64
	counted      bool // among the instances of its class
	early        bool // it was held as the profile began, so it may have waiters that no one knows of
	acquisitions float64
	held         float64
	forgotten    time.Duration // the history has gaps before this
	lastLongRead time.Duration // when one last ended
	// shared is the time that one traced hold would have had, if each moment were shared among them all, up to sharedAt.
	shared, sharedAt time.Duration
}

// account finds a lock's account. A new one joins the class of the locks that were first seen at the same place.
func (l *ledger) account(m *meter, s *site) *account {
	a := m.account.load()
	if a == nil || a.meter != m { // a program may copy a lock that is free
		a = &account{meter: m, class: l.class(s)}
		m.account.store(a)
		m.listed.store(0)
	}
	m.class.store(a.class)
	if a.profile != l.number {
		a.instance = instance{profile: l.number}
		a.class.seen++
	}
	return a
}

func (l *ledger) class(s *site) *class {
	if l.classes[s.lines] == nil {
		l.classes[s.lines] = &class{requestOf: map[release]*site{}, readers: map[string]bool{}, handsOn: map[string]bool{}}
	}
	return l.classes[s.lines]
}

// list makes the profile's end look at an account. Idle ones are dropped now and then, so that their locks can be freed.
func (l *ledger) list(a *account) {
	if l.listed[a] {
		return
	}
	if len(l.listed) >= l.pruneAt {
		l.prune()
	}
	l.listed[a] = true
	a.meter.listed.store(1)
}

func (l *ledger) prune() {
	for a := range l.listed {
		if len(a.holds) == 0 && !a.hasWaiters() {
			a.abandonAttempts()
			a.meter.listed.store(0)
			delete(l.listed, a)
		}
	}
	l.pruneAt = 2*len(l.listed) + 64
}
