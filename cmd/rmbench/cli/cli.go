// Package cli is rmbench's commands. A program that registers a strategy of its own and then calls Main
// has them all, with that strategy beside the built-in ones.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/text"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitNotSaved    = 74 // from a sample's process to its parent only
	exitInterrupted = 130
)

// Main runs the command on the process's command line, and exits. Ctrl-C stops the command cleanly;
// a second one ends the process at once.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// timeout(1) signals both the process and its group, and that echo must not cost the answer.
	const echo = 250 * time.Millisecond
	context.AfterFunc(ctx, func() { time.AfterFunc(echo, stop) })
	os.Exit(Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs one command, given without the program's name, and returns its exit status.
//
// The compare and capacity commands start the running executable again for each sample, with the environment
// variable RMBENCH_SAMPLE set. A test of those commands calls Main from its TestMain when it finds that variable.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	out := &checkedWriter{to: stdout}
	session := &session{args: args, stdout: out, stderr: stderr, onTerminal: isTerminal(stdout), warned: map[string]bool{}, inherited: joinParent()}
	if isTerminal(stderr) {
		session.bar.terminal = stderr
	}
	root := session.rootCommand()
	parsed := false
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		parsed = true
		return out.check()
	}
	root.SetArgs(append([]string{}, args...)) // for nil, cobra would read os.Args
	root.SetOut(out)
	root.SetErr(stderr)
	refuseUnknownTopics(root)

	command, err := root.ExecuteContextC(ctx)
	if out.err != nil && !errors.Is(err, out.err) {
		err = errors.Join(err, out.err)
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "rmbench: interrupted")
		return exitInterrupted
	case !parsed && out.err == nil:
		if command.Name() == "help" {
			command = root
		}
		fmt.Fprintf(stderr, "rmbench: %v\nSee '%s --help'.\n", err, command.CommandPath())
		return exitBadInput
	}
	fmt.Fprintf(stderr, "rmbench: %v\n", err)
	switch {
	case isSampleProcess() && errors.Is(err, folder.ErrNotSaved):
		return exitNotSaved
	case input.IsError(err):
		return exitBadInput
	}
	return exitFailed
}

// session is what the commands of one call of Run share. One goroutine uses it.
type session struct {
	args           []string
	stdout, stderr io.Writer
	// onTerminal says that stdout is one.
	onTerminal bool
	verbose    bool
	warned     map[string]bool
	bar        progress
	// inherited is nil but in a sample's process.
	inherited *text.Files
}

func (s *session) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rmbench",
		Short: "Measure one cluster scheduler under several ways of locking it",
		Long: `rmbench runs one YARN-style scheduler under several locking strategies and identical load.
It tells which strategy keeps every queue on time, up to what size, and which lock is to blame.

Exit status: 0 done; 1 a failed audit, deadlock, invalid run, regression or write; 2 bad flags or input.`,
		Example: `  rmbench compare                  # which strategy is better
  rmbench run --strategy rwlock    # which queue is late, and why
  rmbench capacity                 # how large a cluster each strategy carries
  rmbench advise                   # what to change, and what it would gain`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(s.listCommand(), s.runCommand(), s.simulateCommand(), s.verifyCommand(),
		s.compareCommand(), s.capacityCommand(), s.adviseCommand(), s.reportCommand(), s.diffCommand(), s.locksCommand())
	return root
}

// refuseUnknownTopics makes cobra's own commands fail on a word that they do not know, as the others do.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, args []string) error {
				_, rest, err := root.Find(args)
				if err == nil && len(rest) > 0 {
					err = fmt.Errorf("there is no help on %q", strings.Join(args, " "))
				}
				return err
			}
		case "completion": // cobra checks the arguments only of a command that runs
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	}
}

// warn prints each warning once, however many runs share it. A sample's process leaves that to its parent.
func (s *session) warn(warnings ...string) {
	for _, warning := range warnings {
		if !s.warned[warning] && !isSampleProcess() {
			s.bar.clear()
			screen := terminal.New(s.stderr, isTerminal(s.stderr))
			screen.Say(terminal.Warn, "warning: "+warning)
			_ = screen.Flush() // there is nowhere to report it
		}
		s.warned[warning] = true
	}
}

// resolve describes a run without starting it, and prints its warnings.
func (s *session) resolve(options input.Options) (*input.Run, error) {
	return s.resolveFor(input.Timing, options)
}

func (s *session) resolveFor(purpose input.Purpose, options input.Options) (*input.Run, error) {
	run, err := input.Resolve(options)
	if err != nil {
		return nil, err
	}
	var idle []string
	if !isSampleProcess() { // a sample's flags are a study's, which has checked them
		idle, err = input.CheckUse(run, purpose)
	}
	s.warn(slices.Concat(run.Warnings, idle)...)
	if purpose != input.Timing { // there is no answer to say it in
		s.warn(sample.Remarks(&sample.Sample{Adapted: run.Adapted})...)
	}
	return run, err
}
