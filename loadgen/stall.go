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
	d := stallDetector{patience: 10 * max(sc.Heartbeat, sc.Poll), poll: sc.Poll}
	if async := sc.Scheduler.Async; async != nil {
		d.patience += 10 * async.Interval
	}
	if p := sc.Scheduler.Preemption; p != nil {
		d.patience += 8*p.Interval + 3*p.KillAfter // for an ask to become overdue, and its victims to be killed
	} else {
		d.patience += preempt.HoldPatience * sc.Heartbeat // for a hold to give way
	}
	return d
}

func (d *stallDetector) expect(at time.Duration) {
	if at > d.busyUntil {
		d.busyUntil, d.quiet = at, 0
	}
}

// givesUp is called at each poll. A gap between two counts as one poll at most,
// because while the process was stalled the scheduler could grant nothing either.
func (d *stallDetector) givesUp(now time.Duration) bool {
	d.quiet += min(max(now-max(d.polled, d.busyUntil), 0), d.poll)
	d.polled = now
	return d.quiet > d.patience
}
