package loadgen

import (
	"fmt"
	"math"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// Judge makes a sustained sample invalid if what the scenario exists to exercise did not happen. An overloaded one stays
// so: that is why it did not happen. Capped is how many heartbeats a bound on grants ended. The load must be at rest.
func (w *World) Judge(s *sample.Sample, capped int64) {
	end := w.ending()
	end.bound = end.pacingBound(capped, s.Duration)
	w.recordFate(s, end)
	if s.Verdict != sample.Sustained {
		return
	}
	if s.Conclude(w.missing(s, end)); s.Verdict == sample.Sustained {
		s.Cap = end.bound
	}
}

// recordFate adds what became of the gangs, the bookings and preemption, whatever the scenario expects.
func (w *World) recordFate(s *sample.Sample, end ending) {
	if slices.ContainsFunc(w.sc.Workloads, hasGangs) {
		s.Metrics[sample.GangsGivenUp] = float64(w.gangs.givenUp.Load())
	}
	if admitted, rejected := w.admitted.Load(), w.rejected.Load(); admitted+rejected > 0 {
		s.Metrics[sample.Admitted], s.Metrics[sample.Rejected] = float64(admitted), float64(rejected)
	}
	if latest := w.rejection.Load(); latest != nil {
		s.Rejection = *latest
	}
	if policy := w.sc.Scheduler.Preemption; policy != nil && !policy.ObserveOnly && s.Metrics[sample.Preemptions] == 0 {
		s.NoKill = end.ofPreemption().text
	}
}

// Unfinished says what a trace or a burst was left waiting for. It is zero if they are done. The load must be at rest.
func (w *World) Unfinished() sample.Why {
	switch {
	case w.jobs != nil && w.jobs.stuck:
		return sample.Why{Kind: sample.JobsStuck, Count: int64(w.jobs.unfinished), Lag: w.jobs.stallDetector.patience.Seconds(), Seen: w.jobs.waiting()}
	case w.burst != nil && w.burst.missing.Load() > 0:
		why := w.ending().ofBurst().as(sample.BurstUnfinished)
		why.Count = w.burst.missing.Load()
		return why
	}
	return sample.Why{}
}

// missing returns the first thing that should have happened and did not.
func (w *World) missing(s *sample.Sample, end ending) sample.Why {
	if why := w.Unfinished(); why.Kind != "" {
		return why
	}
	for _, b := range w.backlogs {
		if n := b.turnedAway.Load(); n > 0 { // another strategy might have been given them
			seen := fmt.Sprintf("%d or more of its tasks were unfinished (arrivals.backlog)", b.workload.Arrivals.Backlog)
			return sample.Why{Kind: sample.TurnedAway, Count: n, Name: b.workload.Name, Seen: seen}
		}
	}
	const enoughActive = 0.9
	expects, active := w.sc.Expects, s.Metrics[sample.ActiveReservations]
	_, read := s.Metrics[sample.P99Report]
	switch b := w.reservationClient; {
	case expects.Grants && w.onlyGangsThatGaveUp():
		return sample.Why{Kind: sample.NoGangRan, Seen: *w.gangs.latestReason.Load()}
	case expects.Grants && s.Metrics[sample.Grants] == 0:
		return end.ofGrants().as(sample.NoGrant)
	case expects.Preemptions && s.Metrics[sample.Preemptions] == 0:
		return end.ofPreemption().as(sample.NoPreemption)
	case expects.Reads && !read:
		return end.ofReads().as(sample.NoRead)
	case expects.Churn && w.changes == 0:
		return end.ofChurn().as(sample.NoChurn)
	case expects.Reservations && b != nil && (active < enoughActive*float64(b.settings.Active) || b.ranOut()):
		s.HarnessBound = b.crowded
		return sample.Why{Kind: sample.FewReservations, Count: int64(math.Round(active)), Of: int64(b.settings.Active), Seen: b.shortage()}
	case expects.Reservations && active == 0:
		return end.ofReservations().as(sample.NoReservation)
	}
	return sample.Why{}
}

// onlyGangsThatGaveUp reports whether all that was granted went to gangs, of which some gave up and none was ever whole.
func (w *World) onlyGangsThatGaveUp() bool {
	if w.gangs.givenUp.Load() == 0 || w.gangs.anyRan.Load() {
		return false
	}
	others := *w.sc
	others.Workloads = slices.DeleteFunc(slices.Clone(others.Workloads), hasGangs)
	return !others.AsksForContainers()
}

// ranOut tells plans that cannot hold the number asked for from a passing dip below it.
func (b *reservationClient) ranOut() bool { return b.crowded && b.rejection != nil }

func (b *reservationClient) shortage() string {
	switch {
	case b.crowded:
		return "the plans are too small for a container each; add nodes, or lower --reservations"
	case b.rejection != nil:
		return "the plan rejected some: " + b.rejection.Error()
	}
	return fmt.Sprintf("none was rejected, and each lasts %v", b.duration)
}
