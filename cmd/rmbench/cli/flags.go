package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/locking"
)

func expectArgs(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != len(names) {
			return fmt.Errorf("%s takes %s; got %q", command.Name(), strings.Join(names, " and "), args)
		}
		return nil
	}
}

// strategiesFlag is a list of registered strategies, in their own spelling.
type strategiesFlag []string

func (f *strategiesFlag) Type() string { return "A,B" }

func (f *strategiesFlag) String() string { return strings.Join(*f, ",") }

func (f *strategiesFlag) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		strategy, err := locking.Lookup(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		*f = append(*f, strategy.Name)
	}
	return nil
}

func runArgs(command string, options input.Options) []string {
	return append([]string{command, "--strategy=" + cmp.Or(options.Strategy, input.DefaultStrategy)}, options.Args()...)
}

func commandLine(args []string) string { return "rmbench " + shellescape.QuoteCommand(args) }

// withRepeat adds, to the failure of a run, the command that repeats it.
func withRepeat(err error, command string) error {
	if err == nil || input.IsError(err) || errors.Is(err, context.Canceled) || isSampleProcess() {
		return err
	}
	return fmt.Errorf("%w\nTo repeat the run: %s", err, command)
}
