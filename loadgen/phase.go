package loadgen

import "time"

// Nothing lines up a real cluster's timers, so under generated load each takes its phase from the seed.
// A script is written against whole intervals, and keeps them.

// phaseStream is the stream of chance for one timer's phase.
type phaseStream uint64

const (
	roundPhase phaseStream = 1<<33 + iota
	planPhase
	queueReportPhase
	queueSummaryPhase
	clusterReportPhase
)

// phase is a fraction of a timer's period.
func (w *World) phase(of phaseStream) float64 {
	if !w.isGenerated() || len(w.sc.Events) > 0 {
		return 0
	}
	return w.random(uint64(of)).Float64()
}

// Rounds returns the time of the first preemption round, and the time between two. Both are zero without preemption.
func (w *World) Rounds() (first, every time.Duration) {
	policy := w.sc.Scheduler.Preemption
	switch {
	case policy == nil:
		return 0, 0
	case w.sc.FixedRounds:
		return w.sc.Warmup, policy.Interval
	}
	return w.sc.Warmup + time.Duration(w.phase(roundPhase)*float64(policy.Interval)), policy.Interval
}

// PlanPhase is how much sooner than a whole step the second plan step follows the first.
func (w *World) PlanPhase() time.Duration {
	return time.Duration(w.phase(planPhase) * float64(w.scheduler.PlanStep()))
}
