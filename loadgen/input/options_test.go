package input

import (
	"reflect"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/loadgen/text"
)

func TestEveryOptionSurvivesTheCommandLine(t *testing.T) {
	want := Options{
		Scenario: "-my file.yaml", Queues: "q", YarnSite: "y", CostModel: "yarn", ForecastCores: 8, Trace: "t", Topology: "n", Nodes: 3, Reservations: 4, Duration: 1500 * time.Microsecond,
		Seed: new(uint64), Speed: 0.5, Costs: []string{"kill=1ms", "scan=2ms"}, Workers: 2, PreemptOn: "scheduler", Unmetered: true, Profile: "p",
		CostUnder: []string{"kill=none"}, CostScale: []string{"kill=2"}, CostFlat: []string{"scan"}, Files: new(text.Files),
	}
	for field, value := range reflect.ValueOf(want).Fields() {
		assert.Equal(t, field.Name == "Strategy", value.IsZero(), "give %s a flag, and a value in this test", field.Name)
	}
	var got Options
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	got.AddFlags(flags, OneRun)
	require.NoError(t, flags.Parse(want.Args()))
	assert.Equal(t, want, got)
}

func TestACostKeepsItsCommasThroughACommandLine(t *testing.T) {
	given := Options{Costs: []string{"grant={cpu: 1us, by: {requests: {1: 1us, 9: 2us}}}", "kill=0"}, CostFlat: []string{"scan", "join"}, Files: new(text.Files)}
	var parsed Options
	var set pflag.FlagSet
	parsed.AddFlags(&set, Load)
	require.NoError(t, set.Parse(given.Args()))
	assert.Equal(t, given, parsed)
	assert.ErrorContains(t, set.Set("cost", "grant={cpu:"), "braces do not pair up")
}
