package loadgen

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
)

func TestAModelReplacesTheScenariosCostsAndTheOtherFlagsChangeOne(t *testing.T) {
	dir := t.TempDir()
	own, file := filepath.Join(dir, "own.yaml"), filepath.Join(dir, "model.yaml")
	steady, err := BuiltinFile("steady")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(own, append(steady, "workers: 3\ncosts: {scan: 1s}\n"...), 0o600))
	require.NoError(t, os.WriteFile(file, []byte("costs: {kill: {cpu: 1ms, block: 2ms, under: queue}}"), 0o600))
	resolved := func(options input.Options) (costs string, workers int) {
		options.Scenario = own
		sc, _, err := resolveScenario(options)
		require.NoError(t, err)
		described := input.Run{Scenario: sc}
		return cmp.Or(described.CostModel(), &sample.CostModel{}).List(), sc.Workers
	}
	for want, options := range map[string]input.Options{
		"scan=1s":                        {},
		"":                               {CostModel: "None"},
		"kill=1ms+block:2ms@queue":       {CostModel: file},
		"grant=4ms,kill=3ms":             {CostModel: file, Costs: []string{"kill=3ms", " Grant = 4 MS"}},
		"grant=1ms":                      {CostModel: file, Costs: []string{"kill=0", "grant=1ms"}},
		"grant=60µs@application,scan=1s": {Costs: []string{"grant={cpu: 60us, under: application}"}},
		"kill=250µs+block:500µs@queue":   {CostModel: file, CostScale: []string{"kill=0.5", "kill=.5"}},
		"kill=1ms+block:2ms@none":        {CostModel: file, CostUnder: []string{"kill=None"}},
		"scan=0s+queues:1=2ms/2=2ms":     {Costs: []string{"scan={each: 1us, by: {queues: {5: 5ms}}}"}, CostScale: []string{"scan=2"}, CostFlat: []string{"scan"}},
	} {
		costs, workers := resolved(options)
		assert.Equal(t, want, costs)
		assert.Equal(t, 3, workers)
	}
	_, _, err = resolveScenario(input.Options{CostModel: "mesos"})
	assert.EqualError(t, err, `--cost-model: unknown model "mesos"; expected none, yarn or a file`)
}

func TestAFlagThatChangesACostMarksTheModel(t *testing.T) {
	sc, _, err := resolveScenario(input.Options{Scenario: "steady", Nodes: 8, CostModel: "yarn", CostScale: []string{"grant=2"}, CostFlat: []string{"scan"}})
	require.NoError(t, err)
	run := input.Run{Scenario: sc}
	assert.Equal(t, "yarn, changed by --cost-scale, changed by --cost-flat (declared)", run.CostModel().String())
}

func TestBadCostFlags(t *testing.T) {
	for want, options := range map[string]input.Options{
		`--cost "kill": expected a cost after the operation`:         {Costs: []string{"kill"}},
		`--cost "kill=5": expected a time with a unit`:               {Costs: []string{"kill=5"}},
		`--cost "kill={cpu: -1s}": cpu: expected a time`:             {Costs: []string{"kill={cpu: -1s}"}},
		`--cost "kill=&a {<<: *a}": `:                                {Costs: []string{"kill=&a {<<: *a}"}},
		`--cost-scale "kill=NaN": expected OPERATION=FACTOR`:         {CostModel: "yarn", CostScale: []string{"kill=NaN"}},
		`--cost-scale "kill=11": it takes the cost of kill past`:     {Costs: []string{"kill=1s"}, CostScale: []string{"kill=11"}},
		`--cost-scale "kill=2": kill has no cost to change`:          {CostScale: []string{"kill=2"}},
		`--cost-flat "kill=2": expected only an operation`:           {CostModel: "yarn", CostFlat: []string{"kill=2"}},
		`--cost-flat "kil": unknown operation`:                       {CostModel: "yarn", CostFlat: []string{"kil"}},
		`the lock of collect is one of application, scheduler, none`: {CostModel: "yarn", CostUnder: []string{"collect=queue"}},
	} {
		options.Scenario = "steady"
		_, _, err := resolveScenario(options)
		assert.ErrorContains(t, err, want)
	}
}

func TestAFileOfAnotherKindNamesTheFlagAndItsFormat(t *testing.T) {
	for _, content := range []string{"\x1f\x8b\x08\x00", "<html/>", `{"jobID": "job_1"}`, "plain: [words"} {
		path := filepath.Join(t.TempDir(), "other")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		for want, options := range map[string]input.Options{
			"--scenario takes a scenario in YAML":         {Scenario: path},
			"--cost-model takes a cost model in YAML":     {CostModel: path},
			"--queues takes a capacity-scheduler.xml":     {Queues: path},
			"--yarn-site takes a yarn-site.xml":           {YarnSite: path},
			"--topology takes an SLS topology in JSON":    {Topology: path},
			"--trace takes an SLS or SYNTH trace in JSON": {Trace: path},
		} {
			_, err := Resolve(options)
			assert.ErrorContains(t, err, want, content)
		}
	}
}
