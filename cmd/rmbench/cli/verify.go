package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/internal/runner"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

type verifyFlags struct {
	options      input.Options
	strategies   strategiesFlag
	events       int
	interleaving *uint64
}

func (s *session) verifyCommand() *cobra.Command {
	var f verifyFlags
	command := &cobra.Command{
		Use:   "verify",
		Short: "Check that strategies are correct, in concurrent runs with every checker on",
		Example: `  rmbench verify
  rmbench verify --strategies lockfree --events 10000000
  rmbench verify --strategies mine --interleaving 12    # replay a failure exactly`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return s.verify(command.Context(), f) },
	}
	flags := command.Flags()
	f.options.AddFlags(flags, input.Load)
	flags.Var(&f.strategies, "strategies", "the strategies, in order (default: all)")
	flags.Var(input.Count(&f.events), "events", "events to check for each strategy (default: a few seconds' worth)")
	flags.Var(input.Seed(&f.interleaving), "interleaving", "make only the seeded run with this `SEED`, which a failure names")
	flags.Lookup("scenario").Usage = "check this `NAME|FILE` only (default: a suite of scenarios)"
	flags.Lookup("workers").Usage = "scheduler workers (default 4)"
	return command
}

// verify goes on after a strategy fails, so that one command gives the state of them all.
func (s *session) verify(ctx context.Context, f verifyFlags) error {
	if f.interleaving != nil && f.events > 0 {
		return input.Errorf("--interleaving makes one run, so it cannot go with --events")
	}
	if o := f.options; o.Scenario != "" || o.Trace != "" || o.Queues != "" || o.YarnSite != "" || o.Topology != "" {
		if _, err := s.resolveFor(input.Verifying, o); err != nil {
			return err
		}
	}
	strategies := f.strategies
	if len(strategies) == 0 {
		for _, strategy := range locking.Strategies() {
			strategies = append(strategies, strategy.Name)
		}
	}
	var failures []error
	width := len(slices.MaxFunc(strategies, func(a, b string) int { return len(a) - len(b) }))
	s.bar.estimate = true
	for done, name := range strategies {
		f.options.Strategy = name
		s.bar.show(done, len(strategies), name)
		verified, err := f.run(ctx)
		s.bar.clear()
		switch {
		case input.IsError(err) || errors.Is(err, context.Canceled):
			return errors.Join(append(failures, err)...)
		case err != nil:
			fmt.Fprintf(s.stdout, "%-*s  FAILED\n", width, name)
			failures = append(failures, withRepeat(fmt.Errorf("%s: %w", name, err), f.commandToRepeat(err)))
		default:
			fmt.Fprintf(s.stdout, "%-*s  ok  %s\n", width, name, coverage(verified))
		}
	}
	return errors.Join(failures...)
}

func (f verifyFlags) run(ctx context.Context) (runner.Verified, error) {
	if f.interleaving != nil {
		return runner.VerifyInterleaving(ctx, f.options, *f.interleaving)
	}
	return runner.Verify(ctx, f.options, int64(f.events))
}

func (f verifyFlags) commandToRepeat(err error) string {
	args := append([]string{"verify", "--strategies=" + f.options.Strategy}, f.options.Args()...)
	if seeded, ok := errors.AsType[*runner.InterleavingError](err); ok {
		args = append(args, fmt.Sprint("--interleaving=", seeded.Seed))
	} else if f.events > 0 {
		args = append(args, fmt.Sprint("--events=", f.events))
	}
	return commandLine(args)
}

func coverage(v runner.Verified) string {
	n := humanize.Comma
	return fmt.Sprintf("%s events and %s commits in %d runs, %d of them seeded interleavings: "+
		"%s kills, %s withdrawn marks, %s holds, %s reservations, %s lost containers, %s conflicts",
		n(v.Events), n(v.Commits), v.Runs, v.Interleavings, n(v.Kills), n(v.Unmarks), n(v.Holds), n(v.Reservations), n(v.Lost), n(v.Conflicts))
}
