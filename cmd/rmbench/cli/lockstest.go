package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/profiles"
	"github.com/rmbench/rmbench/profiles/gotest"
)

func (s *session) locksTestCommand() *cobra.Command {
	format, out := "table", ""
	options := gotest.Options{Output: s.stderr, Warn: s.warn}
	command := &cobra.Command{
		Use:   "test [flags] [arguments of go test]",
		Short: "Run a Go module's tests or benchmarks with its locks metered, and report on them",
		Long: `Test runs 'go test' with every sync.Mutex and sync.RWMutex of the module metered, writes a lock profile and prints
its report. No file of the module changes. Every argument but the flags below goes to 'go test', whose output goes to
standard error. Tests that fail or time out still give their profile.`,
		Example: `  rmbench locks test -run '^$' -bench Get ./cache
  rmbench locks test --format json -timeout 30s ./...`,
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			var own []string
			own, options.Args = splitOwnFlags(command.Flags(), args)
			if err := command.Flags().Parse(own); err != nil {
				return input.Error{Err: err}
			}
			if command.Flags().Changed("help") {
				return command.Help()
			}
			return s.locksTest(command.Context(), options, out, format)
		},
	}
	command.Flags().StringVar(&out, "out", "locks.pprof", "write the profile to this `FILE`")
	command.Flags().Var(input.Choice(&format, "table", "json"), "format", "how to print the profile")
	command.Flags().BoolVar(&options.TestLocks, "test-locks", false, "meter the locks that only test files declare, too")
	return command
}

// splitOwnFlags takes only flags with two dashes for its own, so that a test may have an -out.
func splitOwnFlags(flags *pflag.FlagSet, args []string) (own, others []string) {
	for len(args) > 0 && args[0] != "-args" && args[0] != "--args" && args[0] != "--" {
		name, _, hasValue := strings.Cut(args[0], "=")
		flag := flags.Lookup(strings.TrimPrefix(name, "--"))
		isOwn := flag != nil && strings.HasPrefix(name, "--")
		words := 1
		if isOwn && !hasValue && flag.NoOptDefVal == "" || gotest.TakesValue(args[0]) {
			words = min(2, len(args))
		}
		if isOwn || args[0] == "-h" {
			own = append(own, args[:words]...)
		} else {
			others = append(others, args[:words]...)
		}
		args = args[words:]
	}
	return own, append(others, args...)
}

func (s *session) locksTest(ctx context.Context, options gotest.Options, out, format string) error {
	if err := checkProfilePath(out); err != nil {
		return input.Errorf("--out %q: %w", out, err)
	}
	p, failed := gotest.Run(ctx, options)
	if p == nil {
		return failed
	}
	var encoded bytes.Buffer
	err := p.Write(&encoded)
	if err == nil {
		err = os.WriteFile(out, encoded.Bytes(), 0o666)
	}
	if err != nil {
		err = fmt.Errorf("cannot write the profile: %w", err)
	}
	return errors.Join(failed, err, s.printLocks(profiles.SumLocks(p), out, format))
}

// checkProfilePath finds out before the tests run, and leaves an earlier profile as it is.
func checkProfilePath(path string) error {
	if path == "" || filepath.Ext(path) == ".go" {
		return errors.New("expected the name of a profile, such as locks.pprof")
	}
	_, missing := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil || missing == nil {
		return err
	}
	return os.Remove(path)
}
