package loadgen

import "fmt"

// hadoopKeys are Hadoop's names for the bounds on a heartbeat's grants.
var hadoopKeys = map[string]string{
	"scheduler.off-switch-per-heartbeat": "maximum-offswitch-assignments",
	"scheduler.grants-per-heartbeat":     "maximum-container-assignments",
}

// pacingBound names the bound on each heartbeat's grants if it set the pace of a run, and is otherwise empty. It did if it
// ended over a quarter of the window's heartbeats on a node with room, and asks were left waiting. A closed loop has no
// such pace, since it offers nodes as fast as they are taken.
func (e ending) pacingBound(capped int64, seconds float64) string {
	heartbeats := float64(len(e.sc.Nodes)) * seconds / e.sc.Heartbeat.Seconds()
	if e.burst != nil || float64(capped) <= heartbeats/4 || e.pending() == 0 {
		return ""
	}
	most, key := e.sc.GrantsPerOffer()
	return fmt.Sprintf("%d for each heartbeat (%s, or Hadoop's %s)", most, key, hadoopKeys[key])
}
