package loadgen

import (
	"time"

	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// stallDetector tells when load that runs until it is done never will be: nothing is running or to come, and no grant arrives.
type stallDetector struct {
	patience, poll time.Duration

	busyUntil time.Duration // the last moment at which something is known to happen
	polled    time.Duration
	quiet     time.Duration // since busyUntil
}

func newStallDetector(sc *scenario.Scenario) stallDetector {
	v := stallDetector{patience: 10 * max(sc.Heartbeat, sc.Poll), poll: sc.Poll}
	if async := sc.Scheduler.Async; async != nil {
		v.patience += 10 * async.Interval
	}
	if p := sc.Scheduler.Preemption; p != nil {
		v.patience += 8*p.Interval + 3*p.KillAfter // for an ask to become overdue, and its victims to be killed
	} else {
		v.patience += preempt.HoldPatience * sc.Heartbeat // for a hold to give way
	}
	return v
}

func (v *stallDetector) expect(at time.Duration) {
	if at > v.busyUntil {
		v.busyUntil, v.quiet = at, 0
	}
}

// givesUp is called at each poll. A gap between two counts as one poll at most,
// because while the process was stalled the scheduler could grant nothing either.
func (v *stallDetector) givesUp(now time.Duration) bool {
	v.quiet += min(max(now-max(v.polled, v.busyUntil), 0), v.poll)
	v.polled = now
	return v.quiet > v.patience
}
