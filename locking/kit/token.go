package kit

import "github.com/rmbench/rmbench/locking"

// keepToken notes a read that has just begun.
func (a *Actor) keepToken(l *Lock, token locking.Token) {
	a.tokens = append(a.tokens, token)
	// A lock that took one release for two now counts one reader too few.
	if l.checked != nil && l.locker.TryLock() {
		l.locker.Unlock()
		fault("token released twice: %s admits a writer while %s holds a token, so it has lost count of its readers, in\n%s",
			l.checked, a.op, callPath(1))
	}
}

func (a *Actor) returnToken(l *Lock) {
	last := len(a.tokens) - 1
	token := a.tokens[last]
	a.tokens[last], a.tokens = nil, a.tokens[:last]
	if l.checked != nil {
		defer func() {
			if cause := recover(); cause != nil {
				fault("token released twice, or never given: %s panicked at its return in %s: %v", l.checked, a.op, cause)
			}
		}()
	}
	l.tokens().RUnlockToken(token)
}
