package capacity

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

func (s *Survey) fault(measured sample.Sample) string { return Fault(measured, s.MaxLag) }

// Fault says what gave out in a run, or nothing if it passed.
func Fault(measured sample.Sample, maxLag time.Duration) string {
	if measured.Verdict != sample.Sustained {
		return fmt.Sprintf("the run was %s (%s)", measured.Verdict, measured.Reason)
	}
	if queue, p99 := measured.Worst(); p99 > maxLag.Seconds() {
		return fmt.Sprintf("%s reached %s", queue.P99().Label(), sample.Seconds(p99))
	}
	return ""
}

// LimitOf says whose fault a run is that did not pass.
func LimitOf(failed sample.Sample) results.Limit {
	switch {
	case failed.HarnessBound:
		return results.HarnessLimit
	case failed.Verdict == sample.Invalid:
		return results.InvalidLimit
	}
	return results.SchedulerLimit
}

// explain says what ended a search, from the runs of the size that failed.
func (s *Survey) explain(ctx context.Context, size int, failed tally) (ending, error) {
	at := fmt.Sprintf("at %s %s, ", humanize.Comma(int64(size)), s.Vary)
	if failed.overMemory {
		return ending{results.MemoryLimit, fmt.Sprintf("%sa run took %s, over the limit of %s",
			at, sample.PeakRSS.Format(failed.peak), humanize.IBytes(s.MaxMemory))}, nil
	}
	// The last run settled the size, so it is one that failed.
	measured := failed.probes[len(failed.probes)-1].Sample
	if failed.long {
		at = fmt.Sprintf("at %s %s for %s, ", humanize.Comma(int64(size)), s.Vary, sample.Seconds(s.LongWindow.Seconds()))
	}
	if limit := LimitOf(measured); limit != results.SchedulerLimit || s.Study.IsForecast() { // a forecast has no run without a scheduler
		return ending{limit, at + s.fault(measured)}, nil
	}
	floorFault, err := s.floorFault(ctx, size)
	if floorFault != "" {
		return ending{results.HarnessLimit, at + "even with no scheduler, " + floorFault}, err
	}
	return ending{results.SchedulerLimit, at + s.fault(measured)}, err
}

// floorFault runs the harness alone. One pass clears it, since a stall can spoil a run but not improve one.
func (s *Survey) floorFault(ctx context.Context, size int) (string, error) {
	fault, known := s.floorFaults[size]
	for repeat := 0; !known && repeat < quorum; repeat++ {
		measured, err := s.take(ctx, Run{Strategy: sample.NoScheduler, Size: size}, repeat)
		if err != nil {
			return "", err
		}
		if measured.Verdict == sample.Invalid {
			measured.Verdict = sample.Sustained // nothing is scheduled without a scheduler
		}
		fault = s.fault(measured)
		known = fault == ""
	}
	s.floorFaults[size] = fault
	return fault, nil
}
