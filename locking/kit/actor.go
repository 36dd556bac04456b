package kit

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/locking"
)

// Actor is one goroutine's identity and its share of the meter. Only that
// goroutine touches it, so metering shares no cache line between cores.
type Actor struct {
	// OnWait, when set, is told of each wait as it ends: the lock's class, when
	// the wait began, and who caused each stretch of it.
	OnWait func(class locking.Class, began time.Duration, stretches []Stretch)
	// OnBegin, when set, is called as each operation begins, while Op still returns the one before.
	OnBegin func()
	// OnStep, when set, is called likewise before and after the cost of a step of an operation is paid.
	OnStep func()
	// Host is needed for costs, and for a Combiner.
	Host host

	role           Role
	op             locking.Op
	now            func() time.Duration // nil when unmetered
	actorChecker   *actorChecker        // nil when unchecked
	held           []holding
	uses           [locking.OpCount][locking.ClassCount]use
	operations     [locking.OpCount]int64
	debts          []debt
	cutShort       bool        // the run ended before one was paid
	delegation     *delegation // nil without a Combiner
	timesEveryHold bool

	stretches []Stretch                 // guarded by the awaited lock's waitList
	delegated atomic.Pointer[delegated] // while a Combiner has its operation
	tokens    []locking.Token           // of its reads under a TokenLocker

	shown shownState

	_ cpu.CacheLinePad
}

// host is how an actor's goroutine lets time pass, which may be real or virtual.
type host interface {
	// Pay spends an operation's cost: some time on a core, and some off it. It reports false if the run ended first.
	Pay(op locking.Op, cpu, block time.Duration) (paid bool)
	// Label makes profiles charge what the calling goroutine does next to this actor's role.
	Label()
	locking.Parker
	Go(func())
}

type holding struct {
	lock  *Lock
	since time.Duration // or untimed
	read  bool
}

func (h *holding) isShared() bool { return h.read && h.lock.shareable }

// Begin says which operation the actor's next locks are for.
func (a *Actor) Begin(op locking.Op) {
	if a.OnBegin != nil {
		a.OnBegin()
	}
	a.op = op
}

// Op is the actor's latest operation.
func (a *Actor) Op() locking.Op { return a.op }

// MayYield is like a lock boundary: under the checker, others may overtake the actor here.
// It belongs between a load and the compare-and-swap that depends on it.
func (a *Actor) MayYield() {
	if a.actorChecker != nil {
		a.actorChecker.maybeYield()
	}
}

// Abandon releases whatever the actor holds, so that after its panic the others can stop.
func (a *Actor) Abandon() {
	a.debts = nil
	for len(a.held) > 0 {
		a.held[len(a.held)-1].lock.release(a)
	}
}
