package dispatch

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/locking"
)

// crew is goroutines that stop together, under a watchdog.
type crew struct {
	kit      *locking.Kit
	patience time.Duration
	members  []*member // fixed once one has started
	running  sync.WaitGroup

	stopOnce sync.Once
	stopped  atomic.Bool
	stopping chan struct{}
	failure  atomic.Pointer[error] // the first
}

// member is one goroutine of a crew.
type member struct {
	crew  *crew
	role  locking.Role
	actor *locking.Actor
	beats uint64

	pulse atomic.Uint64    // the number of the operation under way, or resting
	_     cpu.CacheLinePad // like the package's other pads, it keeps goroutines off each other's cache lines
}

const resting = 0

// beat tells the watchdog that another operation has begun.
func (m *member) beat() {
	m.beats++
	m.pulse.Store(m.beats)
}

func (m *member) rest() { m.pulse.Store(resting) }

func newCrew(config Config) *crew {
	return &crew{kit: config.Kit, patience: config.Patience, stopping: make(chan struct{})}
}

func (c *crew) recruit(role locking.Role) *member {
	m := &member{crew: c, role: role, actor: c.kit.NewActor(role)}
	c.members = append(c.members, m)
	return m
}

// start runs work under its role's profile label. An error or a panic stops the whole crew.
func (c *crew) start(m *member, work func(*member) error) {
	c.running.Go(func() {
		defer m.rest()
		defer func() {
			if cause := recover(); cause != nil {
				if fault, ok := cause.(*locking.Fault); ok {
					c.fail(fault)
				} else {
					c.fail(fmt.Errorf("panic in the %s goroutine: %v\n%s", m.role, cause, debug.Stack()))
				}
				m.actor.Abandon()
			}
		}()
		pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("role", m.role.String())))
		if err := work(m); errors.Is(err, ErrDone) {
			c.stop()
		} else if err != nil {
			c.fail(err)
		}
	})
}

func (c *crew) stop() {
	c.stopOnce.Do(func() {
		c.stopped.Store(true)
		close(c.stopping)
	})
}

func (c *crew) fail(err error) {
	c.failure.CompareAndSwap(nil, &err)
	c.stop()
}

// The watchdog counts its own checks, not time, so a process that was suspended does not look hung.
const checksPerPatience = 20

// supervise waits for the crew to end, and returns its first failure. It gives up on a crew that hangs.
func (c *crew) supervise(ctx context.Context) error {
	ended := make(chan struct{})
	go func() {
		c.running.Wait()
		close(ended)
	}()
	checks := time.NewTicker(c.patience / checksPerPatience)
	defer checks.Stop()
	pulses, unchanged := make([]uint64, len(c.members)), make([]int, len(c.members))
	for cancelled := ctx.Done(); ; {
		select {
		case <-ended:
			if failure := c.failure.Load(); failure != nil {
				return *failure
			}
			return ctx.Err()
		case <-cancelled:
			cancelled = nil
			c.stop()
		case <-checks.C:
			for i, m := range c.members {
				if pulse := m.pulse.Load(); pulse == resting || pulse != pulses[i] {
					pulses[i], unchanged[i] = pulse, 0
				} else if unchanged[i]++; unchanged[i] == checksPerPatience {
					c.fail(fmt.Errorf("deadlock: the %s goroutine has made no progress for %v\n%s", m.role, c.patience, c.kit.Holders()))
					return *c.failure.Load()
				}
			}
		}
	}
}
