package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// ComesInWaves tells a workload that comes and goes from a steady one.
func (w Workload) ComesInWaves() bool { return w.Every > 0 }

// AsksForContainers reports whether any of the load does.
func (sc *Scenario) AsksForContainers() (asks bool) {
	sc.EachDemand(func(Demand) { asks = true })
	return asks
}

// Smallest is the least of each resource that any of the load's containers has, other than a workload's masters.
func (sc *Scenario) Smallest() resource.Amount {
	least := resource.Unlimited
	sc.EachDemand(func(d Demand) {
		if !d.OfMasters {
			least = least.Min(d.Size)
		}
	})
	return sc.Counted(least)
}

// GrantsPerOffer is the bound on the containers that one offer of a node places anywhere, and its key.
func (sc *Scenario) GrantsPerOffer() (most int, key string) {
	most = cmp.Or(sc.Scheduler.GrantsPerHeartbeat, MaxCount)
	if offSwitch := sc.Scheduler.OffSwitchPerHeartbeat; offSwitch > 0 && offSwitch < most {
		return offSwitch, "scheduler.off-switch-per-heartbeat"
	}
	return most, "scheduler.grants-per-heartbeat"
}

// RunnableLeaves returns the usable leaves, less those whose maximum is nothing.
func (sc *Scenario) RunnableLeaves() []Leaf {
	isEmpty := sc.Capacity().IsZero()
	return Filter(sc.Leaves(), func(leaf Leaf) bool {
		return leaf.Usable() && (isEmpty || leaf.Limit.Memory > 0 && (leaf.Limit.VCores > 0 || sc.Scheduler.MemoryOnly))
	})
}

// CanLoseContainers returns whether a leaf may grow past its guarantee and its dead zone, and then be preempted.
func (sc *Scenario) CanLoseContainers() func(Leaf) bool {
	total, kept := sc.Capacity(), 1.0
	if policy := sc.Scheduler.Preemption; policy != nil {
		kept += policy.DeadZone
	}
	return func(leaf Leaf) bool {
		return !leaf.Unpreemptable && leaf.Limit.Memory > total.Scale(kept*leaf.Guarantee).Memory+1
	}
}

// BarToPreemption names the settings under which this load can have no kill, or is empty.
func (sc *Scenario) BarToPreemption() string {
	policy := sc.Scheduler.Preemption
	switch {
	case policy == nil || policy.ObserveOnly:
		return "preemption is off or only observes"
	case policy.PerRound == 0 || policy.Damping == 0:
		return "a round may take nothing, since preemption.per-round or preemption.damping is 0"
	case !sc.AsksForContainers():
		return "the scenario has neither workloads nor an ask event"
	}
	if bar := sc.QueuesBarToPreemption(); bar != "" {
		return bar
	}
	if most := sc.Counted(sc.Capacity()).Scale(policy.PerRound); !sc.Smallest().Fits(most) {
		return fmt.Sprintf("a round may take %s (preemption.per-round), which is less than one container", SizeText(most))
	}
	return ""
}

// QueuesBarToPreemption says how the queues keep any load from being preempted, or is empty.
func (sc *Scenario) QueuesBarToPreemption() string {
	switch leaves := sc.RunnableLeaves(); {
	case len(leaves) == 1:
		return "only one leaf is running and has capacity"
	case !slices.ContainsFunc(leaves, sc.CanLoseContainers()):
		return "no preemptable leaf may grow past its guarantee"
	}
	return ""
}

// SizeText leaves out vcores that do not count.
func SizeText(a resource.Amount) string {
	if a.VCores == 0 {
		return fmt.Sprintf("%d MiB", a.Memory)
	}
	return a.String()
}
