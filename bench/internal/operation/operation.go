package operation

import (
	"errors"
	"fmt"
	"time"

	"github.com/rmbench/rmbench/core"
)

// Operation is one thing to time.
type Operation struct {
	Name string
	// do reports whether it did the work that its name promises.
	do func(*Caller) bool
	// starves has the idle queue ask for its guarantee.
	starves bool
	// alone says that its calls must not overlap.
	alone bool
}

// All returns the operations in the order in which they are shown.
func All() []Operation {
	return []Operation{
		{Name: "heartbeat", do: (*Caller).heartbeat},
		{Name: "call", do: (*Caller).call},
		{Name: "report", do: (*Caller).report},
		{Name: "admit", do: (*Caller).admit},
		{Name: "preempt", do: (*Caller).preempt, starves: true, alone: true},
		{Name: "mix", do: (*Caller).mix},
	}
}

// heartbeatsPerPoll keeps the applications' notices from piling up, for a few nanoseconds a heartbeat.
const heartbeatsPerPoll = 16

// heartbeat completes the oldest container of the next node, and is granted another.
func (c *Caller) heartbeat() bool {
	n := &c.nodes[c.node.next()]
	finished := n.running[:min(n.count, 1)]
	c.scheduler.Heartbeat(c.actor, 0, n.id, finished, &c.reply)
	n.forget(len(finished))
	n.start(c.reply.Start)
	if c.poll.next() == 0 {
		c.collect(core.AppID(c.polled.next()))
	}
	return len(finished) > 0 && len(c.reply.Start) > 0
}

// call is YARN's allocate: the next application replaces its request, and collects its news.
func (c *Caller) call() bool {
	id := core.AppID(c.app.next())
	return c.succeeds(c.scheduler.Withdraw(c.actor, id)) && c.succeeds(c.scheduler.Ask(c.actor, id, plenty)) && c.collect(id)
}

func (c *Caller) collect(id core.AppID) bool {
	c.notices = c.notices[:0]
	return c.succeeds(c.scheduler.Collect(c.actor, id, &c.notices))
}

// report lists the next tenant's queue and its applications.
func (c *Caller) report() bool {
	c.scheduler.QueueReport(c.actor, c.now(), c.tenants[c.tenant.next()], &c.listing)
	return len(c.listing.Rows) == 1+appsPerTenant
}

// admit books a container for a stretch among the standing reservations, and gives it up again.
func (c *Caller) admit() bool {
	seconds := func() time.Duration { return time.Duration(c.random.IntN(c.size.Reservations/2+1)) * time.Second }
	d := &c.booking
	d.Arrival = seconds()
	d.Stages[0].Duration = time.Second + seconds()
	d.Deadline = d.Arrival + d.Stages[0].Duration
	admitted := c.succeeds(c.scheduler.Reserve(c.actor, 0, bookedQueue, *d)) && c.succeeds(c.scheduler.Unreserve(c.actor, bookedQueue, d.ID))
	if c.isFirst && c.step.next() == 0 { // a plan remembers what was given up until its next step
		c.scheduler.FollowPlans(c.actor, 0)
	}
	return admitted
}

// preempt chooses victims for the starved queue. Its orders are not applied, so the next round has the same work.
func (c *Caller) preempt() bool {
	c.orders = c.scheduler.Preempt(c.actor, 0, c.orders[:0])
	return len(c.orders) > 0
}

// mix is eight reports, a heartbeat and a call in every ten.
func (c *Caller) mix() bool {
	switch c.turn.next() {
	case 0:
		return c.heartbeat()
	case mixLength / 2:
		return c.call()
	}
	return c.report()
}

const mixLength = 10

// succeeds keeps the first error.
func (c *Caller) succeeds(err error) bool {
	if err != nil && c.err == nil {
		c.err = err
	}
	return err == nil
}

// Check fails unless the callers' operations did their work. One in twenty may not have, since a
// heartbeat that loses a race leaves its grant to the next. No Caller may be running.
func Check(callers []*Caller) error {
	var made, idle int
	var errs []error
	for _, c := range callers {
		made += c.made
		idle += c.idle
		errs = append(errs, c.err)
	}
	if made == 0 || idle > made/20 {
		errs = append(errs, fmt.Errorf("%d of %d operations did no work", idle, made))
	}
	return errors.Join(errs...)
}
