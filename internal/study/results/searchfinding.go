package results

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

func (s *Study) capacityFinding() Finding {
	var found []Search
	var gaps []string
	for _, strategy := range s.Strategies {
		i := slices.IndexFunc(s.Searches, func(search Search) bool { return search.Strategy == strategy })
		if i >= 0 && s.Searches[i].hasResult() {
			found = append(found, s.Searches[i])
		} else {
			gaps = append(gaps, strategy)
		}
	}
	finding, setting := Finding{Metric: s.Searches[0].unit(), Outcome: Inconclusive}, s.setting(Point{})
	var spoiled []string
	for _, search := range found {
		// A disturbance can fail a run, but not pass one.
		if failed := disturbance(search.Failures()); search.Limit == SchedulerLimit && 2*failed.disturbed > failed.of {
			spoiled = append(spoiled, search.Strategy)
		}
	}
	switch {
	case len(gaps) > 0:
		finding.say("%s, there is no overall winner, because there is no final result for %s.", setting, words.List(gaps))
		setting = "Of the rest"
	case len(spoiled) > 0:
		finding.say("%s, the search is inconclusive, because other processes disturbed the runs that ended it for %s.", setting, words.List(spoiled))
		finding.say(stopOthers)
		setting = "As it stands"
	}
	if len(found) > 0 {
		outcome := rankSearches(&finding, found, setting)
		if len(gaps)+len(spoiled) == 0 {
			finding.Outcome = outcome
		}
	}
	return finding
}

func rankSearches(finding *Finding, searches []Search, setting string) Outcome {
	baseline := searches[0]
	ranked := slices.SortedStableFunc(slices.Values(searches), func(a, b Search) int { return cmp.Compare(b.Sustained, a.Sustained) })
	best, bound := ranked[0], sample.Seconds(baseline.MaxLag)
	if best.Sustained == 0 {
		finding.say("%s, no strategy was sustained within %s at any size tried.", setting, bound)
		finding.say("The search for %s was ended by %s.", best.Strategy, best.Ending())
		return Inconclusive
	}
	finding.Best = []string{best.Strategy}
	bracketed := best.Limit == SchedulerLimit
	for _, other := range ranked[1:] {
		if other.Limit != SchedulerLimit || other.Failed >= best.Sustained {
			finding.Best, bracketed = append(finding.Best, other.Strategy), bracketed && other.Limit == SchedulerLimit
		}
	}
	text := fmt.Sprintf("%s sustains %s with every queue within %s at p99", best.Strategy, best.Bracket(), bound)
	if baseline.Strategy != best.Strategy {
		text += fmt.Sprintf(", against %s for %s", baseline.Bracket(), baseline.Strategy)
	}
	if rivals := finding.Best[1:]; len(rivals) > 0 {
		text += "; the brackets do not set it apart from " + words.List(rivals)
	}
	finding.say("%s, %s.", setting, text)
	if baseline.Strategy != best.Strategy {
		baseline.noteCause(finding)
	}
	finding.say("The search for %s was ended by %s.", best.Strategy, best.Ending())
	best.noteCause(finding)
	switch {
	case len(finding.Best) > 1 && bracketed && slices.Contains(finding.Best, baseline.Strategy):
		return Tie
	case len(finding.Best) < len(searches):
		return Winner
	}
	return Inconclusive
}

// noteCause explains the queue that gave out at the upper end of the bracket.
func (s Search) noteCause(finding *Finding) {
	row := NewRow(s.Strategy, s.Failures())
	skippedOnly := row.IsOverloaded() && mostOftenBehind(row.Samples) == "" && row.Cells[sample.P99Worst].Median <= s.MaxLag
	if cause := row.explain(row.Queue()); s.Limit == SchedulerLimit && !skippedOnly && cause.text != "" {
		if cause.lock != "" {
			cause.text += "; " + cause.lock
		}
		finding.say("At %s %s %s.", humanize.Comma(int64(s.Failed)), s.Vary, cause.text)
	}
}
