package dispatch

import (
	"errors"
	"time"

	"github.com/rmbench/rmbench/locking"
)

// client measures a caller's latency from due time to return, so a slow call also counts against those behind it.
type client struct {
	station
	*caller
}

func (r *run) addClient(of *caller) {
	c := &client{caller: of}
	r.addStation(&c.station, of.Role(), c)
	r.clients = append(r.clients, c)
	c.actor.Begin(roles[c.role].usual)
	c.actor.OnBegin = c.actor.OnStep // one call may make several operations
}

func (c *client) serve() {
	r := c.run
	send := func(e NodeEvent) { r.dispatcher.post(r.Clock.Now(), []event{{NodeEvent: e}}) }
	for c.await(c.due) {
		c.spend(notRunning, c.now)
		submitted := c.actor.Counted(locking.OpSubmit)
		err := c.Call(c.actor, c.now, send)
		c.returned = r.Clock.Now()
		for range c.actor.Counted(locking.OpSubmit) - submitted { // the dispatcher hears of each, as YARN's does
			send(NodeEvent{Due: c.returned, Op: locking.OpAccept})
		}
		c.spend(account(c.actor.Op()), c.returned)
		c.arrive(c.due, c.due, c.returned)
		c.begin(c.due) // only now, since a call's lag lasts until it returns
		c.limitBlame()
		c.due = c.Next()
		if errors.Is(err, ErrDone) {
			r.doneAt.Store(int64(c.returned))
		}
		if err != nil {
			r.stopFor(err)
			return
		}
	}
}

func (c *client) countLeft(until time.Duration) {
	for ; c.due < c.run.end && c.left < c.run.limits.left; c.due = c.Next() {
		c.arrive(c.due, c.due, until)
		c.leave(c.due, c.due)
	}
}
