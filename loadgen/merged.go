package loadgen

import (
	"time"

	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/locking/kit"
)

// merged makes the calls of two clients on one goroutine, in order of time.
type merged struct {
	current, other dispatch.Client
	otherDue       time.Duration
}

func merge(a, b dispatch.Client) *merged { return &merged{a, b, b.Next()} }

func (m *merged) Role() kit.Role { return m.current.Role() }

func (m *merged) Next() time.Duration {
	due := m.current.Next()
	if m.otherDue < due {
		m.current, m.other = m.other, m.current
		due, m.otherDue = m.otherDue, due
	}
	return due
}

func (m *merged) Call(a *kit.Actor, now time.Duration, send func(dispatch.NodeEvent)) error {
	return m.current.Call(a, now, send)
}
