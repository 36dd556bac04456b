package results

import (
	"cmp"
	"fmt"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// RunFinding puts into words a study that is one run. It names no winner.
func (s *Study) RunFinding() Finding {
	run := s.Samples[0]
	row := NewRow(run.Strategy, s.Samples)
	worst := fmt.Sprintf("its %s is %s", sample.P99Worst.Label(), row.Figure(sample.P99Worst))
	sustained := run.Strategy + " is sustained"
	if part := run.Part(s.Parameters.Duration); part != "" {
		sustained += " in " + part
	}
	d := draft{Finding: Finding{Metric: s.Parameters.Headline(), Outcome: Inconclusive, Next: s.compareWith(run.Strategy)}}
	switch {
	case run.OwnLocks != nil:
		d.lead = "there is no verdict on " + run.Strategy + ": " + run.Reason
		return s.finish(d)
	case run.Verdict == sample.Invalid:
		d.lead, d.Next = "the run is invalid: "+run.Reason, nil
		if run.Retry != nil {
			d.Next = s.command("run", Point{}, append([]string{"--strategy", run.Strategy}, run.Retry...)...)
		}
		return s.finish(d)
	case run.Verdict == sample.Overloaded:
		d.lead = run.Strategy + " is overloaded: " + run.Reason
	case run.ClosedLoop && !run.Late:
		d.lead = fmt.Sprintf("%s is sustained, at %s grants/s", run.Strategy, row.Cells[sample.GrantRate])
	case run.Late:
		d.lead = fmt.Sprintf("%s, but late: %s, above the bound of %s", sustained, worst, sample.Seconds(cmp.Or(run.MaxLag, sample.LateAfter)))
	default:
		d.lead = sustained + words.When(row.Has(sample.P99Worst), ": it keeps up, and "+worst)
	}
	if row.IsOverloaded() && !run.ClosedLoop && run.Strategy != sample.NoScheduler {
		d.Next = s.command("capacity", Point{}, "--strategy", run.Strategy)
	}
	if locks := row.planStepLocks(); locks != "" && run.Behind == "" {
		d.why = words.Capital(locks) + "."
	} else {
		d.why = d.blame(LateRow{Row: row, Queue: row.Queue()})
	}
	if !run.ClosedLoop && run.Metrics[sample.P99Lag] >= run.Metrics[sample.P99Worst]/10 {
		d.explain(LateRow{Row: row, Queue: sample.Dispatcher})
	}
	if run.HarnessBound {
		d.warn("The load generator, not the scheduler, was the limit.")
	}
	return s.finish(d)
}
