package sample

import (
	"fmt"
	"time"

	"github.com/rmbench/rmbench/locking/kit"
)

// Verdict says whether the scheduler kept up.
type Verdict string

// The verdicts.
const (
	Sustained  Verdict = "sustained"
	Overloaded Verdict = "overloaded" // some backlog grows
	Invalid    Verdict = "invalid"    // what the scenario exists to exercise did not happen
)

// Kind is the kind of reason that a run has for not being sustained.
type Kind string

// The reasons for an overloaded run, and the fields of [Why] that each has.
const (
	Overflow          Kind = "overflow"          // the backlog of Role passed Of events
	EndedBehind       Kind = "ended-behind"      // Role ended Lag behind, with Count waiting; no more than Of are counted
	SearchersBehind   Kind = "searchers-behind"  // a node went unserved for Lag while Count asks waited; Limit is an interval no shorter than a heartbeat
	MissedHeartbeats  Kind = "missed-heartbeats" // Count of Of were coalesced
	LatePlanSteps     Kind = "late-plan-steps"   // reservations took effect Lag late, with a step of Limit
	SkippedPreemption Kind = "skipped-rounds"    // Count of Of were skipped
)

// The reasons for an invalid run. Each may have Seen and Window.
const (
	NoGrant         Kind = "no-grant"
	NoGangRan       Kind = "no-gang-ran"
	NoPreemption    Kind = "no-preemption"
	NoRead          Kind = "no-read"
	NoChurn         Kind = "no-churn"
	NoReservation   Kind = "no-reservation"
	FewReservations Kind = "few-reservations" // Count of Of were active
	TurnedAway      Kind = "turned-away"      // Count applications of the workload Name
	JobsStuck       Kind = "jobs-stuck"       // Count jobs of a trace got nothing for Lag
	BurstUnfinished Kind = "burst-unfinished" // Count asks were never granted
	OwnLock         Kind = "own-lock"         // a forecast met a lock of the type Name
)

// Why is the reason for a verdict. Its zero value is that of a sustained run. Times are in seconds.
type Why struct {
	Kind Kind `json:"kind"`
	// Role is that of a goroutine, by its name in package kit.
	Role  string  `json:"role,omitempty"`
	Name  string  `json:"name,omitempty"`
	Count int64   `json:"count,omitempty"`
	Of    int64   `json:"of,omitempty"`
	Lag   float64 `json:"lag,omitempty"`
	Limit float64 `json:"limit,omitempty"`
	// Seen is for people: the state in which an invalid run ended, or the setting that certainly made it so.
	Seen string `json:"seen,omitempty"`
	// Window is a longer one to try, where this one certainly closed too soon.
	Window time.Duration `json:"-"`
}

// Verdict follows from the kind.
func (w Why) Verdict() Verdict {
	switch w.Kind {
	case "":
		return Sustained
	case Overflow, EndedBehind, SearchersBehind, MissedHeartbeats, LatePlanSteps, SkippedPreemption:
		return Overloaded
	default:
		return Invalid
	}
}

// Conclude gives a sample its verdict.
func (s *Sample) Conclude(why Why) {
	s.Why, s.Verdict, s.Reason = why, why.Verdict(), why.String()
}

// reason adds a doubt that only a finished sample can have.
func (s *Sample) reason() string {
	if s.Verdict == Overloaded && s.Disturbed() {
		return fmt.Sprintf("%s; but other processes took %.1f of the cores, so repeat it on a quiet machine", s.Why, s.Metrics[OtherCPU])
	}
	return s.Why.String()
}

// String is a sentence without its capital and its full stop.
func (w Why) String() string {
	sentence := w.what()
	if w.Seen != "" {
		sentence += ": " + w.Seen
	}
	if w.Window > 0 {
		sentence += fmt.Sprintf("; run with --duration %v", w.Window)
	}
	return sentence
}

// servers name the goroutines that can fall behind.
var servers = map[string]string{
	kit.RoleDispatcher.String():  "the dispatcher",
	kit.RoleScheduler.String():   "a scheduler worker",
	kit.RoleCommitter.String():   "the committer",
	kit.RolePreemption.String():  "the preemption goroutine",
	kit.RoleApplication.String(): "the applications' calls",
	kit.RoleReader.String():      "the readers",
	kit.RoleReservation.String(): "the reservation client",
}

func (w Why) what() string {
	switch w.Kind {
	case Overflow:
		return fmt.Sprintf("the backlog of %s passed %d events, so the run was cut short", servers[w.Role], w.Of)
	case EndedBehind:
		sentence := fmt.Sprintf("%s ended %s behind, with %d waiting", servers[w.Role], Seconds(w.Lag), w.Count)
		if w.Count >= w.Of {
			sentence += ", and more that were not counted"
		}
		return sentence
	case SearchersBehind:
		sentence := fmt.Sprintf("the searchers fell behind, with %d containers asked for: for the last %s, a node had room for them whenever they came to it", w.Count, Seconds(w.Lag))
		if w.Limit > 0 {
			sentence += fmt.Sprintf("; a node is searched only every %s (scheduler.async.interval, or Hadoop's scheduling-interval-ms)", Exact(w.Limit))
		}
		return sentence
	case MissedHeartbeats:
		return fmt.Sprintf("the scheduler workers missed %d of %d heartbeats", w.Count, w.Of)
	case LatePlanSteps:
		return fmt.Sprintf("reservations took effect %s late, which is more than their plan's step of %s", Seconds(w.Lag), Seconds(w.Limit))
	case SkippedPreemption:
		return fmt.Sprintf("%d of %d preemption rounds were skipped", w.Count, w.Of)
	case NoGrant:
		return "no container was granted"
	case NoGangRan:
		return "no gang ran"
	case NoPreemption:
		return "no container was preempted"
	case NoRead:
		return "no report was read"
	case NoChurn:
		return "no node left, joined or changed size"
	case NoReservation:
		return "no reservation was active"
	case FewReservations:
		return fmt.Sprintf("%d of %d reservations were active", w.Count, w.Of)
	case TurnedAway:
		return fmt.Sprintf("%d applications of workload %s were turned away", w.Count, w.Name)
	case JobsStuck:
		return fmt.Sprintf("%d of the trace's jobs got no container for %s", w.Count, Exact(w.Lag))
	case BurstUnfinished:
		return fmt.Sprintf("%d asks of the burst were never granted", w.Count)
	case OwnLock:
		return fmt.Sprintf("a forecast does not run the code of %s, so it cannot tell how long that lock makes a goroutine wait; measure it", w.Name)
	}
	return string(w.Kind)
}
