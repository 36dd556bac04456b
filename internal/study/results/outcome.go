package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// decision is the outcome at one point, before it is put into words.
type decision struct {
	outcome Outcome
	// best is the first row in rank, and those that it does not beat.
	best []string
	// shown is the pair that the first sentence is about. It is nil if fewer than two rows have results.
	shown *pair
	// allClose says that those after the first in best are shown to be close to it.
	allClose bool
}

// decide sets the first row in rank against each of the others.
func (t Table) decide() decision {
	ranked := t.Ranked()
	if len(ranked) < 2 {
		return decision{outcome: Inconclusive}
	}
	d := decision{best: []string{ranked[0].Strategy}}
	pairs := map[standing][]pair{}
	for _, other := range ranked[1:] {
		p := t.pair(ranked[0], other)
		pairs[p.standing] = append(pairs[p.standing], p)
		// One that keeps up is never listed beside one that does not, once there is a result at all.
		if p.standing != beaten && other.IsOverloaded() == ranked[0].IsOverloaded() {
			d.best = append(d.best, other.Strategy)
		}
	}
	d.allClose = len(pairs[closeBehind]) == len(d.best)-1
	// A tie reads as "keep what you have", so there is none when the baseline is beaten.
	switch keepsBaseline := slices.Contains(d.best, t.Rows[0].Strategy); {
	case len(pairs[beaten]) > 0 && (len(d.best) == 1 || !d.allClose || !keepsBaseline):
		d.outcome, d.shown = Winner, t.preferBaseline(pairs[beaten])
	case len(pairs[beaten]) > 0:
		d.outcome, d.shown = Tie, t.preferBaseline(pairs[beaten])
	case len(pairs[undecided]) == 0:
		d.outcome, d.shown = Tie, t.preferBaseline(pairs[closeBehind])
	default:
		d.outcome, d.shown = Inconclusive, t.preferBaseline(pairs[undecided])
	}
	return d
}

// preferBaseline picks the pair with the baseline, which is what a reader has today, or else the nearest in rank.
func (t Table) preferBaseline(pairs []pair) *pair {
	i := slices.IndexFunc(pairs, func(p pair) bool { return p.other.Strategy == t.Rows[0].Strategy })
	return &pairs[max(i, 0)]
}

// finding is the table's, with a first sentence that begins with the setting.
func (t Table) finding(setting string) Finding {
	d := t.decide()
	finding := Finding{Metric: t.Headline, Outcome: d.outcome, Best: d.best}
	if gaps := t.gaps(); gaps != "" {
		finding.Outcome = Inconclusive
		finding.say("%s, there is no overall winner, because %s.", setting, gaps)
		setting = "Of the rest"
	}
	if d.shown == nil {
		for _, row := range t.Ranked() {
			finding.say("%s, %s has a %s of %s, with nothing to compare it with.", setting, row.Strategy, t.Headline.Label(), row.Cells[t.Headline])
		}
	} else {
		t.explain(&finding, d, setting)
	}
	t.noteVerdicts(&finding)
	return finding
}

func (t Table) explain(finding *Finding, d decision, setting string) {
	p := *d.shown
	better, worse := t.elsewhere(p)
	first, advice := t.claim(d)
	if len(worse) > 0 && p.standing != undecided { // in the sentence that gets quoted
		first += fmt.Sprintf(", but %s is worse in %s", p.best.Strategy, p.figures(worse))
		worse = nil
	}
	cause := t.cause(p)
	if p.standing == beaten && cause.text != "" {
		first += "; " + cause.text
	} else if cause.lock != "" && p.doubt == nil {
		advice = append(advice, words.Capital(cause.text)+".")
	}
	finding.say("%s, %s.", setting, first)
	finding.Sentences = append(finding.Sentences, advice...)
	if cause.lock != "" && p.doubt == nil {
		finding.say("Under %s, %s.", p.other.Strategy, cause.lock)
	}
	if len(better) > 0 {
		finding.say("%s is significantly better than %s in %s.", p.best.Strategy, p.other.Strategy, p.figures(better))
	}
	if len(worse) > 0 {
		finding.say("%s is significantly worse than %s in %s.", p.best.Strategy, p.other.Strategy, p.figures(worse))
	}
}

// claim words the outcome, and for an inconclusive one what to change.
func (t Table) claim(d decision) (text string, advice []string) {
	p, label := *d.shown, t.Headline.Label()
	tie := fmt.Sprintf("%s tie on %s, within %s of %s", words.List(d.best), label, words.Percent(closeWithin), p.best.Cells[t.Headline])
	switch {
	case d.outcome == Inconclusive:
		why := t.whyUndecided(p)
		return fmt.Sprintf("the comparison of %s is inconclusive, because %s", label, why.reason), []string{why.advice}
	case d.outcome == Tie && p.standing == beaten:
		return tie + "; " + t.win(p), nil
	case d.outcome == Tie:
		return tie, nil
	case len(d.best) > 1 && d.allClose:
		return fmt.Sprintf("%s, and ties with %s", t.win(p), words.List(d.best[1:])), nil
	case len(d.best) > 1:
		return fmt.Sprintf("%s, though it cannot be told from %s", t.win(p), words.List(d.best[1:])), nil
	}
	return t.win(p), nil
}

func (t Table) win(p pair) string {
	if p.byOverload {
		return fmt.Sprintf("%s keeps up and %s does not (overloaded in %d of %d samples, %s), with a %s of %s against %s",
			p.best.Strategy, p.other.Strategy, p.other.Overloaded, len(p.other.Samples), FormatP(p.p),
			t.Headline.Label(), p.best.Cells[t.Headline], p.other.Cells[t.Headline])
	}
	text := fmt.Sprintf("%s beats %s on %s, %s", p.best.Strategy, p.other.Strategy, t.Headline.Label(), t.difference(p))
	if p.best.IsOverloaded() {
		text += ", though both are overloaded"
	}
	return text
}

// difference reads like "11 ms against 577 ms (52.5 times lower, p=0.002)".
func (t Table) difference(p pair) string {
	best, other := p.best.Cells[t.Headline], p.other.Cells[t.Headline]
	return fmt.Sprintf("%s against %s (%s, %s)", best, other, margin(best.Median, other.Median), FormatP(p.p))
}

func (t Table) whyUndecided(p pair) doubt {
	if p.doubt != nil {
		return *p.doubt
	}
	n := min(len(p.best.values(t.Headline)), len(p.other.values(t.Headline)))
	if needed := SamplesNeeded(t.comparisons); n < needed {
		return doubt{fmt.Sprintf("%s of each cannot tell strategies apart", words.Counted(n, "sample")),
			fmt.Sprintf("Take at least %d, with --count.", max(needed, IntervalSamples))}
	}
	if p.other.IsOverloaded() && !p.best.IsOverloaded() {
		return doubt{fmt.Sprintf("%s was overloaded in %d of %d samples and %s in %d of %d, which could be chance",
			p.other.Strategy, p.other.Overloaded, len(p.other.Samples), p.best.Strategy, p.best.Overloaded, len(p.best.Samples)),
			fmt.Sprintf("Take more samples, with --count %d, or find where each falls behind, with rmbench capacity.", 2*n)}
	}
	shows := "neither that they differ nor that they are close"
	if p.significant {
		shows = "a difference, but not whether it is large enough to matter"
	}
	longer := "--duration"
	if p.best.Samples[0].ClosedLoop { // it ends with its work
		longer = "more --nodes"
	}
	return doubt{fmt.Sprintf("for %s and %s, %s shows %s", p.best.Strategy, p.other.Strategy, t.difference(p), shows),
		fmt.Sprintf("Take more samples, with --count %d, or longer ones, with %s.", 2*n, longer)}
}

// figures reads like "p99 call latency (4 ms against 75 ms)".
func (p pair) figures(units []sample.Unit) string {
	var all []string
	for _, unit := range units {
		all = append(all, fmt.Sprintf("%s (%s against %s)", unit.Label(), p.best.Cells[unit], p.other.Cells[unit]))
	}
	return words.List(all)
}

// cause explains the worse row of a pair, where lag has a bearing on the headline.
func (t Table) cause(p pair) explanation {
	if reason := p.other.overloadReason(); p.byOverload && reason != "" && mostOftenBehind(p.other.Samples) == "" {
		return explanation{text: fmt.Sprintf("in a sample of %s, %s", p.other.Strategy, reason)}
	}
	if !isTiming(t.Headline) && !p.byOverload {
		return explanation{}
	}
	return p.other.explain(p.other.queueFor(t.Headline))
}

// summary is the outcome in a few words, for the points of a sweep before the last.
func (t Table) summary() string {
	d, text := t.decide(), "the comparison is inconclusive"
	switch gaps := t.gaps(); {
	case gaps != "":
		text = gaps
	case d.outcome == Tie:
		text = words.List(d.best) + " tie"
	case d.outcome == Winner:
		text, _ = t.claim(d)
	}
	if overloaded := t.namesOf(Row.IsOverloaded); len(overloaded) > 0 {
		text += "; overloaded: " + strings.Join(overloaded, ", ")
	}
	return text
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
		case row.Invalid > 0:
			gaps = append(gaps, row.Strategy+" (its runs were invalid)")
		default:
			gaps = append(gaps, row.Strategy)
		}
	}
	if len(gaps) == 0 {
		return ""
	}
	return "there is no result for " + words.List(gaps)
}

func (t Table) noteVerdicts(finding *Finding) {
	var overloaded []string
	harnessBound := false
	for _, row := range t.Rows {
		if row.Overloaded > 0 {
			overloaded = append(overloaded, row.overloadWords())
		}
		harnessBound = harnessBound || slices.ContainsFunc(row.Samples, func(s sample.Sample) bool { return s.HarnessBound })
	}
	if len(overloaded) > 0 {
		finding.say("Overloaded, so that the figures depend on the window's length: %s.", words.List(overloaded))
	}
	if late := t.namesOf(Row.IsLate); len(late) > 0 {
		finding.say("Sustained but late, with a p99 above %s: %s.", sample.Seconds(t.LateAfter()), words.List(late))
	}
	if harnessBound {
		finding.say("In some samples the load generator, not the scheduler, was the limit.")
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
