package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

func (t Table) draft() draft {
	d := draft{Finding: Finding{Metric: t.Headline}, at: t.Point}
	d.Outcome, d.Best = t.Outcome()
	switch ranked := t.Ranked(); {
	case len(ranked) == 0:
	case t.AllOverloaded():
		d.lead = "no strategy wins: all are overloaded, so their lag only measures the length of the run"
		d.qualifier = findCapacity
		t.blame(&d, t.row(rival(t.namesOf(Row.IsOverloaded), t.Rows[0].Strategy)))
	case len(ranked) == 1:
		d.lead = fmt.Sprintf("%s has a %s of %s, with nothing to compare it with", ranked[0].Strategy, t.Headline.Label(), ranked[0].Figure(t.Headline))
		t.blame(&d, ranked[0])
	default:
		t.decide(&d)
	}
	if gaps := t.gaps(); gaps != "" {
		d.qualifier = words.When(d.lead != "", "Of the rest, "+d.lead+".")
		d.lead = "there is no overall winner, because there is no result for " + gaps
	}
	t.noteVerdicts(&d.Finding)
	return d
}

// decide words the outcome among two or more rows, of which the first keeps up.
func (t Table) decide(d *draft) {
	r := t.rank()
	p, outcome := t.decisive(r), r.outcome(t.Rows[0].Strategy)
	d.qualifier = r.qualifier(outcome)
	switch outcome {
	case Winner:
		d.lead = p.win(len(r.best()) == 1)
		if len(r.undecided) > 0 {
			furthest := r.undecided[len(r.undecided)-1] // the one that a reader would think beaten
			why := t.pair(p.best, t.row(furthest), t.Headline).whyUndecided()
			d.qualifier = fmt.Sprintf("%s: %s%s. %s", strings.TrimSuffix(d.qualifier, "."),
				words.When(len(r.undecided) > 1, "for "+furthest+", "), why.reason, why.advice)
		}
	case Tie:
		d.lead = fmt.Sprintf("%s tie on %s, within %s of %s", words.List(r.best()), t.Headline.Label(), words.Percent(closeWithin), p.best.Figure(t.Headline))
	default:
		why := p.whyUndecided()
		d.lead = fmt.Sprintf("these runs cannot tell %s from %s on %s: %s", r.first, p.other.Strategy, t.Headline.Label(), why.reason)
		d.qualifier = why.advice
	}
	better, worse := t.elsewhere(p)
	switch {
	case len(worse) > 0 && outcome == Winner: // in the sentence that gets quoted
		d.lead += fmt.Sprintf(", but %s is worse in %s", r.first, p.figures(worse))
	case len(worse) > 0:
		d.detail("%s is worse than %s in %s.", r.first, p.other.Strategy, p.figures(worse))
	}
	if len(better) > 0 {
		d.detail("%s is better than %s in %s.", r.first, p.other.Strategy, p.figures(better))
	}
	late := p.other
	if outcome != Winner && r.first == t.Rows[0].Strategy { // the baseline is what a reader has today
		late = p.best
	}
	if p.doubt == nil && (isTiming(t.Headline) || p.ByOverload) {
		t.blame(d, late)
	}
	if isLag(t.Headline) { // whatever the outcome
		d.explain(LateRow{Row: late, Queue: late.queueFor(t.Headline)})
	}
	t.noteDispatcher(d)
	if outcome == Winner && isLag(t.Headline) {
		d.explain(LateRow{Row: p.best, Queue: p.best.queueFor(t.Headline)})
	}
}

// blame says why a row has its figure.
func (t Table) blame(d *draft, row Row) {
	if row.IsOverloaded() && row.overloadReason != "" && row.behind == "" {
		d.why = fmt.Sprintf("In a run of %s, %s.", row.Strategy, row.overloadReason)
		return
	}
	d.why = d.blame(LateRow{Row: row, Queue: row.queueFor(t.Headline)})
}

// noteDispatcher answers the second question, how late the dispatcher is, wherever strategies differ in that.
func (t Table) noteDispatcher(d *draft) {
	unit := sample.P99Lag
	if t.Headline == unit || t.Rows[0].isClosedLoop() {
		return
	}
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return !row.Has(unit) })
	for _, late := range rows { // the baseline first
		var names []string
		var most float64
		for _, row := range rows {
			// Work that piles up in another queue can flatter the dispatcher.
			if !row.IsOverloaded() && t.Compare(row, late, unit).Answer == Better {
				names = append(names, row.Strategy)
				most = max(most, row.Cells[unit].Median)
			}
		}
		if len(names) == 0 {
			continue
		}
		who := words.List(names) + " cut" + words.When(len(names) == 1, "s")
		if len(names) > 2 && len(names) == len(rows)-1 {
			who = "Every other strategy cuts"
		}
		d.dispatcher = fmt.Sprintf("%s %s's %s from %s to %s%s%s.", who, late.Strategy, unit.Label(), late.Figure(unit),
			unit.Format(most), words.When(len(names) > 1, " or less"), dispatcherCause(late))
		d.explain(LateRow{Row: late, Queue: sample.Dispatcher})
		return
	}
}

// dispatcherCause ends the sentence on a late dispatcher. It is empty without blame.
func dispatcherCause(late Row) string {
	causes := late.Causes(sample.Dispatcher)
	if len(causes) == 0 {
		return ""
	}
	return fmt.Sprintf("; %s of the higher lag is spent %s", words.Percent(causes[0].Share), causes[0].Words)
}

func (p pair) win(alone bool) string {
	best, other := p.best.Strategy, p.other.Strategy
	if p.ByOverload {
		return fmt.Sprintf("%s%s keeps up, and %s is overloaded in %d of %d runs (%s)",
			best, words.When(alone, " wins: it"), other, p.other.Overloaded, len(p.other.Samples), FormatP(p.P))
	}
	verb := "leads"
	if alone {
		verb = "wins"
	}
	return fmt.Sprintf("%s %s on %s: %s against %s's %s (%s)", best, verb, p.unit.Label(), p.best.Figure(p.unit), other, p.other.Figure(p.unit), FormatP(p.P))
}

func (p pair) whyUndecided() doubt {
	n := p.samples()
	switch {
	case p.doubt != nil:
		return *p.doubt
	case n < SamplesNeeded(1):
		return doubt{fmt.Sprintf("it takes at least %d runs of each", SamplesNeeded(1)), fmt.Sprintf("Take more, with --count %d.", p.moreSamples())}
	case p.other.IsOverloaded():
		return doubt{fmt.Sprintf("overload in %d of %d runs against %d of %d could be chance", p.best.Overloaded, len(p.best.Samples), p.other.Overloaded, len(p.other.Samples)),
			fmt.Sprintf("Take more runs, with --count %d, or find where each falls behind, with capacity.", p.moreSamples())}
	}
	shows := "could be chance"
	if p.Significant {
		shows = "may be too little to matter"
	}
	longer := "--duration"
	if p.best.isClosedLoop() { // it ends with its work
		longer = "more --nodes"
	}
	return doubt{fmt.Sprintf("%s against %s %s (%s)", p.best.Figure(p.unit), p.other.Figure(p.unit), shows, FormatP(p.P)),
		fmt.Sprintf("Take more runs, with --count %d, or longer ones, with %s.", p.moreSamples(), longer)}
}

func (p pair) samples() int { return min(len(p.best.values(p.unit)), len(p.other.values(p.unit))) }

func (p pair) moreSamples() int { return max(2*p.samples(), IntervalSamples) }

// figures reads like "p99 call latency (4 ms against 75 ms)".
func (p pair) figures(units []sample.Unit) string {
	var all []string
	for _, unit := range units {
		all = append(all, fmt.Sprintf("%s (%s against %s)", unit.Label(), p.best.Figure(unit), p.other.Figure(unit)))
	}
	return words.List(all)
}

// gaps names the strategies without a result, or is empty.
func (t Table) gaps() string {
	var gaps []string
	for _, row := range t.Rows {
		switch {
		case row.Has(t.Headline):
		case row.Failed:
			gaps = append(gaps, row.Strategy+" (a run failed)")
		case len(row.Samples) > 0:
			gaps = append(gaps, fmt.Sprintf("%s (its runs have no %s; choose another --metric)", row.Strategy, t.Headline))
		case row.ownLock:
			gaps = append(gaps, row.Strategy+" (a forecast does not run its lock)")
		case row.Invalid > 0:
			gaps = append(gaps, row.Strategy+" (its runs were invalid)")
		default:
			gaps = append(gaps, row.Strategy)
		}
	}
	return words.List(gaps)
}

func (t Table) noteVerdicts(finding *Finding) {
	for _, row := range t.Rows {
		if row.Overloaded > 0 {
			finding.detail("%s was overloaded in %d of %d runs; in one, %s.", row.Strategy, row.Overloaded, len(row.Samples), cmp.Or(row.overloadReason, "it fell behind"))
		}
	}
	if late := t.namesOf(Row.IsLate); len(late) > 0 {
		finding.detail("Sustained but late, with a p99 above %s: %s.", sample.Seconds(t.LateAfter()), words.List(late))
	}
	if bound := t.namesOf(func(r Row) bool { return r.harnessBound }); len(bound) > 0 {
		finding.warn("The load generator, not the scheduler, was the limit under %s.", words.List(bound))
	}
}

func (t Table) namesOf(chosen func(Row) bool) (names []string) {
	for _, row := range t.Rows {
		if chosen(row) {
			names = append(names, row.Strategy)
		}
	}
	return names
}
