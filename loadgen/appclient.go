package loadgen

import (
	"fmt"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// appClient is what every client that runs applications has. It belongs to that client's goroutine.
type appClient struct {
	*World
	lastID   core.AppID
	notices  []core.Notice
	requests []core.Request
	prospect *prospect // nil until it has a gang
}

// newAppClient is for the client that is about to be added. Its index keeps its application ids apart from the others'.
func (w *World) newAppClient() appClient {
	const idBits = 48
	return appClient{World: w, lastID: core.AppID(len(w.clients)) << idBits}
}

func (*appClient) Role() kit.Role { return kit.RoleApplication }

// noApp is the id of an application that is not running.
const noApp core.AppID = 0

// submit returns noApp if the queue refuses the application. The name is for the journal.
func (c *appClient) submit(a *kit.Actor, now time.Duration, sub core.Submission, name string) core.AppID {
	c.lastID++
	sub.ID = c.lastID
	if err := c.scheduler.Submit(a, now, sub); err != nil {
		c.refusal.Store(new("a submission was refused: " + err.Error()))
		c.journal.refuse(name, sub.Queue, err.Error())
		return noApp
	}
	if c.journal != nil {
		c.journal.apps[sub.ID] = name
	}
	return sub.ID
}

// reserve reports whether a booking was admitted.
func (w *World) reserve(a *kit.Actor, now time.Duration, queue string, d plan.Definition) bool {
	return w.countBooking(d.ID, w.scheduler.Reserve(a, now, queue, d))
}

// countBooking takes a plan's answer, and reports whether that admits the booking.
func (w *World) countBooking(id plan.ID, answer error) bool {
	if answer != nil {
		w.rejected.Add(1)
		w.rejection.Store(new(fmt.Sprintf("reservation %s was rejected: %v", id, answer)))
		return false
	}
	w.admitted.Add(1)
	return true
}

// pollResult is what an application learns from one poll.
type pollResult struct {
	granted, completed, lost int64           // not counting the master
	master                   *core.Container // if it was granted
	latestEnd                time.Duration   // of what was granted
}

// collect reads an application's notices, and prepares requests for whatever was killed or lost.
func (c *appClient) collect(a *kit.Actor, now time.Duration, id core.AppID) (polled pollResult, err error) {
	c.notices = c.notices[:0]
	err = c.scheduler.Collect(a, id, &c.notices)
	for _, notice := range c.notices {
		request := notice.Container.Request()
		switch notice.Kind {
		case core.Granted:
			polled.latestEnd = max(polled.latestEnd, now+request.Launch.Run)
			if request.Master {
				polled.master = notice.Container
			} else {
				polled.granted++
			}
		case core.Marked:
			if !c.marked.Load() { // so that the callers do not fight over its cache line
				c.marked.Store(true)
			}
		case core.Completed:
			polled.completed++
		case core.Killed, core.Lost:
			if !request.Master {
				polled.lost++
			}
			again := *request
			again.Count, again.Launch.Asked = 1, now
			c.request(again)
		}
	}
	return polled, err
}

// request adds to the next call of ask, merging with the request before if only the count differs.
func (c *appClient) request(r core.Request) {
	if n := len(c.requests); n > 0 && len(r.Hosts) == 0 {
		last := &c.requests[n-1]
		if len(last.Hosts) == 0 && last.Size == r.Size && last.Priority == r.Priority && last.Launch == r.Launch && last.Master == r.Master {
			last.Count += r.Count
			return
		}
	}
	c.requests = append(c.requests, r)
}

func (c *appClient) ask(a *kit.Actor, id core.AppID) error {
	if len(c.requests) == 0 {
		return nil
	}
	err := c.scheduler.Ask(a, id, c.requests)
	c.requests = c.requests[:0]
	return err
}

func requestFor(t scenario.Task, now time.Duration) core.Request {
	return core.Request{
		Count: t.Count, Size: t.Size, Priority: t.Priority, Hosts: t.Hosts, Strict: t.Strict,
		Launch: core.Launch{Asked: now, Run: t.Run},
	}
}
