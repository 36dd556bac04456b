package model

import "github.com/rmbench/rmbench/core"

type app struct {
	queue       *queue
	user        *user
	reservation *reservation   // or nil
	asks        map[int64]*ask // those with something pending or held
	asked       int64
	running     int64
	used        amount
}

type ask struct {
	app            *app
	serial         int64
	size           amount
	only           []core.NodeID
	pending, holds int64
}

func (k *ask) forgetIfDone() {
	if k.pending == 0 && k.holds == 0 {
		delete(k.app.asks, k.serial)
	}
}

func (m *Model) askOf(e *core.Event) *ask {
	if a := m.apps[e.App]; a != nil {
		return a.asks[e.Ask]
	}
	return nil
}

func (m *Model) submit(e *core.Event) error {
	q := m.byPath[e.Queue]
	switch {
	case m.apps[e.App] != nil:
		return broken(ruleLifecycle, "application %d is submitted twice", e.App)
	case q == nil || len(q.children) > 0 || q.config.Stopped:
		return broken(ruleLifecycle, "application %d enters queue %s, which is not a running leaf", e.App, e.Queue)
	case e.Reservation != "" && q.reservations[e.Reservation] == nil:
		return broken(rulePlan, "application %d enters reservation %s, which queue %s has not booked", e.App, e.Reservation, e.Queue)
	}
	a := &app{queue: q, user: q.addApp(e.User), reservation: q.reservations[e.Reservation], asks: map[int64]*ask{}}
	if a.reservation != nil {
		a.reservation.apps++
	}
	m.apps[e.App] = a
	return nil
}

func (m *Model) changeApp(e *core.Event) error {
	a := m.apps[e.App]
	if a == nil {
		return broken(ruleLifecycle, "application %d acts, but was never submitted or has finished", e.App)
	}
	switch e.Kind {
	case core.Asked:
		if e.Ask <= a.asked {
			return broken(ruleServed, "application %d makes ask %d after ask %d", e.App, e.Ask, a.asked)
		}
		a.asked = e.Ask
		a.asks[e.Ask] = &ask{app: a, serial: e.Ask, size: amountOf(e.Amount), only: e.Only, pending: e.Count}
		a.queue.pending += e.Count
	case core.Withdrawn:
		k := a.asks[e.Ask]
		if k == nil || k.pending != e.Count {
			return broken(ruleServed, "ask %d of application %d is withdrawn with %d pending, which its grants do not leave", e.Ask, e.App, e.Count)
		}
		a.queue.pending -= k.pending
		k.pending = 0
		k.forgetIfDone()
	case core.Finished:
		if a.running > 0 || len(a.asks) > 0 {
			return broken(ruleLifecycle, "application %d finishes with %d containers and %d asks", e.App, a.running, len(a.asks))
		}
		a.leaveReservation()
		a.queue.removeApp(a.user)
		delete(m.apps, e.App)
	case core.Moved:
		a.leaveReservation()
	}
	return nil
}

func (a *app) leaveReservation() {
	if r := a.reservation; r != nil {
		r.used = r.used.minus(a.used)
		r.apps--
		a.reservation = nil
	}
}

// count adds containers, which together have this size, to the application, its user and its queues.
func (a *app) count(containers int64, size amount) {
	a.running += containers
	a.used = a.used.plus(size)
	a.queue.running += containers
	a.user.used = a.user.used.plus(size)
	if r := a.reservation; r != nil {
		r.used = r.used.plus(size)
	}
	for q := a.queue; q != nil; q = q.parent {
		q.used = q.used.plus(size)
	}
}
