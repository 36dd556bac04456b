package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/loadgen/input"
)

func (s *session) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "report DIR",
		Short:   "Print a saved result folder's table, and rebuild its report.html and finding.json",
		Example: "  rmbench report rmbench-results",
		Args:    expectArgs("DIR"),
		RunE: func(_ *cobra.Command, args []string) error {
			study, err := results.Load(args[0])
			if err != nil {
				return input.Error{Err: err}
			}
			return s.show(study, filepath.Clean(args[0]))
		},
	}
	s.addVerboseFlag(command.Flags())
	return command
}
