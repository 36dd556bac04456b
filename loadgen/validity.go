package loadgen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// Unfinished says what a trace or a burst was left waiting for, and why, or is empty. The load must be at rest.
func (w *World) Unfinished() string {
	what, why := w.unfinished()
	if what == "" {
		return ""
	}
	return why.explain(what)
}

func (w *World) unfinished() (what string, why *obstacle) {
	switch {
	case w.jobs != nil && w.jobs.stuck:
		return w.jobs.whyStuck()
	case w.burst != nil && w.burst.missing.Load() > 0:
		return fmt.Sprintf("%d asks of the burst were never granted", w.burst.missing.Load()), w.whyBurstIsUnfinished()
	}
	return "", nil
}

// Judge makes a sustained sample invalid if what the scenario exists to exercise did not happen.
// An overloaded one stays so: that is why it did not happen. The load must be at rest.
func (w *World) Judge(s *sample.Sample) {
	if slices.ContainsFunc(w.sc.Workloads, hasGangs) {
		s.Metrics[sample.GangsGivenUp] = float64(w.gangs.givenUp.Load())
	}
	w.recordFate(s)
	if s.Behind == sample.Placements && w.sc.Scheduler.Async != nil && w.sc.Scheduler.Async.Interval >= w.sc.Heartbeat {
		s.Reason += "; " + w.offerPace()
	}
	if s.Verdict != sample.Sustained {
		return
	}
	if what, why := w.missing(s); what != "" {
		s.Verdict, s.Reason, s.Retry = sample.Invalid, why.explain(what), why.flags
	}
}

// recordFate adds what became of the bookings and of preemption, whatever the scenario expects.
func (w *World) recordFate(s *sample.Sample) {
	if admitted, rejected := w.admitted.Load(), w.rejected.Load(); admitted+rejected > 0 {
		s.Metrics[sample.Admitted], s.Metrics[sample.Rejected] = float64(admitted), float64(rejected)
	}
	if latest := w.rejection.Load(); latest != nil {
		s.Rejection = *latest
	}
	if policy := w.sc.Scheduler.Preemption; policy != nil && !policy.ObserveOnly && s.Metrics[sample.Preemptions] == 0 {
		s.NoKill = w.obstacleToPreemption().cause
	}
}

// missing returns the first thing that should have happened and did not.
func (w *World) missing(s *sample.Sample) (what string, why *obstacle) {
	if what, why := w.unfinished(); what != "" {
		return what, why
	}
	if what, why := w.turnedAway(); what != "" {
		return what, why
	}
	const enoughActive = 0.9
	expects, active := w.sc.Expects, s.Metrics[sample.ActiveReservations]
	_, read := s.Metrics[sample.P99Report]
	switch b := w.reservationClient; {
	case expects.Grants && w.onlyGangsThatGaveUp():
		return "no gang ran", &obstacle{cause: *w.gangs.latestReason.Load(), edit: "make the gang smaller, or give it more room or more attempts"}
	case expects.Grants && s.Metrics[sample.Grants] == 0:
		return "no container was granted", w.whyNoGrant()
	case expects.Preemptions && s.Metrics[sample.Preemptions] == 0:
		return "no container was preempted", w.whyNoPreemption()
	case expects.Reads && !read:
		return "no report was read", w.whyNoRead()
	case expects.Churn && w.changes == 0:
		return "no node left, joined or changed size", w.whyNoChurn()
	case expects.Reservations && b != nil && (active < enoughActive*float64(b.settings.Active) || b.ranOut()):
		s.HarnessBound = b.crowded
		return fmt.Sprintf("%.0f of %d reservations were active", active, b.settings.Active), b.whyTooFew(active)
	case expects.Reservations && active == 0:
		return "no reservation was active", w.whyNoReservation()
	}
	return "", nil
}

// onlyGangsThatGaveUp reports whether all that was granted went to gangs, of which some gave up and none was ever whole.
func (w *World) onlyGangsThatGaveUp() bool {
	if w.gangs.givenUp.Load() == 0 || w.gangs.anyRan.Load() {
		return false
	}
	others := *w.sc
	others.Workloads = slices.DeleteFunc(slices.Clone(others.Workloads), hasGangs)
	return !asksForContainers(&others)
}

// turnedAway says which arrivals were not submitted. Another strategy might have been given them.
func (w *World) turnedAway() (what string, why *obstacle) {
	for _, b := range w.backlogs {
		if n := b.turnedAway.Load(); n > 0 {
			return fmt.Sprintf("%d applications of workload %s were turned away", n, b.workload.Name), &obstacle{
				cause: fmt.Sprintf("%d or more of its tasks were unfinished", b.workload.Arrivals.Backlog),
				edit:  "lower arrivals.rate, or raise arrivals.backlog",
			}
		}
	}
	return "", nil
}

// ranOut tells plans that cannot hold the number asked for from a passing dip below it.
func (b *reservationClient) ranOut() bool { return b.crowded && b.rejection != nil }

func (b *reservationClient) whyTooFew(active float64) *obstacle {
	switch {
	case b.crowded:
		return &obstacle{
			cause: "the plans are too small for a container each", edit: "add nodes, raise reservations.share or the plans' limits on a user",
			flags: []string{"--reservations", strconv.Itoa(max(1, int(active*b.settings.Share)))},
		}
	case b.rejection != nil:
		return &obstacle{cause: "the plan rejected some: " + b.rejection.Error(), edit: "lower reservations.share"}
	}
	step := slices.MaxFunc(b.plans, func(x, y bookedPlan) int { return cmp.Compare(x.step, y.step) }).step
	return &obstacle{
		cause: fmt.Sprintf("each lasts %v and takes effect only at a plan step, which comes every %v", b.duration, step),
		edit:  "lower plan.step, or raise reservations.duration",
	}
}
