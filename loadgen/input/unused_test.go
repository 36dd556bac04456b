package input

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/internal/testfiles"
	"github.com/rmbench/rmbench/locking"
)

const (
	smallCluster = "queues: [{name: a}]\ncluster: {nodes: [{count: 4, memory: 4GiB, vcores: 4}], poll: 1s, callers: 2}\n"
	aScript      = "events: [{at: 1s, submit: {app: x, queue: root.a}}]\n"
	aWorkload    = "workloads: [{tasks: 1, memory: 1GiB, run: 1s}]\n"
	aBurst       = "burst: {apps: 3, memory: 1GiB}\n"
)

func TestAFlagThatWouldDoNothingIsRefused(t *testing.T) {
	for _, tc := range []struct {
		purpose Purpose
		options Options
		refused string
	}{
		{Simulating, Options{Workers: 2}, "--workers"},
		{Simulating, Options{PreemptOn: new(locking.OnGoroutine)}, "--preempt-on"},
		{Simulating, Options{CostModel: "yarn"}, "--cost-model"},
		{Simulating, Options{Costs: costFlags(t, "--cost=kill=1ms")}, "--cost"},
		{Simulating, Options{Costs: costFlags(t, "--cost-scale=kill=2")}, "--cost-scale"},
		{Simulating, Options{Costs: costFlags(t, "--cost-flat=kill")}, "--cost-flat"},
		{Simulating, Options{Costs: costFlags(t, "--cost-under=kill=none")}, "--cost-under"},
		{Simulating, Options{Scenario: "burst", Speed: 2}, ""},
		{Timing, Options{Scenario: "burst", Speed: 2}, "--speed"},
		{Timing, Options{Scenario: "burst", PreemptOn: new(locking.OnGoroutine)}, "--preempt-on"},
		{Verifying, Options{Scenario: "burst", PreemptOn: new(locking.OnGoroutine)}, "--preempt-on"},
		{Timing, Options{Scenario: "node-churn", PreemptOn: new(locking.OnGoroutine)}, ""},
		{Timing, Options{Strategy: sample.NoScheduler, PreemptOn: new(locking.OnGoroutine)}, "--preempt-on"},
		{Timing, Options{ForecastCores: 2, Unmetered: true, Profile: "p"}, "--profile"},
		{Timing, Options{Workers: 2, PreemptOn: new(locking.OnGoroutine), Speed: 2, Costs: costFlags(t, "--cost=kill=1ms"), Profile: "p"}, ""},
	} {
		tc.options.Nodes = 8
		run, err := Resolve(tc.options)
		require.NoError(t, err)
		warnings, err := CheckUse(run, tc.purpose)
		assert.Empty(t, warnings, "a built-in scenario has nothing to warn of")
		if tc.refused == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, tc.refused+" would do nothing: ")
			assert.True(t, IsError(err))
		}
	}
}

func TestAKeyThatDoesNothingIsNamed(t *testing.T) {
	const timed = aWorkload + "expects: grants\nmeasure: grants/s\nmax-lag: 1s\nworkers: 2\ncost-model: yarn"
	for name, tc := range map[string]struct {
		purpose Purpose
		yaml    string
		options Options
		keys    string
	}{
		"open loop":    {yaml: timed + "\nseed: 2\nwarmup: 1s"},
		"simulate":     {purpose: Simulating, yaml: timed, keys: "expects, measure, max-lag, workers, cost-model"},
		"verify":       {purpose: Verifying, yaml: timed, keys: "expects, measure, max-lag, workers"},
		"a burst":      {yaml: aBurst + "max-lag: 1s\nWarmup: 1s\nseed: 2", keys: "seed, warmup"},
		"a forecast":   {yaml: aBurst + "seed: 2\ncost-model: yarn", options: Options{ForecastCores: 2}},
		"a script":     {yaml: aScript + "duration: 500ms", keys: "cluster.callers, an event after 500ms"},
		"no load":      {yaml: "readers: {goroutines: 2}\nchurn: {}", keys: "cluster.callers, cluster.poll, readers, churn"},
		"no hosts":     {yaml: aWorkload + "scheduler: {<<: {node-delay: 1}, rack-delay: 2, async: {}}", keys: "scheduler.node-delay, scheduler.rack-delay"},
		"observing":    {yaml: aWorkload + "preemption: {observe-only: true, kill-after: 1s}", keys: "preemption.kill-after"},
		"in workloads": {yaml: "workloads: [{name: w, tasks: 1, memory: 1GiB, run: 1s, strict: 1, priority: 1}]", keys: "strict in workload w, priority in workload w"},
	} {
		tc.options.Scenario = testfiles.Save(t, "s.yaml", smallCluster+tc.yaml)
		run, err := Resolve(tc.options)
		require.NoError(t, err, name)
		warnings, err := CheckUse(run, tc.purpose)
		require.NoError(t, err, name)
		var keys []string
		for _, warning := range warnings {
			key, _, _ := strings.Cut(strings.TrimPrefix(warning, tc.options.Scenario+": "), " does nothing: ")
			keys = append(keys, key)
		}
		assert.Equal(t, tc.keys, strings.Join(keys, ", "), name)
	}
}
