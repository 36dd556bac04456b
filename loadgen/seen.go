package loadgen

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// seen is a fact about a run in which something did not happen. It names a setting only if that setting rules the thing
// out, or is a limit that the run was found at. A likely cause is left to the reader, who knows the load.
type seen struct {
	text string
	// window is a longer one, if this one closed before the thing was due.
	window time.Duration
}

func saw(format string, args ...any) seen { return seen{text: fmt.Sprintf(format, args...)} }

func (s seen) as(kind sample.Kind) sample.Why {
	return sample.Why{Kind: kind, Seen: s.text, Window: s.window}
}

// ending is a world at rest, with the queues as the run left them.
type ending struct {
	*World
	queues map[string]core.Status
	// bound names the bound on each heartbeat's grants, if that set the pace.
	bound string
}

func (w *World) ending() ending {
	end := ending{World: w, queues: map[string]core.Status{}}
	if s, ok := w.scheduler.(*core.Scheduler); ok {
		for _, q := range s.Totals().Queues {
			end.queues[q.Queue] = q
		}
	}
	return end
}

// closes is when the window closes, counted from time zero.
func (e ending) closes() time.Duration { return e.End() - e.sc.Warmup }

// tooSoon is a window that should have been open until some time after time zero. It proposes one at least twice as long.
func (e ending) tooSoon(until time.Duration, format string, args ...any) seen {
	window := min(max(until-e.sc.LeadIn, 2*e.sc.Duration), scenario.MaxTime)
	unit := time.Second
	if window < time.Second {
		unit = time.Millisecond
	}
	return seen{fmt.Sprintf(format, args...), (window + unit - 1) / unit * unit}
}

// outsideWindow finds scripted events of some kinds, none of which is in the window. Their effect takes up to the delay.
func (e ending) outsideWindow(what string, delay time.Duration, kinds ...scenario.EventKind) (s seen) {
	for _, event := range e.sc.Events {
		switch {
		case !slices.Contains(kinds, event.Kind):
		case event.At < e.sc.LeadIn:
			s = saw("the last %s is in the lead-in", what)
		case event.At < e.closes():
			return seen{}
		default:
			return e.tooSoon(event.At+delay+e.sc.Heartbeat, "the next %s is at %v, and the window closes at %v", what, event.At, e.closes())
		}
	}
	return s
}

func (e ending) tooRare(section string, rate float64) seen {
	gap := saturate(float64(time.Second) / rate)
	return e.tooSoon(e.sc.LeadIn+2*gap, "at the rate of %s one is due only every %v", section, gap.Round(time.Microsecond))
}

func (e ending) ofReads() seen {
	if r := e.sc.Readers; r.Rate() > 0 {
		return e.tooRare("readers", max(r.QueueReports, r.QueueSummaries, r.ClusterReports))
	}
	return saw("the scenario has no rate under readers")
}

func (e ending) ofChurn() seen {
	if c := e.sc.Churn; c.Rate() > 0 {
		return e.tooRare("churn", max(c.Removals, c.Resizes))
	}
	return cmp.Or(e.outsideWindow("change of a node", 0, scenario.Resize, scenario.Remove, scenario.Join), saw("the scenario has no rate under churn"))
}

func (e ending) ofReservations() seen {
	if rejection := e.rejection.Load(); rejection != nil {
		return seen{text: *rejection}
	}
	var latest time.Duration
	for _, event := range e.sc.Events {
		latest = max(latest, event.Reservation.Deadline)
	}
	for _, job := range e.sc.Jobs {
		if job.Reservation != nil {
			latest = max(latest, job.Reservation.Deadline)
		}
	}
	switch {
	case latest == 0:
		return saw("the scenario has neither a reservations section nor a reserve event")
	case latest > e.closes():
		return e.tooSoon(latest, "each is placed as late as its deadline allows, and the window closes at %v", e.closes())
	}
	return saw("%d were admitted, and none was rejected", e.admitted.Load())
}

func (e ending) ofGrants() seen {
	sc := e.sc
	if !sc.AsksForContainers() {
		return saw("the scenario has neither workloads nor an ask event")
	}
	if refusal := e.refusal.Load(); refusal != nil && e.pending() == 0 {
		return seen{text: *refusal}
	}
	if late := e.outsideWindow("ask", 0, scenario.Ask); late.text != "" && e.pending() == 0 {
		return late
	}
	if len(sc.Jobs) > 0 && sc.Jobs[0].Start >= e.closes() {
		return e.tooSoon(sc.Jobs[0].Start+2*e.offerPeriod(), "the first job starts at %v", sc.Jobs[0].Start)
	}
	if cycle := sc.Poll + e.offerPeriod(); len(sc.Workloads) > 0 && sc.Duration > 0 && sc.Duration < cycle {
		return e.tooSoon(sc.LeadIn+2*cycle, "the window of %v is shorter than a poll and an offer, since an application polls every %v, and a node is offered every %v",
			sc.Duration, sc.Poll, e.offerPeriod())
	}
	return e.state()
}

func (e ending) ofBurst() seen {
	if refusal := e.refusal.Load(); refusal != nil {
		return seen{text: *refusal}
	}
	if e.limitReached() == "" && !e.burst.stalled.Load() && e.sc.Duration > 0 {
		return e.tooSoon(max(10*e.sc.Duration, time.Minute), "its duration of %v ran out", e.sc.Duration)
	}
	return e.state()
}

// offerPeriod is the time between two offers of one node.
func (e ending) offerPeriod() time.Duration {
	if async := e.sc.Scheduler.Async; async != nil {
		return async.Interval
	}
	return e.sc.Heartbeat
}

// pending counts the containers that were still asked for.
func (e ending) pending() (count int64) {
	for _, leaf := range e.sc.Leaves() {
		count += e.queues[leaf.Path].Pending
	}
	return count
}

// state reads like "at the end 4 containers were asked for, and root.a had reached its maximum of 2048 MiB".
func (e ending) state() seen {
	root := e.queues["root"]
	use := fmt.Sprintf("%.0f%% of the cluster was in use", 100*e.sc.Counted(root.Used).Share(root.Guarantee))
	if e.pending() == 0 {
		return saw("at the end nothing was asked for, and %s", use)
	}
	s := saw("at the end %d containers were asked for, and %s", e.pending(), cmp.Or(e.limitReached(), use))
	if e.bound != "" {
		s.text += "; grants were held to " + e.bound
	}
	return s
}

// limitReached finds a leaf with pending asks in which not even the load's smallest container could start.
func (e ending) limitReached() string {
	size := e.sc.Smallest()
	limits := e.sc.Scheduler.Limits(e.queues["root"].Guarantee, size)
	for _, leaf := range e.sc.Leaves() {
		if e.queues[leaf.Path].Pending == 0 {
			continue
		}
		for _, path := range fromRoot(leaf.Path) {
			switch most := limits[path].Maximum; {
			case e.queues[path].Used.Add(size).Fits(most):
			case path == "root":
				return fmt.Sprintf("the cluster's %s were in use", scenario.SizeText(most))
			default:
				return fmt.Sprintf("%s had reached its maximum of %s", path, scenario.SizeText(most))
			}
		}
		if most := limits[leaf.Path].User; !e.queues[leaf.Path].Used.Fits(most) && e.hasOneUser(leaf.Path) {
			return fmt.Sprintf("the user of %s had reached the user limit of %s (user-limit-factor)", leaf.Path, scenario.SizeText(most))
		}
	}
	return ""
}

func (e ending) hasOneUser(leaf string) bool {
	users := map[string]bool{}
	for _, workload := range e.sc.Workloads {
		if slices.Contains(workload.Queues, leaf) {
			users[userName(0)], users[userName(min(1, workload.Users-1))] = true, true
		}
	}
	for _, event := range e.sc.Events {
		if event.Kind == scenario.Submit && event.Queue == leaf {
			users[event.User] = true
		}
	}
	for _, job := range e.sc.Jobs {
		if job.Queue == leaf {
			users[job.User] = true
		}
	}
	return len(users) <= 1
}
