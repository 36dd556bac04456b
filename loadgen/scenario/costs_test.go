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
  join: {by: {Queues: {1_000: 9ms, 10: 80us}, applications: 2us}}
`))
	require.NoError(t, err)
	assert.Equal(t, cost.Model{Name: "ours.yaml", Description: "Our scheduler", Source: cost.Measured, WakeUp: new(time.Duration(0)), Table: cost.Table{
		locking.OpHeartbeat:   {CPU: 40 * us, Under: locking.Node},
		locking.OpGrant:       {CPU: 60 * us, Under: locking.Queue},
		locking.OpSubmit:      {CPU: 200 * us, Block: 2000 * us, Under: locking.Queue},
		locking.OpQueueReport: {Each: us, Under: locking.NoLock},
		locking.OpJoin: {Under: locking.Node, By: [locking.CountKinds]cost.Curve{
			locking.Queues:       {{At: 10, CPU: 80 * us}, {At: 1000, CPU: 9000 * us}},
			locking.Applications: {{At: 1, CPU: 2 * us}},
		}},
	}}, model)
}

func TestBadCostModels(t *testing.T) {
	for file, want := range map[string]string{
		"":                                                  "the file is empty (--cost-model takes a cost model",
		"version: 1":                                        "costs: missing",
		"version: 2\ncosts: {}":                             "line 1: version: expected one of 1",
		"costs:\n  hartbeat: 1ms":                           `line 2: costs: unknown key "hartbeat"; the known ones are heartbeat, propose,`,
		"costs:\n  grant: {cup: 1ms}":                       `line 2: costs.grant: unknown key "cup"; the known ones are cpu, block, each, by, under`,
		"costs:\n  join: {by: {requests: 1us}}":             `costs.join.by: unknown key "requests"; the known ones are queues, applications`,
		"costs:\n  kill: {by: {queues: 1us}}":               "costs.kill.by: kill has no counts",
		"costs:\n  join: {by: {queues: {}}}":                "costs.join.by.queues: expected from 1 to 1000 points",
		"costs:\n  join: {by: {queues: [1us]}}":             "costs.join.by.queues: expected a time",
		"costs:\n  join: {by: {queues: {0: 1us}}}":          "a count of 0 belongs in cpu",
		"costs:\n  join: {by: {queues: {1.5: 1us}}}":        "expected a whole number",
		"costs:\n  join: {by: {queues: {5: 1}}}":            "costs.join.by.queues.5: expected a time",
		"costs:\n  join: {by: {queues: {5: 1us, 05: 2us}}}": "the count 5 is given twice",
		"costs:\n  grant: {cpu: 40}":                        "line 2: costs.grant.cpu: expected a time with a unit",
		"costs:\n  grant: {block: -1ms}":                    "line 2: costs.grant.block: expected a time",
		"costs:\n  collect: {under: queue}":                 "line 2: costs.collect.under: expected one of application, scheduler, none",
		"base: yarn\nscale: 1000000":                        "line 2: scale: it takes the cost of",
		"base: mesos":                                       "line 1: base: expected one of none, yarn",
		smallest:                                            "(--cost-model takes a cost model in YAML)",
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
	assert.Equal(t, 3*yarn.Table[locking.OpPlanStep].By[locking.Reservations].At(1000), scaled.Table[locking.OpPlanStep].By[locking.Reservations].At(1000))
	assert.Equal(t, yarn.Table[locking.OpGrant].Under, scaled.Table[locking.OpGrant].Under)
	assert.Equal(t, cost.Fitted, scaled.Source)
	assert.True(t, scaled.Asleep)
}

func TestAChangedModelIsNoLongerCalledMeasured(t *testing.T) {
	changed := parsed(t, Overrides{}, smallest+"cost-model: yarn\ncosts: {kill: 1s}").CostModel
	assert.Equal(t, "yarn, changed by test", changed.Name)
	assert.Equal(t, cost.Declared, changed.Source)
}
