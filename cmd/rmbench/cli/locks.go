package cli

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/profiles"
)

func (s *session) locksCommand() *cobra.Command {
	format := "table"
	var operations []string
	command := &cobra.Command{
		Use:   "locks FILE",
		Short: "Read a lock profile: who waits for whom, who holds longest, what is taken most",
		Long: `Locks reads a lock profile of your own program, from 'rmbench locks test' or package locking/metered,
or the locks.pprof of 'rmbench run --profile'. With --as it prints the measured holds as a cost model.`,
		Example: `  rmbench locks test ./...
  rmbench locks locks.pprof
  rmbench locks locks.pprof --as tryAllocate=grant --as AddAllocationAsk=ask > mine.yaml`,
		Args: expectArgs("FILE"),
		RunE: func(_ *cobra.Command, args []string) error { return s.locks(args[0], format, operations) },
	}
	command.Flags().Var(input.Choice(&format, "table", "json"), "format", "how to print the profile")
	command.Flags().StringArrayVar(&operations, "as", nil,
		"print a cost model with this `FUNCTION=OPERATION`; may be repeated")
	command.AddCommand(s.locksTestCommand())
	return command
}

func (s *session) locks(path, format string, operations []string) error {
	if len(operations) > 0 && format == "json" {
		return input.Errorf("--as prints a cost model, which is YAML; leave out --format")
	}
	locks, err := profiles.ReadLocks(path)
	if err != nil {
		return input.Error{Err: err}
	}
	if len(operations) == 0 {
		return s.printLocks(locks, path, format)
	}
	model, err := lockCosts(locks, operations)
	if err != nil {
		return input.Error{Err: err}
	}
	_, err = io.WriteString(s.stdout, model)
	return err
}

func (s *session) printLocks(locks *profiles.Locks, path, format string) error {
	if format == "json" {
		encoder := json.NewEncoder(s.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(locks)
	}
	screen := s.newScreen()
	newLockReport(locks).print(screen, path)
	return screen.Flush()
}
