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

// Cost is the weight of one operation.
type Cost struct {
	// CPU needs a core. Block does not. Each is more CPU, for every object visited.
	CPU, Block, Each time.Duration
	Under            locking.Class
}

// IsZero reports whether there is nothing to pay.
func (c Cost) IsZero() bool { return c.CPU == 0 && c.Block == 0 && c.Each == 0 }

// Table has the cost of every operation.
type Table [locking.OpCount]Cost

// Set replaces one cost's CPU. A cost that is new goes under its default lock.
func (t *Table) Set(op locking.Op, cpu time.Duration) {
	if t[op].IsZero() {
		t[op].Under = Places(op)[0]
	}
	t[op].CPU = cpu
}

// IsZero reports whether every operation is free.
func (t *Table) IsZero() bool {
	return !slices.ContainsFunc(t[:], func(c Cost) bool { return !c.IsZero() })
}

// Model is a table of costs, and where they came from.
type Model struct {
	Name, Description string
	Source            Source
	Table             Table
	// Asleep makes a measured run pay CPU costs off the core, in place of cores that the machine lacks.
	Asleep bool
	// WakeUp and LockTransfer replace a forecast's own figures, where they are not nil.
	WakeUp, LockTransfer *time.Duration
}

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
