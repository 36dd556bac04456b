package results

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

func TestASearchRemarksOnlyOnTheSizeThatItReports(t *testing.T) {
	probe := func(size int, rejected float64) Probe {
		return Probe{Size: size, Sample: sample.Sample{Metrics: map[sample.Unit]float64{sample.Admitted: 10, sample.Rejected: rejected}}}
	}
	study := Study{Searches: []Search{{Sustained: 100, Probes: []Probe{probe(2700, 5), probe(100, 0)}}}}
	assert.Empty(t, study.remarks())
	study.Searches[0].Sustained = 0
	assert.Len(t, study.remarks(), 1)
}
