package sample

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFormat(t *testing.T) {
	for want, got := range map[string]string{
		"0 s": P99Lag.Format(0), "1.25 ms": P99Lag.Format(0.0012549), "1 ms": P99Lag.Format(0.0009999), "35 µs": P99Lag.Format(35e-6),
		"1500 s": P99Grant.Format(1500), "20 ms/s": LockWait.Format(0.02), "48 MiB": PeakRSS.Format(48 << 20),
		"12,401": GrantRate.Format(12400.6), "0.123": AllocsPerEvent.Format(0.12345),
	} {
		assert.Equal(t, want, got)
	}
}

func TestBlameInWords(t *testing.T) {
	kill := Cause{Activity: Waiting, Op: "kill", Class: "scheduler", HolderOp: "scan", HolderRole: "monitor"}
	mark := Cause{Activity: Waiting, Op: "mark", Class: "node", HolderOp: "heartbeat", HolderRole: "scheduler"}
	blame := SumBlame(
		Blame{Total: 50, Parts: []Part{{mark, 28.9}, {kill, 21}, {Cause{Activity: Upstream}, 0.1}}},
		Blame{Total: 50, Parts: []Part{{kill, 50}}})
	assert.Equal(t, []Part{{kill, 71}, {mark, 28.9}, {Cause{Activity: Upstream}, 0.1}}, blame.Parts)
	assert.InDelta(t, 0.71, blame.Share(blame.Parts[0]), 1e-9)
	assert.Equal(t, "applying a kill, waiting for the scheduler lock, held by the preemption scan", kill.String())
	assert.Equal(t, "applying a mark, waiting for a node lock, held by a heartbeat on a scheduler worker", mark.String())
}

func TestUnitsAreShownInTheOrderOfTheirTable(t *testing.T) {
	all := Units()
	assert.Equal(t, []Unit{P99Worst, P50Lag, P99Lag, P999Lag, MaxLag, P99SchedLag}, all[:6])
	assert.Equal(t, BlockError, all[len(all)-1])
}

func TestMeanBurst(t *testing.T) {
	burst := func(seconds, backlog float64) Sample {
		return Sample{
			Duration: seconds, Metrics: map[Unit]float64{Grants: 100, GrantRate: 100 / seconds, MaxBacklog: backlog},
			Locks: []LockStat{{Class: "node", Acquisitions: 10, Hold: seconds}},
			Lags:  map[Station]Lag{Scheduler: {Curve: []Quantile{{}}, Blame: Blame{Total: seconds}}},
		}
	}
	mean := MeanBurst([]Sample{burst(1, 9), burst(3, 2)})
	assert.Equal(t, []float64{2, 2, 100, 50, 9, 2},
		[]float64{float64(mean.Bursts), mean.Duration, mean.Metrics[Grants], mean.Metrics[GrantRate], mean.Metrics[MaxBacklog], mean.Of(Scheduler).Blame.Total})
	assert.Equal(t, []LockStat{{Class: "node", Acquisitions: 10, Hold: 2}}, mean.Locks)
}
