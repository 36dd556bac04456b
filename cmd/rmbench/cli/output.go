package cli

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

// checkedWriter is standard output. It remembers its first error, so that no command can lose results and exit with 0.
type checkedWriter struct {
	to  io.Writer
	err error
}

func (w *checkedWriter) Write(data []byte) (n int, err error) {
	if w.err == nil {
		n, err = w.to.Write(data)
		if err != nil {
			w.err = fmt.Errorf("cannot print the results: %w", err)
		}
	}
	return n, w.err
}

// check finds a file that takes no writes at all, before any time is spent on what would go there.
func (w *checkedWriter) check() error {
	if file, ok := w.to.(*os.File); ok {
		// The reader of some pipes would take an empty write for the end.
		if info, err := file.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
			_, _ = w.Write(nil) // the error is kept
		}
	}
	return w.err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (s *session) newScreen() *terminal.Screen { return terminal.New(s.stdout, s.onTerminal) }

func (s *session) addVerboseFlag(flags *pflag.FlagSet) {
	flags.BoolVar(&s.verbose, "verbose", false, "print every figure, cause and cost, not only the answer")
}

// columns lines up the cells of consecutive rows. Unlike a screen it never breaks a line, so scripts can search its output.
type columns struct{ *tabwriter.Writer }

func (s *session) newColumns() columns {
	return columns{tabwriter.NewWriter(s.stdout, 0, 0, 2, ' ', 0)}
}

func (c columns) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = words.Printable(cell)
	}
	fmt.Fprintln(c, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}
