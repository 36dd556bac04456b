package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func assertRefused(t *testing.T, cases map[string]string) {
	t.Helper()
	for file, want := range cases {
		_, err := Parse("bad.yaml", []byte(file))
		if assert.ErrorContains(t, err, want, "%.300s", file) {
			assert.True(t, strings.HasPrefix(err.Error(), "bad.yaml: "), err)
		}
	}
}

func TestBadValuesNameTheLineAndField(t *testing.T) {
	assertRefused(t, map[string]string{
		"":                                 "the file is empty",
		"<configuration/>":                 "(--scenario takes a scenario in YAML)",
		`{"job.start.ms": 0}`:              "(--scenario takes a scenario in YAML)",
		"- a":                              "line 1: expected {key: value",
		"a: [":                             "line 1",
		smallest + "---\nseed: 1":          "line 3: a second YAML document",
		someQueues:                         "cluster.nodes: expected at least one group",
		someNodes:                          "queues: expected at least one queue",
		smallest + "durration: 1s":         `line 3: unknown key "durration"; the known ones are version,`,
		smallest + "seed: 1\nSeed: 2":      `line 4: the key "seed" is given twice`,
		smallest + "version: 2":            "line 3: version: expected one of 1",
		smallest + "seed: -1":              "seed: expected a whole number",
		smallest + "duration: 10":          "duration: expected a time with a unit",
		smallest + "duration: [1s]":        "found a list",
		smallest + "preemption:":           "preemption: expected true, false, or {key: value, ...} with keys among interval",
		smallest + "expects: [kills]":      "expects[0]: expected one of grants,",
		smallest + "costs: {audit: 1s}":    `costs: unknown key "audit"`,
		smallest + "costs: {kill: 1h}":     "costs.kill: expected a time with a unit, such as 40us, and a cost of at most 10s",
		smallest + "churn: {resizes: NaN}": "churn.resizes: expected a number",

		smallest + "preemption:\n  damping: 20":                               "line 4: preemption.damping: expected a number from 0 to 1",
		smallest + "preemption: {observe-only: maybe}":                        "expected true or false",
		smallest + "burst: {vcores: 1}":                                       "burst.memory: missing",
		smallest + "burst: {memory: 1048576}":                                 "burst.memory: expected a size with a unit",
		smallest + "burst: {memory: 1GiB, apps: 1.5}":                         "burst.apps: expected a whole number",
		smallest + "burst: {memory: 9GiB}":                                    "burst: a container of 9216 MiB and 1 vcores fits no node",
		smallest + "burst: {memory: 1GiB, vcores: 9}":                         "fits no node",
		smallest + "burst: {memory: 1GiB, queues: [a]}":                       `unknown queue "a"; the known leaves are root.a, root.b.c`,
		smallest + "reservations: {queues: [root.a]}":                         "root.a is not reservable",
		someNodes + "queues: [{name: a}]\nreservations: {}":                   "expected a reservable, running leaf",
		someQueues + "cluster: {nodes: [{count: 2, racks: 3, memory: 1GiB}]}": "cluster.nodes[0].racks: expected a whole number from 1 to 2",
	})
}

func TestSyntaxErrorsNameWhatAnEditorLeft(t *testing.T) {
	assertRefused(t, map[string]string{
		smallest + "preemption:\n\tdamping: 1": "line 4 is indented with a tab",
		"seed:\u00a01\n" + smallest:            "line 1 has a no-break space",
		"```yaml\n" + smallest + "```\n":       "line 1 is a Markdown fence",
	})
}

func TestBadQueues(t *testing.T) {
	cases := map[string]string{}
	for queues, want := range map[string]string{
		"{name: a, capacity: 40}, {name: b, capacity: 50}":               "totals 90; expected 100",
		"{name: a, capacity: 0}":                                         "totals 0",
		"{name: a, capacity: 100}, {name: b}":                            "all have percentages or all have weights",
		"{name: a}, {name: a}":                                           `two queues of one parent are called "a"`,
		"{name: a.b}":                                                    "without dots",
		"{capacity: 100}":                                                "queues[0].name: missing",
		"{name: a, max: 50}":                                             "expected at least the guarantee",
		"{name: a, plan: {step: 1s}}":                                    "needs reservable: true",
		"{name: a, reservable: true, queues: [{name: b}]}":               "only a leaf can be reservable",
		"{name: a, state: stopped, queues: [{name: b, state: running}]}": "queues[0].queues[0].state: a queue cannot be running",
	} {
		cases[someNodes+"queues: ["+queues+"]"] = want
	}
	assertRefused(t, cases)
}

func TestBadEvents(t *testing.T) {
	cases := map[string]string{}
	for event, want := range map[string]string{
		"{at: 2s}":           "line 6: events[2]: expected exactly one of submit,",
		"{finish: {app: x}}": "events[2].at: missing",
		"{at: 2s, finish: {app: x}, withdraw: {app: x}}":                                 "exactly one",
		"{at: 2s, withdraw: {app: y}}":                                                   `"y" has not been submitted by this time; those submitted are x`,
		"{at: 0s, withdraw: {app: x}}":                                                   "has not been submitted",
		"{at: 9s, withdraw: {app: x}}":                                                   "has finished",
		"{at: 9s, submit: {app: x, queue: root.a}}":                                      "once only",
		"{at: 2s, submit: {app: y, queue: root.b}}":                                      "expected a leaf, such as root.b.c",
		"{at: 2s, ask: {app: x, memory: 1GiB, relax: false}}":                            "needs nodes",
		"{at: 2s, remove: {node: node4}}":                                                "the known ones are node0, node1, node2, node3",
		"{at: 2s, add: {node: node0}}":                                                   "in the cluster already",
		"{at: 2s, add: {node: new}}":                                                     "add.memory: missing",
		"{at: 2s, delete: {id: r}}":                                                      "has not been reserved",
		"{at: 2s, remove: {node: node0}}\n  - {at: 3s, resize: {node: node0}}":           "line 7: events[3].resize.node: node0 is not in the cluster",
		"{at: 2s, remove: {node: node0}}\n  - {at: 3s, add: {node: node0, rack: rack1}}": "a node keeps its rack",
	} {
		cases[smallest+"events:\n  - {at: 1s, submit: {app: x, queue: root.a}}\n  - {at: 5s, finish: {app: x}}\n  - "+event] = want
	}
	assertRefused(t, cases)
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	deep := strings.Repeat("queues: [{name: q, ", MaxQueueDepth+1) + strings.Repeat("}]", MaxQueueDepth+1)
	assertRefused(t, map[string]string{
		strings.Repeat("#", MaxFileSize+1):   "limit of 8 MiB",
		bomb:                                 "aliases written out",
		"queues: &q [{name: a, queues: *q}]": "aliases written out",
		someNodes + deep:                     "32 levels",
		someQueues + "cluster: {nodes: [&n {count: 2000000, memory: 1GiB}, *n]}":                                                 "limit of 2000000 nodes",
		someQueues + "cluster: {nodes: [{count: 2000, memory: 64TiB}]}":                                                          "cluster.nodes: a total of",
		someQueues + "cluster: {nodes: [{memory: 1e30GiB}]}":                                                                     "expected a size",
		someQueues + "cluster: {heartbeat: 1ns}":                                                                                 "cluster.heartbeat: expected a time",
		smallest + "warmup: 8000h\nchurn: {resizes: 100}":                                                                        "warmup:",
		smallest + "readers: {queue-reports: 1e7, cluster-reports: 1e7}":                                                         "events a second",
		smallest + "readers: {queue-reports: 1e-300}":                                                                            "at least 0.001",
		smallest + "workloads: [{apps: 4000, tasks: 4000, " + anyWorkload + "}]":                                                 "16000000 containers at once",
		smallest + "workloads: [{tasks: 1, every: 1ms, lifetime: 1h, " + anyWorkload + "}]":                                      "applications at once",
		smallest + "events: [{at: 0s, submit: {app: x, queue: root.a}}, {at: 0s, ask: {app: x, count: 4000000, memory: 64TiB}}]": "asks for more than the limit",
	})
}
