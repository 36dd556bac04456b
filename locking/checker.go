package locking

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// Fault is a misuse of locks. The checker panics with one before the misuse can hang or corrupt anything.
type Fault struct{ text string }

func (f *Fault) Error() string { return f.text }

func fault(format string, args ...any) { panic(&Fault{fmt.Sprintf(format, args...)}) }

// rung is a place in the lock order. All the locks of a rung count as one, so
// an inversion shows even if the two paths never meet on the same objects.
type rung struct {
	class Class
	level int
}

func (r rung) String() string {
	if r.class == Queue {
		return fmt.Sprintf("the level %d queue lock", r.level)
	}
	return fmt.Sprintf("the %s lock", r.class)
}

// edge says that a lock of one rung was requested while one of another was held.
type edge struct{ held, requested rung }

type checker struct {
	exclusive [classCount]bool // whether a writer of the class must be alone

	mu      sync.Mutex      // guards the rest
	paths   map[edge]string // the call path that first made each edge
	lockers map[Locker]rung // so that one lock given to several objects is known as one
}

func newChecker(s Strategy) *checker {
	c := &checker{paths: map[edge]string{}, lockers: map[Locker]rung{}}
	for class := range classCount {
		c.exclusive[class] = true
	}
	c.exclusive[Queue] = s.Counters != Atomic
	c.exclusive[Marks] = s.NewMap == nil
	c.exclusive[Scheduler] = c.exclusive[Queue] || c.exclusive[Marks]
	return c
}

// checked is what the checker knows of one object's lock.
type checked struct {
	rung     rung
	identity Locker       // nil if there is no lock, or it cannot be compared
	inside   atomic.Int64 // readers, plus oneWriter for each writer
}

const oneWriter = 1 << 32

func (c *checker) adopt(locker Locker, r rung) *checked {
	if locker == nil || !reflect.ValueOf(locker).Comparable() {
		return &checked{rung: r}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if first, known := c.lockers[locker]; known {
		r = first
	}
	c.lockers[locker] = r
	return &checked{rung: r, identity: locker}
}

// trail is one actor's part of the checker. Remembering the edges that it has
// reported keeps stack walks and the shared mutex off nearly every request.
type trail struct {
	checker *checker
	seen    map[edge]bool
	dice    *rand.Rand // nil without seeded yields
}

func (t *trail) request(a *Actor, l *lock, read bool) {
	t.maybeYield()
	if l.locker == nil {
		return
	}
	for _, h := range a.held {
		if h.lock.locker == nil {
			continue
		}
		if h.lock == l || l.checked.identity != nil && h.lock.checked.identity == l.checked.identity {
			kind := "repeated lock"
			if read && h.read && l.shared != nil {
				kind = "repeated read lock, which deadlocks if a writer comes between"
			}
			fault("%s: %s took it as the %s lock for %s, and requests it as the %s lock for %s in\n%s",
				kind, a.op, h.lock.class, mode(h.read), l.class, mode(read), callPath())
		}
		if e := (edge{h.lock.checked.rung, l.checked.rung}); !t.seen[e] {
			t.checker.add(e, fmt.Sprintf("%s requests %s for %s while it holds %s for %s, in\n%s",
				a.op, e.requested, mode(read), e.held, mode(h.read), callPath()))
			t.seen[e] = true
		}
	}
}

// enter checks that whatever the strategy did kept a writer alone, with this lock or an outer one.
func (t *trail) enter(a *Actor, l *lock, read bool) {
	inside := l.checked.inside.Add(weight(read))
	if t.checker.exclusive[l.class] && inside > oneWriter {
		missing := fmt.Sprintf("no lock covers the %s", l.class)
		if l.class == Queue {
			missing += ", whose counters are not atomic"
		}
		fault("missing exclusion: %s: %s entered it for %s beside another goroutine, and one of them writes, in\n%s",
			missing, a.op, mode(read), callPath())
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

func (t *trail) maybeYield() {
	if t.dice != nil && t.dice.Uint32()%32 == 0 {
		runtime.Gosched()
	}
}

func (c *checker) add(e edge, path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.held == e.requested {
		fault("lock order inversion: two locks of one rank have no order: %s", path)
	}
	if back := c.route(e.requested, e.held, map[rung]bool{}); back != "" {
		fault("lock order inversion: %sbut %s", path, back)
	}
	if _, known := c.paths[e]; !known {
		c.paths[e] = path
	}
}

// route returns the call paths of a chain of edges between two rungs, or "".
func (c *checker) route(from, to rung, visited map[rung]bool) string {
	if path, direct := c.paths[edge{from, to}]; direct {
		return path
	}
	visited[from] = true
	for e, path := range c.paths {
		if e.held == from && !visited[e.requested] {
			if rest := c.route(e.requested, to, visited); rest != "" {
				return path + "and " + rest
			}
		}
	}
	return ""
}

func callPath() string {
	var pcs [16]uintptr
	const ownFrames = 4 // Callers, callPath, the trail's method and acquire
	frames := runtime.CallersFrames(pcs[:runtime.Callers(ownFrames, pcs[:])])
	var path strings.Builder
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fmt.Fprintf(&path, "    %s\n        %s:%d\n", frame.Function, frame.File, frame.Line)
	}
	return path.String()
}
