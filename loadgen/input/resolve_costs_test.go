package input

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/scenarios"
)

func TestAModelReplacesTheScenariosCostsAndTheOtherFlagsChangeOne(t *testing.T) {
	dir := t.TempDir()
	own, file := filepath.Join(dir, "own.yaml"), filepath.Join(dir, "model.yaml")
	steady, err := scenarios.File("steady")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(own, append(steady, "workers: 3\ncosts: {scan: 1s}\n"...), 0o600))
	require.NoError(t, os.WriteFile(file, []byte("costs: {kill: {cpu: 1ms, block: 2ms, under: queue}}"), 0o600))
	resolved := func(options Options) (costs string, workers int) {
		options.Scenario = own
		sc, _, err := resolveScenario(options)
		require.NoError(t, err)
		described := Run{Scenario: sc}
		return cmp.Or(described.CostModel(), &sample.CostModel{}).List(), sc.Workers
	}
	for want, options := range map[string]Options{
		"scan=1s":                        {},
		"":                               {CostModel: "None"},
		"kill=1ms+block:2ms@queue":       {CostModel: file},
		"grant=4ms,kill=3ms":             {CostModel: file, Costs: costFlags(t, "--cost=kill=3ms", "--cost= Grant = 4 MS")},
		"grant=1ms":                      {CostModel: file, Costs: costFlags(t, "--cost=kill=0", "--cost=grant=1ms")},
		"grant=60µs@application,scan=1s": {Costs: costFlags(t, "--cost=grant={cpu: 60us, under: application}")},
		"kill=250µs+block:500µs@queue":   {CostModel: file, Costs: costFlags(t, "--cost-scale=kill=0.5", "--cost-scale=kill=.5")},
		"kill=1ms+block:2ms@none":        {CostModel: file, Costs: costFlags(t, "--cost-under=kill=None")},
		"scan=0s+queues:1=2ms/2=2ms":     {Costs: costFlags(t, "--cost=scan={each: 1us, by: {queues: {5: 5ms}}}", "--cost-scale=scan=2", "--cost-flat=scan")},
	} {
		costs, workers := resolved(options)
		assert.Equal(t, want, costs)
		assert.Equal(t, 3, workers)
	}
	_, _, err = resolveScenario(Options{CostModel: "mesos"})
	assert.EqualError(t, err, `--cost-model: unknown model "mesos"; expected none, yarn, yarn-jvm or a file`)
}

func TestAFlagThatChangesACostMarksTheModel(t *testing.T) {
	sc, _, err := resolveScenario(Options{Scenario: "steady", Nodes: 8, CostModel: "yarn", Costs: costFlags(t, "--cost-scale=grant=2", "--cost-flat=scan")})
	require.NoError(t, err)
	run := Run{Scenario: sc}
	assert.Equal(t, "yarn, changed by --cost-scale, changed by --cost-flat (declared)", run.CostModel().String())
}

func TestBadCostFlags(t *testing.T) {
	for want, flags := range map[string][]string{
		`expected a cost after the operation`:                        {"--cost=kill"},
		`unknown operation "slay"`:                                   {"--cost=slay=1ms"},
		`"kill=5" for "--cost" flag: expected a time with a unit`:    {"--cost=kill=5"},
		`cpu: expected a time`:                                       {"--cost=kill={cpu: -1s}"},
		`"kill=&a {<<: *a}" for "--cost" flag: `:                     {"--cost=kill=&a {<<: *a}"},
		`"--cost-scale" flag: expected OPERATION=FACTOR`:             {"--cost-scale=kill=NaN"},
		`--cost-scale "kill=11": it takes the cost of kill past`:     {"--cost=kill=1s", "--cost-scale=kill=11"},
		`--cost-scale "kill=2": kill has no cost to change`:          {"--cost-scale=kill=2"},
		`"--cost-flat" flag: expected only an operation`:             {"--cost-flat=kill=2"},
		`"kil" for "--cost-flat" flag: unknown operation`:            {"--cost-flat=kil"},
		`the lock of collect is one of application, scheduler, none`: {"--cost-under=collect=queue"},
	} {
		options, err := Parse(append(flags, "--scenario=steady"))
		if err == nil {
			_, err = Resolve(options)
		}
		require.ErrorContains(t, err, want)
		assert.True(t, IsError(err))
	}
}

func costFlags(t *testing.T, flags ...string) []CostChange {
	options, err := Parse(flags)
	require.NoError(t, err)
	return options.Costs
}

func TestAFileOfAnotherKindNamesTheFlagAndItsFormat(t *testing.T) {
	for _, content := range []string{"\x1f\x8b\x08\x00", "<html/>", `{"jobID": "job_1"}`, "plain: [words"} {
		path := filepath.Join(t.TempDir(), "other")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		for want, options := range map[string]Options{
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
