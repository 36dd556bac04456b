package sample

import "cmp"

// Station is a place where work waits for a goroutine. Printed words and units call it a queue, but in Go code a queue is a tenant's.
type Station string

// The stations.
const (
	Dispatcher Station = "dispatcher"
	Scheduler  Station = "scheduler"
	Preemption Station = "preemption"
	Placements Station = "placements" // under asynchronous scheduling: from when an ask could be placed to its commit
	Calls      Station = "calls"
	Reports    Station = "reports"
)

// Stations returns them all, in the order in which they are shown.
func Stations() []Station {
	return []Station{Dispatcher, Scheduler, Preemption, Placements, Calls, Reports}
}

var stationUnits = map[Station]Unit{
	Dispatcher: P99Lag, Scheduler: P99SchedLag, Preemption: P99PreemptLag,
	Placements: P99PlacementLag, Calls: P99Call, Reports: P99Report,
}

// P99 is the unit of the station's p99.
func (at Station) P99() Unit { return stationUnits[at] }

// Lag is how late one station was, and why. For calls and reports, lag lasts until they return.
type Lag struct {
	Curve    []Quantile `json:"lagCurve,omitempty"`
	Timeline []Slice    `json:"timeline,omitempty"`
	// Blame for preemption orders is that of the goroutine which applies them, with whatever else it does.
	Blame Blame `json:"blame,omitzero"`
}

// Of returns what is known of a station. A sample of the first release has only the dispatcher's, and the scheduler's blame.
func (s Sample) Of(at Station) Lag { return s.Lags[at] }

// Set is the reverse of Of. An empty Lag removes what was known.
func (s *Sample) Set(at Station, lag Lag) {
	if lag.Curve == nil && lag.Timeline == nil && lag.Blame.Total == 0 && lag.Blame.Parts == nil {
		delete(s.Lags, at)
		return
	}
	if s.Lags == nil {
		s.Lags = map[Station]Lag{}
	}
	s.Lags[at] = lag
}

// Worst returns the station with the highest p99, and that p99. The station is empty if nothing was measured.
func (s Sample) Worst() (worst Station, p99 float64) {
	for _, at := range Stations() {
		if value, ok := s.Metrics[at.P99()]; ok && (worst == "" || value > p99) {
			worst, p99 = at, value
		}
	}
	return worst, p99
}

// LateAfter is in seconds, and well above the stalls of a shared machine.
const LateAfter = 0.05

// MostCoalesced is the share of its heartbeats that a sustained run may miss.
const MostCoalesced = 0.25

// Derive fills in p99-worst-sec, Late and Reason, which follow from the other metrics and the verdict.
func (s *Sample) Derive() {
	if s.Why.Kind != "" {
		s.Reason = s.reason()
	}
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
