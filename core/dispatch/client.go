package dispatch

import (
	"errors"
	"time"

	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// client measures a caller's latency from due time to return, so a slow call also counts against those behind it.
type client struct {
	timedLoop
	*caller
	lateness
	blame    *blame        // nil when blame is off
	returned time.Duration // the latest call, which may outlast the window
}

// usualOps stand for a client's work until it has begun an operation.
var usualOps = map[kit.Role]locking.Op{
	kit.RoleApplication: locking.OpCollect, kit.RoleReader: locking.OpQueueReport, kit.RoleReservation: locking.OpReserve,
}

func (r *run) newClient(of *caller) *client {
	c := &client{timedLoop: r.newTimedLoop(of.Role()), caller: of, lateness: lateness{lags: newLags(r.start)}}
	c.body = c.serve
	if a := c.actor; r.config.Blame {
		c.blame = newBlame(r.start)
		a.Begin(usualOps[c.role])
		a.OnWait = func(class locking.Class, began time.Duration, stretches []kit.Stretch) {
			c.blame.spendWaiting(a.Op(), class, began, stretches)
		}
		a.OnBegin = func() { c.blame.spend(account(a.Op()), r.config.Clock.Now()) }
		a.OnStep = a.OnBegin
	}
	return c
}

func (c *client) serve() error {
	clock := c.run.config.Clock
	send := func(e NodeEvent) { c.run.post(c.run.dispatcher.eventLoop, clock.Now(), []event{{NodeEvent: e}}) }
	for {
		now, inWindow := c.idle(c.due)
		if !inWindow {
			return nil
		}
		c.begin(c.due, now)
		c.spend(notRunning, now)
		err := c.Call(c.actor, now, send)
		now = clock.Now()
		c.returned = now
		c.spend(account(c.actor.Op()), now)
		c.count(now)
		if c.blame != nil {
			c.blame.begun++ // only now, since a call's lag lasts until it returns
			c.run.limit(c.role, c.blame.unsettled())
		}
		c.due = c.Next()
		if errors.Is(err, ErrDone) {
			c.run.doneAt.Store(int64(now))
		}
		if err != nil {
			return err
		}
	}
}

func (c *client) spend(on account, until time.Duration) {
	if c.blame != nil {
		c.blame.spend(on, until)
	}
}

// count enters the call that is due, as having lasted until now.
func (c *client) count(now time.Duration) {
	var backlog int64
	if c.blame != nil {
		backlog = c.blame.arrive(&event{NodeEvent: NodeEvent{Due: c.due}, arrived: c.due}, now, notRunning)
	}
	c.note(c.due, now, backlog)
}

// finish counts the calls that were never made, and settles the blame.
func (c *client) finish(end time.Duration) {
	last := max(end, c.returned)
	c.spend(notRunning, last)
	for ; c.due < end && c.left < c.run.limits.left; c.due = c.Next() {
		c.leave(c.due, c.due, end)
		c.count(last)
	}
	if c.blame != nil {
		c.blame.settle(last)
	}
}
