package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// grid is a table. Each cell is one line, so that a row stays a row when it is selected and copied.
type grid struct {
	Title, Caption string
	// Folded starts the table closed, under its title.
	Folded bool
	// origin says which study the table is of, for a reader who has the table without the page.
	origin string
	// scope is what the page says above the table, and it would mislead without.
	scope   string
	Columns []column
	Rows    [][]cell
}

type column struct {
	Head string
	Kind columnKind
	// fields are the CSV columns that stand for this one, where they are not just Head.
	fields []string
}

// columnKind is a class of page.css.
type columnKind string

const (
	short   columnKind = "short"
	prose   columnKind = "prose" // may wrap
	numeric columnKind = "numeric"
)

type cell struct {
	Text string
	Tone terminal.Tone
	// Key, when set, shows a strategy's colour before the text.
	Key *style
	// fields are the cell's values for CSV. They are never a user's text.
	fields []string
}

// Each tone is also a class of page.css.
const (
	good       = terminal.Good
	bad        = terminal.Bad
	warn       = terminal.Warn
	quiet      = terminal.Quiet
	worstQueue = terminal.Strong
	// repeated is for a cell that says the same as the one above it.
	repeated terminal.Tone = "repeated"
)

var (
	strategyColumn = column{Head: "strategy", Kind: short}
	verdictColumn  = column{Head: "verdict", Kind: short}
	// noValue is empty in CSV.
	noValue = cell{Text: "-", Tone: quiet, fields: []string{""}}
)

// metricColumn gives CSV the unit as benchmark lines have it, since the values there are plain numbers.
func metricColumn(head string, unit sample.Unit) column {
	return column{head, numeric, []string{string(unit)}}
}

func numberColumn(head, field string) column { return column{head, numeric, []string{field}} }

func strategyCell(s style) cell { return cell{Text: s.Name, Key: &s} }

func textCell(text string) cell {
	if text == "" {
		return noValue
	}
	return cell{Text: text}
}

// numberCell gives CSV its values in plain digits, or an empty field for one that is not finite.
func numberCell(text string, values ...float64) cell {
	c := cell{Text: text}
	for _, value := range values {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 9, 64), 64) // it parses what it printed
		c.fields = append(c.fields, words.When(!math.IsInf(value, 0) && !math.IsNaN(value), strconv.FormatFloat(rounded, 'f', -1, 64)))
	}
	return c
}

func countCell(n int) cell { return numberCell(number(float64(n)), float64(n)) }

func medianCell(row results.Row, unit sample.Unit) cell {
	if !row.Has(unit) {
		return noValue
	}
	return numberCell(row.Cells[unit].String(), row.Cells[unit].Median)
}

func verdictCell(row results.Row) cell {
	c := cell{Text: row.Verdict()}
	switch {
	case row.IsOverloaded() || len(row.Samples) == 0:
		c.Tone = bad
	case row.Overloaded+row.Late+row.Invalid > 0:
		c.Tone = warn
	default:
		c.Tone = good
	}
	return c
}

func (g grid) unlessEmpty() []grid {
	if len(g.Rows) == 0 {
		return nil
	}
	return []grid{g}
}

// dropEmptyColumns removes those in which no row has a value.
func (g *grid) dropEmptyColumns() {
	for i := len(g.Columns) - 1; i > 0; i-- {
		if !slices.ContainsFunc(g.Rows, func(row []cell) bool { return row[i].Text != noValue.Text }) {
			g.dropColumn(i)
		}
	}
}

func (g *grid) dropColumn(i int) {
	g.Columns = slices.Delete(g.Columns, i, i+1)
	for j, row := range g.Rows {
		g.Rows[j] = slices.Delete(row, i, i+1)
	}
}

// Continues reports whether a row begins as the one above it does, so that the page can show them as a group.
func (g grid) Continues(row int) bool {
	return row > 0 && g.Rows[row][0].Key != nil && g.Rows[row][0].Text == g.Rows[row-1][0].Text
}

// HasProse reports whether a column holds sentences, which a narrow window shows under the row's name.
func (g grid) HasProse() bool {
	return slices.ContainsFunc(g.Columns, func(c column) bool { return c.Kind == prose })
}
