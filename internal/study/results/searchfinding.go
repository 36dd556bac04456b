package results

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

func (s *Study) capacityDraft() draft {
	d := draft{Finding: Finding{Metric: s.Searches[0].Vary.unit(), Outcome: Inconclusive, Next: s.advise(Point{})}}
	var found []Search
	var gaps, disturbed, interrupted []string
	for _, search := range s.Searches {
		if !search.HasResult() {
			gaps = append(gaps, search.Strategy)
			continue
		}
		found = append(found, search)
		if search.Limit == "" {
			interrupted = append(interrupted, search.Strategy)
		}
		if search.Disturbed() {
			disturbed = append(disturbed, search.Strategy)
		}
	}
	if len(found) > 0 {
		rankSearches(&d, found)
		d.qualifier = cmp.Or(s.noSize(found), d.qualifier)
	}
	if len(interrupted) > 0 {
		d.warn("The search for %s was interrupted. It gives the largest size that had passed by then, perhaps in only one run.", words.List(interrupted))
	}
	switch {
	case len(gaps) > 0:
		d.Outcome = Inconclusive
		d.qualifier = words.When(len(found) > 0, "Of the rest, "+d.lead+".")
		d.lead = "there is no overall winner, because there is no final result for " + words.List(gaps)
	case len(disturbed) > 0:
		d.Outcome = Inconclusive
		d.detail("As it stands, %s.", d.lead)
		d.qualifier = stopOthers
		d.lead = "the search is inconclusive, because other processes disturbed the runs that ended it for " + words.List(disturbed)
	}
	return d
}

// noSize says so if the reservations were held, and then some strategy passed at no size.
func (s *Study) noSize(searches []Search) string {
	var names []string
	for _, search := range searches {
		if search.Sustained == 0 {
			names = append(names, search.Strategy)
		}
	}
	return words.When(len(names) > 0 && s.heldReservations() != "",
		fmt.Sprintf("The load was held at %s, and with so many no size meets the bound under %s.", s.heldReservations(), words.List(names)))
}

// Disturbed reports whether other processes may have ended the search. They can fail a run, but not pass one.
func (s Search) Disturbed() bool {
	failed := disturbance(s.Failures())
	return s.Limit == SchedulerLimit && 2*failed.disturbed > failed.of
}

func rankSearches(d *draft, searches []Search) {
	baseline := searches[0].Strategy
	ranked := BySize(searches)
	best, other := ranked[0], searches[0]
	r := ranking{first: best.Strategy}
	for _, search := range ranked[1:] {
		r.add(search.Strategy, best.Against(search))
	}
	d.Outcome, d.Best = r.outcome(baseline), r.best()
	d.qualifier = r.qualifier(d.Outcome)
	switch {
	case best.Sustained == 0:
		d.Outcome, d.qualifier = Inconclusive, ""
		d.lead = "no strategy is sustained at any size that was tried"
	case d.Outcome == Winner:
		other = searches[slices.IndexFunc(searches, func(s Search) bool { return s.Strategy == rival(r.beaten, baseline) })]
		d.lead = fmt.Sprintf("%s%s sustains %s, against %s's %s", best.Strategy, words.When(len(d.Best) == 1, " wins: it"), best.Bracket(), other.Strategy, other.Bracket())
	case d.Outcome == Tie:
		d.lead = fmt.Sprintf("%s tie, at about %s", words.List(d.Best), best.Bracket())
	default:
		d.lead = best.Strategy + " sustains " + best.Bracket()
	}
	d.why = other.blame(&d.Finding)
	if best.Strategy != other.Strategy {
		next := best.blame(&d.Finding)
		d.why = cmp.Or(d.why, next)
	}
	if best.Limit == SchedulerLimit {
		d.detail("The search for %s was ended by %s.", best.Strategy, best.Explanation())
	} else if best.Limit != "" {
		d.warn("The search for %s was ended by %s.", best.Strategy, best.Explanation())
	}
}

// blame says what gave out at the upper end of the bracket.
func (s Search) blame(finding *Finding) string {
	row := NewRow(s.Strategy, s.Failures())
	at := fmt.Sprintf(" at %s %s", humanize.Comma(int64(s.FirstFailed())), s.Vary)
	switch {
	case s.Limit != SchedulerLimit:
		return ""
	case row.IsOverloaded() && row.behind == "" && row.Cells[sample.P99Worst].Median <= s.MaxLag: // no queue is late
		if locks := row.planStepLocks(); locks != "" {
			finding.detail("Under %s%s, %s.", s.Strategy, at, locks)
		}
		return fmt.Sprintf("Under %s%s, %s.", s.Strategy, at, row.overloadReason)
	}
	return finding.blame(LateRow{row, row.Queue(), at})
}
