package kit

import (
	"fmt"
	"math/rand/v2"
	"runtime"

	"github.com/rmbench/rmbench/locking"
)

// actorChecker is one actor's part of the checker. Remembering the edges that it has
// reported keeps long stack walks and the shared mutex off nearly every request.
type actorChecker struct {
	checker   *checker
	seen      map[edge]bool
	callSites [locking.OpCount][locking.ClassCount]callSites
	heldAt    []heldAt   // of the actor's held locks, by position
	random    *rand.Rand // nil without seeded yields
	shuffle   func()     // takes their place, or is nil
}

// ownFrames are a method of actorChecker, acquire, and Read or Write.
const ownFrames = 3

func (t *actorChecker) request(a *Actor, l *Lock, read bool) {
	t.maybeYield()
	if l.locker == nil {
		return
	}
	for i, h := range a.held {
		if h.lock.locker == nil {
			continue
		}
		if h.lock.checked.identity == l.checked.identity {
			kind := "repeated lock"
			if read && h.read && l.shareable {
				kind = "repeated read lock, which deadlocks if a writer comes between"
			}
			fault("%s: %s requests %s for %s, in\n%sbut it already took %s for %s, in\n%s",
				kind, a.op, l.checked, mode(read), callPath(ownFrames), h.lock.checked, mode(h.read), t.heldAt[i])
		}
		if e := (edge{h.lock.checked.lockLevel, l.checked.lockLevel}); !t.seen[e] {
			t.checker.add(e, fmt.Sprintf("%s requests %s for %s, in\n%swhile it holds %s for %s, taken in\n%s",
				a.op, l.checked, mode(read), callPath(ownFrames), h.lock.checked, mode(h.read), t.heldAt[i]))
			t.seen[e] = true
		}
	}
	for len(t.heldAt) <= len(a.held) {
		t.heldAt = append(t.heldAt, heldAt{})
	}
	t.heldAt[len(a.held)] = t.callSites[a.op][l.class].trace(ownFrames)
}

// enter checks that whatever the strategy did kept a writer alone, with this lock or an outer one.
func (t *actorChecker) enter(a *Actor, l *Lock, read bool) {
	inside := l.checked.inside.Add(weight(read))
	if !t.checker.mayOverlap[l.class] && inside > oneWriter {
		missing := fmt.Sprintf("no lock covers the %s", l.class)
		if l.locker != nil {
			missing = fmt.Sprintf("the %s lock admits others beside a writer", l.class)
		} else if l.class == locking.Queue {
			missing += ", whose counters are not atomic"
		}
		fault("missing exclusion: %s: %s entered it for %s beside another goroutine, and one of them writes, in\n%s",
			missing, a.op, mode(read), callPath(ownFrames))
	}
	t.maybeYield()
}

func (c *checked) leave(read bool) { c.inside.Add(-weight(read)) }

func weight(read bool) int64 {
	if read {
		return 1
	}
	return oneWriter
}

func (t *actorChecker) maybeYield() {
	if t.shuffle != nil {
		t.shuffle()
	} else if t.random != nil && t.random.Uint32()%32 == 0 {
		runtime.Gosched()
	}
}
