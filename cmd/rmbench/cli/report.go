package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/internal/runner/outdir"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
)

func (s *session) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "report DIR",
		Short:   "Print a saved result folder's table, and rebuild its report.html and finding.json",
		Example: "  rmbench report rmbench-results",
		Args:    expectArgs("DIR"),
		RunE: func(_ *cobra.Command, args []string) error {
			return s.report(filepath.Clean(args[0]))
		},
	}
	s.addVerboseFlag(command.Flags())
	return command
}

// report only prints a study that is still running, since its own command will write the page.
func (s *session) report(dir string) error {
	study, err := folder.Load(dir)
	if err != nil {
		return input.Error{Err: err}
	}
	release, err := outdir.Claim(dir)
	switch {
	case errors.Is(err, outdir.ErrBusy):
		s.warn(fmt.Sprintf("%s: %v, so its page is left as it is", dir, outdir.ErrBusy))
		return s.show(study, "")
	case err != nil:
		return errors.Join(s.show(study, ""), withSamplesKept(err, dir))
	}
	defer release()
	return s.show(study, dir)
}
