package forecast

import (
	"time"

	"github.com/rmbench/rmbench/locking"
)

// retryEvery covers a lock that is freed by something other than its own Unlock.
const retryEvery = 10 * time.Millisecond

// firstCome models a lock whose inside is unknown. The lock itself says who may have it, by its TryLock
// methods, which never wait. Those that it refuses wait here, and are tried again in order at each release.
type firstCome struct {
	word
	lock    locking.Locker
	waiters []*waiter
}

type waiter struct {
	sleeper
	try      func() bool
	admitted bool
}

func (l *firstCome) await(try func() bool) {
	w := &waiter{sleeper: sleeper{machine: l.machine}, try: try}
	l.waiters = append(l.waiters, w)
	l.admit()
	for !w.admitted {
		w.Sleep(retryEvery)
		l.admit()
	}
}

func (l *firstCome) admit() {
	for len(l.waiters) > 0 && l.machine.current != nil && l.waiters[0].try() {
		l.waiters[0].admitted = true
		l.waiters[0].Wake()
		l.waiters = l.waiters[1:]
	}
}

func (l *firstCome) TryLock() bool {
	l.touch()
	return len(l.waiters) == 0 && l.lock.TryLock()
}

func (l *firstCome) Lock() { l.await(l.lock.TryLock) }

func (l *firstCome) Unlock() {
	l.touch()
	l.lock.Unlock()
	l.admit()
}

type firstComeShared struct {
	firstCome
	shared locking.RWLocker
}

func (l *firstComeShared) TryRLock() bool {
	l.touch()
	return len(l.waiters) == 0 && l.shared.TryRLock()
}

func (l *firstComeShared) RLock() { l.await(l.shared.TryRLock) }

func (l *firstComeShared) RUnlock() {
	l.touch()
	l.shared.RUnlock()
	l.admit()
}

// firstComeTokens charges readers no transfer. That is what a token is for.
type firstComeTokens struct {
	firstCome
	tokens locking.TokenLocker
}

func (l *firstComeTokens) TryRLockToken() (locking.Token, bool) {
	if len(l.waiters) > 0 {
		return nil, false
	}
	return l.tokens.TryRLockToken()
}

func (l *firstComeTokens) RLockToken() (token locking.Token) {
	l.await(func() (ok bool) {
		token, ok = l.tokens.TryRLockToken()
		return ok
	})
	return token
}

func (l *firstComeTokens) RUnlockToken(token locking.Token) {
	l.tokens.RUnlockToken(token)
	l.admit()
}
