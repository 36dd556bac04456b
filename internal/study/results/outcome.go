package results

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/internal/study/words"
)

// ranking is the first strategy in rank, and the others by what is shown of it against them.
type ranking struct {
	first                    string
	beaten, close, undecided []string
}

func (r *ranking) add(other string, answer Answer) {
	switch answer {
	case Better:
		r.beaten = append(r.beaten, other)
	case Close:
		r.close = append(r.close, other)
	default:
		r.undecided = append(r.undecided, other)
	}
}

func (r ranking) best() []string { return slices.Concat([]string{r.first}, r.close, r.undecided) }

// outcome is never a tie when the baseline is beaten, since a tie reads as "keep what you have".
func (r ranking) outcome(baseline string) Outcome {
	baselineStands := len(r.beaten) == 0 || slices.Contains(r.best(), baseline) // it may have no result
	switch {
	case len(r.close) > 0 && len(r.undecided) == 0 && baselineStands:
		return Tie
	case len(r.beaten) > 0:
		return Winner
	}
	return Inconclusive
}

// rival is the strategy to set the first against: the baseline, which is what a reader has today, or else the nearest in rank.
func rival(candidates []string, baseline string) string {
	return candidates[max(slices.Index(candidates, baseline), 0)]
}

// qualifier names those that a winner does not beat, or those that a tie leaves behind.
func (r ranking) qualifier(outcome Outcome) string {
	if outcome == Tie {
		return words.When(len(r.beaten) > 0, fmt.Sprintf("%s beats %s.", r.first, words.List(r.beaten)))
	}
	isClose := "is close to " + words.List(r.close)
	undecided := "runs cannot tell it from " + words.List(r.undecided)
	switch {
	case len(r.undecided) == 0:
		return words.When(len(r.close) > 0, "It "+isClose+".")
	case len(r.close) == 0:
		return "These " + undecided + "."
	}
	return "It " + isClose + ", and these " + undecided + "."
}

// rank sets the first row in rank against each of the others.
func (t Table) rank() (r ranking) {
	for i, row := range t.Ranked() {
		if i == 0 {
			r.first = row.Strategy
		} else {
			r.add(row.Strategy, t.Compare(t.row(r.first), row, t.Headline).Answer)
		}
	}
	if len(r.beaten) > 0 { // once there is a result, one that falls behind is not listed beside one that keeps up
		r.undecided = slices.DeleteFunc(r.undecided, func(name string) bool { return t.row(name).IsOverloaded() })
	}
	return r
}

func (t Table) row(strategy string) Row {
	return t.Rows[slices.IndexFunc(t.Rows, func(row Row) bool { return row.Strategy == strategy })]
}

// AllOverloaded reports whether every strategy that has a result fell behind.
func (t Table) AllOverloaded() bool {
	ranked := t.Ranked()
	return len(ranked) > 0 && ranked[0].IsOverloaded()
}

// Outcome is what the finding would be if this were the only point, with its best strategies.
func (t Table) Outcome() (Outcome, []string) {
	r := t.rank()
	outcome := r.outcome(t.Rows[0].Strategy)
	if outcome == Inconclusive || t.AllOverloaded() || t.gaps() != "" {
		return Inconclusive, nil
	}
	return outcome, r.best()
}

// decisive is the pair that the outcome rests on. There must be two rows with results.
func (t Table) decisive(r ranking) pair {
	baseline := t.Rows[0].Strategy
	others := map[Outcome][]string{Winner: r.beaten, Tie: r.close, Inconclusive: r.undecided}[r.outcome(baseline)]
	return t.pair(t.row(r.first), t.row(rival(others, baseline)), t.Headline)
}
