package loadgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// obstacle is what kept something from happening in a run, and what to do next: edit a file, or run with other flags.
// This file finds it from the settings and from the state in which the run ended. Nil is none.
type obstacle struct {
	cause, edit string
	flags       []string
}

func (o *obstacle) explain(what string) string {
	var remedies []string
	if o.edit != "" {
		remedies = append(remedies, o.edit)
	}
	if o.flags != nil {
		remedies = append(remedies, "run with "+strings.Join(o.flags, " "))
	}
	return fmt.Sprintf("%s, because %s; %s", what, o.cause, strings.Join(remedies, ", or "))
}

// lasting gives the flag for a window that is open until some time after time zero, and is at least twice as long as this one.
func (w *World) lasting(until time.Duration) []string {
	window := min(max(until-w.sc.LeadIn, 2*w.sc.Duration), scenario.MaxTime)
	unit := time.Second
	if window < time.Second {
		unit = time.Millisecond
	}
	return []string{"--duration", ((window + unit - 1) / unit * unit).String()}
}

// closes is when the window closes, counted from time zero.
func (w *World) closes() time.Duration { return w.End() - w.sc.Warmup }

func absent(what, section, expectation string) *obstacle {
	return &obstacle{cause: "the scenario has no " + what, edit: fmt.Sprintf("add %s, or take %s out of expects", section, expectation)}
}

// outsideWindow explains scripted events of some kinds, none of which is in the window with a delay to spare.
func (w *World) outsideWindow(what string, delay time.Duration, kinds ...scenario.EventKind) (o *obstacle) {
	for _, e := range w.sc.Events {
		switch {
		case !slices.Contains(kinds, e.Kind):
		case e.At+delay < w.sc.LeadIn:
			o = &obstacle{cause: "the last " + what + " is in the lead-in", edit: "shorten lead-in"}
		case e.At+delay < w.closes():
			return nil
		default:
			cause := fmt.Sprintf("the next %s is at %v, and the window closes at %v", what, e.At, w.closes())
			return &obstacle{cause: cause, flags: w.lasting(e.At + delay + w.sc.Heartbeat)}
		}
	}
	return o
}

func (w *World) tooRare(section string, rate float64) *obstacle {
	gap := saturate(float64(time.Second) / rate)
	return &obstacle{
		cause: fmt.Sprintf("at the rate of %s one is due only every %v", section, gap.Round(time.Microsecond)),
		edit:  "raise that rate", flags: w.lasting(w.sc.LeadIn + 2*gap),
	}
}

func (w *World) whyNoRead() *obstacle {
	if r := w.sc.Readers; r.Rate() > 0 {
		return w.tooRare("readers", max(r.QueueReports, r.QueueSummaries, r.ClusterReports))
	}
	return absent("readers", "a rate under readers", "reads")
}

func (w *World) whyNoChurn() *obstacle {
	if c := w.sc.Churn; c.Rate() > 0 {
		return w.tooRare("churn", max(c.Removals, c.Resizes))
	}
	return cmp.Or(w.outsideWindow("change of a node", 0, scenario.Resize, scenario.Remove, scenario.Join), absent("churn", "a rate under churn", "churn"))
}

func (w *World) whyNoReservation() *obstacle {
	if rejection := w.rejection.Load(); rejection != nil {
		return &obstacle{cause: *rejection, edit: "change that reservation or its queue"}
	}
	var latest time.Duration
	for _, e := range w.sc.Events {
		latest = max(latest, e.Reservation.Deadline)
	}
	for _, job := range w.sc.Jobs {
		if job.Reservation != nil {
			latest = max(latest, job.Reservation.Deadline)
		}
	}
	switch {
	case latest == 0:
		return absent("reservations", "a reservations section or a reserve event", "reservations")
	case latest > w.closes():
		return &obstacle{cause: fmt.Sprintf("each is placed as late as its deadline allows, and the window closes at %v", w.closes()), flags: w.lasting(latest)}
	}
	return &obstacle{cause: "each had ended or been deleted by the window's first plan step after it began", edit: "make one last longer, or lower plan.step"}
}

func (w *World) whyNoGrant() *obstacle {
	sc, queues := w.sc, w.queuesAtRest()
	if !asksForContainers(sc) {
		return absent("load that asks for containers", "workloads or an ask event", "grants")
	}
	if cycle := sc.Poll + w.offerPeriod(); len(sc.Workloads) > 0 && sc.Duration > 0 && sc.Duration < cycle {
		cause := fmt.Sprintf("the window of %v is shorter than a poll and an offer: an application polls every %v, and %s", sc.Duration, sc.Poll, w.offerPace())
		return &obstacle{cause: cause, flags: w.lasting(sc.LeadIn + 2*cycle)}
	}
	if o := w.whyAsksWait(queues); o != nil {
		return o
	}
	if refusal := w.refusal.Load(); refusal != nil {
		return &obstacle{cause: *refusal, edit: "set its state to running, or use another queue"}
	}
	if o := w.outsideWindow("ask", 0, scenario.Ask); o != nil {
		return o
	}
	if len(sc.Jobs) > 0 && sc.Jobs[0].Start >= w.closes() {
		return &obstacle{cause: fmt.Sprintf("the first job starts at %v", sc.Jobs[0].Start), flags: w.lasting(sc.Jobs[0].Start + 2*w.offerPeriod())}
	}
	if len(sc.Workloads) == 0 {
		return &obstacle{cause: "every ask was met before the window, or withdrawn before a node was offered", edit: "add load that goes on asking"}
	}
	soonest := slices.MinFunc(sc.Workloads, func(a, b scenario.Workload) int { return cmp.Compare(nextAsk(a), nextAsk(b)) })
	return &obstacle{
		cause: fmt.Sprintf("nothing was asked for: workload %s asks only about every %v, at a poll every %v", soonest.Name, nextAsk(soonest), sc.Poll),
		edit:  "shorten its run or lifetime", flags: w.lasting(sc.LeadIn + 2*(nextAsk(soonest)+sc.Poll+w.offerPeriod())),
	}
}

// nextAsk is about how long a workload that has all it wants goes without asking.
func nextAsk(w scenario.Workload) time.Duration {
	if w.Arrivals != nil {
		return saturate(float64(time.Second) / w.Arrivals.Rate)
	}
	return min(w.Run, max(w.Lifetime, w.Every))
}

func (w *World) whyBurstIsUnfinished() *obstacle {
	if refusal := w.refusal.Load(); refusal != nil {
		return &obstacle{cause: *refusal, edit: "take it out of burst.queues"}
	}
	const edit = "lower burst.asks-per-node or the size of its asks"
	if o := w.limitReached(w.queuesAtRest()); o != nil {
		return &obstacle{cause: o.cause, edit: edit}
	}
	if !w.burst.stalled.Load() && w.sc.Duration > 0 {
		return &obstacle{cause: fmt.Sprintf("its duration of %v ran out", w.sc.Duration), flags: w.lasting(max(10*w.sc.Duration, time.Minute))}
	}
	return &obstacle{cause: "no node has room for another", edit: edit}
}

// queuesAtRest are the queues as the run left them, by path.
func (w *World) queuesAtRest() map[string]core.Status {
	queues := map[string]core.Status{}
	if s, ok := w.scheduler.(*core.Scheduler); ok {
		for _, q := range s.Totals().Queues {
			queues[q.Queue] = q
		}
	}
	return queues
}

// whyAsksWait explains the asks that were still pending at the end, if there were any.
func (w *World) whyAsksWait(queues map[string]core.Status) *obstacle {
	if !w.anyLeaf(queues, isAsking) {
		return nil
	}
	return cmp.Or(w.limitReached(queues), w.slowOffers(), &obstacle{
		cause: "the asks that wait fit no node that they may use, or are held back by master-percent, min-user-percent or node-delay",
		edit:  "make them smaller or less strict, or raise that limit",
	})
}

// limitReached finds a leaf with pending asks in which not even the load's smallest container could start.
func (w *World) limitReached(queues map[string]core.Status) *obstacle {
	size, total := smallest(w.sc), queues["root"].Guarantee
	limits := w.sc.Scheduler.Limits(total, size)
	for _, leaf := range w.sc.Leaves() {
		if queues[leaf.Path].Pending == 0 {
			continue
		}
		for _, path := range fromRoot(leaf.Path) {
			switch most := limits[path].Maximum; {
			case queues[path].Used.Add(size).Fits(most):
			case path == "root":
				return &obstacle{cause: fmt.Sprintf("the cluster's %s are in use", sizeText(most)), edit: "add nodes, or shorten the containers' run"}
			default:
				return &obstacle{cause: fmt.Sprintf("%s has reached its maximum of %s", path, sizeText(most)), edit: "raise its max (maximum-capacity)"}
			}
		}
		if most := limits[leaf.Path].User; !queues[leaf.Path].Used.Fits(most) && w.usersOf(leaf.Path) == 1 {
			return &obstacle{cause: fmt.Sprintf("the user of %s has reached the user limit of %s", leaf.Path, sizeText(most)), edit: "raise its user-limit-factor"}
		}
	}
	return nil
}

// usersOf counts the users who submit to a leaf.
func (w *World) usersOf(leaf string) int {
	users := map[string]bool{}
	for _, workload := range w.sc.Workloads {
		if slices.Contains(workload.Queues, leaf) {
			users[userName(0)], users[userName(min(1, workload.Users-1))] = true, true
		}
	}
	for _, e := range w.sc.Events {
		if e.Kind == scenario.Submit && e.Queue == leaf {
			users[e.User] = true
		}
	}
	for _, job := range w.sc.Jobs {
		if job.Queue == leaf {
			users[job.User] = true
		}
	}
	return max(1, len(users))
}

// offerPeriod is the time between two offers of one node.
func (w *World) offerPeriod() time.Duration {
	if async := w.sc.Scheduler.Async; async != nil {
		return async.Interval
	}
	return w.sc.Heartbeat
}

func (w *World) offerPace() string {
	pace := fmt.Sprintf("a node reports only every %v (cluster.heartbeat)", w.sc.Heartbeat)
	if w.sc.Scheduler.Async != nil {
		pace = fmt.Sprintf("a node is searched only every %v (scheduler.async.interval, or Hadoop's scheduling-interval-ms)", w.offerPeriod())
	}
	if most, key := grantsPerOffer(w.sc); most < scenario.DefaultScheduler().GrantsPerHeartbeat {
		pace += fmt.Sprintf(" and then gets at most %d (%s)", most, key)
	}
	return pace
}

// slowOffers explains a run that was over before its nodes had been offered often enough to fill, and to be fought over.
func (w *World) slowOffers() *obstacle {
	offers := 1 + offersToFill(w.sc)
	fills := min(saturate(float64(offers)*float64(w.offerPeriod())), scenario.MaxTime)
	if fills <= w.End() && w.offerPeriod() <= cmp.Or(w.sc.Duration, scenario.MaxTime) {
		return nil
	}
	return &obstacle{cause: w.offerPace() + ", which is too slow to fill it", flags: w.lasting(2*fills + w.killTime())}
}

func asksForContainers(sc *scenario.Scenario) (asks bool) {
	sc.EachDemand(func(scenario.Demand) { asks = true })
	return asks
}

// smallest is the least of each resource that any of the load's containers has, other than a workload's masters.
func smallest(sc *scenario.Scenario) resource.Amount {
	least := resource.Unlimited
	sc.EachDemand(func(d scenario.Demand) {
		if !d.OfMasters {
			least = least.Min(d.Size)
		}
	})
	return sc.Counted(least)
}
