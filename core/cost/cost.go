// Package cost gives the scheduler's operations a weight: how long each takes, and in which lock.
// The core says when a cost falls due, package kit when it is paid, and the runner how.
package cost

import (
	"slices"
	"time"

	"github.com/rmbench/rmbench/locking"
)

// Places lists where an operation's cost may be paid, the default first.
func Places(op locking.Op) []locking.Class {
	return append(slices.Clone(op.Info().Locks), locking.NoLock)
}

// Max bounds each part of a cost.
const Max = 10 * time.Second

// Cost is the weight of one operation.
type Cost struct {
	// CPU needs a core. Block does not. Each is more CPU, for every object visited.
	CPU, Block, Each time.Duration
	// By is more CPU, for each count of the operation. The curves add up.
	By    [locking.CountKinds]Curve
	Under locking.Class
}

// IsZero reports whether there is nothing to pay.
func (c Cost) IsZero() bool {
	for _, curve := range c.By {
		if !curve.isZero() {
			return false
		}
	}
	return c.CPU == 0 && c.Block == 0 && c.Each == 0
}

// Scaled multiplies the whole cost. It is false if a part then passes [Max]. A curve may, since it is cut off where it is read.
func (c Cost) Scaled(factor float64) (scaled Cost, ok bool) {
	c.CPU = times(c.CPU, factor)
	c.Block = times(c.Block, factor)
	c.Each = times(c.Each, factor)
	for count, curve := range c.By {
		c.By[count] = curve.scaled(factor)
	}
	return c, max(c.CPU, c.Block, c.Each) <= Max
}

// Flat is the cost without its growth: Each goes, and every curve stays at what it gives for a count of 1.
func (c Cost) Flat() Cost {
	c.Each = 0
	for count, curve := range c.By {
		c.By[count] = curve.flat()
	}
	return c
}

// Table has the cost of every operation.
type Table [locking.OpCount]Cost

// IsZero reports whether every operation is free.
func (t *Table) IsZero() bool {
	return !slices.ContainsFunc(t[:], func(c Cost) bool { return !c.IsZero() })
}

// Model is a table of costs, and where they came from.
type Model struct {
	Name, Description string
	Source            Source
	Table             Table
	// Collector is zero if there are no pauses.
	Collector Collector
	// Asleep makes a measured run pay CPU costs off the core, in place of cores that the machine lacks.
	Asleep bool
	// WakeUp and LockTransfer replace a forecast's own figures, where they are not nil.
	WakeUp, LockTransfer *time.Duration
}

// Collector is a garbage collector that stops every goroutine for Pause, each time that Every of CPU costs has been paid.
type Collector struct{ Pause, Every time.Duration }

// Amend notes that something has changed some of the costs, which are then no longer what was measured or fitted.
func (m *Model) Amend(by string) {
	if m.Name == "" || m.Name == by {
		m.Name = by
	} else {
		m.Name += ", changed by " + by
	}
	m.Source = Declared
}

// Source is how a model's figures were found.
type Source string

// The sources.
const (
	Declared  Source = "declared" // the user did not say
	Measured  Source = "measured"
	Published Source = "published"
	Fitted    Source = "fitted"
)
