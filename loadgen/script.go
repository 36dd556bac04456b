package loadgen

import (
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// script plays a scenario's events, and polls for the applications that they submit.
type script struct {
	appClient
	events []scenario.Event // still to come
	apps   map[string]core.AppID
	polls  fifo[string]

	// The next call is this event or, if it is nil, a poll for this application.
	due    time.Duration
	event  *scenario.Event
	polled string
}

func newScript(w *World) *script {
	return &script{appClient: w.newAppClient(), events: w.sc.Events, apps: map[string]core.AppID{}}
}

func (s *script) Next() time.Duration {
	for len(s.events) == 0 || s.sc.Warmup+s.events[0].At > s.polls.due() {
		s.due = s.polls.due()
		if s.due == dispatch.Never {
			return s.due
		}
		s.event, s.polled = nil, s.polls.pop()
		if s.apps[s.polled] != noApp {
			s.polls.push(s.due+s.sc.Poll, s.polled)
			return s.due
		}
	}
	s.event, s.events = &s.events[0], s.events[1:]
	s.due = s.sc.Warmup + s.event.At
	return s.due
}

func (s *script) Call(a *kit.Actor, now time.Duration, send func(dispatch.NodeEvent)) error {
	e := s.event
	if e == nil {
		if _, err := s.collect(a, now, s.apps[s.polled]); err != nil {
			return err
		}
		return s.ask(a, s.apps[s.polled])
	}
	size := &dispatch.NodeSize{Capacity: e.Amount, Grace: e.Grace}
	// A rejected booking is an outcome, which the journal shows, and not a failure.
	switch e.Kind {
	case scenario.Reserve:
		s.reserve(a, now, e.Queue, s.afterWarmup(e.Reservation))
	case scenario.Rebook:
		s.countBooking(e.Reservation.ID, s.scheduler.Rebook(a, now, e.Queue, s.afterWarmup(e.Reservation)))
	case scenario.Unreserve:
		_ = s.scheduler.Unreserve(a, e.Queue, e.Reservation.ID)
	case scenario.Resize:
		send(dispatch.NodeEvent{Due: s.due, Op: locking.OpResize, Node: e.Node, Size: size})
	case scenario.Join:
		send(dispatch.NodeEvent{Due: s.due, Op: locking.OpJoin, Node: e.Node, Size: size})
	case scenario.Remove:
		send(dispatch.NodeEvent{Due: s.due, Op: locking.OpRemove, Node: e.Node})
	case scenario.Submit:
		sub := core.Submission{Queue: e.Queue, User: e.User, Reservation: e.Reservation.ID, Master: e.Amount}
		s.apps[e.App] = s.submit(a, now, sub, e.App)
		s.polls.push(s.due+s.sc.Poll, e.App)
	default:
		return s.act(a, now, e)
	}
	return nil
}

// act makes an application's own call, unless its queue refused it.
func (s *script) act(a *kit.Actor, now time.Duration, e *scenario.Event) error {
	id := s.apps[e.App]
	switch {
	case id == noApp:
		return nil
	case e.Kind == scenario.Ask:
		s.request(requestFor(e.Task, now))
		return s.ask(a, id)
	case e.Kind == scenario.Withdraw:
		return s.scheduler.Withdraw(a, id)
	case e.Kind == scenario.Release:
		return s.scheduler.Release(a, id, e.Task.Count)
	}
	delete(s.apps, e.App)
	return s.scheduler.Finish(a, id)
}

func (w *World) afterWarmup(d plan.Definition) plan.Definition {
	d.Arrival, d.Deadline = d.Arrival+w.sc.Warmup, d.Deadline+w.sc.Warmup
	return d
}
