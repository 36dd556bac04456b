package strategies

import (
	"sync"

	"github.com/rmbench/rmbench/locking"
)

// combining is preempt-goroutine where nobody waits for the mutex: whoever finds the scheduler free
// runs its own operation, and then those that were queued meanwhile. The state stays in one core's
// cache, and no hand-over waits for a wake-up. The mutex remains for the preemption round's copying.
var combining = locking.Strategy{
	Name:        "combining",
	Summary:     "one goroutine at a time runs everybody's operations",
	PreemptOn:   locking.OnGoroutine,
	OnRequest:   true,
	NewLock:     oneMutex,
	NewCombiner: func() locking.Combiner { return new(combiner) },
}

type combiner struct {
	mu     sync.Mutex // guards the rest; it is never held while an operation runs
	queued []*locking.Operation
	busy   bool
}

func (c *combiner) Submit(op *locking.Operation) {
	c.mu.Lock()
	busy := c.busy
	c.busy = true
	if busy {
		c.queued = append(c.queued, op)
	}
	c.mu.Unlock()
	if !busy {
		c.combine(op)
	}
}

// combine leaves a long queue to a new goroutine, or under load its caller would never get back to its own work.
func (c *combiner) combine(op *locking.Operation) {
	const mostInARow = 8
	for range mostInARow {
		op.Run()
		op = c.next()
		if op == nil {
			return
		}
	}
	op.Go(func() { c.combine(op) })
}

func (c *combiner) next() (op *locking.Operation) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.busy = len(c.queued) > 0
	if c.busy {
		op, c.queued = c.queued[0], c.queued[1:]
	}
	return op
}
