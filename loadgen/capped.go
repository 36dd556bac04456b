package loadgen

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// hadoopKeys are Hadoop's names for the bounds on a heartbeat's grants.
var hadoopKeys = map[string]string{
	"scheduler.off-switch-per-heartbeat": "maximum-offswitch-assignments",
	"scheduler.grants-per-heartbeat":     "maximum-container-assignments",
}

// grantsPerOffer is the bound on the containers that one offer of a node places anywhere, and its key.
func grantsPerOffer(sc *scenario.Scenario) (most int, key string) {
	config := sc.Scheduler
	most = cmp.Or(config.GrantsPerHeartbeat, scenario.MaxCount)
	if offSwitch := config.OffSwitchPerHeartbeat; offSwitch > 0 && offSwitch < most {
		return offSwitch, "scheduler.off-switch-per-heartbeat"
	}
	return most, "scheduler.grants-per-heartbeat"
}

// offersToFill is how often the largest node must be offered before the load's smallest containers can fill it.
func offersToFill(sc *scenario.Scenario) int {
	perOffer, _ := grantsPerOffer(sc)
	var places int64
	size := smallest(sc)
	for _, n := range sc.Nodes {
		places = max(places, size.TimesIn(n.Capacity))
	}
	return ceilDiv(int(places), perOffer)
}

// fitWarmup gives a built-in scenario the further heartbeats that its cluster takes to fill under the bounds in Hadoop's
// files. Otherwise its window would open on nodes that are still filling, and its waves would find room without a kill.
func fitWarmup(sc *scenario.Scenario, ownOffers int) {
	if slices.Contains(builtinNames, sc.Name) && sc.Warmup > 0 && sc.Scheduler.Async == nil {
		sc.Warmup += time.Duration(max(offersToFill(sc)-ownOffers, 0)) * sc.Heartbeat
	}
}

// NoteCap records it if a bound on each heartbeat's grants set the pace of a run that kept up. That is so if the bound
// ended over a quarter of the window's heartbeats on a node with room, and asks were left waiting. A closed loop has no
// such pace, since it offers nodes as fast as they are taken. The load must be at rest.
func (w *World) NoteCap(s *sample.Sample, capped int64) {
	heartbeats := float64(len(w.sc.Nodes)) * s.Duration / w.sc.Heartbeat.Seconds()
	if s.Verdict != sample.Sustained || w.burst != nil || float64(capped) <= heartbeats/4 || !w.anyLeaf(w.queuesAtRest(), isAsking) {
		return
	}
	most, key := grantsPerOffer(w.sc)
	s.Cap = fmt.Sprintf("%d for each heartbeat (%s, or Hadoop's %s)", most, key, hadoopKeys[key])
}
