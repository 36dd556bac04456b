// Package words has the small parts of sentences that the finding, the page and the terminal share.
package words

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// Percent writes a share. Holds that span the window's ends can carry one a little past the whole.
func Percent(share float64) string {
	if share > 0 && share < 0.005 {
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*min(share, 1))
}

// List reads like "a, b and c".
func List(items []string) string { return english.WordSeries(items, "and") }

// Counted reads like "1 core" or "2,700 nodes".
func Counted(n int, noun string) string { return english.Plural(n, noun, noun+"s") }

// Capital is for rmbench's own words, which are ASCII, and never for a user's name.
func Capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// Sentences joins those that are not empty.
func Sentences(all ...string) string {
	return strings.Join(strings.Fields(strings.Join(all, " ")), " ")
}

// NonEmpty leaves out the texts that are empty.
func NonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// When is for words that are true only of some results.
func When(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Wrap breaks a text into lines that fit: at a space, or anywhere in a word that is too long for a line.
func Wrap(text string, fits func(line string) bool) []string {
	var lines []string
	line := ""
	for word := range strings.SplitAfterSeq(Sentences(text), " ") {
		if fits(line + word) { // measuring is slow
			line += word
			continue
		}
		for _, letter := range word {
			for line != "" && letter != ' ' && !fits(line+string(letter)) {
				full, rest := line, ""
				if space := lastBreak(line); space > 0 {
					full, rest = line[:space], line[space+1:]
				}
				lines = append(lines, full)
				line = rest
			}
			line += string(letter)
		}
	}
	return append(lines, line)
}

// lastBreak is the last space in a line that does not part a number from its unit, or else the last of all.
func lastBreak(line string) int {
	for i := len(line) - 1; i > 0; i-- {
		if line[i] == ' ' && (line[i-1] < '0' || line[i-1] > '9') {
			return i
		}
	}
	return strings.LastIndexByte(line, ' ')
}

// Some is List for the first few items, and reads like "a, b and 5 more".
func Some(items []string, most int) string {
	if len(items) <= most+1 {
		return List(items)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// Printable keeps a name from a user's file from breaking a table or an SVG file, or from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Name is a metric's label without its "p99", for a table whose caption says so once.
func Name(unit sample.Unit) string { return strings.TrimPrefix(unit.Label(), "p99 ") }

// PValue writes a p-value.
func PValue(p float64) string {
	if p < 0.001 {
		return "p<0.001"
	}
	return fmt.Sprintf("p=%.3f", p)
}

// Ratio writes the ratio of two values as a change in percent.
func Ratio(ratio float64) string {
	if math.IsInf(ratio, 0) || math.IsNaN(ratio) {
		return "from 0"
	}
	if ratio > 0 {
		ratio = max(ratio, 0.001) // only a fall to nothing is -100%
	}
	return fmt.Sprintf("%+.1f%%", 100*(ratio-1))
}
