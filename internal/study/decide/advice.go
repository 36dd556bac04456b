package decide

import (
	"math"

	"github.com/rmbench/rmbench/internal/study/folder"
)

// Effect sets the search after a change against the one before it, as capacity does two strategies'.
func Effect(before, after folder.Search) folder.Effect {
	switch answer := Against(after, before); {
	case after.Limit != folder.SchedulerLimit:
		return folder.Unranked
	case answer == Better:
		return folder.Gains
	case answer == Worse:
		return folder.Loses
	case answer == CannotTell && after.Sustained != before.Sustained:
		return folder.Unclear
	}
	return folder.NoGain
}

// ruleOnAdvice names the best change, or calls it a tie with the baseline if none gains.
func ruleOnAdvice(advice *folder.Advice) Ruling {
	var open []string
	for _, change := range advice.With(folder.Unranked) {
		if change.Limit == "" {
			open = append(open, change.String())
		}
	}
	r := Ranking{First: advice.Baseline.String(), Outcome: Inconclusive}
	switch base, gains := advice.Baseline, advice.With(folder.Gains); {
	case base.OwnLocks != nil:
		r.Doubt = Doubt{Kind: OwnLock}
	case base.Limit == "":
		r.Doubt = Doubt{Kind: Interrupted}
	case len(open) > 0:
		r.Doubt = Doubt{Kind: ChangesOpen, About: open}
	case base.Limit != folder.SchedulerLimit:
		r.Doubt = Doubt{Kind: NotTheScheduler}
	case len(gains) == 0:
		r.Outcome = Tie
	default:
		r = Ranking{First: gains[0].String(), Outcome: Winner, Beaten: []string{r.First}, Rival: r.First}
	}
	return rule(r, nil)
}

// ForecastError is the forecast over the middle of the measured bracket. It is zero unless both are the scheduler's limit.
func ForecastError(c folder.Confirmation) float64 {
	if c.Forecast.Limit != folder.SchedulerLimit || c.Measured.Limit != folder.SchedulerLimit || c.Measured.Sustained == 0 {
		return 0
	}
	return float64(c.Forecast.Nodes) / math.Sqrt(float64(c.Measured.Sustained)*float64(c.Measured.Failed))
}
