package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// grid is a table. Each cell is one line, so that a row stays a row when it is selected and copied.
// A grid with no rows is not shown.
type grid struct {
	Title, Caption string
	// Folded starts the table closed, under its title.
	Folded bool
	// origin says which study the table is of, for a reader who has the table without the page.
	origin string
	// scope is what the page says above the table, and it would mislead without.
	scope string
	// warnings are the study's.
	warnings string
	Rows     [][]cell
}

// cell is a value, and the column that it belongs in. The first row gives a table its heads.
type cell struct {
	Head string
	Kind columnKind
	Text string
	Tone terminal.Tone
	// Key, when set, shows a strategy's colour before the text.
	Key *style
	// fields stand for the cell in CSV.
	fields []field
}

type field struct{ head, value string }

// columnKind is a class of page.css.
type columnKind string

const (
	short   columnKind = "short"
	prose   columnKind = "prose" // may wrap
	numeric columnKind = "numeric"
)

// repeated is for a cell that says the same as the one above it. Like the terminal's tones, it is a class of page.css.
const repeated terminal.Tone = "repeated"

const noValue = "-"

func (g *grid) add(row ...cell) { g.Rows = append(g.Rows, row) }

func textCell(head string, kind columnKind, text string) cell {
	return cell{Head: head, Kind: kind, Text: text, fields: []field{{head, csvText(text)}}}.onlyIf(text != "")
}

func numberCell(head, text string, fields ...field) cell {
	return cell{Head: head, Kind: numeric, Text: text, fields: fields}
}

// digits is a number in plain digits, or an empty field for one that is not finite.
func digits(head string, value float64) field {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 9, 64), 64) // it parses what it printed
	return field{head, words.When(!math.IsInf(value, 0) && !math.IsNaN(value), strconv.FormatFloat(rounded, 'f', -1, 64))}
}

// onlyIf leaves a cell without a value unless it is known.
func (c cell) onlyIf(known bool) cell {
	if !known {
		c.Text, c.Tone = noValue, terminal.Quiet
		for i := range c.fields {
			c.fields[i].value = ""
		}
	}
	return c
}

// tonedIf makes a cell stand out under a condition.
func (c cell) tonedIf(condition bool, tone terminal.Tone) cell {
	if condition {
		c.Tone = tone
	}
	return c
}

func countCell[N int | float64](head string, n N) cell {
	return numberCell(head, number(float64(n)), digits(head, float64(n)))
}

func strategyCell(s style) cell {
	c := textCell("strategy", short, s.Name)
	c.Key = &s
	if s.isAtOwnSize() {
		c.fields = []field{{c.Head, csvText(s.strategy)}, digits("size at its limit", float64(s.size))}
	}
	return c
}

// medianCell gives CSV the unit as benchmark lines have it, since the values there are plain numbers.
func medianCell(head string, row decide.Row, unit sample.Unit) cell {
	return numberCell(head, median(row.Cells[unit]), digits(string(unit), row.Cells[unit].Median)).onlyIf(row.Has(unit))
}

var standingTones = map[decide.Standing]terminal.Tone{decide.Sustained: terminal.Good, decide.Uneven: terminal.Warn}

func verdictCell(row decide.Row) cell {
	c := textCell("verdict", short, verdicts(row))
	c.Tone = cmp.Or(standingTones[row.Standing()], terminal.Bad)
	return c
}

// Columns are the cells that give the heads.
func (g grid) Columns() []cell { return g.Rows[0] }

// withoutEmptyColumns removes those in which no row has a value.
func (g grid) withoutEmptyColumns() grid {
	if len(g.Rows) == 0 {
		return g
	}
	for i := len(g.Columns()) - 1; i > 0; i-- {
		if !slices.ContainsFunc(g.Rows, func(row []cell) bool { return row[i].Text != noValue }) {
			g.dropColumn(i)
		}
	}
	return g
}

func (g grid) dropColumn(i int) {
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
	return slices.ContainsFunc(g.Columns(), func(c cell) bool { return c.Kind == prose })
}
