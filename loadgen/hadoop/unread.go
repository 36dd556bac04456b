package hadoop

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// anyValue marks a setting that never changes scheduling.
const anyValue = ""

// harmless holds settings, less their prefix and queue, with the value at which they change nothing here.
var harmless = map[string]string{
	"acl_administer_queue":                       anyValue,
	"acl_administer_reservations":                anyValue,
	"acl_list_reservations":                      anyValue,
	"show-reservations-as-queues":                anyValue,
	"acl_submit_applications":                    "*",
	"acl_submit_reservations":                    "*",
	"acl_application_max_priority":               "*",
	"queue-mappings-override.enable":             "false",
	"rack-locality-full-reset":                   "true",
	"lazy-preemption-enabled":                    "false",
	"reservation-move-on-expiry":                 "true",
	"ordering-policy":                            "utilization",
	"priority":                                   "0",
	"default-application-priority":               "0",
	"maximum-application-lifetime":               "-1",
	"default-application-lifetime":               "-1",
	"auto-create-child-queue.enabled":            "false",
	"auto-queue-creation-v2.enabled":             "false",
	"intra-queue-preemption.enabled":             "false",
	"workflow-priority-mappings-override.enable": "false",
	monitorKeys + "policies":                     "org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy",
	schedulerClassKey:                            "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler",
	heartbeatKey:                                 "1000",

	"schedule-asynchronously.maximum-pending-backlogs": "100",

	"yarn.node-labels.enabled":                 "false",
	"yarn.scheduler.configuration.store.class": "file",
}

// schedulingKeys begin the keys of a yarn-site.xml that bear on scheduling. The rest are about other things.
var schedulingKeys = []string{
	"yarn.scheduler.", monitorKeys, preemptionKeys, reservationKeys, schedulerClassKey, heartbeatKey,
	"yarn.node-labels.enabled", "yarn.resource-types", "yarn.cluster.max-application-priority",
	"yarn.nodemanager.resource.memory-mb", "yarn.nodemanager.resource.cpu-vcores",
	"yarn.resourcemanager.opportunistic-container-allocation.enabled", "yarn.resourcemanager.placement-constraints.handler",
}

func bearsOnScheduling(key string) bool {
	return slices.ContainsFunc(schedulingKeys, func(prefix string) bool { return strings.HasPrefix(strings.ToLower(key), prefix) })
}

// noteUnread names each setting of one of the two files that nothing read, once however many queues have it.
func (t *tree) noteUnread(ofSite bool, ignored *notes) {
	keysOf := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(t.properties)) {
		if !t.has(key) || t.properties[key].ofSite != ofSite || ofSite && !bearsOnScheduling(key) {
			continue
		}
		short := strings.TrimPrefix(t.shortKey(key), preemptionKeys)
		setting := t.withoutQueue(strings.TrimPrefix(strings.TrimPrefix(key, schedulerKeys), preemptionKeys))
		value, listed := harmless[setting]
		if !t.read[key] && (!listed || value != anyValue && !strings.EqualFold(value, t.properties[key].value)) {
			keysOf[setting] = append(keysOf[setting], short)
		}
	}
	for _, setting := range slices.Sorted(maps.Keys(keysOf)) {
		if keys := keysOf[setting]; len(keys) == 1 {
			ignored.add(keys[0], notModelled)
		} else {
			ignored.add(fmt.Sprintf("%s (and %d like it)", keys[0], len(keys)-1), notModelled)
		}
	}
}

// withoutQueue removes the longest queue path with which a key begins.
func (t *tree) withoutQueue(key string) string {
	start := 0
	for {
		dot := strings.IndexByte(key[start:], '.')
		if dot < 0 || t.shownPaths[key[:start+dot]] == "" {
			return key[start:]
		}
		start += dot + 1
	}
}
