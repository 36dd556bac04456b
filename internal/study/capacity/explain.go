package capacity

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

// Fault says what gave out in a run, and whose fault that is. It is empty if the run passed.
func Fault(measured sample.Sample, maxLag time.Duration) (fault results.Ending) {
	switch queue, p99 := measured.Worst(); {
	case measured.Verdict != sample.Sustained:
		fault.Reason = fmt.Sprintf("the run was %s (%s)", measured.Verdict, measured.Reason)
	case p99 > maxLag.Seconds():
		fault.Reason = fmt.Sprintf("%s reached %s", queue.P99().Label(), sample.Seconds(p99))
	default:
		return fault
	}
	switch {
	case measured.HarnessBound:
		fault.Limit = results.HarnessLimit
	case measured.Verdict == sample.Invalid:
		fault.Limit = results.InvalidLimit
	default:
		fault.Limit = results.SchedulerLimit
	}
	return fault
}

// explain says what ended a search, from the runs of the size that failed.
func (s *Survey) explain(ctx context.Context, size int, failed tally) (end results.Ending, err error) {
	at := fmt.Sprintf("at %s %s", humanize.Comma(int64(size)), s.Vary)
	if failed.overMemory {
		reason := fmt.Sprintf("%s, a run took %s, over the limit of %s", at, sample.PeakRSS.Format(failed.peak), humanize.IBytes(s.MaxMemory))
		return results.Ending{Limit: results.MemoryLimit, Reason: reason}, nil
	}
	if failed.long {
		at += " for " + sample.Seconds(s.LongWindow.Seconds())
	}
	// The last run settled the size, so it is one that failed.
	end = Fault(failed.probes[len(failed.probes)-1].Sample, s.MaxLag)
	if end.Limit == results.SchedulerLimit && !s.Study.IsForecast() { // a forecast has no run without a scheduler
		var fault string
		fault, err = s.harnessFault(ctx, size)
		if fault != "" {
			end = results.Ending{Limit: results.HarnessLimit, Reason: "even with no scheduler, " + fault}
		}
	}
	end.Reason = at + ", " + end.Reason
	return end, err
}

// harnessFault runs the harness alone. One pass clears it, since a stall can spoil a run but not improve one.
func (s *Survey) harnessFault(ctx context.Context, size int) (string, error) {
	fault, known := s.harnessFaults[size]
	for repeat := 0; !known && repeat < quorum; repeat++ {
		measured, err := s.take(ctx, results.Run{Strategy: sample.NoScheduler, Size: size}, repeat)
		if err != nil {
			return "", err
		}
		if measured.Verdict == sample.Invalid {
			measured.Verdict = sample.Sustained // nothing is scheduled without a scheduler
		}
		fault = Fault(measured, s.MaxLag).Reason
		known = fault == ""
	}
	s.harnessFaults[size] = fault
	return fault, nil
}
