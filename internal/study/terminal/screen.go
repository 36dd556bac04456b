// Package terminal lays out what a command prints: a heading, sentences, tables and the commands to try next.
// No line is wider than [Width], whatever the names and paths in it.
package terminal

import (
	"fmt"
	"io"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/fatih/color"
	"github.com/rivo/uniseg"

	"github.com/rmbench/rmbench/internal/study/words"
)

// Width is the most columns that a line takes.
const Width = 100

// labelWidth is where the text of a labelled line begins.
const labelWidth = 8

// Tone is how a text stands out. Only a terminal shows it.
type Tone string

// The tones.
const (
	Plain  Tone = ""
	Strong Tone = "strong"
	Good   Tone = "good"
	Bad    Tone = "bad"
	Warn   Tone = "warn"
	Quiet  Tone = "quiet"
)

var looks = map[Tone][]color.Attribute{
	Strong: {color.Bold}, Good: {color.FgGreen, color.Bold}, Bad: {color.FgRed}, Warn: {color.FgYellow}, Quiet: {color.Faint},
}

// Screen gathers a command's output. Nothing is written before Flush.
type Screen struct {
	out        io.Writer
	isTerminal bool
	lines      []string
}

// New returns a screen that has colours if out is a terminal, unless NO_COLOR is set.
func New(out io.Writer, isTerminal bool) *Screen { return &Screen{out: out, isTerminal: isTerminal} }

// Flush writes what was gathered.
func (s *Screen) Flush() error {
	_, err := io.WriteString(s.out, strings.Join(append(s.lines, ""), "\n"))
	s.lines = nil
	return err
}

// Gap ends a block with one empty line, however often it is called.
func (s *Screen) Gap() {
	if len(s.lines) > 0 && s.lines[len(s.lines)-1] != "" {
		s.lines = append(s.lines, "")
	}
}

// Heading begins a block with its title.
func (s *Screen) Heading(title string) {
	s.Gap()
	s.Say(Strong, title)
}

// Say starts each sentence on a line of its own, and indents what does not fit there.
func (s *Screen) Say(tone Tone, sentences ...string) {
	for _, sentence := range sentences {
		s.hang("", "  ", tone, sentence)
	}
}

// Caption is a quiet paragraph under a table. Its lines end where its sentences do, if they can.
func (s *Screen) Caption(text string) {
	line := ""
	for sentence := range strings.SplitAfterSeq(text, ". ") {
		if width(line+sentence) > Width {
			s.Say(Quiet, line)
			line = ""
		}
		line += sentence
	}
	s.Say(Quiet, line)
}

// Item is an indented line that begins with a figure, such as a share.
func (s *Screen) Item(figure, text string) {
	first := fmt.Sprintf("  %4s  ", figure)
	s.hang(first, strings.Repeat(" ", len(first)), Plain, text)
}

// Path is a labelled file or folder, such as "Report  results/report.html".
func (s *Screen) Path(label, path string) {
	for _, piece := range pieces(words.Printable(path), func(piece string) bool { return width(piece) <= Width-labelWidth }) {
		s.lines = append(s.lines, pad(label, labelWidth)+piece)
		label = ""
	}
}

// Next ends the output with the commands to try next.
func (s *Screen) Next(commands ...[]string) {
	label := "Next"
	for _, args := range commands {
		s.Command(label, args)
		label = "Then"
	}
}

// Command is a labelled command of rmbench. A long one goes on after a backslash, so it can still be pasted.
func (s *Screen) Command(label string, args []string) {
	const room = Width - len(` \`)
	line := pad(label, labelWidth) + "rmbench"
	for n, arg := range args {
		arg = words.Printable(arg)
		together := []string{arg}
		if strings.HasPrefix(arg, "--") && n+1 < len(args) { // a flag stays beside its value
			together = append(together, args[n+1])
		}
		if width(line+" "+shellescape.QuoteCommand(together)) <= room {
			line += " " + shellescape.Quote(arg)
			continue
		}
		s.lines = append(s.lines, line+` \`)
		line = pad("", labelWidth+2)
		for i, piece := range pieces(arg, func(piece string) bool { return width(shellescape.Quote(piece)) <= room-labelWidth-2 }) {
			if i > 0 { // a space or an indent would split the word
				s.lines = append(s.lines, line+`\`)
				line = ""
			}
			line += shellescape.Quote(piece)
		}
	}
	s.lines = append(s.lines, line)
}

// hang wraps a text after one prefix for its first line, and another for the rest.
func (s *Screen) hang(first, rest string, tone Tone, text string) {
	if text == "" {
		return
	}
	prefix := first
	for _, line := range wrap(text, Width-len(rest)) {
		s.lines = append(s.lines, prefix+s.paint(tone, line))
		prefix = rest
	}
}

func (s *Screen) paint(tone Tone, text string) string {
	if !s.isTerminal || looks[tone] == nil || text == "" {
		return text
	}
	return color.New(looks[tone]...).Sprint(text)
}

func wrap(text string, columns int) []string {
	return words.Wrap(words.Printable(text), func(line string) bool { return width(line) <= columns })
}

// pieces cuts a text into the longest parts that fit, and unlike wrap keeps its spaces.
func pieces(text string, fits func(string) bool) []string {
	all := []string{""}
	for _, letter := range text {
		if !fits(all[len(all)-1] + string(letter)) {
			all = append(all, "")
		}
		all[len(all)-1] += string(letter)
	}
	return all
}

func width(text string) int { return uniseg.StringWidth(text) }

func pad(text string, columns int) string {
	return text + strings.Repeat(" ", max(columns-width(text), 0))
}
