//go:build !linux

package machine

import "time"

// alarm has nothing to do where Go does not wait in epoll.
type alarm struct{}

func newAlarm() *alarm { return &alarm{} }

func (*alarm) set(time.Duration) {}

func (*alarm) close() {}
