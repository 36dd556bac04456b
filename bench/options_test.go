package bench_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/loadgen/input"
)

func TestEveryOptionOfARunCanBeGiven(t *testing.T) {
	options := bench.Options{
		Scenario: "s", Queues: "q", YarnSite: "y", Trace: "t", Topology: "n", Nodes: 1, Reservations: 2, Duration: 3, Seed: new(uint64(4)), Speed: 5,
		CostModel: "m", Costs: []string{"kill=1ms"}, CostUnder: []string{"kill=none"}, CostScale: []string{"all=2"}, CostFlat: []string{"scan"},
		Strategy: "rwlock", Workers: 6, PreemptOn: "scheduler", ForecastCores: 7, Profile: "p", Unmetered: true,
	}
	parsed, err := options.Parse()
	require.NoError(t, err)
	assert.Len(t, parsed.Given(), len(input.Flags()), "give Options a field for the new flag")
	assert.Equal(t, "--strategy rwlock --scenario s --queues q --yarn-site y --trace t --topology n --nodes 1 --reservations 2 --duration 3ns --speed 5 "+
		"--workers 6 --preempt-on scheduler --cost-model m --cost kill=1ms --cost-under kill=none --cost-scale all=2 --cost-flat scan --seed 4 "+
		"--unmetered --forecast-cores 7 --profile p", strings.Join(parsed.Flags(), " "))
}

func TestOptionsThatAreTextAreChecked(t *testing.T) {
	for want, options := range map[string]bench.Options{
		`--cost "kill=5": expected a time`: {Costs: []string{"kill=5"}},
		`--preempt-on: unknown lane`:       {PreemptOn: "worker"},
	} {
		_, err := bench.Run(t.Context(), options)
		assert.ErrorContains(t, err, want)
	}
}
