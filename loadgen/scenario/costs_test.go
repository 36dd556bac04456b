package scenario

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/locking"
)

const us = time.Microsecond

func TestCostModelFile(t *testing.T) {
	model, err := ParseCostModel("ours.yaml", []byte("\ufeffversion: 1\r\n"+`description: Our scheduler
Source: Measured
machine: {wake-up: 0s}
costs:
  heartbeat: 40us
  Grant: {cpu: 60 us}
  submit: {cpu: 200us, block: 2ms, under: Queue}
  queue-report: {each: 1us, under: none}
`))
	require.NoError(t, err)
	assert.Equal(t, cost.Model{Name: "ours.yaml", Description: "Our scheduler", Source: cost.Measured, WakeUp: new(time.Duration(0)), Table: cost.Table{
		locking.OpHeartbeat:   {CPU: 40 * us, Under: locking.Node},
		locking.OpGrant:       {CPU: 60 * us, Under: locking.Queue},
		locking.OpSubmit:      {CPU: 200 * us, Block: 2000 * us, Under: locking.Queue},
		locking.OpQueueReport: {Each: us, Under: locking.NoLock},
	}}, model)
}

func TestBadCostModels(t *testing.T) {
	for file, want := range map[string]string{
		"":                                  "the file is empty; expected a cost model",
		"version: 1":                        "costs: missing",
		"version: 2\ncosts: {}":             "line 1: version: expected one of 1",
		"costs:\n  hartbeat: 1ms":           `line 2: costs: unknown key "hartbeat"; the known ones are heartbeat, propose,`,
		"costs:\n  grant: {cup: 1ms}":       `line 2: costs.grant: unknown key "cup"; the known ones are cpu, block, each, under`,
		"costs:\n  grant: {cpu: 40}":        "line 2: costs.grant.cpu: expected a time with a unit",
		"costs:\n  grant: {block: -1ms}":    "line 2: costs.grant.block: expected a time",
		"costs:\n  collect: {under: queue}": "line 2: costs.collect.under: expected one of application, scheduler, none",
		"base: yarn\nscale: 1000000":        "line 2: scale: it takes the cost of",
		"base: mesos":                       "line 1: base: expected one of none, yarn",
		smallest:                            "found a scenario in YAML, which goes to --scenario",
	} {
		_, err := ParseCostModel("m.yaml", []byte(file))
		assert.ErrorContains(t, err, "m.yaml: ", file)
		assert.ErrorContains(t, err, want, file)
	}
}

func TestAScenarioMayScaleTheMeasuredModel(t *testing.T) {
	yarn, _ := BuiltinCostModel(" YARN")
	require.Equal(t, cost.Measured, yarn.Source)
	require.Positive(t, yarn.Table[locking.OpGrant].CPU)
	assert.Equal(t, yarn, parsed(t, Overrides{}, smallest+"cost-model: yarn").CostModel)

	scaled := parsed(t, Overrides{}, smallest+"cost-model: {base: yarn, scale: 3, source: fitted, cpu-asleep: true}").CostModel
	assert.Equal(t, 3*yarn.Table[locking.OpPropose].Each, scaled.Table[locking.OpPropose].Each)
	assert.Equal(t, yarn.Table[locking.OpGrant].Under, scaled.Table[locking.OpGrant].Under)
	assert.Equal(t, cost.Fitted, scaled.Source)
	assert.True(t, scaled.Asleep)
}

func TestAChangedModelIsNoLongerCalledMeasured(t *testing.T) {
	changed := parsed(t, Overrides{}, smallest+"cost-model: yarn\ncosts: {kill: 1s}").CostModel
	assert.Equal(t, "yarn, changed by test", changed.Name)
	assert.Equal(t, cost.Declared, changed.Source)
}
