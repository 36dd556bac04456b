package cli

import (
	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenarios"
	"github.com/rmbench/rmbench/locking"
)

func (s *session) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [SCENARIO]",
		Short: "List the scenarios and strategies, or print a scenario's file",
		Example: `  rmbench list
  rmbench list steady > mine.yaml    # a file to edit, for --scenario mine.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return s.list()
			}
			file, err := scenarios.File(args[0])
			if err != nil {
				return input.Error{Err: err}
			}
			_, err = s.stdout.Write(file)
			return err
		},
	}
}

func (s *session) list() error {
	out := s.newColumns()
	for _, kind := range []struct {
		costs cost.Source
		title string
	}{
		{cost.Measured, "The default scenario, with costs measured on Hadoop"},
		{cost.Declared, "Bare stress tests, with no costs unless you add --cost-model"},
		{cost.Fitted, "Re-enactments of a report, with fitted costs"},
	} {
		out.row(kind.title)
		for _, scenario := range scenarios.All() {
			if scenario.CostModel.Source == kind.costs {
				out.row("  "+scenario.Name, scenario.Description)
			}
		}
		out.row()
	}
	out.row("Strategies")
	for _, strategy := range locking.Strategies() {
		out.row("  "+strategy.Name, strategy.Summary)
	}
	return out.Flush()
}
