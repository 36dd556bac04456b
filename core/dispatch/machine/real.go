package machine

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Real is Go's runtime. A sleeper serves one Run.
type Real struct {
	// Asleep pays CPU costs as if they were block.
	Asleep bool

	mu                sync.Mutex // guards alarms
	alarms            []*alarm
	declared, elapsed atomic.Int64 // of all block costs
}

// Run implements [Machine].
func (r *Real) Run(ctx context.Context, interrupt, main func()) {
	defer context.AfterFunc(ctx, interrupt)()
	main()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, a := range r.alarms {
		a.close()
	}
	r.alarms = nil
}

// Go implements [Machine].
func (*Real) Go(f func()) { go f() }

// Yield implements [Machine].
func (*Real) Yield() { runtime.Gosched() }

// NewSleeper implements [Machine].
func (r *Real) NewSleeper() Sleeper {
	return &sleeper{machine: r, timer: time.NewTimer(Forever), woken: make(chan struct{}, 1)}
}

func (r *Real) addAlarm() *alarm {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.alarms = append(r.alarms, newAlarm())
	return r.alarms[len(r.alarms)-1]
}

type sleeper struct {
	machine *Real
	timer   *time.Timer
	woken   chan struct{}
	alarm   *alarm // made for the first timed sleep
}

func (s *sleeper) Sleep(d time.Duration) {
	if d == Forever {
		<-s.woken
		return
	}
	// Under heavy load the next event is microseconds away. To sleep for just that would cost a system call an event.
	d = max(d, shortestSleep)
	if s.alarm == nil {
		s.alarm = s.machine.addAlarm()
	}
	s.timer.Reset(d)
	s.alarm.set(d)
	select {
	case <-s.timer.C:
	case <-s.woken:
	}
}

func (s *sleeper) Wake() {
	select {
	case s.woken <- struct{}{}:
	default:
	}
}
