package sample

import (
	"maps"
	"slices"
	"time"

	"github.com/rmbench/rmbench/locking/kit"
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
	mean.Metrics, mean.Lags = map[Unit]float64{}, maps.Clone(mean.Lags)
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
	mean.Bursts = len(windows)
	mean.Duration = total / n
	mean.Locks = SumLocks(windows)
	for i := range mean.Locks {
		mean.Locks[i].divide(int64(len(windows)))
	}
	for _, at := range Stations() {
		if lag := mean.Of(at); lag.Curve != nil {
			lag.Blame = meanBlame(windows, at)
			mean.Set(at, lag)
		}
	}
	return mean
}

func meanBlame(windows []Sample, at Station) (mean Blame) {
	for _, w := range windows {
		mean = SumBlame(mean, w.Of(at).Blame)
	}
	mean.Total /= float64(len(windows))
	for i := range mean.Parts {
		mean.Parts[i].Lag /= float64(len(windows))
	}
	return mean
}

// SumLocks adds up the locks of several runs, by class and operation.
func SumLocks(runs []Sample) (sums []LockStat) {
	for _, run := range runs {
		for _, lock := range run.Locks {
			if i := slices.IndexFunc(sums, func(l LockStat) bool { return l.Class == lock.Class && l.Op == lock.Op }); i >= 0 {
				sums[i].add(lock)
			} else {
				sums = append(sums, lock)
			}
		}
	}
	return sums
}

func (l *LockStat) add(other LockStat) {
	l.Acquisitions += other.Acquisitions
	l.Contended += other.Contended
	l.Steps += other.Steps
	l.Operations += other.Operations
	l.Wait += other.Wait
	l.Hold += other.Hold
	l.SharedHold += other.SharedHold
	l.NestedWait += other.NestedWait
	l.Shared = l.Shared || other.Shared
	for holder, waits := range other.WaitedFor {
		l.WaitedFor[holder].Count += waits.Count
		l.WaitedFor[holder].Time += waits.Time
	}
}

// divide rounds counts up, so that what happened once is not lost.
func (l *LockStat) divide(n int64) {
	for _, count := range []*int64{&l.Acquisitions, &l.Contended, &l.Steps, &l.Operations} {
		*count = (*count + n - 1) / n
	}
	for _, seconds := range []*float64{&l.Wait, &l.Hold, &l.SharedHold, &l.NestedWait} {
		*seconds /= float64(n)
	}
	for holder, sum := range l.WaitedFor {
		l.WaitedFor[holder] = kit.Waits{Count: (sum.Count + n - 1) / n, Time: sum.Time / time.Duration(n)}
	}
}
