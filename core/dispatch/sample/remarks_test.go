package sample

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNothingWasPreemptedOnlyIfNoRunPreempted(t *testing.T) {
	quiet, floor := &Sample{NoKill: "there was room"}, &Sample{Strategy: NoScheduler}
	assert.Contains(t, Remarks(quiet, floor, quiet)[0], "Nothing was preempted: there was room.")
	assert.Empty(t, Remarks(quiet, &Sample{}))
	assert.Empty(t, Remarks(floor))
}

func TestRejectionsAreSummedOverTheRuns(t *testing.T) {
	whole := &Sample{Metrics: map[Unit]float64{Admitted: 1000, Rejected: 0}}
	part := &Sample{Metrics: map[Unit]float64{Admitted: 997, Rejected: 3}, Rejection: "r was too large"}
	assert.Empty(t, Remarks(whole))
	assert.Equal(t, []string{"Reservations rejected: 3 of 2,000 in 2 runs. For one, r was too large."}, Remarks(whole, part))
}

func TestAnAdaptationThatDiffersNamesItsSize(t *testing.T) {
	assert.Contains(t, Remarks(&Sample{Nodes: 5, Adapted: "this"}, &Sample{Nodes: 9, Adapted: "that"})[0], "At 5 nodes, this.")
}
