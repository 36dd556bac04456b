package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/diff"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/loadgen/input"
)

type percent float64

func (p percent) String() string { return fmt.Sprintf("%g%%", float64(p)) }

// parsePercent wants the sign, because 0.1 could mean 10% or 0.1%.
func parsePercent(text string) (percent, error) {
	digits, signed := strings.CutSuffix(text, "%")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if err != nil || !(number >= 0) || math.IsInf(number, 0) || !signed && number != 0 {
		return 0, errors.New("expected a percentage with its sign, such as 10%")
	}
	return percent(number), nil
}

func (s *session) diffCommand() *cobra.Command {
	allowed := percent(10)
	var units []string
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Fail if NEW has a significant regression, or lacks a benchmark of OLD",
		Long: `Diff compares two results.txt files, result folders or outputs of go test -bench, for use as a gate in CI.
It exits 1 on a significant regression above --max-regression or on a missing benchmark, and 2 when there are too
few samples to tell or a benchmark's result cannot be read. Six to ten samples a side work well.
A forecast cannot see slower code: gate that with the output of go test -bench Operation.`,
		Example: `  rmbench diff old/results.txt new/results.txt
  rmbench diff old.txt new.txt --max-regression 25% --metrics p99-lag-sec,grants/s`,
		Args: expectArgs("OLD", "NEW"),
		RunE: func(_ *cobra.Command, args []string) error { return s.diff(args[0], args[1], allowed, units) },
	}
	command.Flags().Var(input.Parsed(&allowed, "PERCENT", parsePercent), "max-regression", "how much worse a median may get")
	command.Flags().StringSliceVar(&units, "metrics", nil, "test only these `UNITS` (default: every one that has a better direction)")
	return command
}

func (s *session) diff(oldPath, newPath string, allowed percent, units []string) error {
	before, err := diff.ReadFile(oldPath)
	if err != nil {
		return input.Error{Err: err}
	}
	after, err := diff.ReadFile(newPath)
	if err != nil {
		return input.Error{Err: err}
	}
	if err := diff.CheckComparable(before, after); err != nil {
		return input.Error{Err: err}
	}
	s.warn(slices.Concat(before.Warnings, after.Warnings, diff.Mismatches(before, after))...)
	gate := diff.Gate{MaxRegression: float64(allowed) / 100}
	for _, name := range units {
		unit, err := diff.Unit(before, after, name)
		if err != nil {
			return input.Errorf("--metrics: %s: %w", oldPath, err)
		}
		gate.Units = append(gate.Units, unit)
	}
	report := gate.Compare(before, after)
	if err := printDiff(s.newColumns(), report, allowed); err != nil {
		return err
	}
	switch unread := errors.Join(slices.Concat(before.Unread, after.Unread)...); {
	case report.Regressions() > 0, len(report.Missing) > 0 && unread == nil: // what was not read may only seem to be missing
		return errors.Join(fmt.Errorf("the gate failed: %d regressed, %d missing", report.Regressions(), len(report.Missing)), unread)
	case unread != nil:
		return input.Error{Err: unread}
	case len(report.TooFew) > 0 && strings.HasPrefix(report.TooFew[0], "Capacity/"):
		return input.Errorf("a capacity search is one sample; join the results.txt of at least %d searches for each side", diff.MinSamples())
	case len(report.TooFew) > 0:
		return input.Errorf("too few samples of %s to find a regression; take at least %d a side, and better %d or more, with --count",
			report.TooFew[0], diff.MinSamples(), decide.IntervalSamples)
	case report.Tested == 0:
		return input.Errorf("the files share no metric with a known direction; add a line such as 'Unit NAME better=lower'")
	}
	return nil
}

func printDiff(out columns, report diff.Report, allowed percent) error {
	for i, change := range report.Changes {
		if i == 0 {
			out.row("outcome", "benchmark", "metric", "old", "new", "change")
		}
		evidence := words.PValue(change.P)
		if change.Exact {
			evidence = "exact"
		} else if change.Paired {
			evidence += ", by seed"
		}
		out.row(string(change.Outcome), change.Benchmark, string(change.Unit),
			change.Unit.Format(change.Old), change.Unit.Format(change.New),
			fmt.Sprintf("%s (%s)", words.Ratio(change.Ratio), evidence))
	}
	for _, group := range []struct {
		outcome string
		names   []string
	}{{"MISSING", report.Missing}, {"too few samples", report.TooFew}, {"new", report.Added}} {
		for _, name := range group.names {
			out.row(group.outcome, name)
		}
	}
	for _, name := range report.Sparse {
		out.row("untested", name+": too few samples have it")
	}
	for _, unit := range report.Undirected {
		out.row("untested", fmt.Sprintf("%s: to gate it, add the line 'Unit %[1]s better=%s' to either file", unit, likelyBetter(unit)))
	}
	fmt.Fprintf(out, "Metrics tested: %d. Significant regressions above %s: %d.\n", report.Tested, allowed, report.Regressions())
	fmt.Fprintf(out, "Shown to be no worse than that: %d. Cannot tell: %d.\n", report.Close, report.CannotTell)
	return out.Flush()
}

// likelyBetter is only for the advice: a gate must not guess.
func likelyBetter(unit sample.Unit) string {
	if strings.HasSuffix(string(unit), "/s") || strings.HasSuffix(string(unit), "/sec") {
		return "higher"
	}
	return "lower"
}
