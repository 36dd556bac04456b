package sample

import (
	"maps"
	"math"
	"slices"
)

// counted are the units that do not depend on how long a window took.
var counted = []Unit{Grants, Preemptions, Conflicts, Coalesced, SkippedRounds, SetupTime}

// peaks are those of which the largest stands for all.
var peaks = []Unit{MaxLag, MaxBacklog, PeakRSS, Overload}

// MeanBurst makes one sample of the windows of a repeated burst. Its duration, counts, blame and locks are those
// of the mean burst, and its other metrics are means over time. The verdict and the charts are the last window's.
func MeanBurst(windows []Sample) Sample {
	mean := windows[len(windows)-1]
	if len(windows) == 1 {
		return mean
	}
	mean.Metrics, mean.Queues = map[Unit]float64{}, maps.Clone(mean.Queues)
	var total float64
	for _, w := range windows {
		total += w.Duration
	}
	for _, w := range windows {
		for unit, value := range w.Metrics {
			switch {
			case slices.Contains(counted, unit):
				mean.Metrics[unit] += value
			case slices.Contains(peaks, unit):
				mean.Metrics[unit] = max(mean.Metrics[unit], value)
			default:
				mean.Metrics[unit] += value * w.Duration / total
			}
		}
	}
	n := float64(len(windows))
	for _, unit := range counted {
		mean.Metrics[unit] /= n
	}
	mean.Bursts, mean.Duration, mean.Locks = len(windows), total/n, meanLocks(windows)
	mean.LockWaits = meanLockWaits(windows)
	for _, q := range Queues() {
		if lag := mean.Of(q); lag.Curve != nil {
			lag.Blame = meanBlame(windows, q)
			mean.Set(q, lag)
		}
	}
	return mean
}

func meanBlame(windows []Sample, q Queue) (mean Blame) {
	for _, w := range windows {
		mean = SumBlame(mean, w.Of(q).Blame)
	}
	mean.Total /= float64(len(windows))
	for i := range mean.Parts {
		mean.Parts[i].Lag /= float64(len(windows))
	}
	return mean
}

func meanLocks(windows []Sample) (mean []LockStat) {
	n := float64(len(windows))
	for _, w := range windows {
		for _, lock := range w.Locks {
			i := slices.IndexFunc(mean, func(l LockStat) bool { return l.Class == lock.Class && l.Op == lock.Op })
			if i < 0 {
				i, mean = len(mean), append(mean, LockStat{Class: lock.Class, Op: lock.Op})
			}
			to := &mean[i]
			to.Steps += lock.Steps
			to.Operations += lock.Operations
			to.NestedWait += lock.NestedWait / n
			to.Shared = to.Shared || lock.Shared
			to.Acquisitions, to.Contended = to.Acquisitions+lock.Acquisitions, to.Contended+lock.Contended
			to.Wait, to.Hold, to.SharedHold = to.Wait+lock.Wait/n, to.Hold+lock.Hold/n, to.SharedHold+lock.SharedHold/n
		}
	}
	for i, sum := range mean { // rounded up, so that what happened once is not lost
		mean[i].Operations = int64(math.Ceil(float64(sum.Operations) / n))
		mean[i].Steps = int64(math.Ceil(float64(sum.Steps) / n))
		mean[i].Acquisitions, mean[i].Contended = int64(math.Ceil(float64(sum.Acquisitions)/n)), int64(math.Ceil(float64(sum.Contended)/n))
	}
	return mean
}

func meanLockWaits(windows []Sample) (mean []HolderWait) {
	n := float64(len(windows))
	for _, w := range windows {
		for _, wait := range w.LockWaits {
			i := slices.IndexFunc(mean, func(m HolderWait) bool { return m.Class == wait.Class && m.Op == wait.Op && m.Holder == wait.Holder })
			if i < 0 {
				i, mean = len(mean), append(mean, HolderWait{Class: wait.Class, Op: wait.Op, Holder: wait.Holder})
			}
			mean[i].Count += wait.Count
			mean[i].Wait += wait.Wait / n
		}
	}
	for i, sum := range mean {
		mean[i].Count = int64(math.Ceil(float64(sum.Count) / n))
	}
	return mean
}
