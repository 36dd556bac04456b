package report

import (
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/words"
)

// subject is a strategy's runs at one size.
type subject struct {
	decide.Row
	style style
}

// ranked has all of a table's rows: the best first, then those with no result, then the noise floor.
func ranked(table decide.Table, colors palette) (subjects []subject) {
	unranked := slices.DeleteFunc(slices.Clone(table.Rows), func(row decide.Row) bool { return row.Has(table.Headline) })
	for _, row := range append(table.Ranked(), unranked...) {
		subjects = append(subjects, subject{row, colors.of(row.Strategy)})
	}
	if table.Floor != nil {
		subjects = append(subjects, subject{*table.Floor, colors.of(sample.NoScheduler)})
	}
	return subjects
}

func withoutFloor(subjects []subject) []subject {
	return slices.DeleteFunc(slices.Clone(subjects), subject.isFloor)
}

func (s subject) isFloor() bool { return s.Strategy == sample.NoScheduler }

// label carries the verdict into charts, where an overloaded strategy can look good in a station that it was not behind in.
func (s subject) label() string { return s.style.Name + words.When(s.IsOverloaded(), " (overloaded)") }

// betterWay says which way a chart of the subjects is better. Runs at sizes of their own do not rank, so there it is empty.
func betterWay(subjects []subject, unit sample.Unit, lower, higher string) string {
	if slices.ContainsFunc(subjects, func(s subject) bool { return s.style.isAtOwnSize() }) {
		return ""
	}
	return map[sample.Direction]string{sample.Lower: lower + " is better.", sample.Higher: higher + " is better."}[unit.Better()]
}
