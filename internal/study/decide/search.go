package decide

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/internal/study/folder"
)

// The resolutions of a search: the largest ratio of a finished bracket's ends. Two bisections of a doubling reach
// the first. Five reach the second, which a forecast can afford. Luck may then widen its bracket again.
const (
	MeasuredResolution = 1.2
	ForecastResolution = 1.03
)

// Size is one search of a capacity study.
type Size struct {
	folder.Search
	// Versus sets it against the baseline's. It has no answer for a search that cannot be.
	Versus Difference
}

func sizes(searches []folder.Search) (all []Size) {
	baseline := searches[0]
	for i, search := range searches {
		size := Size{Search: search}
		if i > 0 && search.HasResult() && baseline.HasResult() {
			size.Versus = Difference{Answer: Against(search, baseline), Ratio: float64(search.Sustained) / float64(baseline.Sustained)}
			pair := []string{search.Strategy, baseline.Strategy}
			if IsDisturbed(search) || IsDisturbed(baseline) {
				size.Versus.Answer, size.Versus.Doubt = CannotTell, Doubt{Kind: Disturbed, About: pair}
			} else if size.Versus.Answer == CannotTell {
				size.Versus.Doubt = Doubt{Kind: Overlap, About: pair}
			}
		}
		all = append(all, size)
	}
	return all
}

func ruleOnSearches(searches []folder.Search) Ruling {
	var found []folder.Search
	var missing, disturbed []string
	for _, search := range searches {
		if !search.HasResult() {
			missing = append(missing, search.Strategy)
			continue
		}
		found = append(found, search)
		if IsDisturbed(search) {
			disturbed = append(disturbed, search.Strategy)
		}
	}
	ruling := rule(rankSearches(found), missing)
	if len(missing) == 0 && len(disturbed) > 0 {
		ruling.Outcome, ruling.Best, ruling.Doubt = Inconclusive, nil, Doubt{Kind: Disturbed, About: disturbed}
	}
	return ruling
}

func rankSearches(searches []folder.Search) Ranking {
	if len(searches) == 0 {
		return Ranking{Outcome: Inconclusive, Doubt: Doubt{Kind: NoResult}}
	}
	ranked := BySize(searches)
	first := ranked[0]
	r := Ranking{First: first.Strategy}
	for _, search := range ranked[1:] {
		r.add(search.Strategy, Against(first, search))
	}
	r.settle(searches[0].Strategy, func(other string) Doubt { return Doubt{Kind: Overlap, About: []string{r.First, other}} })
	if first.Sustained == 0 {
		r.Outcome, r.Doubt = Inconclusive, Doubt{Kind: NoSize}
	}
	return r
}

// BySize returns searches in order of the size that they sustain, the largest first.
func BySize(searches []folder.Search) []folder.Search {
	return slices.SortedStableFunc(slices.Values(searches), func(a, b folder.Search) int { return cmp.Compare(b.Sustained, a.Sustained) })
}

// Against sets two searches that have results against each other. A lower bound is never beaten, and never close.
func Against(a, b folder.Search) Answer {
	beats := func(a, b folder.Search) bool { return b.Limit == folder.SchedulerLimit && a.Sustained >= SizeToBeat(b) }
	switch bracketed := a.Limit == folder.SchedulerLimit && b.Limit == folder.SchedulerLimit; {
	case beats(a, b):
		return Better
	case beats(b, a):
		return Worse
	case bracketed && float64(max(a.Failed, b.Failed)) <= MeasuredResolution*float64(min(a.Sustained, b.Sustained)):
		return Close
	}
	return CannotTell
}

// SizeToBeat is the smallest size that another search must sustain to beat this one.
func SizeToBeat(s folder.Search) int { return int((1+leastGain)*float64(s.Failed)) + 1 }

// SizeToHold is a size that another search cannot pass and yet be beaten by this one.
func SizeToHold(s folder.Search) int { return int(float64(s.Sustained) / (1 + leastGain)) }

// IsWide reports whether luck leaves the limit too uncertain for two searches to be called close.
func IsWide(s folder.Search) bool {
	return s.Limit == folder.SchedulerLimit && s.Sustained > 0 && s.Failed > s.Sustained+1 && float64(s.Failed) > MeasuredResolution*float64(s.Sustained)
}

// IsDisturbed reports whether other processes may have ended a search. They can fail a run, but not pass one.
func IsDisturbed(s folder.Search) bool {
	failed := disturbance(s.Failures())
	return s.Limit == folder.SchedulerLimit && 2*failed.Disturbed > failed.Of
}
