package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/loadgen/input"
)

func (s *session) runCommand() *cobra.Command {
	var options input.Options
	var limit budget
	format := "table"
	command := &cobra.Command{
		Use:   "run",
		Short: "Measure one strategy once, and say which queues were late, and why",
		Example: `  rmbench run --scenario reservation-pressure --strategy rwlock --profile p
  rmbench run --scenario steady --max-lag 20ms --fail-on late
  rmbench run --cost kill=200us --format json
  rmbench run --cost-model yarn --workers 16 --forecast-cores 32
  rmbench run --queues capacity-scheduler.xml --trace jobs.json --speed 100`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return s.run(command.Context(), options, format, limit)
		},
	}
	flags := command.Flags()
	options.AddFlags(flags, input.OneRun)
	s.addVerboseFlag(flags)
	flags.StringVar(&options.Strategy, "strategy", input.DefaultStrategy, "the strategy's `NAME`, or "+sample.NoScheduler+" for the harness alone")
	flags.Var(input.Choice(&format, "table", "bench", "json"), "format", "how to print the result")
	flags.Var(input.Choice(&limit.failOn, failOverloaded, failLate), "fail-on", "exit with 1 if the run is overloaded, or if it is that or late")
	flags.Var(input.Duration(&limit.maxLag), "max-lag", "the p99 of the worst queue above which the run is late (default: the scenario's, or 50ms)")
	return command
}

func (s *session) run(ctx context.Context, options input.Options, format string, limit budget) error {
	if s.verbose && format != "table" {
		return input.Errorf("--verbose would do nothing: --format %s has every figure already", format)
	}
	options.Files = cmp.Or(s.inherited, options.Files)
	run, err := s.resolve(options)
	if err != nil {
		return err
	}
	run.Scenario.MaxLag = cmp.Or(limit.maxLag, run.Scenario.MaxLag)
	if limit.failOn == failLate && run.ClosedLoop() && run.Scenario.MaxLag == 0 {
		return input.Errorf("--fail-on late: a closed loop is never late without a bound; add --max-lag")
	}
	options.Seed = &run.Scenario.Seed
	window := "until the jobs end"
	if duration := run.Scenario.Duration; duration > 0 {
		window = "for " + sample.Seconds(duration.Seconds())
	}
	s.bar.show(0, 1, fmt.Sprintf("%s under %s, %s", run.Scenario.Name, options.Strategy, window))
	measured, err := runner.Measure(ctx, run)
	s.bar.clear()
	var printed error
	if measured.Verdict != "" { // a profile that could not be written takes nothing from the result
		s.warnOfSample(measured)
		printed = s.printSample(measured, run, format)
	}
	switch {
	case errors.As(err, new(*fs.PathError)): // profiles are the only files that a run touches
		return errors.Join(fmt.Errorf("%w: %w", folder.ErrNotSaved, err), printed)
	case err == nil && measured.OwnLocks != nil:
		return errors.Join(fmt.Errorf("no verdict: %s", measured.Reason), printed)
	case err == nil && measured.Verdict == sample.Invalid:
		err = fmt.Errorf("the run is invalid: %s", measured.Reason)
	case err == nil:
		return errors.Join(limit.check(measured), printed)
	}
	return errors.Join(withRepeat(err, commandLine(runArgs("run", options))), printed)
}

// The values of --fail-on.
const (
	failOverloaded = "overloaded"
	failLate       = "late"
)

// budget is an absolute limit for a run, where diff has a relative one.
type budget struct {
	failOn string
	maxLag time.Duration
}

func (b budget) check(measured sample.Sample) error {
	switch {
	case b.failOn != "" && measured.Verdict == sample.Overloaded:
		return fmt.Errorf("the run is overloaded: %s", measured.Reason)
	case b.failOn == failLate && measured.Late:
		return fmt.Errorf("the run is late: its %s is %s, above the bound of %s", sample.P99Worst.Label(),
			sample.Seconds(measured.Metrics[sample.P99Worst]), sample.Seconds(cmp.Or(measured.MaxLag, sample.LateAfter)))
	}
	return nil
}

// mostBlockError is how far the time asleep may be from the declared time before the costs are not those asked for.
const mostBlockError = 0.05

// warnOfSample says what the machine did to a run: once for each kind of trouble, however many runs have it.
func (s *session) warnOfSample(measured sample.Sample) {
	warn := func(unit sample.Unit, format string) {
		if !s.warned[string(unit)] {
			s.warned[string(unit)] = true
			s.warn(fmt.Sprintf(format, unit.Format(measured.Metrics[unit])))
		}
	}
	if measured.Disturbed() {
		warn(sample.OtherCPU, "other processes took %s of CPU during a run, which adds lag and can cause overload; stop them and repeat it")
	}
	if math.Abs(measured.Metrics[sample.BlockError]) > mostBlockError {
		warn(sample.BlockError, "the costs that a run paid asleep were off by %s, as this machine's timers allow no better; --forecast-cores pays them exactly")
	}
}

func (s *session) printSample(measured sample.Sample, run *input.Run, format string) error {
	if format != "table" { // the table's answer has them
		s.warn(sample.Remarks(&measured)...)
	}
	if format == "json" {
		object := folder.RunObject{Sample: measured}
		if isSampleProcess() {
			object.PeakMemory = runner.PeakMemory()
		}
		return json.NewEncoder(s.stdout).Encode(object)
	}
	study := folder.NewStudy(run, run.Options, commandLine(s.args))
	study.Samples = []sample.Sample{measured}
	study.Strategies, study.Complete = []string{measured.Strategy}, true
	study.Usual, _ = input.DefaultStrategies(run.Scenario) // compare reports a list that is wrong
	study.Derive()
	if format == "bench" {
		if measured.Verdict == sample.Overloaded {
			s.warn("overloaded: " + measured.Reason)
		}
		return study.WriteBench(s.stdout)
	}
	screen := s.newScreen()
	next := report.PrintRun(screen, study, s.verbose)
	screen.Gap()
	if profile := run.Options.Profile; profile != "" {
		screen.Say(terminal.Plain, words.When(measured.ForecastCores == 0, "Profiling slows a run, so take timings without it."))
		screen.Path("Profile", profile)
	}
	screen.Next(next...)
	return screen.Flush()
}
