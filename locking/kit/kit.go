// Package kit applies one strategy to one run.
//
// A [Kit] makes the scheduler's locks, maps and counters as the strategy says. Each goroutine takes those locks as an
// [Actor], which times its waits, names the holder behind each, pays declared costs and, on request, checks the lock order.
package kit

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"sync"
	"time"

	"github.com/rmbench/rmbench/locking"
)

// Instruments chooses what a Kit observes.
type Instruments struct {
	// Now is the meter's clock. When it is nil nothing is metered.
	Now func() time.Duration
	// Check turns on the checker, which panics with a [*Fault].
	Check bool
	// YieldSeed, when not zero, makes a checked Kit yield at lock boundaries.
	YieldSeed uint64
	// Shuffle, if it is set, is called at those boundaries instead.
	Shuffle func()
	// Virtualize, if it is set, replaces each of the strategy's locks, for a run in virtual time.
	Virtualize func(locking.Locker) locking.Locker
	// Costs says that actors will [Actor.Owe] declared costs. Operations are then so long that every hold is timed.
	Costs bool
}

// Kit makes the locks, maps and actors of one scheduler under one strategy.
type Kit struct {
	strategy    locking.Strategy
	instruments Instruments
	checker     *checker    // nil when off
	delegation  *delegation // nil without a Combiner

	mu      sync.Mutex // guards the rest
	newLock func(locking.Object) locking.Locker
	recent  RecentLocks[*Lock]
	actors  []*Actor
}

// New applies a strategy.
func New(s locking.Strategy, with Instruments) *Kit {
	k := &Kit{strategy: s, instruments: with}
	if with.Check {
		k.checker = newChecker(s)
	}
	if s.NewLocks != nil {
		k.newLock = s.NewLocks()
	}
	if s.NewCombiner != nil {
		k.delegation = &delegation{combiner: s.NewCombiner()}
	}
	return k
}

// Counters returns the strategy's way of writing a [Word].
func (k *Kit) Counters() Counters { return Counters(k.strategy.Counters) }

// Init sets up the lock of one object. It must not be copied afterwards.
func (k *Kit) Init(l *Lock, object locking.Object) { k.wrap(l, object, k.newLocker(object)) }

// Entrance is how one operation takes the scheduler's lock.
type Entrance struct {
	*Lock
	Exclusive bool
}

// Request is Write or Read, whichever the entrance is for.
func (e Entrance) Request(a *Actor) {
	if e.waitList != nil {
		e.acquire(a, !e.Exclusive)
	}
}

// Entrances makes the scheduler's lock, and returns each operation's way into it.
func (k *Kit) Entrances() (all [locking.OpCount]Entrance) {
	scheduler := locking.Object{Class: locking.Scheduler}
	lock, nothing := new(Lock), new(Lock)
	k.Init(lock, scheduler)
	k.wrap(nothing, scheduler, nil) // so that costs are paid at the same place with and without the lock
	for op := range locking.OpCount {
		access, named := k.strategy.SchedulerAccess[op]
		if !named {
			access = op.Access()
		}
		all[op] = Entrance{lock, access == locking.Exclusive}
		if access == locking.Unlocked {
			all[op].Lock = nothing
		}
	}
	return all
}

func (k *Kit) wrap(l *Lock, object locking.Object, locker locking.Locker) {
	if locker == nil && k.checker == nil && !k.instruments.Costs {
		return
	}
	if locker != nil && k.instruments.Virtualize != nil {
		locker = k.instruments.Virtualize(locker)
	}
	l.locker, l.class = locker, object.Class
	_, l.hasTokens = locker.(locking.TokenLocker)
	_, isRW := locker.(locking.RWLocker)
	l.shareable = isRW || l.hasTokens
	l.waitList = &l.ownWaitList
	if k.checker != nil {
		level := lockLevel{object.Class, uint8(object.Depth)}
		l.checked = &checked{own: level, lockLevel: level, identity: l}
	}
	if first := k.firstWith(l); first != l {
		l.waitList = first.waitList
		if k.checker != nil {
			l.checked.lockLevel, l.checked.identity = first.checked.own, first
		}
	}
}

func (k *Kit) newLocker(object locking.Object) locking.Locker {
	if k.newLock == nil {
		return k.strategy.NewLock(object.Class)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.newLock(object)
}

// firstWith returns the first object's lock that has the same Locker, which may be l itself.
func (k *Kit) firstWith(l *Lock) *Lock {
	if l.locker == nil || k.checker == nil && k.instruments.Now == nil || !reflect.ValueOf(l.locker).Comparable() {
		return l
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.recent.First(l.locker, l)
}

// RecentLocks recognises a Locker that is handed out again. To stay bounded it
// forgets one that has not been handed out during a whole generation of others.
type RecentLocks[V comparable] struct{ young, old map[locking.Locker]V }

const generation = 1 << 13

// First returns the value that came with the Locker the first time, which may be this one.
func (r *RecentLocks[V]) First(locker locking.Locker, value V) V {
	first := cmp.Or(r.young[locker], r.old[locker], value)
	if r.young == nil || len(r.young) == generation {
		r.young, r.old = map[locking.Locker]V{}, r.young
	}
	r.young[locker] = first
	return first
}

// NewActor returns the identity under which one goroutine takes this kit's locks.
func (k *Kit) NewActor(role Role) *Actor {
	k.mu.Lock()
	defer k.mu.Unlock()
	a := &Actor{role: role, delegation: k.delegation, now: k.instruments.Now, held: make([]holding, 0, 16), timesEveryHold: k.instruments.Costs}
	if role == RoleSetup {
		a.now = nil // nobody reads its meter
	}
	if k.checker != nil {
		a.actorChecker = &actorChecker{checker: k.checker, seen: map[edge]bool{}, shuffle: k.instruments.Shuffle}
		if seed := k.instruments.YieldSeed; seed != 0 {
			a.actorChecker.random = rand.New(rand.NewPCG(seed, uint64(len(k.actors))))
		}
	}
	k.actors = append(k.actors, a)
	return a
}
