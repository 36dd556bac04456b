package model

import "github.com/rmbench/rmbench/core"

// reservation is a booking that has a queue.
type reservation struct {
	booked, used amount
	maximum      limit
	apps         int
}

func (m *Model) changePlan(e *core.Event) error {
	q := m.byPath[e.Queue]
	if q == nil || q.config.Plan == nil {
		return broken(rulePlan, "reservation %s is in queue %s, which has no plan", e.Reservation, e.Queue)
	}
	switch {
	case e.Kind == core.Stepping:
		q.stepped = m.clock
		clear(q.admittedInStep)
		return nil
	case e.Kind == core.Admitted:
		q.admissions[e.Reservation]++
		q.admittedInStep[e.Reservation] = true
		return nil
	case q.admissions[e.Reservation] == 0:
		return broken(rulePlan, "reservation %s of queue %s was never admitted, or has ended", e.Reservation, q.path)
	case e.Kind == core.Booked:
		return m.book(q, e)
	}
	if r := q.reservations[e.Reservation]; r != nil && (r.apps > 0 || r.booked != amount{}) {
		return broken(rulePlan, "reservation %s of queue %s ends with %d applications and %v booked", e.Reservation, q.path, r.apps, r.booked)
	}
	delete(q.reservations, e.Reservation)
	// A deletion is heard of only at the next plan step, and any end only in its own hold of a step.
	// By then the name may have been admitted again.
	mayBeBack := e.Kind == core.Expired && e.Reason != "" || q.admittedInStep[e.Reservation]
	q.admissions[e.Reservation]--
	if !mayBeBack || q.admissions[e.Reservation] == 0 {
		delete(q.admissions, e.Reservation)
	}
	return nil
}

// book judges only growth: a plan whose cluster has shrunk is too full until its next step.
func (m *Model) book(q *queue, e *core.Event) error {
	r := q.reservations[e.Reservation]
	if r == nil {
		r = &reservation{}
		q.reservations[e.Reservation] = r
	}
	to := amountOf(e.Amount)
	grows := to.exceeds(r.booked)
	q.booked = q.booked.minus(r.booked).plus(to)
	r.booked = to
	if e.Fixed {
		r.maximum.set(m.clock, to)
	} else {
		r.maximum.set(m.clock, unlimited)
	}
	if !grows {
		return nil
	}
	cluster := amountOf(e.Cluster)
	if largest := m.cluster.past.raise(m.cluster.now, q.stepped); cluster.exceeds(largest) {
		return broken(rulePlan, "reservation %s counts on a cluster of %v, which has %v", e.Reservation, cluster, largest)
	}
	if capacity := q.guarantee(cluster); q.booked.exceeds(capacity) {
		return broken(rulePlan, "reservation %s brings the bookings of queue %s to %v, of %v", e.Reservation, q.path, q.booked, capacity)
	}
	return nil
}
