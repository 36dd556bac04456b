package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
)

// printer aligns the cells of consecutive rows. Nothing is written before flush.
type printer struct {
	text strings.Builder
	out  io.Writer
}

func newPrinter(out io.Writer) *printer { return &printer{out: out} }

func (p *printer) row(cells ...string) {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	for i, cell := range cells {
		if i > 0 {
			p.text.WriteByte('\t')
		}
		p.text.WriteString(strings.Map(printable, cell))
	}
	p.text.WriteByte('\n')
}

// printable keeps a name from a user's file from breaking a table or steering the terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

func (p *printer) linef(format string, args ...any) { p.row(fmt.Sprintf(format, args...)) }

func (p *printer) flush() error {
	aligned := tabwriter.NewWriter(p.out, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(aligned, p.text.String()); err != nil {
		return err
	}
	return aligned.Flush()
}
