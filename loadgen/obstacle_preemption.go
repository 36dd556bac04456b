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
		return w.whyOnlyEarlierKills()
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

// whyOnlyEarlierKills is for a window without kills that follows a lead-in with some.
func (w *World) whyOnlyEarlierKills() *obstacle {
	first, every := w.Rounds()
	round := first + max(w.sc.Opens()-first+every-1, 0)/every*every - w.sc.Warmup
	if applied := round + every/10; w.closes() < applied { // its orders take a while
		return &obstacle{
			cause: fmt.Sprintf("the window holds no whole round: the next is at %v, and the window closes at %v", round.Round(time.Millisecond), w.closes()),
			flags: w.lasting(applied),
		}
	}
	return &obstacle{
		cause: "the kills until then were all made in the lead-in",
		edit:  "shorten lead-in", flags: w.lasting(w.closes() + w.sc.Cycle() + w.killTime()),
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

// policyObstacle returns why the preemption settings can kill nothing under this load.
func policyObstacle(sc *scenario.Scenario) *obstacle {
	policy := sc.Scheduler.Preemption
	switch {
	case policy == nil || policy.ObserveOnly:
		return &obstacle{cause: "preemption is off or only observes", edit: "turn it on, with a preemption section that has no observe-only"}
	case policy.PerRound == 0 || policy.Damping == 0:
		return &obstacle{cause: "preemption may take nothing in a round", edit: "set preemption.per-round and preemption.damping above 0"}
	}
	waves := slices.DeleteFunc(slices.Clone(sc.Workloads), func(w scenario.Workload) bool { return !comesInWaves(w) })
	// One round marks a container, and a later one kills it if it is still needed.
	delay := max(policy.KillAfter, policy.Interval)
	if len(waves) > 0 && !slices.ContainsFunc(waves, func(w scenario.Workload) bool { return w.Lifetime > delay }) {
		return &obstacle{
			cause: fmt.Sprintf("a kill takes %v and a wave of work lasts only %v", delay, waves[0].Lifetime),
			edit:  "lower preemption.kill-after and preemption.interval, or raise the wave's lifetime",
		}
	}
	return nil
}

// queueObstacle returns why the queues keep any load from being preempted, or "".
func queueObstacle(sc *scenario.Scenario) string {
	leaves := runnableLeaves(sc)
	switch {
	case len(leaves) == 1:
		return "only one leaf is running and has capacity"
	case !slices.ContainsFunc(leaves, canLoseContainers(sc)):
		return "no preemptable leaf may grow past its guarantee"
	}
	return ""
}
