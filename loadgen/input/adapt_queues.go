package input

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rmbench/rmbench/loadgen/scenario"
)

// borrowersGuarantee returns the fraction of the cluster guaranteed to the
// leaves of steady workloads, which borrow the rest between waves.
func borrowersGuarantee(sc *scenario.Scenario) float64 {
	borrows := map[string]bool{}
	for _, w := range sc.Workloads {
		for _, path := range w.Queues {
			borrows[path] = borrows[path] || !w.ComesInWaves()
		}
	}
	var guarantee float64
	for _, leaf := range sc.Leaves() {
		if borrows[leaf.Path] {
			guarantee += leaf.Guarantee
		}
	}
	return guarantee
}

// spread moves generated load to the leaves of a tree that it was not written for.
// Reservations, waves and steady workloads each get leaves of their own where
// there are enough, since the contest between them is what a scenario exercises.
func spread(sc *scenario.Scenario, borrowed float64) error {
	leaves := sc.RunnableLeaves()
	if len(leaves) == 0 {
		return errors.New("no leaf queue is running and has capacity, so generated load has nowhere to go")
	}
	if b := sc.Burst; b != nil {
		b.Queues, b.Apps = scenario.Paths(leaves), max(b.Apps, len(leaves))
	}
	if sc.Reservations != nil {
		sc.Reservations.Queues = scenario.Paths(scenario.Filter(leaves, scenario.Leaf.Reservable))
		if len(sc.Reservations.Queues) == 0 {
			return fmt.Errorf("%s needs a reservable leaf that is running and has capacity, and there is none; "+
				"set yarn.scheduler.capacity.%s.reservable to true in the file for --queues, or choose another scenario", sc.Name, leaves[0].Path)
		}
		if others := slices.DeleteFunc(slices.Clone(leaves), scenario.Leaf.Reservable); len(others) > 0 {
			leaves = others
		}
	}
	steady, waves := leaves, leaves
	contested := len(leaves) > 1 && slices.ContainsFunc(sc.Workloads, scenario.Workload.ComesInWaves) &&
		slices.ContainsFunc(sc.Workloads, func(w scenario.Workload) bool { return !w.ComesInWaves() })
	if contested {
		steady, waves = splitLeaves(leaves, borrowed, sc.CanLoseContainers())
	}
	moveWorkloads(sc, steady, waves, contested)
	return nil
}

func moveWorkloads(sc *scenario.Scenario, steady, waves []scenario.Leaf, contested bool) {
	for i := range sc.Workloads {
		w := &sc.Workloads[i]
		w.Queues = scenario.Paths(steady)
		if w.ComesInWaves() {
			w.Queues = scenario.Paths(waves)
		}
		if w.Apps < len(w.Queues) {
			w.Regroup(min(len(w.Queues), w.Apps*w.Tasks), 1)
		}
		if contested && !w.ComesInWaves() {
			w.Users = max(w.Users, min(w.Apps, usersToBorrow(steady)))
		}
	}
}

// splitLeaves gives the steady workloads the smallest leaves that can lose containers,
// until they are guaranteed the borrowed fraction. Each side gets at least one leaf.
func splitLeaves(leaves []scenario.Leaf, borrowed float64, canLose func(scenario.Leaf) bool) (steady, waves []scenario.Leaf) {
	rank := func(leaf scenario.Leaf) float64 {
		if canLose(leaf) {
			return leaf.Guarantee
		}
		return 1 + leaf.Guarantee
	}
	leaves = slices.Clone(leaves)
	slices.SortStableFunc(leaves, func(a, b scenario.Leaf) int { return cmp.Compare(rank(a), rank(b)) })
	count, guarantee := 1, leaves[0].Guarantee
	for count < len(leaves)-1 && guarantee < borrowed && canLose(leaves[count]) {
		guarantee += leaves[count].Guarantee
		count++
	}
	return leaves[:count], leaves[count:]
}

// usersToBorrow returns how many users it takes to fill the cluster from these leaves, within their user limits.
func usersToBorrow(leaves []scenario.Leaf) int {
	var perUser float64
	for _, leaf := range leaves {
		if leaf.UserFactor == 0 {
			return 1
		}
		perUser += leaf.Guarantee * leaf.UserFactor
	}
	return len(leaves) * int(min(math.Ceil(1/perUser), scenario.MaxCount))
}
