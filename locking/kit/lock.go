package kit

import "github.com/rmbench/rmbench/locking"

// Lock is one object's lock, which [Kit.Init] sets up. It lies inside its object, so that reaching it costs no further cache
// miss. Its methods inline, so a request that the strategy turned into nothing costs one comparison.
// An actor unlocks in the reverse order of locking.
type Lock struct {
	waitList  *waitList      // its own, or that of the first object with the same Locker; nil if requests do nothing
	locker    locking.Locker // may be nil under the checker or with costs, which need such objects too
	checked   *checked       // nil when the checker is off
	class     locking.Class
	shareable bool // the locker is an RWLocker or a TokenLocker
	hasTokens bool

	ownWaitList waitList
}

// IsNothing reports whether requests for the lock do nothing at all.
func (l *Lock) IsNothing() bool { return l.waitList == nil }

// Read requests the lock in order to read.
func (l *Lock) Read(a *Actor) {
	if l.waitList != nil {
		l.acquire(a, true)
	}
}

// Write requests the lock in order to write.
func (l *Lock) Write(a *Actor) {
	if l.waitList != nil {
		l.acquire(a, false)
	}
}

// Unlock ends a Read or a Write.
func (l *Lock) Unlock(a *Actor) {
	if l.waitList != nil {
		l.release(a)
	}
}

func (l *Lock) shared() locking.RWLocker    { return l.locker.(locking.RWLocker) }
func (l *Lock) tokens() locking.TokenLocker { return l.locker.(locking.TokenLocker) }

func (l *Lock) acquire(a *Actor, read bool) {
	if l.checked != nil {
		a.actorChecker.request(a, l, read)
	}
	share := read && l.shareable
	if share && !l.tryShare(a) || !share && l.locker != nil && !l.locker.TryLock() {
		l.wait(a, share)
	}
	since := untimed
	if a.now != nil && l.locker != nil {
		use := &a.uses[a.op][l.class]
		use.acquisitions++
		if use.acquisitions >= use.nextTimed {
			since = use.startTiming(a)
		}
		if l.waitList.blamesOtherThan(a) {
			l.waitList.acquiredBy(a)
		}
	}
	a.held = append(a.held, holding{lock: l, since: since, read: read})
	if l.checked != nil {
		a.show(a.held, nil)
		a.actorChecker.enter(a, l, read)
	}
}

func (l *Lock) tryShare(a *Actor) bool {
	if !l.hasTokens {
		return l.shared().TryRLock()
	}
	token, ok := l.tokens().TryRLockToken()
	if ok {
		a.keepToken(l, token)
	}
	return ok
}

func (l *Lock) wait(a *Actor, share bool) {
	began := a.beginWait(l.waitList)
	a.show(a.held, l)
	switch {
	case !share:
		l.locker.Lock()
	case !l.hasTokens:
		l.shared().RLock()
	default:
		a.keepToken(l, l.tokens().RLockToken())
	}
	a.show(nil, nil)
	a.endWait(l.waitList, l.class, began)
	a.uses[a.op][l.class].contended++
}

func (l *Lock) release(a *Actor) {
	last := len(a.held) - 1
	if last < 0 || a.held[last].lock != l {
		panic("locking: the " + l.class.String() + " lock is released out of order, or is not held")
	}
	if len(a.debts) > 0 {
		a.payBefore(l.class)
	}
	h := &a.held[last]
	a.held = a.held[:last]
	if h.since != untimed {
		a.uses[a.op][l.class].timed(a.now()-h.since, h.isShared())
	}
	if l.waitList.blamesOtherThan(a) {
		l.waitList.releasedBy(a)
	}
	if l.checked != nil {
		a.show(a.held, nil)
		l.checked.leave(h.read)
	}
	switch share := h.isShared(); {
	case share && !l.hasTokens:
		l.shared().RUnlock()
	case share:
		a.returnToken(l)
	case l.locker != nil:
		l.locker.Unlock()
	}
	if len(a.debts) > 0 && last == 0 && a.delegated.Load() == nil {
		a.pay(locking.NoLock)
	}
}
