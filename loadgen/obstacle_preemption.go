package loadgen

import (
	"fmt"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// killTime is the longest from an ask to the kill that is made for it.
func (w *World) killTime() time.Duration {
	if policy := w.sc.Scheduler.Preemption; policy != nil {
		return policy.KillAfter + 2*policy.Interval
	}
	return 0
}

func (w *World) whyNoPreemption() *obstacle {
	o := w.obstacleToPreemption()
	if o.flags == nil && slices.Contains(builtinNames, w.sc.Name) {
		o.flags = []string{"--scenario", "steady"} // which needs none
	}
	return o
}

// obstacleToPreemption tries the settings first, then the time that a kill takes, then the state of the queues.
func (w *World) obstacleToPreemption() *obstacle {
	if o := policyObstacle(w.sc); o != nil {
		return o
	}
	sc, policy, queues := w.sc, w.sc.Scheduler.Preemption, w.queuesAtRest()
	if !asksForContainers(sc) {
		return absent("load that asks for containers", "workloads in two queues", "preemptions")
	}
	if cause := queueObstacle(sc); cause != "" {
		return &obstacle{cause: cause, edit: "let one leaf borrow from another: see their max, preemptable and state, and preemption.dead-zone"}
	}
	if most := sc.Counted(sc.Capacity()).Scale(policy.PerRound); !smallest(sc).Fits(most) {
		return &obstacle{cause: fmt.Sprintf("a round may take %s, which is less than one container", sizeText(most)), edit: "raise preemption.per-round, or add nodes"}
	}
	limit := w.limitReached(queues)
	if slow := w.slowOffers(); slow != nil && limit == nil && !w.marked.Load() && w.anyLeaf(queues, isAsking) {
		return slow
	}
	if queues["root"].Preempted > 0 {
		return &obstacle{cause: "every kill was made in the lead-in", edit: "shorten lead-in", flags: w.lasting(w.closes() + w.longestWave() + w.killTime())}
	}
	if late := w.outsideWindow("ask", w.killTime(), scenario.Ask); late != nil && late.flags != nil && w.closes() > w.killTime() {
		return late
	}
	if last := w.lastAsk(); w.closes() <= last+w.killTime() {
		return &obstacle{
			cause: fmt.Sprintf("a kill comes up to %v after an ask (preemption.kill-after and two intervals), and the window closes at %v", w.killTime(), w.closes()),
			flags: w.lasting(last + 2*w.killTime()),
		}
	}
	switch {
	case w.marked.Load():
		return &obstacle{
			cause: fmt.Sprintf("the containers that were marked ended, or were no longer needed, within the %v of preemption.kill-after", policy.KillAfter),
			edit:  "lower that, or make containers and applications last longer",
		}
	case !w.anyLeaf(queues, isAsking):
		return &obstacle{cause: "the cluster had room for all that was asked for", edit: "give the workloads more tasks"}
	case limit != nil && !w.anyLeaf(queues, isStarved) && queues["root"].Used.Add(smallest(sc)).Fits(queues["root"].Guarantee):
		return &obstacle{cause: "the cluster never filled: " + limit.cause, edit: limit.edit}
	case !w.anyLeaf(queues, isStarved):
		return &obstacle{cause: "no leaf that was asking was below its guarantee", edit: "let one queue fill the cluster before another asks, with every or with events"}
	case !w.anyLeaf(queues, w.canGive):
		return &obstacle{cause: "no preemptable leaf was above its guarantee and its dead zone", edit: "lower preemption.dead-zone, or raise the borrowers' max, user-limit-factor or tasks"}
	}
	return &obstacle{
		cause: "no lawful victims would make room: the asks that wait are too large or too strict, or pass their leaf's guarantee, user limit or master limit",
		edit:  "make them smaller, or raise that limit or preemption.per-round",
	}
}

// lastAsk is the time of the last scripted ask, or zero.
func (w *World) lastAsk() (at time.Duration) {
	for _, e := range w.sc.Events {
		if e.Kind == scenario.Ask {
			at = e.At
		}
	}
	return at
}

func (w *World) longestWave() (every time.Duration) {
	for _, workload := range w.sc.Workloads {
		every = max(every, workload.Every)
	}
	return every
}

func (w *World) anyLeaf(queues map[string]core.Status, is func(scenario.Leaf, core.Status) bool) bool {
	return slices.ContainsFunc(w.sc.Leaves(), func(leaf scenario.Leaf) bool { return is(leaf, queues[leaf.Path]) })
}

func isAsking(_ scenario.Leaf, q core.Status) bool { return q.Pending > 0 }

func isStarved(_ scenario.Leaf, q core.Status) bool {
	return q.Pending > 0 && q.Used.Memory < q.Guarantee.Memory && q.Used.Fits(q.Guarantee)
}

func (w *World) canGive(leaf scenario.Leaf, q core.Status) bool {
	return !leaf.Unpreemptable && !q.Used.Fits(q.Guarantee.Scale(1+w.sc.Scheduler.Preemption.DeadZone))
}
