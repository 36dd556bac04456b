package input

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/rmbench/rmbench/loadgen/internal/testfiles"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// omission leaves each field of a file out in turn (YARN-10448).
type omission struct {
	// file is YAML, which is saved as JSON, since every reader but the XML's takes that.
	file string
	// defaults maps the end of a field's path to its documented default, or to null if it is
	// just optional. The longest match counts, and a field with none must be named in an error.
	defaults string
	load     func(t *testing.T, path string, tree map[string]any) Options
}

// eachField visits every key of every mapping in a decoded document.
func eachField(node any, path string, visit func(parent map[string]any, key, path string)) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			eachField(item, path, visit)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			visit(node, key, path+"/"+key)
			eachField(node[key], path+"/"+key, visit)
		}
	}
}

func (o omission) check(t *testing.T) {
	var tree, defaults map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(o.file), &tree))
	require.NoError(t, yaml.Unmarshal([]byte(o.defaults), &defaults))
	file := filepath.Join(t.TempDir(), "input")
	load := func() (*scenario.Scenario, error) {
		data, err := json.Marshal(tree)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(file, data, 0o600))
		sc, _, err := resolveScenario(o.load(t, file, tree))
		return sc, err
	}
	_, err := load()
	require.NoError(t, err)
	eachField(tree, "", func(parent map[string]any, key, path string) {
		written := parent[key]
		defer func() { parent[key] = written }()
		delete(parent, key)
		without, err := load()
		for end, more := path, true; more; _, end, more = strings.Cut(end, "/") {
			if fallback, ok := defaults[end]; ok {
				if assert.NoError(t, err, path) && fallback != nil {
					parent[key] = fallback
					with, err := load()
					assert.NoError(t, err, path)
					assert.Equal(t, with, without, path)
				}
				return
			}
		}
		if assert.Error(t, err, path) {
			assert.Contains(t, strings.TrimPrefix(err.Error(), file), key, path)
		}
	})
}

func TestEachFieldOfAScenarioLeftOut(t *testing.T) {
	omission{
		file: `{version: 1, seed: 7, warmup: 1s, duration: 1m, expects: [grants], costs: {kill: 1us},
  cluster: {heartbeat: 2s, poll: 3s, nodes: [{count: 3, memory: 8GiB, vcores: 4}, {racks: 1, memory: 8GiB, vcores: 4}]},
  scheduler: {calculator: memory, grants-per-heartbeat: 5, off-switch-per-heartbeat: 2, node-delay: 3, rack-delay: 4},
  queues: [{name: a, capacity: 2w, max: 90, preemptable: false, ordering: fair, min-user-percent: 20, user-limit-factor: 2, master-percent: 10},
    {name: b, state: stopped}, {name: c, reservable: true, plan: {step: 2s, instant-percent: 50, average-percent: 25, window: 1h}}],
  preemption: {interval: 1s, kill-after: 4s, per-round: 0.3, dead-zone: 0, damping: 1, observe-only: true},
  workloads: [{name: w, queues: [root.a], apps: 6, users: 2, tasks: 10, memory: 2GiB, vcores: 2, priority: 3, run: 8s, lifetime: 6s, local: 0.5, strict: 0.2}],
  reservations: {queues: [root.c], active: 8, users: 4, share: 0.75, memory: 1GiB, vcores: 2, duration: 20s},
  readers: {queue-reports: 10, queue-summaries: 7, cluster-reports: 2}, churn: {removals: 1, resizes: 3, downtime: 6s},
  burst: {queues: [root.a], apps: 5, asks-per-node: 2, requests: merged, memory: 1GiB, vcores: 2},
  events: [
    {at: 1s, reserve: {id: r, queue: root.c, user: ann, arrival: 2s, deadline: 60s, order: any, stages: [{count: 4, gang: 2, memory: 1GiB, vcores: 2, duration: 9s}]}},
    {at: 1s, submit: {app: x, queue: root.a, user: ann}},
    {at: 2s, ask: {app: x, count: 3, memory: 1GiB, vcores: 2, priority: 9, run: 4s, nodes: [node0], relax: false}},
    {at: 3s, release: {app: x, count: 2}}, {at: 4s, resize: {node: node0, memory: 4GiB, vcores: 2, grace: 2s}}]}`,
		defaults: `{version: 1, seed: 1, warmup: 0s, /duration: 0s, expects: [], costs: {}, kill: 0s, heartbeat: 1s, poll: null, count: 1, racks: 1, vcores: 1,
  scheduler: {}, calculator: dominant, grants-per-heartbeat: 100, off-switch-per-heartbeat: 0, node-delay: 40, rack-delay: -1,
  capacity: 1w, max: 100, preemptable: true, ordering: fifo, min-user-percent: 0, user-limit-factor: 0, master-percent: 0, state: running,
  plan: {}, step: 1s, instant-percent: 100, average-percent: 100, window: 24h,
  interval: 3s, kill-after: 15s, per-round: 0.1, dead-zone: 0.1, damping: 0.2, observe-only: false,
  workloads: [], workloads/name: workload0, workloads/queues: [root], reservations/queues: [root], burst/queues: [root],
  apps: 1, users: 1, priority: 0, lifetime: 8760h, local: 0, strict: 0, share: 0.5, queue-reports: 0, queue-summaries: 0, cluster-reports: 0,
  removals: 0, resizes: 0, downtime: 1s, asks-per-node: 1, requests: separate, events: [], user: default, arrival: 1s, order: all, gang: 1,
  ask/run: 8760h, relax: true, resize/memory: 8GiB, resize/vcores: 4, grace: 0s,
  preemption: null, reservations: null, readers: null, churn: null, burst: null}`,
		load: func(_ *testing.T, path string, _ map[string]any) Options { return Options{Scenario: path} },
	}.check(t)
}

func TestEachFieldOfAQueueFileLeftOut(t *testing.T) {
	omission{
		file: `{queues: "a,b", a.capacity: 40, a.maximum-capacity: 50, a.disable_preemption: true, a.ordering-policy: fair,
  a.minimum-user-limit-percent: 20, a.user-limit-factor: 2, a.maximum-am-resource-percent: 0.5, b.capacity: 60, b.state: STOPPED,
  a.reservable: true, a.instantaneous-max-capacity: 50, a.average-capacity: 25, a.reservation-window: 60000}`,
		defaults: `{a.maximum-capacity: 100, a.disable_preemption: false, a.ordering-policy: fifo, a.minimum-user-limit-percent: 100,
  a.user-limit-factor: 1, a.maximum-am-resource-percent: 0.1, b.state: RUNNING,
  a.reservable: false, a.instantaneous-max-capacity: 100, a.average-capacity: 100, a.reservation-window: 86400000}`,
		load: func(t *testing.T, _ string, tree map[string]any) Options {
			var properties strings.Builder
			for key, value := range tree {
				fmt.Fprintf(&properties, `<property name="yarn.scheduler.capacity.root.%s" value="%v"/>`, key, value)
			}
			return Options{Scenario: "steady", Nodes: 4, Queues: testfiles.Save(t, "queues.xml", "<configuration>"+properties.String()+"</configuration>")}
		},
	}.check(t)
}

func asTrace(_ *testing.T, path string, _ map[string]any) Options {
	return Options{Trace: path, Nodes: 4}
}

func TestEachFieldOfAnSLSTraceLeftOut(t *testing.T) {
	omission{
		file: `{job.start.ms: 5, job.end.ms: 9, job.queue.name: q, job.id: j, job.user: ann, job.count: 1, am.type: dag, am.memory-mb: 2048, am.vcores: 2,
  job.tasks: [{count: 3, container.host: /r/h, container.duration.ms: 4000, container.memory-mb: 3072, container.vcores: 3, container.priority: 5,
    container.type: reduce, container.request.delay: 7, container.allocation.id: 1, container.execution.type: OPPORTUNISTIC},
    {container.start.ms: 10, container.end.ms: 30}]}`,
		defaults: `{job.end.ms: 0, job.id: job_0, job.user: default, job.count: 1, am.type: mapreduce, am.memory-mb: 1024, am.vcores: 1,
  count: 1, container.host: "", container.memory-mb: 1024, container.vcores: 1, container.priority: 20, container.type: map,
  container.request.delay: 0, container.allocation.id: -1, container.execution.type: GUARANTEED}`,
		load: asTrace,
	}.check(t)
}

func TestEachFieldOfASynthFileLeftOut(t *testing.T) {
	omission{
		file: `{num_nodes: 4, nodes_per_rack: 2, num_jobs: 12, rand_seed: 5, workloads: [{workload_weight: 2, queue_name: q,
  time_distribution: [{time: 10, weight: 1}], job_classes: [
    {user_name: ann, class_weight: 2, mtasks_avg: 3, mtasks_stddev: 1, mtime_avg: 10, mtime_stddev: 2, rtasks_avg: 2, rtime_avg: 20,
      map_max_memory_avg: 512, map_max_vcores_avg: 2, reduce_max_memory_avg: 2048, reduce_max_vcores_avg: 2, map_execution_type: OPPORTUNISTIC,
      dur_avg: 60, deadline_factor_avg: 2, chance_of_reservation: 1},
    {type: mapreduce, duration: {val: 60}, deadline_factor: {val: 2}, reservation: {val: 1}, tasks: [{type: reduce, priority: 10,
      count: {val: 2}, time: {val: 20, std: 3, dist: NORM}, max_memory: {val: 2048}, max_vcores: {val: 2}}]}]}]}`,
		defaults: `{num_nodes: null, nodes_per_rack: 1, rand_seed: 0, workload_weight: 1, weight: 1, user_name: default, class_weight: null,
  mtasks_stddev: 0.5, mtime_stddev: 0, rtasks_avg: 0, map_max_memory_avg: null, map_max_vcores_avg: null, reduce_max_memory_avg: null,
  reduce_max_vcores_avg: null, map_execution_type: GUARANTEED, chance_of_reservation: 0, job_classes/type: mapreduce, reservation: 0,
  tasks/type: map, priority: 20, std: null, dist: LOGNORM, max_memory: 1024, max_vcores: 1}`,
		load: asTrace,
	}.check(t)
}

func TestEachFieldOfATopologyLeftOut(t *testing.T) {
	omission{
		file:     `{rack: r, nodes: [{node: a, memory-mb: 65536, vcores: 32}]}`,
		defaults: `{memory-mb: 10240, vcores: 10}`,
		load: func(_ *testing.T, path string, _ map[string]any) Options {
			return Options{Scenario: "steady", Topology: path}
		},
	}.check(t)
}
