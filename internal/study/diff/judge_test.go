package diff

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// lagBySeed spreads far more than any of the changes below.
var lagBySeed = []float64{1, 9, 3, 40, 2, 17, 5, 80}

// forecasts has a line for each factor, from a seed on.
func forecasts(first int, factors ...float64) string {
	text := sample.SeedLine(uint64(first))
	for i, factor := range factors {
		text += fmt.Sprintf("BenchmarkS/forecast-cores=2 1 %g p99-lag-sec\n", factor*lagBySeed[first-1+i])
	}
	return text
}

func TestForecastsArePairedBySeed(t *testing.T) {
	before := parse(t, forecasts(1, 1, 1, 1, 1, 1, 1, 1, 1))
	for after, want := range map[string]Outcome{
		forecasts(1, 1.29, 1.4, 1.3, 2.64, 1.5, 1.7, 1.35, 2):           Regressed,
		forecasts(1, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 900):            Regressed,
		forecasts(1, 1.2, 1.21, 1.19, 1.2):                              Regressed,
		forecasts(1, 1.2, 1.2) + forecasts(5, 1.2, 1.2, 1.2, 1.2):       Regressed,
		forecasts(1, 0.8, 0.7, 0.8, 0.75, 0.8, 0.85, 0.8, 0.8):          Improved,
		forecasts(1, 1.3, 0.6, 1.4, 1.2, 0.7, 1.5, 1.25, 0.8):           CannotTell,
		forecasts(1, 1.05, 1.04, 1.06, 1.05, 1.05, 1.03, 1.05, 1.05):    Close,
		forecasts(5, 1, 1, 1, 1):                                        Close,
		forecasts(5, 1, 1, 1, 1) + forecasts(1, 1, 1, 1, 1, 1, 1, 1, 1): Close,
	} {
		report := gate.Compare(before, parse(t, after))
		got := Close
		if report.Close == 0 {
			require.Len(t, report.Changes, 1, after)
			assert.True(t, report.Changes[0].Paired)
			got = report.Changes[0].Outcome
		}
		assert.Equal(t, want, got, after)
	}
}

func TestAForecastThatRepeatsASeedIsNoFurtherSample(t *testing.T) {
	once := forecasts(1, 1)
	repeated := parse(t, once+once+once+once)
	assert.Equal(t, []string{"S/forecast-cores=2"}, gate.Compare(repeated, repeated).TooFew)
	_, err := read([]byte(once+forecasts(1, 2)), "r.txt")
	assert.ErrorContains(t, err, "r.txt:4: this forecast of S/forecast-cores=2 has the seed of that on line 2, but other figures")
}
