package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

func TestSearchesFollowTheGrantsAndNotTheNodes(t *testing.T) {
	file := scenarioFile(t, `
warmup: 1s
duration: 1s
scheduler: {async: {}}
cluster: {nodes: [{count: 1000, racks: 25, memory: 16GiB, vcores: 16}]}
queues: [{name: a}, {name: b}]
workloads: [{apps: 200, users: 10, tasks: 50, memory: 1GiB, run: 1s, lifetime: 30s}]`)
	for _, nodes := range []int{100, 1000} {
		s := forecastOf(t, input.Options{Scenario: file, Nodes: nodes}, "{heartbeat: 1us, grant: 1us}")
		var searches int64
		for _, lock := range s.Locks {
			if lock.Op == locking.OpPropose.String() {
				searches += lock.Acquisitions
			}
		}
		grants := s.Metrics[sample.Grants]
		require.Greater(t, grants, float64(nodes))
		assert.GreaterOrEqual(t, float64(searches), grants)
		assert.Less(t, float64(searches), 3*grants, "%d nodes", nodes)
	}
}
