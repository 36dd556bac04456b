package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

func (r result) capacityDraft() (d draft) {
	var interrupted, noSize []string
	for _, search := range r.Searches {
		if search.HasResult() && search.Limit == "" {
			interrupted = append(interrupted, search.Strategy)
		}
		if search.HasResult() && search.Sustained == 0 {
			noSize = append(noSize, search.Strategy)
		}
	}
	if r.Ranking.First != "" {
		r.saySizes(&d)
		d.qualifier = cmp.Or(r.heldTooMany(noSize...), d.qualifier)
	}
	if len(interrupted) > 0 {
		d.warn("The search for %s was interrupted. It gives the largest size that had passed by then, perhaps in only one run.", words.List(interrupted))
	}
	switch r.Doubt.Kind {
	case decide.NoResult:
		d.withoutOverallWinner("there is no final result for " + words.List(r.Missing))
	case decide.Disturbed:
		d.detail("As it stands, %s.", d.lead.text)
		d.qualifier = stopOthers
		d.lead = plain("the search is inconclusive, because other processes disturbed the runs that ended it for %s", words.List(r.Doubt.About))
	}
	return d
}

// heldTooMany says so if the reservations were held, and then some strategies passed at no size.
func (r result) heldTooMany(noSize ...string) string {
	return words.When(len(noSize) > 0 && r.heldReservations() != "",
		fmt.Sprintf("The load was held at %s, and with so many no size meets the bound under %s.", r.heldReservations(), words.List(noSize)))
}

func (r result) searchOf(strategy string) folder.Search {
	return r.Searches[slices.IndexFunc(r.Searches, func(s folder.Search) bool { return s.Strategy == strategy })]
}

// saySizes words the ranking of the searches that have results.
func (r result) saySizes(d *draft) {
	ranking := r.Ranking
	first, other := r.searchOf(ranking.First), r.Searches[slices.IndexFunc(r.Searches, folder.Search.HasResult)]
	d.qualifier = qualifier(ranking, "")
	switch {
	case ranking.Doubt.Kind == decide.NoSize:
		d.lead, d.qualifier = plain("no strategy is sustained at any size that was tried"), ""
	case ranking.Outcome == decide.Winner:
		other = r.searchOf(ranking.Rival)
		d.lead = about(first.Strategy, "%s sustains %s, against %s's %s", words.When(len(ranking.Unbeaten()) == 1, " wins: it"), Bracket(first), other.Strategy, Bracket(other))
	case ranking.Outcome == decide.Tie:
		d.lead = about(words.List(ranking.Unbeaten()), " tie, at about %s", Bracket(first))
	default:
		d.lead = about(first.Strategy, " sustains %s", Bracket(first))
	}
	d.why = d.blameSearch(other)
	if first.Strategy != other.Strategy {
		d.why = cmp.Or(d.why, d.blameSearch(first))
	}
	if from := other.FirstFailed(); other.Limit == folder.SchedulerLimit && from < other.Failed {
		d.detail("Within its range %s passes or fails by luck, and it first failed at %s.", other.Strategy, other.Vary.Count(from))
	}
	if first.Limit == folder.SchedulerLimit {
		d.detail("The search for %s was ended by %s.", first.Strategy, first.Explanation())
	} else if first.Limit != "" {
		d.warn("The search for %s was ended by %s.", first.Strategy, first.Explanation())
	}
}

// blameSearch says what gave out at the upper end of the bracket.
func (d *draft) blameSearch(s folder.Search) explanation {
	row := decide.NewRow(s.Strategy, s.Failures())
	at := " at " + s.Vary.Count(s.FirstFailed())
	switch {
	case s.Limit != folder.SchedulerLimit:
		return explanation{}
	case row.IsOverloaded() && row.Behind == "" && row.Cells[sample.P99Worst].Median <= s.MaxLag: // no work is late
		if locks := planStepLocks(row); locks != "" {
			d.detail("Under %s%s, %s.", s.Strategy, at, locks)
		}
		return explanation{text: fmt.Sprintf("Under %s%s, %s.", s.Strategy, at, row.OverloadReason)}
	}
	return d.blame(lateRow{row, row.Station(), at})
}

// Bracket reads like "5,400 to 6,100 nodes", "at least 86,400 nodes" or "under 100 nodes".
func Bracket(s folder.Search) string {
	low := humanize.Comma(int64(s.Sustained))
	high := humanize.Comma(int64(s.Failed))
	switch {
	case s.Limit == folder.SchedulerLimit && s.Failed == 1:
		return "no " + string(s.Vary)
	case s.Limit == folder.SchedulerLimit && s.Sustained == 0:
		return fmt.Sprintf("under %s %s", high, s.Vary)
	case s.Limit == folder.SchedulerLimit:
		return fmt.Sprintf("%s to %s %s", low, high, s.Vary)
	case s.Sustained == 0 || s.Limit == folder.FailureLimit:
		return "no result"
	}
	return fmt.Sprintf("at least %s %s", low, s.Vary)
}
