package report

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
)

// subject is a strategy's runs at one size.
type subject struct {
	results.Row
	style style
}

// ranked has all of a table's rows: the best first, then those with no result, then the noise floor.
func ranked(table results.Table, colors palette) []subject {
	rows := table.Ranked()
	for _, row := range table.Rows {
		if !row.Has(table.Headline) {
			rows = append(rows, row)
		}
	}
	if table.Floor != nil {
		rows = append(rows, *table.Floor)
	}
	subjects := make([]subject, len(rows))
	for i, row := range rows {
		subjects[i] = subject{row, colors.of(row.Strategy)}
	}
	return subjects
}

func withSamples(subjects []subject) []subject {
	return slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return len(s.Samples) == 0 })
}

func withoutFloor(subjects []subject) []subject {
	return slices.DeleteFunc(slices.Clone(subjects), subject.isFloor)
}

func rowsOf(subjects []subject) []results.Row {
	rows := make([]results.Row, len(subjects))
	for i, s := range subjects {
		rows[i] = s.Row
	}
	return rows
}

func (s subject) isFloor() bool { return s.Strategy == sample.NoScheduler }

// label carries the verdict into charts, where an overloaded strategy can look good in a queue that it was not behind in.
func (s subject) label() string { return s.style.Name + words.When(s.IsOverloaded(), " (overloaded)") }

const overloadedKey = "overloaded"

// verdictKeys hands out the shapes of points, and remembers the unusual ones for the legend.
type verdictKeys struct{ legend }

func (k *verdictKeys) glyph(c color.Color, overloaded, late bool) draw.GlyphStyle {
	switch {
	case overloaded:
		k.add(overloadedKey, mark{glyph: cross(ink)})
		return cross(c)
	case late:
		k.add("sustained, but late", mark{glyph: ring(ink)})
		return ring(c)
	}
	return dot(c)
}

// betterWay says which way a chart of the subjects is better. Runs at sizes of their own do not rank, so there it is empty.
func betterWay(subjects []subject, unit sample.Unit, lower, higher string) string {
	if slices.ContainsFunc(subjects, func(s subject) bool { return s.style.size > 0 }) {
		return ""
	}
	return map[sample.Direction]string{sample.Lower: lower + " is better.", sample.Higher: higher + " is better."}[unit.Better()]
}
