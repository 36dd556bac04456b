package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/words"
)

const (
	stopOthers   = "Stop the other processes, and repeat it."
	findCapacity = "The capacity command finds the size that each strategy sustains."
	addLoad      = "Give the scheduler more to do, with --cost-model yarn or more --nodes, or use a machine with more idle cores."
)

// tableDraft words the ruling at one point.
func tableDraft(t decide.Table) (d draft) {
	switch t.Ranking.Doubt.Kind {
	case decide.NoResult:
	case decide.AllOverloaded:
		d.lead = plain("no strategy wins: all are overloaded, so their lag only measures the length of the run")
		d.qualifier = findCapacity
		d.blameRow(t, t.Rows[slices.IndexFunc(t.Rows, decide.Row.IsOverloaded)])
	case decide.Alone:
		only := t.Row(t.Ranking.First)
		d.lead = about(only.Strategy, " has a %s of %s, with nothing to compare it with", t.Headline.Label(), quoted(only, t.Headline))
		d.blameRow(t, only)
	default:
		d.sayOutcome(t)
		d.sayElsewhere(t)
		d.sayCauses(t)
	}
	if len(t.Missing) > 0 {
		d.withoutOverallWinner("there is no result for " + missing(t))
	}
	d.noteVerdicts(t)
	return d
}

// sayOutcome is for two or more rows, of which the first keeps up.
func (d *draft) sayOutcome(t decide.Table) {
	r := t.Ranking
	reason, advice := doubtWords(t, r.Doubt)
	switch r.Outcome {
	case decide.Winner:
		if n := len(r.Undecided); n > 1 {
			reason = "for " + r.Undecided[n-1] + ", " + reason
		}
		d.lead, d.qualifier = win(t), qualifier(r, reason)+words.When(advice != "", " "+advice)
	case decide.Tie:
		d.lead = about(words.List(r.Unbeaten()), " tie on %s, within %s of %s", t.Headline.Label(), words.Percent(decide.CloseWithin), quoted(t.Row(r.First), t.Headline))
		d.qualifier = qualifier(r, "")
	default:
		d.lead, d.qualifier = plain("these runs cannot tell %s from %s on %s: %s", r.First, r.Rival, t.Headline.Label(), reason), advice
	}
}

func win(t decide.Table) clause {
	first, rival, unit := t.Row(t.Ranking.First), t.Row(t.Ranking.Rival), t.Headline
	by, alone := t.Compare(first, rival, unit), len(t.Ranking.Unbeaten()) == 1
	if by.ByOverload {
		return about(first.Strategy, "%s keeps up, and %s is overloaded in %d of %d runs (%s)",
			words.When(alone, " wins: it"), rival.Strategy, rival.Overloaded, len(rival.Samples), words.PValue(by.P))
	}
	return about(first.Strategy, " %s on %s: %s against %s's %s (%s)",
		either(alone, "wins", "leads"), unit.Label(), quoted(first, unit), rival.Strategy, quoted(rival, unit), words.PValue(by.P))
}

// doubtWords say why two rows are not told apart in the headline, and what to change. They are empty for no doubt.
func doubtWords(t decide.Table, doubt decide.Doubt) (reason, advice string) {
	if doubt.Kind == 0 {
		return "", ""
	}
	best, other, unit := t.Row(doubt.About[0]), t.Row(doubt.About[1]), t.Headline
	switch doubt.Kind {
	case decide.Disturbed:
		return othersTook(doubt.Others), stopOthers
	case decide.WithinFloor:
		return fmt.Sprintf("%s against %s is within the noise floor, which is %s with no scheduler at all",
			median(best.Cells[unit]), median(other.Cells[unit]), unit.Format(doubt.Floor)), addLoad
	case decide.NotRunning:
		return fmt.Sprintf("under %s the machine explains %s of the %s, as time in which its goroutine was not running",
			other.Strategy, words.Percent(doubt.Share), waitIn(doubt.In)), addLoad
	case decide.TooFewRuns:
		return fmt.Sprintf("it takes at least %d runs of each", decide.LeastSamples), fmt.Sprintf("Take more, with --count %d.", doubt.Count)
	case decide.OverloadByChance:
		return fmt.Sprintf("overload in %d of %d runs against %d of %d could be chance", best.Overloaded, len(best.Samples), other.Overloaded, len(other.Samples)),
			fmt.Sprintf("Take more runs, with --count %d, or find where each falls behind, with capacity.", doubt.Count)
	}
	p := t.Compare(best, other, unit).P
	chance := either(p < decide.Alpha, "could be chance, among this many comparisons", "could be chance")
	shows := either(doubt.Kind == decide.TooSmall, "may be too little to matter", chance)
	longer := either(best.IsClosedLoop(), "more --nodes", "--duration") // a closed loop ends with its work
	return fmt.Sprintf("%s against %s %s (%s)", quoted(best, unit), quoted(other, unit), shows, words.PValue(p)),
		fmt.Sprintf("Take more runs, with --count %d, or longer ones, with %s.", doubt.Count, longer)
}

// sayElsewhere adds what else differs between the first in rank and its rival.
func (d *draft) sayElsewhere(t decide.Table) {
	first, rival := t.Row(t.Ranking.First), t.Row(t.Ranking.Rival)
	figures := func(units []sample.Unit) string {
		var all []string
		for _, unit := range units {
			all = append(all, fmt.Sprintf("%s (%s against %s)", unit.Label(), quoted(first, unit), quoted(rival, unit)))
		}
		return words.List(all)
	}
	better, worse := t.Elsewhere()
	switch {
	case len(worse) > 0 && t.Ranking.Outcome == decide.Winner: // in the sentence that gets quoted
		d.lead.text += fmt.Sprintf(", but %s is worse in %s", first.Strategy, figures(worse))
	case len(worse) > 0:
		d.detail("%s is worse than %s in %s.", first.Strategy, rival.Strategy, figures(worse))
	}
	if len(better) > 0 {
		d.detail("%s is better than %s in %s.", first.Strategy, rival.Strategy, figures(better))
	}
}

func (d *draft) sayCauses(t decide.Table) {
	first, late, unit := t.Row(t.Ranking.First), t.Row(t.Ranking.Rival), t.Headline
	by, won := t.Compare(first, late, unit), t.Ranking.Outcome == decide.Winner
	if !won && first.Strategy == t.Rows[0].Strategy { // the baseline is what a reader has today
		late = first
	}
	if !by.Doubt.IsOfMachine() && (decide.IsTiming(unit) || by.ByOverload) {
		d.blameRow(t, late)
	}
	if decide.IsLag(unit) { // whatever the outcome
		d.explain(lateRow{Row: late, in: late.StationFor(unit)})
	}
	d.noteDispatcher(t)
	if won && decide.IsLag(unit) {
		d.explain(lateRow{Row: first, in: first.StationFor(unit)})
	}
}

// blameRow says why a row has its figure.
func (d *draft) blameRow(t decide.Table, row decide.Row) {
	if row.IsOverloaded() && row.OverloadReason != "" && row.Behind == "" {
		d.why.text = fmt.Sprintf("In a run of %s, %s.", row.Strategy, row.OverloadReason)
		return
	}
	d.why = d.blame(lateRow{Row: row, in: row.StationFor(t.Headline)})
}

// noteDispatcher says how late the dispatcher is, wherever strategies differ in that.
func (d *draft) noteDispatcher(t decide.Table) {
	unit := sample.P99Lag
	late, punctual := t.LateDispatcher()
	if len(punctual) == 0 {
		return
	}
	var names []string
	var most float64
	for _, row := range punctual {
		names, most = append(names, row.Strategy), max(most, row.Cells[unit].Median)
	}
	who := words.List(names) + either(len(names) == 1, " cuts", " cut")
	if len(names) > 2 && len(names) == len(t.Names(func(row decide.Row) bool { return row.Has(unit) }))-1 {
		who = "Every other strategy cuts"
	}
	var why string
	if causes := late.Causes(sample.Dispatcher); len(causes) > 0 {
		why = fmt.Sprintf("; %s of the higher lag is spent %s", words.Percent(causes[0].Share), causeWords(causes[0], late.IsForecast()))
		d.dispatcher.cause = causes[0].Cause
	}
	d.dispatcher.text = fmt.Sprintf("%s %s's %s from %s to %s%s%s.",
		who, late.Strategy, unit.Label(), quoted(late, unit), unit.Format(most), words.When(len(names) > 1, " or less"), why)
	d.explain(lateRow{Row: late, in: sample.Dispatcher})
}

// missing names the strategies without a result, each with why.
func missing(t decide.Table) string {
	var all []string
	for _, strategy := range t.Missing {
		switch t.Row(strategy).Standing() {
		case decide.NotRun:
		case decide.Failed:
			strategy += " (a run failed)"
		case decide.NotForecast:
			strategy += " (a forecast does not run its lock)"
		case decide.Invalid:
			strategy += " (its runs were invalid)"
		default:
			strategy += fmt.Sprintf(" (its runs have no %s; choose another --metric)", t.Headline)
		}
		all = append(all, strategy)
	}
	return words.List(all)
}

func (d *draft) noteVerdicts(t decide.Table) {
	for _, row := range t.Rows {
		if row.Overloaded > 0 {
			d.detail("%s was overloaded in %d of %d runs; in one, %s.", row.Strategy, row.Overloaded, len(row.Samples), cmp.Or(row.OverloadReason, "it fell behind"))
		}
	}
	if late := t.Names(decide.Row.IsLate); len(late) > 0 {
		d.detail("Sustained but late, with a p99 above %s: %s.", sample.Seconds(t.LateAfter()), words.List(late))
	}
	if bound := t.Names(func(r decide.Row) bool { return r.HarnessBound }); len(bound) > 0 {
		d.warn("The load generator, not the scheduler, was the limit under %s.", words.List(bound))
	}
}
