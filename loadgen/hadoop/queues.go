package hadoop

import (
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

// Queues is a capacity-scheduler.xml.
type Queues struct {
	file       string
	properties properties
	// site is the name of the yarn-site.xml whose properties are among them, or empty.
	site string
	// warnings are from reading the files.
	warnings []string
}

// ReadQueues reads a capacity-scheduler.xml, and the files that it includes. Its values are checked by [Queues.Configure].
func ReadQueues(name string, data []byte) (*Queues, error) {
	properties, warnings, err := readProperties(name, data, "capacity-scheduler.xml")
	if err != nil {
		return nil, err
	}
	if properties[rootQueuesKey].value != "" {
		return &Queues{file: name, properties: properties, warnings: warnings}, nil
	}
	hint := ""
	for key := range properties {
		if strings.HasPrefix(key, "yarn.") && !strings.HasPrefix(key, schedulerKeys) {
			hint = "; a yarn-site.xml goes to --yarn-site"
		}
	}
	return nil, fmt.Errorf("%s: expected a capacity-scheduler.xml, found a Hadoop configuration without %s%s", name, rootQueuesKey, hint)
}

// Configure returns the file's queues and settings for a cluster with this total
// capacity. The preemption policy, plan step and asynchronous scheduling of base stand, except where the file sets them.
func (q *Queues) Configure(base core.Config, total resource.Amount) (config core.Config, warnings []string, err error) {
	t := newTree(q.file, q.properties)
	config = t.scheduler()
	t.readSite(&config, base, q.site != "")
	config.Queues = t.root(config.MemoryOnly, total)
	if t.err != nil {
		return core.Config{}, nil, t.err
	}
	t.noteDifferences(config)
	var ofSite unmodelled
	t.noteUnread(false, &t.ignored)
	t.noteUnread(true, &ofSite)
	return config, slices.Concat(q.warnings, t.ignored.warnings(q.file), ofSite.warnings(q.site), t.notes.warnings(q.file)), nil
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
	if key := heartbeatKeys + "maximum-offswitch-assignments"; t.lookup(key) != "" {
		config.OffSwitchPerHeartbeat = max(1, t.limit(key, 1))
	}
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
