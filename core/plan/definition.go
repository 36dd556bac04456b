// Package plan books a queue's capacity over time, as YARN's ReservationSystem
// does. It knows amounts, not nodes. Placement is greedy, from the deadline
// backwards, and never moves an accepted booking to make room for another.
package plan

import (
	"time"

	"github.com/rmbench/rmbench/core/resource"
)

// ID names a reservation.
type ID string

// Policy is the rules of one plan.
type Policy struct {
	// Step is the plan's unit of time.
	Step time.Duration
	// InstantShare bounds one user's bookings at any instant, as a fraction of the plan; 1 is no limit.
	InstantShare float64
	// AverageShare bounds their mean over any Window; 1 is no limit.
	AverageShare float64
	Window       time.Duration
}

// Order says which of a reservation's stages must be placed, and when.
type Order uint8

// The orders of YARN's reservation language.
const (
	All          Order = iota // every stage, at any time
	Any                       // one stage
	InOrder                   // every stage, each after the one before
	InOrderNoGap              // every stage, each exactly as the one before ends
)

// Stage is Count containers of one Size for a Duration, placed Group at a time. Files and messages call a group a gang, as Hadoop does.
type Stage struct {
	Count, Group int64
	Size         resource.Amount
	Duration     time.Duration
}

// Definition is a request for capacity between Arrival and Deadline.
type Definition struct {
	ID                ID
	User              string
	Arrival, Deadline time.Duration
	Order             Order
	Stages            []Stage
}

// ChangeKind is what became of a reservation.
type ChangeKind uint8

// The kinds of change. All but Resized end the reservation.
const (
	Resized ChangeKind = iota // its amount is now Change.Amount, which may be zero between stages
	Expired                   // its last stage has ended
	Deleted                   // its owner gave it up
	Dropped                   // the plan shrank and no longer holds it
)

// Change is what the plan follower must do to one reservation's queue.
type Change struct {
	ID     ID
	Kind   ChangeKind
	Amount resource.Amount
	// Fixed says that the reservation has groups, so its queue may not grow past Amount.
	Fixed bool
}
