package cli

import (
	"bufio"
	"cmp"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/internal/runner"
	"github.com/rmbench/rmbench/loadgen/input"
)

func (s *session) simulateCommand() *cobra.Command {
	var options input.Options
	command := &cobra.Command{
		Use:   "simulate",
		Short: "Play the load on one goroutine in virtual time, and print what the scheduler decides",
		Long: `Simulate plays the load on one goroutine in virtual time, and prints a journal with one JSON object a line.
The same input gives the same bytes under every strategy.`,
		Example: `  rmbench simulate --scenario mine.yaml
  rmbench simulate --scenario steady --nodes 256 --duration 1h | tail -1`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			run, err := s.resolveFor(input.Simulating, options)
			if err != nil {
				return err
			}
			journal := bufio.NewWriter(s.stdout)
			err = runner.Simulate(command.Context(), run, journal)
			return cmp.Or(withRepeat(err, commandLine(runArgs("simulate", options))), journal.Flush())
		},
	}
	options.AddFlags(command.Flags(), input.Load)
	for _, name := range input.NotForSimulating() { // they stay, so that the refusal can say why
		command.Flags().Lookup(name).Hidden = true
	}
	command.Flags().StringVar(&options.Strategy, "strategy", input.DefaultStrategy, "the strategy's `NAME`")
	return command
}
