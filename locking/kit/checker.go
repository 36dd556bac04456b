package kit

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/rmbench/rmbench/locking"
)

// Fault is a misuse of locks. The checker panics with one before the misuse can hang or corrupt anything.
type Fault struct{ text string }

func (f *Fault) Error() string { return f.text }

func fault(format string, args ...any) { panic(&Fault{fmt.Sprintf(format, args...)}) }

// lockLevel is a place in the lock order. All the locks of a level count as one, so
// an inversion shows even if the two paths never meet on the same objects.
type lockLevel struct {
	class locking.Class
	depth uint8 // of a queue
}

func (r lockLevel) String() string {
	if r.class == locking.Queue {
		return fmt.Sprintf("the level %d queue lock", r.depth)
	}
	return fmt.Sprintf("the %s lock", r.class)
}

// edge says that a lock of one level was requested while one of another was held.
type edge struct{ held, requested lockLevel }

type checker struct {
	mayOverlap [locking.ClassCount]bool // whether a writer of the class need not be alone

	mu    sync.Mutex      // guards paths
	paths map[edge]string // the call path that first made each edge
}

func newChecker(s locking.Strategy) *checker {
	c := &checker{paths: map[edge]string{}}
	c.mayOverlap[locking.Queue] = s.Counters == locking.Atomic
	c.mayOverlap[locking.Marks] = s.NewMap != nil
	c.mayOverlap[locking.Scheduler] = s.NewMap != nil
	return c
}

// checked is what the checker knows of one object's lock.
type checked struct {
	own       lockLevel
	lockLevel lockLevel    // that of the first object that was given this lock
	identity  *Lock        // the first that was given this lock
	inside    atomic.Int64 // readers, plus oneWriter for each writer
}

const oneWriter = 1 << 32

func (c *checked) String() string {
	if c.own != c.lockLevel {
		return fmt.Sprintf("%s (which is also %s)", c.own, c.lockLevel)
	}
	return c.own.String()
}

func (c *checker) add(e edge, path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.held == e.requested {
		fault("lock order inversion: two locks of one rank have no order: %s", path)
	}
	if back := c.route(e.requested, e.held, map[lockLevel]bool{}); back != "" {
		fault("lock order inversion: %sbut %s", path, back)
	}
	if _, known := c.paths[e]; !known {
		c.paths[e] = path
	}
}

// route returns the call paths of a chain of edges between two levels, or "".
func (c *checker) route(from, to lockLevel, visited map[lockLevel]bool) string {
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
