package report

import (
	"fmt"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/words"
)

// runFinding is for a study that is one run. It names no winner.
func (r result) runFinding() Finding {
	run, row := r.Samples[0], r.Last().Rows[0]
	worst := fmt.Sprintf("its %s is %s", sample.P99Worst.Label(), quoted(row, sample.P99Worst))
	part := run.Part(r.Parameters.Duration)
	sustained := " is sustained" + words.When(part != "", " in "+part)
	var d draft
	switch standing := row.Standing(); {
	case standing == decide.NotForecast:
		return r.finish(draft{lead: plain("there is no verdict on %s: %s", run.Strategy, run.Reason)}, r.afterRun())
	case standing == decide.Invalid:
		return r.finish(draft{lead: plain("the run is invalid: %s", run.Reason)}, r.afterRun())
	case standing == decide.Overloaded:
		d.lead = about(run.Strategy, " is overloaded: %s", run.Reason)
	case standing == decide.Uneven:
		d.lead = about(run.Strategy, "%s, but late: %s, above the bound of %s", sustained, worst, sample.Seconds(r.Last().LateAfter()))
	case run.ClosedLoop:
		d.lead = about(run.Strategy, " is sustained, at %s grants/s", median(row.Cells[sample.GrantRate]))
	default:
		d.lead = about(run.Strategy, "%s%s", sustained, words.When(row.Has(sample.P99Worst), ": it keeps up, and "+worst))
	}
	if locks := planStepLocks(row); locks != "" && run.Behind == "" {
		d.why.text = words.Capital(locks) + "."
	} else {
		d.why = d.blame(lateRow{Row: row, in: row.Station()})
	}
	if !run.ClosedLoop && run.Metrics[sample.P99Lag] >= run.Metrics[sample.P99Worst]/10 {
		d.explain(lateRow{Row: row, in: sample.Dispatcher})
	}
	if run.HarnessBound {
		d.warn("The load generator, not the scheduler, was the limit.")
	}
	return r.finish(d, r.afterRun())
}
