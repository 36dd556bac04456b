package terminal

import (
	"slices"
	"strings"

	"github.com/rmbench/rmbench/internal/study/words"
)

const (
	columnGap = 2
	// narrowest is how far a column of long texts is squeezed before the table is split.
	narrowest = 28
)

// Cell is one text of a table. Those of the first row give each column its head.
type Cell struct {
	Head, Text string
	Tone       Tone
	// Numeric cells are set flush right.
	Numeric bool
}

// Table sets rows under their heads. If they are too wide, the heads are wrapped, then the longest texts,
// and at last the table is split into several that each repeat the first column.
func (s *Screen) Table(rows [][]Cell) {
	if len(rows) == 0 {
		return
	}
	var heads []Cell
	for _, c := range rows[0] {
		heads = append(heads, Cell{Text: c.Head, Tone: Quiet, Numeric: c.Numeric})
	}
	widths := fit(rows)
	for n, shown := range split(widths) {
		if n > 0 {
			s.Gap()
		}
		for _, row := range append([][]Cell{heads}, rows...) {
			s.row(row, widths, shown)
		}
	}
}

func (s *Screen) row(row []Cell, widths, shown []int) {
	texts := map[int][]string{}
	height := 0
	for _, i := range shown {
		texts[i] = wrap(row[i].Text, widths[i])
		height = max(height, len(texts[i]))
	}
	for n := range height {
		line := ""
		for _, i := range shown {
			text := ""
			if n < len(texts[i]) {
				text = texts[i][n]
			}
			spare := pad("", widths[i]-width(text))
			if row[i].Numeric {
				line += spare + s.paint(row[i].Tone, text)
			} else {
				line += s.paint(row[i].Tone, text) + spare
			}
			line += pad("", columnGap)
		}
		s.lines = append(s.lines, strings.TrimRight(line, " "))
	}
}

// fit returns the width of each column.
func fit(rows [][]Cell) []int {
	columns := rows[0]
	whole, wrapped := make([]int, len(columns)), make([]int, len(columns))
	for i, column := range columns {
		for _, row := range rows {
			wrapped[i] = max(wrapped[i], width(words.Printable(row[i].Text)))
		}
		whole[i] = max(wrapped[i], width(words.Printable(column.Head)))
		for word := range strings.FieldsSeq(words.Printable(column.Head)) {
			wrapped[i] = max(wrapped[i], width(word))
		}
	}
	if total(whole) <= Width {
		return whole
	}
	for total(wrapped) > Width && slices.Max(wrapped) > narrowest {
		wrapped[slices.Index(wrapped, slices.Max(wrapped))]--
	}
	return wrapped
}

// split returns the columns of each part of a table.
func split(widths []int) [][]int {
	parts := [][]int{{0}}
	used := widths[0]
	for i := 1; i < len(widths); i++ {
		if used+columnGap+widths[i] > Width {
			parts = append(parts, []int{0})
			used = widths[0]
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], i)
		used += columnGap + widths[i]
	}
	return parts
}

func total(widths []int) int {
	sum := columnGap * (len(widths) - 1)
	for _, w := range widths {
		sum += w
	}
	return sum
}
