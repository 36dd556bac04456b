package input

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

func TestEveryOptionSurvivesTheCommandLine(t *testing.T) {
	want := Options{
		Scenario: "-my file.yaml", Queues: "q", YarnSite: "y", CostModel: "yarn", ForecastCores: 8, Trace: "t", Topology: "n", Nodes: 3, Reservations: 4, Duration: 1500 * time.Microsecond,
		Seed: new(uint64), Speed: 0.5,
		Costs:   costFlags(t, "--cost=kill=1ms", "--cost=scan=2ms", "--cost-under=kill=none", "--cost-scale=kill=2", "--cost-scale=all=0.5", "--cost-flat=scan"),
		Workers: 2, PreemptOn: new(locking.OnDispatcher), Unmetered: true, Profile: "p",
		Files: new(text.Files),
	}
	for field, value := range reflect.ValueOf(want).Fields() {
		assert.Equal(t, field.Name == "Strategy", value.IsZero(), "give %s a flag, and a value in this test", field.Name)
	}
	var got Options
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	got.AddFlags(flags, OneRun)
	require.NoError(t, flags.Parse(want.Args()))
	assert.Equal(t, want, got)

	want.Strategy, want.Files = "rwlock", nil
	got, err := Parse(want.Flags())
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Equal(t, want, Options{Nodes: 1, Strategy: "global"}.With(want), "an edit can set every field")
}

func TestACostKeepsItsCommasThroughACommandLine(t *testing.T) {
	given := Options{Costs: costFlags(t, "--cost=grant={cpu: 1us, by: {requests: {1: 1us, 9: 2us}}}", "--cost=kill=0", "--cost-flat=scan", "--cost-flat=join"), Files: new(text.Files)}
	var parsed Options
	var set pflag.FlagSet
	parsed.AddFlags(&set, Load)
	require.NoError(t, set.Parse(given.Args()))
	assert.Equal(t, given, parsed)
	assert.ErrorContains(t, set.Set("cost", "grant={cpu:"), "braces do not pair up")
}

func TestEditsReplaceSettingsAndAddCosts(t *testing.T) {
	faster, flat := ScaleCost(locking.OpGrant, 0.5), FlattenCost(locking.OpScan)
	load := Options{Nodes: 9, Workers: 2, Costs: slices.Grow([]CostChange{flat}, 4)}
	edits := Edits{{Workers: 4}, {Costs: []CostChange{faster}}, {Strategy: "rwlock"}}.Then(Options{Workers: 8}, Options{Costs: []CostChange{faster}})
	assert.Equal(t, Options{Nodes: 9, Workers: 8, Strategy: "rwlock", Costs: []CostChange{faster, faster, flat}}, load.With(edits...))
	assert.Equal(t, []CostChange{flat}, load.Costs)
	assert.Equal(t, []CostChange{faster}, edits.Last().Costs)

	stored, err := json.Marshal(edits)
	require.NoError(t, err)
	assert.JSONEq(t, `["--cost-scale", "grant=0.5", "--strategy", "rwlock", "--workers", "8", "--cost-scale", "grant=0.5"]`, string(stored))
	var opened Edits
	require.NoError(t, json.Unmarshal(stored, &opened))
	assert.Equal(t, edits, opened)
	assert.ErrorContains(t, json.Unmarshal([]byte(`["--workers", "none"]`), &opened), "--workers")
}
