package sample

import "cmp"

// Queue is a place where work waits for a goroutine. The scheduler's own tree of queues is another matter.
type Queue string

// The queues.
const (
	Dispatcher Queue = "dispatcher"
	Scheduler  Queue = "scheduler"
	Preemption Queue = "preemption"
	Placements Queue = "placements" // under asynchronous scheduling: from when an ask could be placed to its commit
	Calls      Queue = "calls"
	Reports    Queue = "reports"
)

// Queues returns them all, in the order in which they are shown.
func Queues() []Queue { return []Queue{Dispatcher, Scheduler, Preemption, Placements, Calls, Reports} }

var queueUnits = map[Queue]Unit{
	Dispatcher: P99Lag, Scheduler: P99SchedLag, Preemption: P99PreemptLag,
	Placements: P99PlacementLag, Calls: P99Call, Reports: P99Report,
}

// P99 is the unit of the queue's p99.
func (q Queue) P99() Unit { return queueUnits[q] }

// QueueLag is how late one queue was, and why. For calls and reports, lag lasts until they return.
type QueueLag struct {
	Curve    []Quantile `json:"lagCurve,omitempty"`
	Timeline []Slice    `json:"timeline,omitempty"`
	// Blame for preemption orders is that of the goroutine which applies them, with whatever else it does.
	Blame Blame `json:"blame,omitzero"`
}

// Of returns what is known of a queue. A stored sample may have only the dispatcher's, and the scheduler's blame.
func (s Sample) Of(q Queue) QueueLag {
	lag := s.Queues[q]
	switch q {
	case Dispatcher:
		return QueueLag{s.LagCurve, s.Timeline, s.DispatcherLag}
	case Scheduler:
		lag.Blame = s.SchedulerLag
	}
	return lag
}

// Set is the reverse of Of. Queues must not be nil.
func (s *Sample) Set(q Queue, lag QueueLag) {
	switch q {
	case Dispatcher:
		s.LagCurve, s.Timeline, s.DispatcherLag = lag.Curve, lag.Timeline, lag.Blame
		return
	case Scheduler:
		s.SchedulerLag, lag.Blame = lag.Blame, Blame{}
	}
	s.Queues[q] = lag
}

// Worst returns the queue with the highest p99, and that p99. The queue is empty if nothing was measured.
func (s Sample) Worst() (worst Queue, p99 float64) {
	for _, q := range Queues() {
		if value, ok := s.Metrics[q.P99()]; ok && (worst == "" || value > p99) {
			worst, p99 = q, value
		}
	}
	return worst, p99
}

// LateAfter is in seconds, and well above the stalls of a shared machine.
const LateAfter = 0.05

// MostCoalesced is the share of its heartbeats that a sustained run may miss.
const MostCoalesced = 0.25

// Derive fills in p99-worst-sec and Late, which follow from the other metrics and the verdict.
func (s *Sample) Derive() {
	if worst, p99 := s.Worst(); worst != "" {
		s.Metrics[P99Worst] = p99
		if events, ok := s.Events[worst.P99()]; ok {
			s.Events[P99Worst] = events
		}
		s.Late = s.Verdict == Sustained && (!s.ClosedLoop || s.MaxLag > 0) && p99 > cmp.Or(s.MaxLag, LateAfter)
	}
}

// HasSlowPlanStep reports whether reservations took effect over a further step late.
func (s Sample) HasSlowPlanStep() bool { return s.Metrics[P99PlanLag] > s.PlanStep }

// Disturbed reports whether other processes took over an eighth of the cores that the run could use.
func (s Sample) Disturbed() bool { return s.Metrics[OtherCPU] > float64(max(s.Procs, 1))/8 }
