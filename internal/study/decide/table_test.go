package decide

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/studytest"
)

func TestIntervalNeedsSixSamples(t *testing.T) {
	cell := func(n int) Cell { return Of(studytest.Lagging(n, "a", 1)).Last().Rows[0].Cells[sample.P99Lag] }
	assert.False(t, cell(IntervalSamples-1).HasInterval())
	enough := cell(IntervalSamples)
	assert.True(t, enough.HasInterval())
	assert.InDeltaSlice(t, []float64{1, 1.042}, []float64{enough.Lo, enough.Hi}, 0.001)
}

func TestAnOverloadedRowRanksBelowOneThatKeepsUp(t *testing.T) {
	study := studytest.New("a", "b", "c", "d")
	study.Parameters.Metric = sample.P99Lag
	studytest.Add(study, "a", 100, 6, studytest.Metrics{sample.P99Lag: 0.002}, studytest.Behind(sample.Reports))
	studytest.Add(study, "b", 100, 6, studytest.Metrics{sample.P99Lag: 0.001}, studytest.Behind(sample.Reports))
	studytest.Add(study, "c", 100, 6, studytest.Metrics{sample.P99Lag: 0.2})
	studytest.Add(study, "d", 100, 6, studytest.Metrics{sample.P99Lag: 0.02})
	table := Of(study).Tables[0]
	var ranked []string
	for _, row := range table.Ranked() {
		ranked = append(ranked, fmt.Sprintf("%s: %d late, %d overloaded", row.Strategy, row.Late, row.Overloaded))
	}
	assert.Equal(t, []string{"d: 0 late, 0 overloaded", "c: 6 late, 0 overloaded", "b: 0 late, 6 overloaded", "a: 0 late, 6 overloaded"}, ranked)
	assert.Equal(t, sample.Reports, LateStation(table))
}
