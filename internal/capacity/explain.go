package capacity

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/internal/results"
)

var bounded = []results.Unit{results.P99Lag, results.P99SchedLag, results.P99Call}

// fault says what gave out in a run, or nothing if it passed.
func (s *Survey) fault(sample results.Sample) string {
	if sample.Verdict != results.Sustained {
		return fmt.Sprintf("the run was %s (%s)", sample.Verdict, sample.Reason)
	}
	worst := slices.MaxFunc(bounded, func(a, b results.Unit) int { return cmp.Compare(sample.Metrics[a], sample.Metrics[b]) })
	if value := sample.Metrics[worst]; value > s.MaxLag.Seconds() {
		return fmt.Sprintf("%s reached %s", worst.Label(), results.Seconds(value))
	}
	return ""
}

// explain says what ended a search, from the runs of the size that failed.
func (s *Survey) explain(ctx context.Context, size int, failed tally) (ending, error) {
	at := fmt.Sprintf("at %s %s, ", humanize.Comma(int64(size)), s.Vary)
	if failed.overMemory {
		return ending{results.MemoryLimit, fmt.Sprintf("%sa run took %s, over the limit of %s",
			at, results.PeakRSS.Format(failed.peak), humanize.IBytes(s.MaxMemory))}, nil
	}
	// The last run settled the size, so it is one that failed.
	sample := failed.probes[len(failed.probes)-1].Sample
	switch {
	case sample.HarnessBound:
		return ending{results.HarnessLimit, at + s.fault(sample)}, nil
	case sample.Verdict == results.Invalid:
		return ending{results.InvalidLimit, at + s.fault(sample)}, nil
	}
	floorFault, err := s.floorFault(ctx, size)
	if floorFault != "" {
		return ending{results.HarnessLimit, at + "even with no scheduler, " + floorFault}, err
	}
	return ending{results.SchedulerLimit, at + s.fault(sample)}, err
}

// floorFault runs the harness alone. One pass clears it, since a stall can spoil a run but not improve one.
func (s *Survey) floorFault(ctx context.Context, size int) (string, error) {
	fault, known := s.floorFaults[size]
	for repeat := 0; !known && repeat < quorum; repeat++ {
		sample, err := s.take(ctx, Run{Strategy: results.NoScheduler, Size: size}, repeat)
		if err != nil {
			return "", err
		}
		if sample.Verdict == results.Invalid {
			sample.Verdict = results.Sustained // nothing is scheduled without a scheduler
		}
		fault = s.fault(sample)
		known = fault == ""
	}
	s.floorFaults[size] = fault
	return fault, nil
}
