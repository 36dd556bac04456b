package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenarios"
	"github.com/rmbench/rmbench/locking"
)

const (
	defaultFolder = "rmbench-results"
	// studyWindow is shorter than a built-in scenario's own, to keep a default comparison short.
	// A scenario with costs has chosen its window to suit them.
	studyWindow = 1500 * time.Millisecond
)

// studyFlags are what compare and capacity share.
type studyFlags struct {
	options    input.Options
	strategies strategiesFlag
	out        string
}

func (f *studyFlags) add(flags *pflag.FlagSet) {
	f.options.AddFlags(flags, input.Measured)
	flags.Var(&f.strategies, "strategies", "the strategies, in order; NAME+snapshots adds shared reports (default: the scenario's, and your own)")
	flags.Func("strategy", "one strategy's `NAME`, as a list of one", func(name string) error {
		f.strategies = nil // as in run, the last one counts
		return f.strategies.Set(name)
	})
	flags.StringVar(&f.out, "out", "", "a new or empty `DIR` for the results (default: "+defaultFolder+", numbered if that exists)")
	flags.Lookup("duration").Usage = fmt.Sprintf("length of each measured window (default: %s for a built-in scenario with no costs of its own, else the scenario's)", studyWindow)
}

// resolveStudy validates the load, and settles its strategies and its window.
func (s *session) resolveStudy(f *studyFlags) (*input.Run, error) {
	options := &f.options
	if isSampleProcess() {
		return nil, input.Errorf("%s is set, so this process is one sample and may not start others", sampleVariable)
	}
	run, err := s.resolve(*options)
	if err == nil && len(f.strategies) == 0 {
		f.strategies, err = input.DefaultStrategies(run.Scenario)
	}
	if err != nil || options.Duration != 0 || options.Trace != "" || run.ClosedLoop() || !isBuiltin(options.Scenario) {
		return run, err
	}
	// The flags may have replaced the scenario's costs, or added some.
	if plain, err := input.Resolve(input.Options{Scenario: options.Scenario, Nodes: options.Nodes}); err == nil && plain.CostModel() != nil {
		return run, nil
	}
	options.Duration = studyWindow
	return s.resolve(*options)
}

func isBuiltin(scenario string) bool {
	_, known := scenarios.Lookup(scenario)
	return scenario == "" || known
}

// describeStrategies stores what each row is, since the program that reads the folder may not have the strategy.
func describeStrategies(study *folder.Study, names []string) {
	study.Descriptions = map[string]string{}
	for i, name := range names {
		if strategy, err := locking.Lookup(name); err == nil { // the flag has refused unknown names
			study.Descriptions[study.Strategies[i]] = strategy.Summary
		}
	}
}

// conduct saves the empty study, so that a folder that cannot be written fails at once, then measures,
// and shows whatever was measured, also after an interruption.
func (s *session) conduct(ctx context.Context, study *folder.Study, dir string, measure func(context.Context) error) error {
	if err := report.Save(study, dir); err != nil {
		return unusableFolder(err)
	}
	err := measure(ctx)
	s.bar.clear()
	study.Derive()
	if !errors.Is(err, folder.ErrNotSaved) {
		err = cmp.Or(report.Save(study, dir), err) // the saves so far were paced
	}
	if errors.Is(err, folder.ErrNotSaved) {
		return errors.Join(withSamplesKept(err, dir), s.show(study, ""))
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	shown := errors.Join(s.show(study, dir), faults(study))
	if err != nil && shown != nil {
		fmt.Fprintln(s.stderr, "rmbench:", shown)
	}
	return cmp.Or(err, shown)
}

func withSamplesKept(err error, dir string) error {
	return fmt.Errorf("%w\nThe finished samples that were saved are kept. Once the folder can be written, get their page with: %s", err, commandLine([]string{"report", dir}))
}

// show prints a study. If it was saved in a folder, show writes its finding and its page there.
func (s *session) show(study *folder.Study, dir string) (err error) {
	screen := s.newScreen()
	next := report.Print(screen, study, s.verbose)
	screen.Gap()
	if dir != "" {
		err = report.Write(dir)
	}
	if err != nil {
		err = withSamplesKept(err, dir)
	} else if dir != "" {
		screen.Path("Report", filepath.Join(dir, folder.ReportFile))
	}
	screen.Next(next...)
	return errors.Join(screen.Flush(), err)
}

// faults gathers the failed and the invalid runs, naming each strategy's once. A lock that cannot be forecast is no fault.
func faults(study *folder.Study) error {
	var all []error
	for _, failure := range study.Failures {
		all = append(all, fmt.Errorf("a run of %s failed: %s", failure.Strategy, failure.Message))
	}
	named := map[string]bool{sample.NoScheduler: true}
	for _, measured := range study.Samples {
		if measured.Verdict == sample.Invalid && measured.OwnLocks == nil && !named[measured.Strategy] {
			named[measured.Strategy] = true
			all = append(all, fmt.Errorf("a run of %s with seed %d was invalid: %s", measured.Strategy, measured.Seed, measured.Reason))
		}
	}
	for _, search := range study.Searches {
		if search.Limit == folder.InvalidLimit && !search.HasOwnLock() {
			all = append(all, fmt.Errorf("the search for %s was ended by %s", search.Strategy, search.Explanation()))
		}
	}
	return errors.Join(all...)
}
