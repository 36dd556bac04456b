package input

import (
	"slices"
	"time"

	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/scenarios"
)

// offersToFill is how often the largest node must be offered before the load's smallest containers can fill it.
func offersToFill(sc *scenario.Scenario) int {
	perOffer, _ := sc.GrantsPerOffer()
	var places int64
	size := sc.Smallest()
	for _, n := range sc.Nodes {
		places = max(places, size.TimesIn(n.Capacity))
	}
	return (int(places) + perOffer - 1) / perOffer
}

// fitWarmup gives a built-in scenario the further heartbeats that its cluster takes to fill under the bounds in Hadoop's
// files. Otherwise its window would open on nodes that are still filling, and its waves would find room without a kill.
func fitWarmup(sc *scenario.Scenario, ownOffers int) {
	if slices.Contains(scenarios.Names(), sc.Name) && sc.Warmup > 0 && sc.Scheduler.Async == nil {
		sc.Warmup += time.Duration(max(offersToFill(sc)-ownOffers, 0)) * sc.Heartbeat
	}
}
