package decide

import (
	"slices"
)

// Outcome is the kind of a ruling.
type Outcome string

// The outcomes.
const (
	Winner       Outcome = "winner"       // the first beats every strategy that keeps up and is not in Best, and beats one
	Tie          Outcome = "tie"          // all in Best are shown to be close, and the baseline is among them
	Inconclusive Outcome = "inconclusive" // these samples cannot say
)

// Ruling says who beat whom, and why a doubt remains.
type Ruling struct {
	Outcome Outcome
	// Best has the best first, then those that it does not beat. It is empty when inconclusive.
	Best []string
	// Doubt says why the outcome is inconclusive, or why a winner is not told from another in Best. Else it is zero.
	Doubt Doubt
	// Missing are the strategies without a result. One is enough to leave the outcome inconclusive.
	Missing []string
	// Ranking is of the others, as it stands before Missing and a disturbed search are heeded.
	Ranking Ranking
}

// Leader is the strategy or the change that won, perhaps not alone. It is empty for any other outcome.
func (r Ruling) Leader() string {
	if r.Outcome != Winner {
		return ""
	}
	return r.Best[0]
}

// IsShared reports whether there is a winner, and another that may be as good.
func (r Ruling) IsShared() bool { return r.Outcome == Winner && len(r.Best) > 1 }

// Ranking is the first strategy in rank, and the others by what is shown of it against them, each list in rank.
type Ranking struct {
	// First is empty if no strategy has a result.
	First                    string
	Beaten, Close, Undecided []string
	Outcome                  Outcome
	// Rival is the strategy that the outcome rests on: the baseline if it can be, since that is what a
	// reader has today, or else the nearest in rank. It is empty if First is alone.
	Rival string
	// Doubt is about the rival if the outcome is inconclusive. For a winner it is about the last that is
	// undecided, which a reader would think beaten.
	Doubt Doubt
}

func (r *Ranking) add(other string, answer Answer) {
	switch answer {
	case Better:
		r.Beaten = append(r.Beaten, other)
	case Close:
		r.Close = append(r.Close, other)
	default:
		r.Undecided = append(r.Undecided, other)
	}
}

// Unbeaten are the first and those that it does not beat.
func (r Ranking) Unbeaten() []string { return slices.Concat([]string{r.First}, r.Close, r.Undecided) }

// settle finds the outcome, which is never a tie when the baseline is beaten, since a tie reads as "keep what you have".
// It asks why the first is not told from a strategy.
func (r *Ranking) settle(baseline string, why func(other string) Doubt) {
	baselineStands := len(r.Beaten) == 0 || slices.Contains(r.Unbeaten(), baseline) // it may have no result
	switch {
	case len(r.Close) > 0 && len(r.Undecided) == 0 && baselineStands:
		r.Outcome, r.Rival = Tie, rival(r.Close, baseline)
	case len(r.Beaten) > 0:
		r.Outcome, r.Rival = Winner, rival(r.Beaten, baseline)
		if len(r.Undecided) > 0 {
			r.Doubt = why(r.Undecided[len(r.Undecided)-1])
		}
	case len(r.Undecided) > 0:
		r.Outcome, r.Rival = Inconclusive, rival(r.Undecided, baseline)
		r.Doubt = why(r.Rival)
	default:
		r.Outcome, r.Doubt = Inconclusive, Doubt{Kind: Alone}
	}
}

func rival(candidates []string, baseline string) string {
	return candidates[max(slices.Index(candidates, baseline), 0)]
}

// rule lets a ranking stand unless some strategies have no result.
func rule(ranking Ranking, missing []string) Ruling {
	r := Ruling{Outcome: ranking.Outcome, Doubt: ranking.Doubt, Missing: missing, Ranking: ranking}
	if len(missing) > 0 {
		r.Outcome, r.Doubt = Inconclusive, Doubt{Kind: NoResult}
	}
	if r.Outcome != Inconclusive {
		r.Best = ranking.Unbeaten()
	}
	return r
}

// rank sets the first row in rank against each of the others.
func (t Table) rank() Ranking {
	ranked := t.Ranked()
	if len(ranked) == 0 {
		return Ranking{Outcome: Inconclusive, Doubt: Doubt{Kind: NoResult}}
	}
	first := ranked[0]
	r := Ranking{First: first.Strategy}
	for _, row := range ranked[1:] {
		r.add(row.Strategy, t.Compare(first, row, t.Headline).Answer)
	}
	if len(r.Beaten) > 0 { // once there is a result, one that falls behind is not listed beside one that keeps up
		r.Undecided = slices.DeleteFunc(r.Undecided, func(name string) bool { return t.Row(name).IsOverloaded() })
	}
	r.settle(t.Rows[0].Strategy, func(other string) Doubt { return t.Compare(first, t.Row(other), t.Headline).Doubt })
	if first.IsOverloaded() {
		r.Doubt = Doubt{Kind: AllOverloaded}
	}
	return r
}

// AllOverloaded reports whether every strategy that has a result fell behind.
func (t Table) AllOverloaded() bool { return t.Ranking.Doubt.Kind == AllOverloaded }
