package loadgen

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// Unfinished says what a trace or a burst was left waiting for, or is empty. The load must be at rest.
func (w *World) Unfinished() string {
	switch {
	case w.jobs != nil && w.jobs.stuck:
		return w.jobs.whyStuck()
	case w.burst != nil && w.burst.missing > 0:
		return fmt.Sprintf("%d asks of the burst were never granted", w.burst.missing)
	}
	return ""
}

// Judge makes a sustained sample invalid if what the scenario exists to exercise did not happen.
// An overloaded one stays so: that is why it did not happen.
func (w *World) Judge(s *sample.Sample) {
	if slices.ContainsFunc(w.sc.Workloads, hasGangs) {
		s.Metrics[sample.GangsGivenUp] = float64(w.gangs.givenUp.Load())
	}
	if s.Verdict != sample.Sustained {
		return
	}
	const enoughActive = 0.9
	expects, active := w.sc.Expects, s.Metrics[sample.ActiveReservations]
	_, read := s.Metrics[sample.P99Report]
	switch {
	case w.Unfinished() != "":
		s.Reason = w.Unfinished()
	case w.turnedAway() != "":
		s.Reason = w.turnedAway()
	case expects.Grants && s.Metrics[sample.Grants] == 0:
		s.Reason = "no container was granted"
	case expects.Preemptions && s.Metrics[sample.Preemptions] == 0:
		s.Reason = "no container was preempted"
	case expects.Reads && !read:
		s.Reason = "no report was read"
	case expects.Churn && w.changes == 0:
		s.Reason = "no node left, joined or changed size"
	case expects.Reservations && w.reservationClient != nil && (active < enoughActive*float64(w.sc.Reservations.Active) || w.reservationClient.ranOut()):
		s.Reason, s.HarnessBound = w.reservationClient.shortfall(active), w.reservationClient.crowded
	case expects.Reservations && active == 0:
		s.Reason = "no reservation was active"
	default:
		return
	}
	s.Verdict = sample.Invalid
}

// turnedAway says which arrivals were not submitted, or is empty. Another strategy might have been given them.
func (w *World) turnedAway() string {
	for _, b := range w.backlogs {
		if n := b.turnedAway.Load(); n > 0 {
			return fmt.Sprintf("%d applications of workload %s were turned away, with %d or more of its tasks unfinished: lower arrivals.rate, or raise arrivals.backlog",
				n, b.workload.Name, b.workload.Arrivals.Backlog)
		}
	}
	return ""
}

// ranOut tells plans that cannot hold the number asked for from a passing dip below it.
func (b *reservationClient) ranOut() bool { return b.crowded && b.rejection != nil }

func (b *reservationClient) shortfall(active float64) string {
	reason := fmt.Sprintf("%.0f of %d reservations were active", active, b.settings.Active)
	switch {
	case b.crowded:
		return reason + ": the plans are too small for a container each, so add nodes"
	case b.rejection != nil:
		return reason + ": " + b.rejection.Error()
	}
	return reason
}
