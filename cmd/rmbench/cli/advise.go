package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner"
	"github.com/rmbench/rmbench/internal/study/advise"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/loadgen/input"
)

type adviseFlags struct {
	capacityFlags
	target  int
	confirm bool
	format  string
	// These are no flags: they are what capacity would take for forecasts, and for measurements.
	forecastWindows, measuredWindows windows
}

func (s *session) adviseCommand() *cobra.Command {
	f := adviseFlags{capacityFlags: newCapacityFlags(), format: "table"}
	command := &cobra.Command{
		Use:   "advise",
		Short: "Forecast what each change to the scheduler would gain, and rank the changes",
		Long: `Advise tries one change at a time, and ranks them by the largest cluster that is forecast to keep up: each other
strategy; an operation twice as fast, at a flat cost, or out of its lock; preemption on another goroutine; more
workers; more cores. It needs costs, from the scenario or from --cost-model.`,
		Example: `  rmbench advise
  rmbench advise --scenario steady --cost-model mine.yaml --strategy rwlock --confirm
  rmbench advise --scenario yarn-4198 --strategy global --forecast-cores 32 --target-nodes 2700`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return s.advise(command.Context(), f) },
	}
	flags := command.Flags()
	f.options.AddFlags(flags, input.Load)
	f.addMaxLag(flags)
	s.addVerboseFlag(flags)
	flags.StringVar(&f.options.Strategy, "strategy", input.DefaultStrategy, "the `NAME` of the strategy to improve on")
	flags.Var(input.Count(&f.options.ForecastCores), "forecast-cores", "the virtual cores of the forecasts (default: this process's GOMAXPROCS)")
	flags.Var(input.Count(&f.target), "target-nodes", "go on, one change after another, until so many nodes are sustained")
	flags.BoolVar(&f.confirm, "confirm", false, "measure the baseline and the best change for real, which takes several minutes")
	flags.StringVar(&f.out, "out", "", "store the results and their page in a new or empty `DIR`")
	flags.Var(input.Choice(&f.format, "table", "json"), "format", "how to print the result")
	return command
}

func (s *session) advise(ctx context.Context, f adviseFlags) error {
	given := f.options
	run, err := s.resolveAdvice(&f)
	if err != nil {
		return err
	}
	study := folder.NewStudy(run, given, commandLine(s.args))
	study.Strategies = []string{run.Strategy.Name}
	if f.out != "" {
		_, release, err := claimFolder(f.out)
		if err != nil {
			return err
		}
		defer release()
	}
	// Forecasts run in this process, and make much garbage beside a small heap.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(f.maxMemory)))
	adviser := &advise.Adviser{
		Load: run, MaxLag: f.maxLag, CheckWindow: f.forecastWindows.check, Target: f.target,
		Forecast: runner.Measure, Parallel: runtime.GOMAXPROCS(0), Progress: s.bar.show,
	}
	study.Advice, err = adviser.Advise(ctx)
	if f.confirm && err == nil {
		err = s.confirm(ctx, f, adviser, study.Advice)
	}
	s.bar.clear()
	study.Complete = err == nil
	return errors.Join(err, s.showAdvice(study, f), adviceFaults(study.Advice))
}

// resolveAdvice gives the forecasts the window and the bound by which capacity decides.
func (s *session) resolveAdvice(f *adviseFlags) (*input.Run, error) {
	given, cores := windowFlags{duration: f.options.Duration}, cmp.Or(f.options.ForecastCores, runtime.GOMAXPROCS(0))
	f.options.ForecastCores = 0 // what stays in the flags is for --confirm
	run, _, err := s.resolveSearch(&f.capacityFlags)
	switch {
	case err != nil:
		return nil, err
	case max(f.target, run.Nodes()) > advise.MostNodes:
		return nil, input.Error{Err: advise.ErrTooLarge}
	case run.CostModel() == nil:
		return nil, input.Errorf("advise makes forecasts, in which only costs take time, and %s has none; add --cost-model yarn, or a model of your own", run.Scenario.Name)
	case !run.HasScheduler():
		return nil, input.Errorf("--strategy: advise needs a scheduler, and %s is the harness alone", sample.NoScheduler)
	}
	// Only a --long-window can be refused, and advise has none.
	f.measuredWindows, _ = given.choose(run.Scenario, false)
	f.forecastWindows, _ = given.choose(run.Scenario, true)
	return s.resolve(f.options.With(input.Options{ForecastCores: cores, Duration: f.forecastWindows.long}))
}

// confirm searches for real. Where the machine lacks the cores, it forecasts again for those that it has.
func (s *session) confirm(ctx context.Context, f adviseFlags, adviser *advise.Adviser, advice *folder.Advice) error {
	procs, asleep := runtime.GOMAXPROCS(0), adviser.Load.Scenario.CostModel.Asleep
	coresOf := func(change folder.Change) int { return adviser.Load.Options.With(change.Edits...).ForecastCores }
	gains := slices.DeleteFunc(advice.With(folder.Gains), func(c folder.Change) bool { return c.Kind == folder.MoreCores && coresOf(c) > procs })
	for _, change := range append([]folder.Change{advice.Baseline}, gains[:min(len(gains), 1)]...) {
		if change.Limit != folder.SchedulerLimit || change.Nodes == 0 {
			continue
		}
		c := folder.Confirmation{Forecast: change, Cores: coresOf(change)}
		if c.Cores > procs && !asleep {
			c.Forecast, c.Cores = adviser.Reforecast(ctx, change, procs), procs
		}
		flags := f.capacityFlags
		flags.options = flags.options.With(change.Edits...)
		flags.options.ForecastCores = 0
		study := &folder.Study{Strategies: []string{flags.options.Strategy}, Parameters: folder.Parameters{Seed: advice.Seeds[0]}}
		survey := flags.survey(study, max(c.Forecast.Nodes, 1), f.measuredWindows, sampler{session: s}, min(c.Cores, procs))
		if err := survey.Run(ctx); err != nil {
			return err
		}
		c.Measured, c.Disturbed = study.Searches[0], decide.IsDisturbed(study.Searches[0])
		c.Measured.Probes = nil
		for _, failure := range study.Failures {
			c.Measured.Reason = failure.Message
		}
		advice.Confirmed = append(advice.Confirmed, c)
	}
	return nil
}

// showAdvice prints the advice also when its folder cannot be written.
func (s *session) showAdvice(study *folder.Study, f adviseFlags) (err error) {
	if f.out != "" {
		err = report.Save(study, f.out)
	}
	saved := words.When(err == nil, f.out)
	if f.format == "table" {
		return errors.Join(err, s.show(study, saved))
	}
	if saved != "" {
		err = report.Write(saved)
	}
	return errors.Join(err, study.WriteAdvice(s.stdout))
}

// adviceFaults are the failed runs, and an invalid one that left nothing to rank.
func adviceFaults(advice *folder.Advice) error {
	var all []error
	for i, c := range slices.Concat([]folder.Change{advice.Baseline}, advice.Changes, advice.Path) {
		if c.Limit == folder.FailureLimit || i == 0 && c.Limit == folder.InvalidLimit {
			all = append(all, fmt.Errorf("the search for %s was ended by %s", c, c.Explanation()))
		}
	}
	for _, c := range advice.Confirmed {
		if c.Measured.Limit == folder.FailureLimit {
			all = append(all, fmt.Errorf("the measured search for %s was ended by %s", c.Forecast, c.Measured.Explanation()))
		}
	}
	return errors.Join(all...)
}
