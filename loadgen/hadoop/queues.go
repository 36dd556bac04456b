package hadoop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// The beginnings of Hadoop's keys, and some whole ones.
const (
	schedulerKeys   = "yarn.scheduler.capacity."
	monitorKeys     = "yarn.resourcemanager.scheduler.monitor."
	preemptionKeys  = "yarn.resourcemanager.monitor.capacity.preemption."
	reservationKeys = "yarn.resourcemanager.reservation-system."
	minimumKeys     = "yarn.scheduler.minimum-allocation-"

	schedulerClassKey = "yarn.resourcemanager.scheduler.class"
	heartbeatKey      = "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms"
	rootQueuesKey     = schedulerKeys + "root.queues"
)

// ReadQueues reads a capacity-scheduler.xml, and the files that it includes. Its values are checked by [Files.Configure].
func (f *Files) ReadQueues(name string, data []byte) (err error) {
	f.queues, err = f.readXML(name, data, "capacity-scheduler.xml")
	if err != nil || f.queues.properties[rootQueuesKey].value != "" {
		return err
	}
	hint := ""
	for key := range f.queues.properties {
		if strings.HasPrefix(key, "yarn.") && !strings.HasPrefix(key, schedulerKeys) {
			hint = "; a yarn-site.xml goes to --yarn-site"
		}
	}
	return fmt.Errorf("%s: expected a capacity-scheduler.xml, found a Hadoop configuration without %s%s", name, rootQueuesKey, hint)
}

// Configure returns base with what the files set, for a cluster of this total capacity. A queue file replaces all of it but
// the preemption policy, plan step and asynchronous scheduling. A trace gives queues where nothing else does.
func (f *Files) Configure(base core.Config, total resource.Amount) (config core.Config, warnings []string, err error) {
	hasQueues, hasSite := f.queues.name != "", f.site.name != ""
	if !hasQueues && len(base.Queues) == 0 && f.Trace != nil {
		base.Queues, err = f.Trace.queues()
	}
	if err != nil || !hasQueues && !hasSite {
		return base, nil, err
	}
	t := &tree{settings: newSettings(cmp.Or(f.queues.name, f.site.name), f.properties())}
	if hasQueues {
		config = t.scheduler()
		t.readSite(&config, base, hasSite)
		config.Queues = t.root(config.MemoryOnly, total)
		t.noteDifferences(config)
	} else {
		config = base
		t.readSite(&config, base, hasSite)
		config.Queues = t.replan(base.Queues)
	}
	var ofSite notes
	t.noteUnread(false, &t.ignored)
	t.noteUnread(true, &ofSite)
	return config, slices.Concat(f.queues.warnings, f.site.warnings, t.ignored.warnings(t.file), ofSite.warnings(f.site.name), t.notes.warnings(t.file)), t.err
}

func (t *tree) scheduler() core.Config {
	const heartbeatKeys = schedulerKeys + "per-node-heartbeat."
	config := scenario.DefaultScheduler()
	config.MemoryOnly = t.memoryOnly()
	config.NodeDelay = max(0, t.limit(schedulerKeys+"node-locality-delay", config.NodeDelay))
	config.RackDelay = t.limit(schedulerKeys+"rack-locality-additional-delay", config.RackDelay)
	// Hadoop tests these bounds after each grant, so 0 allows one.
	switch grants := t.limit(heartbeatKeys+"maximum-container-assignments", config.GrantsPerHeartbeat); {
	case !t.flag(heartbeatKeys+"multiple-assignments-enabled", true), grants == 0:
		config.GrantsPerHeartbeat = 1
	default:
		config.GrantsPerHeartbeat = max(0, grants)
	}
	config.OffSwitchPerHeartbeat = max(1, t.limit(heartbeatKeys+"maximum-offswitch-assignments", 1))
	return config
}

// className returns the last part of a Java class's name, in lower case.
func className(value string) string {
	return strings.ToLower(value[strings.LastIndexByte(value, '.')+1:])
}

func (t *tree) memoryOnly() bool {
	const key = schedulerKeys + "resource-calculator"
	class := className(t.lookup(key))
	dominant := class == "dominantresourcecalculator"
	if !dominant && class != "" && class != "defaultresourcecalculator" {
		t.expected(key, "DefaultResourceCalculator or DominantResourceCalculator")
	}
	return !dominant
}
