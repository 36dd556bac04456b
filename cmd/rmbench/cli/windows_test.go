package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/search"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

func TestTheWindowsOfASearch(t *testing.T) {
	const s = time.Second
	for name, c := range map[string]struct {
		given      windowFlags
		own, cycle time.Duration
		forecast   bool
		want       windows
		refused    bool
	}{
		"steady load":             {own: 2 * s, want: windows{long: 10 * s}},
		"a short cycle":           {own: 2 * s, cycle: 20 * s, want: windows{long: 20 * s}},
		"a long cycle":            {own: 2 * s, cycle: 120 * s, want: windows{long: 30 * s}},
		"a long window already":   {own: 40 * s, cycle: 120 * s},
		"a forecast":              {own: 2 * s, cycle: 120 * s, forecast: true, want: windows{long: 120 * s, check: search.CheckTimes * 120 * s}},
		"a forecast of its cycle": {own: 30 * s, cycle: 30 * s, forecast: true, want: windows{check: search.CheckTimes * 30 * s}},
		"a trace":                 {forecast: true},
		"a duration":              {given: windowFlags{duration: s}, own: s, cycle: 20 * s, forecast: true},
		"a long window":           {given: windowFlags{long: 5 * s}, own: 2 * s, want: windows{long: 5 * s}},
		"that of a forecast":      {given: windowFlags{long: 5 * s}, own: 30 * s, forecast: true, want: windows{each: 5 * s}},
		"both":                    {given: windowFlags{s, 5 * s}, own: s, forecast: true, want: windows{long: 5 * s}},
		"both alike":              {given: windowFlags{s, s}, own: s},
		"one that is shorter":     {given: windowFlags{long: s}, own: 2 * s, refused: true},
		"one for a trace":         {given: windowFlags{long: s}, forecast: true, refused: true},
	} {
		got, err := c.given.choose(&scenario.Scenario{Duration: c.own, Workloads: []scenario.Workload{{Every: c.cycle}}}, c.forecast)
		if c.refused {
			require.ErrorContains(t, err, "--long-window would do nothing", name)
		} else {
			require.NoError(t, err, name)
		}
		assert.Equal(t, c.want, got, name)
	}
}
